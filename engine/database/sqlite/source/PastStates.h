#pragma once

#include "engine/support/File.h"

#include <vector>

namespace redoweave::sqlite {

/// The page map's digest after each of the last million commits, so that a backup from any of them is known when it
/// comes back. The file is a ring that is never synced: an entry that is lost only weakens the evidence.
class PastStates {
public:
    /// `count` is what the last committed store() returned.
    PastStates(const std::filesystem::path& folder, std::uint64_t count);

    void note(std::uint64_t digest);
    /// Whether the database was in that state once before its present one. One that came twice is the application's
    /// habit.
    [[nodiscard]] bool wasOnce(std::uint64_t digest) const;
    /// Returns how many states there have been.
    std::uint64_t store();

private:
    File m_file;
    std::uint64_t m_stored;
    std::uint64_t m_present = 0;
    std::vector<std::uint64_t> m_pending;
};

} // namespace redoweave::sqlite
