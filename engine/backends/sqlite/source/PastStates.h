#pragma once

#include "engine/platform/File.h"

#include <vector>

namespace redoweave::sqlite {

/// Keeps the page map's digest after each of the last million commits, so that a backup from any of them is recognised
/// when it is restored. The file is a ring that is never synced: an entry that a crash loses only weakens the evidence.
/// Used by the capture's thread.
class PastStates {
public:
    /// `count` is what the last committed store() returned.
    PastStates(const std::filesystem::path& folder, std::uint64_t count);

    struct Match {
        /// The tables were in that state exactly once before. A state that came twice is the application's habit.
        bool once = false;
        bool sameSize = false; ///< The file had as many pages then.
    };

    void note(std::uint64_t digest, std::uint32_t pageCount);
    [[nodiscard]] Match find(std::uint64_t digest, std::uint32_t pageCount) const;
    std::uint64_t store(); ///< Writes the digests that were noted. Returns how many there have been in all.

private:
    File m_file;
    std::uint64_t m_stored;
    std::uint64_t m_present = 0;
    std::vector<std::uint64_t> m_pending;
};

} // namespace redoweave::sqlite
