#pragma once

#include "engine/model/Chunk.h"
#include "engine/support/File.h"
#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave {

/// One transaction of users' messages on its way from whoever sends it to the engine. It lies in the state folder, so
/// that it can be of any size, and goes with this object. The next one clears away those of senders that died.
class Batch {
public:
    /// Fills the span with the next bytes, and returns how many. 0 at the end.
    using Input = std::function<std::size_t(std::span<char>)>;

    /// Reads JSON Lines to their end. Throws Error, whose element is `source` and the number of the line at fault.
    Batch(const Topology& topology, const std::string& queue, const Input& input, const std::string& source);
    ~Batch();
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    [[nodiscard]] std::uint64_t id() const { return m_id; }
    [[nodiscard]] std::uint64_t messages() const { return m_messages; }

    /// Hands over the chunks of a batch, in the engine.
    static void read(const std::filesystem::path& topologyFile, std::uint64_t id,
                     const std::function<void(const Chunk&)>& take);

private:
    void store(const Chunk& chunk);

    std::uint64_t m_id;
    std::filesystem::path m_path;
    std::optional<File> m_file;
    std::uint64_t m_size = 0;
    std::uint64_t m_messages = 0;
};

} // namespace redoweave
