#pragma once

#include <filesystem>
#include <vector>

namespace redoweave {

/// Creates an empty file, unless there is one, that nobody can read who cannot read all of `sources`. With no sources,
/// or one that cannot be examined, it is for its owner alone. Only the owner may write, and the umask applies.
///
/// The file gets the group that any new file in its folder gets, so SQLite's -wal, -shm and journal, which take their
/// database's permissions, are no more open either. Thread-safe. Throws Error.
void createNoMoreOpenThan(const std::filesystem::path& file, const std::vector<std::filesystem::path>& sources);

} // namespace redoweave
