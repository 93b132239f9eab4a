#include "engine/backends/sqlite/target/LeftoverLog.h"

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/LockableFile.h"

#include <mutex>

namespace redoweave::sqlite {

void removeLeftoverLog(const std::filesystem::path& database) noexcept {
    static std::mutex oneAtATime;
    try {
        const std::scoped_lock lock(oneAtATime);
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(database.string() + "-wal", missing);
        if (!missing && size > 0 &&
            LockableFile(database, File::Mode::Read).heldByOthers(locks::shared) == Lock::None) {
            sql::Database last(database, sql::Open::ReadWrite);
            last.setBusyTimeout({});
            last.integer("PRAGMA schema_version");
        }
    } catch (const std::exception&) {
        return;
    }
}

} // namespace redoweave::sqlite
