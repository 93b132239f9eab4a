#pragma once

#include "engine/model/Chunk.h"
#include "engine/platform/File.h"
#include "engine/topology/Topology.h"
#include "engine/topology/file/Encoding.h"

#include <functional>

namespace redoweave {

/// Spools one transaction of users' messages to a file in the state folder, so that a sender can hand the engine any
/// amount by id. Keep the object until command::Enqueue returns: its destructor deletes the file. The file is locked
/// while its sender lives, and the next batch deletes those of senders that crashed. Blocks the sender.
class EnqueueBatch {
public:
    /// Spools JSON Lines from `input` to its end. Throws Error, whose element is `source` and the faulty line's number.
    EnqueueBatch(const Topology& topology, const std::string& queue, const ByteSource& input,
                 const std::string& source);
    ~EnqueueBatch();

    [[nodiscard]] std::uint64_t id() const { return m_id; }
    [[nodiscard]] std::uint64_t messages() const { return m_messages; }

    /// The engine's side: calls `take` with each chunk of the batch `id`, in order. Throws Error.
    static void read(const std::filesystem::path& topologyFile, std::uint64_t id,
                     const std::function<void(const Chunk&)>& take);

private:
    void store(const Chunk& chunk);

    std::uint64_t m_id;
    std::filesystem::path m_path;
    std::optional<File> m_file;
    std::uint64_t m_messages = 0;
};

} // namespace redoweave
