#pragma once

#include "engine/model/ChunkWriter.h"
#include "engine/platform/File.h"

namespace redoweave {

/// Buffers any number of LCRs, spilling to an unlinked temporary file in `folder`. Not thread-safe.
class LcrSpool {
public:
    explicit LcrSpool(std::filesystem::path folder);
    LcrSpool(const LcrSpool&) = delete;
    LcrSpool& operator=(const LcrSpool&) = delete;

    template <typename Change>
    void add(const Change& change) {
        m_writer.add(change);
        m_empty = false;
    }
    [[nodiscard]] bool empty() const { return m_empty; }
    /// Adds the LCRs to the open transaction of `sink`, in order, and empties the spool.
    void drain(ChangeSink& sink);

private:
    void keep(ChunkPtr chunk);

    std::filesystem::path m_folder;
    std::optional<File> m_file;
    std::vector<std::size_t> m_sizes;
    std::uint64_t m_fileSize = 0;
    ChunkPtr m_last; ///< The newest chunk stays in memory, so most spools never open a file.
    ChunkWriter m_writer;
    bool m_empty = true;
};

} // namespace redoweave
