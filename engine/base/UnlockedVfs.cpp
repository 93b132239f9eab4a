#include "engine/base/UnlockedVfs.h"

#include <sqlite3.h>

namespace redoweave::sql {
namespace {

sqlite3_vfs& unixVfs() {
    static sqlite3_vfs* const vfs = sqlite3_vfs_find("unix");
    return *vfs;
}

int openUnlocked(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
    const int result = unixVfs().xOpen(&unixVfs(), name, file, flags, granted);
    if (result == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB) != 0) {
        static const sqlite3_io_methods methods = [&] {
            sqlite3_io_methods unlocked = *file->pMethods;
            unlocked.xLock = unlocked.xUnlock = [](sqlite3_file* /*file*/, int /*level*/) { return SQLITE_OK; };
            return unlocked;
        }();
        file->pMethods = &methods;
    }
    return result;
}

} // namespace

const char* unlockedVfs() {
    static sqlite3_vfs vfs = [] {
        sqlite3_vfs unlocked = unixVfs();
        unlocked.zName = "redoweave-unlocked";
        unlocked.xOpen = openUnlocked;
        unlocked.xDelete = [](sqlite3_vfs* /*vfs*/, const char* /*name*/, int /*sync*/) { return SQLITE_OK; };
        return unlocked;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
}

} // namespace redoweave::sql
