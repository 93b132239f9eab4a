#include "engine/platform/LockableFile.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <mutex>
#include <vector>

namespace redoweave {
namespace {

struct Pool {
    std::mutex mutex;
    std::vector<std::pair<File::Mode, std::unique_ptr<File>>> idle;
};

Pool& pool() {
    static Pool instance;
    return instance;
}

bool leadsTo(const std::filesystem::path& path, const File& file) {
    struct stat named {};
    struct stat opened {};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(file.descriptor(), &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool deleted(const File& file) {
    struct stat opened {};
    return ::fstat(file.descriptor(), &opened) == 0 && opened.st_nlink == 0;
}

struct flock request(ByteRange range, Lock lock) {
    struct flock request {};
    request.l_type = F_UNLCK;
    if (lock != Lock::None) {
        request.l_type = lock == Lock::Shared ? F_RDLCK : F_WRLCK;
    }
    request.l_whence = SEEK_SET;
    request.l_start = range.start;
    request.l_len = range.length;
    return request;
}

} // namespace

LockableFile::LockableFile(const std::filesystem::path& path, File::Mode mode) : m_path(path), m_mode(mode) {
    const std::scoped_lock lock(pool().mutex);
    for (auto& [idleMode, file] : pool().idle) {
        if (!m_file && idleMode == mode && leadsTo(path, *file)) {
            m_file = std::move(file);
        }
    }
    std::erase_if(pool().idle, [](const auto& entry) { return !entry.second || deleted(*entry.second); });
    if (!m_file) {
        m_file = std::make_unique<File>(path, mode);
    }
}

LockableFile::~LockableFile() {
    unlock({0, 0});
    const std::scoped_lock lock(pool().mutex);
    pool().idle.emplace_back(m_mode, std::move(m_file));
}

bool LockableFile::tryLock(ByteRange range, Lock lock) {
    if (setLock(m_file->descriptor(), range, lock)) {
        return true;
    }
    throwFileErrorIf(errno != EAGAIN && errno != EACCES && errno != EINTR, m_path);
    return false;
}

void LockableFile::unlock(ByteRange range) noexcept {
    setLock(m_file->descriptor(), range, Lock::None);
}

bool LockableFile::waitForShared(ByteRange range) {
    struct flock wanted = request(range, Lock::Shared);
    return ::fcntl(m_file->descriptor(), F_OFD_SETLKW, &wanted) == 0;
}

Lock LockableFile::heldByOthers(ByteRange range) const {
    struct flock found = request(range, Lock::Exclusive);
    throwFileErrorIf(::fcntl(m_file->descriptor(), F_OFD_GETLK, &found) != 0, m_path);
    if (found.l_type == F_UNLCK) {
        return Lock::None;
    }
    return found.l_type == F_RDLCK ? Lock::Shared : Lock::Exclusive;
}

bool LockableFile::mayBeHeldByOtherProcess(ByteRange range) const {
    struct flock found = request(range, Lock::Exclusive);
    return ::fcntl(m_file->descriptor(), F_GETLK, &found) != 0 || found.l_type != F_UNLCK;
}

bool LockableFile::replaced() const {
    return !leadsTo(m_path, *m_file);
}

bool setLock(int descriptor, ByteRange range, Lock lock) noexcept {
    struct flock wanted = request(range, lock);
    return ::fcntl(descriptor, F_OFD_SETLK, &wanted) == 0;
}

bool heldExclusivelyByOthers(int descriptor, ByteRange range) noexcept {
    struct flock found = request(range, Lock::Shared);
    return ::fcntl(descriptor, F_OFD_GETLK, &found) == 0 && found.l_type != F_UNLCK;
}

} // namespace redoweave
