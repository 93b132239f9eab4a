#include "engine/database/sqlite/log/FileStatus.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace redoweave::sqlite {
namespace {

FileStatus statusAt(int folder, const char* name, const std::filesystem::path& shown) {
    struct statx found {};
    if (::statx(folder, name, AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &found) != 0) {
        throwFileError(shown);
    }
    const auto nanoseconds = [](const statx_timestamp& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return {found.stx_ino,
            (found.stx_mask & STATX_BTIME) != 0 ? nanoseconds(found.stx_btime) : 0,
            nanoseconds(found.stx_mtime),
            nanoseconds(found.stx_ctime),
            nanoseconds(found.stx_atime),
            found.stx_size,
            found.stx_nlink};
}

} // namespace

FileStatus statusOf(const File& file) {
    return statusAt(file.descriptor(), "", file.path());
}

FileStatus statusOf(const std::filesystem::path& path) {
    return statusAt(AT_FDCWD, path.c_str(), path);
}

} // namespace redoweave::sqlite
