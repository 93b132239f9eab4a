// A disk that fails on cue, for LD_PRELOAD. It counts the writes, truncations and syncs of the files whose path begins
// with one of the colon-separated prefixes in FAULT_FILES, and at number FAULT_AT does what FAULT_KIND says:
//
//   error   that call fails with EIO, a write after tearing
//   full    that write and the next few fail with ENOSPC, the first after tearing
//   cut     the power fails: files that were never synced into their folder vanish, all unsynced data is lost, and
//           the process dies
//   shuffle the same, but each unsynced sector survives or not, at random
//
// While the file FAULT_FULL_WHILE exists, every write fails with ENOSPC. It prints "fault struck" when one does.
// The -shm files are left alone: they are mapped, and rebuilt after a crash.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr off_t sector = 512;

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string pathOf(int descriptor) {
    std::error_code ignored;
    return fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
}

int realOpen(const char* path, int flags, mode_t mode = 0) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

ssize_t realWrite(int descriptor, std::string_view bytes, off_t offset) {
    return ::syscall(SYS_pwrite64, descriptor, bytes.data(), bytes.size(), offset);
}

struct stat statusOf(int descriptor) {
    struct stat status {};
    ::fstat(descriptor, &status);
    return status;
}

/// What has happened to a file since its last sync.
struct Unsynced {
    int descriptor = -1; ///< Never closed, which would drop SQLite's locks.
    off_t syncedSize = 0;
    std::map<off_t, std::string> syncedSectors;
};

class Disk {
public:
    static Disk& instance() {
        static Disk& disk = *new Disk; // Outlives every thread.
        return disk;
    }

    std::mutex mutex;

    [[nodiscard]] bool covers(const std::string& path) const {
        std::istringstream prefixes(m_files);
        for (std::string prefix; std::getline(prefixes, prefix, ':');) {
            if (path.starts_with(prefix) && !path.ends_with("-shm") && !path.ends_with("(deleted)")) {
                return true;
            }
        }
        return false;
    }

    void created(const std::string& path) { m_unnamed.insert(path); }

    void remember(int descriptor, off_t from, off_t to) {
        const struct stat status = statusOf(descriptor);
        auto [file, first] = m_unsynced.try_emplace(status.st_ino);
        if (first) {
            file->second = {realOpen(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), O_RDWR | O_CLOEXEC),
                            status.st_size};
        }
        for (off_t at = from / sector * sector; at < to; at += sector) {
            if (auto [old, fresh] = file->second.syncedSectors.try_emplace(at, sector, '\0'); fresh) {
                ::syscall(SYS_pread64, file->second.descriptor, old->second.data(), sector, at);
            }
        }
    }

    void synced(int descriptor) {
        const struct stat status = statusOf(descriptor);
        if (S_ISDIR(status.st_mode)) {
            std::erase_if(m_unnamed,
                          [&](const std::string& path) { return fs::path(path).parent_path() == pathOf(descriptor); });
        } else if (const auto file = m_unsynced.find(status.st_ino); file != m_unsynced.end()) {
            file->second.syncedSize = status.st_size;
            file->second.syncedSectors.clear();
        }
    }

    /// Counts one call, and returns the error that it must fail with, or 0.
    template <typename Tear>
    int strike(bool isWrite, const Tear& tear) {
        if (isWrite && !m_fullWhile.empty() && ::access(m_fullWhile.c_str(), F_OK) == 0) {
            return ENOSPC;
        }
        if (++m_calls != m_at) {
            return m_kind == "full" && isWrite && m_at > 0 && m_calls > m_at && m_calls < m_at + 4 ? ENOSPC : 0;
        }
        std::fputs("fault struck\n", stderr);
        tear();
        if (m_kind == "cut" || m_kind == "shuffle") {
            losePower();
        }
        return m_kind == "full" ? ENOSPC : EIO;
    }

private:
    void losePower() {
        std::mt19937 random(static_cast<unsigned>(m_at));
        const auto survives = [&] { return m_kind == "shuffle" && random() % 2 == 0; };
        for (const auto& [inode, file] : m_unsynced) {
            const off_t size = survives() ? statusOf(file.descriptor).st_size : file.syncedSize;
            for (const auto& [at, bytes] : file.syncedSectors) {
                if (!survives()) {
                    realWrite(file.descriptor, bytes, at);
                }
            }
            ::syscall(SYS_ftruncate, file.descriptor, std::max(size, file.syncedSize));
        }
        for (const std::string& path : m_unnamed) {
            if (!survives()) {
                ::unlink(path.c_str());
            }
        }
        ::kill(::getpid(), SIGKILL);
    }

    std::string m_files = setting("FAULT_FILES");
    std::string m_kind = setting("FAULT_KIND");
    std::string m_fullWhile = setting("FAULT_FULL_WHILE");
    long m_at = std::strtol(setting("FAULT_AT").c_str(), nullptr, 10);
    long m_calls = 0;
    std::map<ino_t, Unsynced> m_unsynced;
    std::set<std::string> m_unnamed;
};

int failWith(int error) {
    errno = error;
    return -1;
}

ssize_t writeAt(int descriptor, std::string_view bytes, off_t offset) {
    Disk& disk = Disk::instance();
    if (!disk.covers(pathOf(descriptor))) {
        return realWrite(descriptor, bytes, offset);
    }
    const std::scoped_lock lock(disk.mutex);
    disk.remember(descriptor, offset, offset + static_cast<off_t>(bytes.size()));
    const int error = disk.strike(true, [&] { realWrite(descriptor, bytes.substr(0, bytes.size() / 2), offset); });
    return error != 0 ? failWith(error) : realWrite(descriptor, bytes, offset);
}

int truncateTo(int descriptor, off_t size) {
    Disk& disk = Disk::instance();
    const std::scoped_lock lock(disk.mutex);
    if (disk.covers(pathOf(descriptor))) {
        disk.remember(descriptor, size, statusOf(descriptor).st_size);
        if (const int error = disk.strike(false, [] {})) {
            return failWith(error);
        }
    }
    return static_cast<int>(::syscall(SYS_ftruncate, descriptor, size));
}

/// The real disk never loses power here, so it is spared the sync.
int syncFile(int descriptor) {
    Disk& disk = Disk::instance();
    const std::scoped_lock lock(disk.mutex);
    if (const int error = disk.covers(pathOf(descriptor)) ? disk.strike(false, [] {}) : 0) {
        return failWith(error);
    }
    disk.synced(descriptor);
    return 0;
}

int openFile(const char* path, int flags, std::va_list rest) {
    const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    if ((flags & O_CREAT) == 0 || !Disk::instance().covers(path)) {
        return realOpen(path, flags, mode);
    }
    const std::scoped_lock lock(Disk::instance().mutex);
    if (::access(path, F_OK) != 0) {
        Disk::instance().created(path);
    }
    return realOpen(path, flags, mode);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved names
extern "C" {

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
    return writeAt(descriptor, {static_cast<const char*>(bytes), size}, offset);
}
int ftruncate(int descriptor, off_t size) noexcept {
    return truncateTo(descriptor, size);
}
int fsync(int descriptor) {
    return syncFile(descriptor);
}
int open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const int descriptor = openFile(path, flags, rest);
    va_end(rest);
    return descriptor;
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off_t offset) __attribute__((alias("pwrite")));
int ftruncate64(int descriptor, off_t size) noexcept __attribute__((alias("ftruncate")));
int fdatasync(int descriptor) __attribute__((alias("fsync")));
int open64(const char* path, int flags, ...) __attribute__((alias("open")));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
