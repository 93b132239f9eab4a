#include "engine/platform/FileStatus.h"

#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace redoweave {
namespace {

std::optional<FileStatus> statusAt(int folder, const char* name, int flags) {
    struct statx found {};
    if (::statx(folder, name, flags, STATX_BASIC_STATS | STATX_BTIME, &found) != 0) {
        return std::nullopt;
    }
    const auto nanoseconds = [](const statx_timestamp& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return FileStatus{found.stx_ino,
                      (found.stx_mask & STATX_BTIME) != 0 ? nanoseconds(found.stx_btime) : 0,
                      nanoseconds(found.stx_mtime),
                      nanoseconds(found.stx_ctime),
                      nanoseconds(found.stx_atime),
                      found.stx_size,
                      found.stx_nlink};
}

FileStatus required(const std::optional<FileStatus>& status, const std::filesystem::path& path) {
    throwFileErrorIf(!status, path);
    return *status;
}

} // namespace

std::uint64_t diskAddressOf(const File& file) {
    struct statfs system {};
    const fiemap request{.fm_length = 1, .fm_flags = FIEMAP_FLAG_SYNC, .fm_extent_count = 1};
    fiemap_extent extent{};
    alignas(fiemap) std::array<char, sizeof request + sizeof extent> map{};
    std::memcpy(map.data(), &request, sizeof request);
    if (::fstatfs(file.descriptor(), &system) != 0 || system.f_type != EXT4_SUPER_MAGIC ||
        ::ioctl(file.descriptor(), FS_IOC_FIEMAP, map.data()) != 0) {
        return 0;
    }
    std::memcpy(&extent, &map[sizeof request], sizeof extent);
    return (extent.fe_flags & FIEMAP_EXTENT_UNKNOWN) != 0 ? 0 : extent.fe_physical;
}

bool isOnNetwork(const File& file) {
    constexpr std::array<std::uint32_t, 8> kinds{NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                                 CEPH_SUPER_MAGIC, AFS_SUPER_MAGIC, AFS_FS_MAGIC,     V9FS_MAGIC};
    struct statfs system {};
    return ::fstatfs(file.descriptor(), &system) == 0 &&
           std::ranges::count(kinds, static_cast<std::uint32_t>(system.f_type)) > 0;
}

FileStatus statusOf(const File& file) {
    return required(statusAt(file.descriptor(), "", AT_EMPTY_PATH), file.path());
}

FileStatus statusOf(const std::filesystem::path& path) {
    return required(findStatus(path), path);
}

std::optional<FileStatus> findStatus(const std::filesystem::path& path) {
    return statusAt(AT_FDCWD, path.c_str(), 0);
}

} // namespace redoweave
