#include "engine/base/WalResetGuard.h"

#include <sqlite3.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <utility>

namespace redoweave::sql {
namespace {

// The locks and the header of the -shm file, as in SQLite's document "WAL-mode File Format".
constexpr std::pair writeLock{0, 1};
constexpr std::pair checkpointLock{1, 1};
constexpr std::pair firstReaderSlot{3, 1};
constexpr std::pair otherReaderSlots{4, 4}; ///< Taken together only to reset the log.
constexpr int regionSize = 32768;
constexpr std::size_t saltIndex = 4; ///< Of the header's 64-bit words.

constexpr int takeExclusive = SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE;
constexpr int dropExclusive = SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE;

/// The guard's state for one database file. It is stored after the system VFS's own data in the sqlite3_file.
struct GuardState {
    const sqlite3_io_methods* system = nullptr;
    sqlite3_io_methods methods{};
    std::optional<std::uint64_t> saltAtCheckpoint; ///< Present while this connection checkpoints.
};

sqlite3_vfs& systemVfs() {
    static sqlite3_vfs* const vfs = sqlite3_vfs_find(nullptr);
    return *vfs;
}

std::size_t guardOffset() {
    return (static_cast<std::size_t>(systemVfs().szOsFile) + alignof(GuardState) - 1) / alignof(GuardState) *
           alignof(GuardState);
}

void* placeOfGuard(sqlite3_file* file) {
    return reinterpret_cast<std::byte*>(file) + guardOffset();
}

std::uint64_t saltOf(sqlite3_file* file) {
    volatile void* header = nullptr;
    file->pMethods->xShmMap(file, 0, regionSize, 0, &header);
    return header != nullptr ? static_cast<volatile std::uint64_t*>(header)[saltIndex] : 0;
}

int guardedLock(sqlite3_file* file, int offset, int count, int flags) {
    GuardState& guard = *static_cast<GuardState*>(placeOfGuard(file));
    const auto pass = [&](std::pair<int, int> locks, int action) {
        return guard.system->xShmLock(file, locks.first, locks.second, action);
    };
    const std::pair wanted{offset, count};

    if (wanted == otherReaderSlots && !guard.saltAtCheckpoint) {
        const int excluded = flags == takeExclusive ? pass(checkpointLock, takeExclusive) : SQLITE_OK;
        const int result = excluded == SQLITE_OK ? pass(wanted, flags) : excluded;
        if (excluded == SQLITE_OK && (flags != takeExclusive || result != SQLITE_OK)) {
            pass(checkpointLock, dropExclusive);
        }
        return result;
    }

    const int result = pass(wanted, flags);
    if (wanted == checkpointLock && flags == dropExclusive) {
        guard.saltAtCheckpoint.reset();
    }
    if (result != SQLITE_OK || flags != takeExclusive) {
        return result;
    }
    // A checkpoint that waits for the write lock reads the header only once it holds that lock.
    if (wanted == checkpointLock || (wanted == writeLock && guard.saltAtCheckpoint)) {
        guard.saltAtCheckpoint = saltOf(file);
    } else if (wanted == firstReaderSlot && guard.saltAtCheckpoint && guard.saltAtCheckpoint != saltOf(file)) {
        pass(wanted, dropExclusive);
        return SQLITE_BUSY;
    }
    return result;
}

int guardedOpen(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
    const int result = systemVfs().xOpen(&systemVfs(), name, file, flags, granted);
    if (result == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB) != 0 && file->pMethods->iVersion >= 2) {
        auto* guard = new (placeOfGuard(file)) GuardState{file->pMethods, *file->pMethods, std::nullopt};
        guard->methods.xShmLock = guardedLock;
        file->pMethods = &guard->methods;
    }
    return result;
}

} // namespace

void guardAgainstWalReset() {
    static sqlite3_vfs vfs = [] {
        sqlite3_vfs guarded = systemVfs();
        guarded.szOsFile = static_cast<int>(guardOffset() + sizeof(GuardState));
        guarded.zName = "redoweave";
        guarded.xOpen = guardedOpen;
        return guarded;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 1);
}

} // namespace redoweave::sql
