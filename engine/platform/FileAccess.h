#pragma once

#include <filesystem>
#include <vector>

namespace redoweave {

/// Creates an empty file, unless it exists, that is readable only by those who can read all of `sources`. With no
/// sources, or one that cannot be examined, only its owner can read it. Only the owner may write, and the umask
/// applies.
///
/// The file gets the group that any new file in its folder gets, so SQLite's -wal, -shm and journal, which take their
/// database's permissions, are no more open either. Thread-safe. Throws Error.
void createNoMoreOpenThan(const std::filesystem::path& file, const std::vector<std::filesystem::path>& sources);

/// Where an absolute path leads, even through a symbolic link to a file that is yet to be created.
std::filesystem::path destinationOf(std::filesystem::path path);

enum class Access { Read, Write, CreateIn };

/// Whether this process has the permission. Opens nothing, since closing a database would drop our locks on it.
bool mayAccess(const std::filesystem::path& path, Access access);

} // namespace redoweave
