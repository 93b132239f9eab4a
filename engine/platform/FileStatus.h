#pragma once

#include "engine/platform/File.h"

#include <optional>

namespace redoweave {

/// A file's identity, times and size, as statx() gives them. Times are in nanoseconds since 1970.
struct FileStatus {
    std::uint64_t inode = 0;
    std::int64_t born = 0; ///< 0 where the file system does not record it. An inode's number alone is soon used again.
    std::int64_t modified = 0;
    std::int64_t changed = 0; ///< The ctime, which no program can set.
    std::int64_t accessed = 0;
    std::uint64_t size = 0;
    std::uint32_t links = 0;

    /// The device is left out, since its number can change at a reboot.
    [[nodiscard]] bool sameFileAs(const FileStatus& other) const { return inode == other.inode && born == other.born; }
};

/// These are thread-safe and open nothing. Where statusOf() throws Error, findStatus() returns nothing.
FileStatus statusOf(const File& file);
FileStatus statusOf(const std::filesystem::path& path);
std::optional<FileStatus> findStatus(const std::filesystem::path& path);

/// The physical address of a file's first block. It changes when `cp` truncates and rewrites the file, and not when
/// SQLite writes to it. 0 on all file systems but ext4, since they may move a block at any write.
std::uint64_t diskAddressOf(const File& file);

/// Whether other machines may write to the file, as on NFS or SMB.
bool isOnNetwork(const File& file);

} // namespace redoweave
