#pragma once

#include "engine/model/ChunkWriter.h"
#include "engine/support/File.h"

namespace redoweave {

/// Holds any number of LCRs in a nameless file until they are wanted.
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
    /// Adds them to the open transaction of `sink`, in order, and forgets them.
    void drain(ChangeSink& sink);

private:
    void keep(ChunkPtr chunk);

    std::filesystem::path m_folder;
    std::optional<File> m_file;
    std::vector<std::size_t> m_sizes;
    std::uint64_t m_fileSize = 0;
    ChunkPtr m_last; ///< Most spools never need their file.
    ChunkWriter m_writer;
    bool m_empty = true;
};

} // namespace redoweave
