#pragma once

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/LockableFile.h"

namespace redoweave::sqlite {

/// The three files of a database in WAL mode, held as an idle SQLite connection would hold them, so that the
/// application neither deletes its log nor rebuilds the -shm file under us. Where nobody has the database open, the
/// constructor has SQLite build the -shm file if it `mayConnect`, which takes the write lock. WalTailer uses it from
/// two threads: the members are fixed after construction, but the locks belong to the open files, so callers must order
/// their changes.
class LiveDatabase {
public:
    LiveDatabase(const std::filesystem::path& file, bool mayConnect);

    [[nodiscard]] std::optional<WalIndex> index() const; ///< Nothing while the -shm header is half written.
    [[nodiscard]] FrameHeader frameHeader(std::uint32_t frame, std::uint32_t pageSize) const; ///< Zeroes past the end.
    /// A connection that has read. SQLite has then made the -wal and -shm files, or mended a half-written header.
    sql::Database connect() const;

    bool trySlot(int slot, Lock lock);
    bool waitForSlot(int slot); ///< Blocks for a shared lock. Returns false when a signal ends the wait.
    /// Locks the byte that all users of the -shm file share. An exclusive lock proves that there is no other user, and
    /// makes a connection that opens wait, for up to ten seconds and whatever its busy timeout.
    bool tryLiveness(Lock lock);
    /// From now on a connection that closes may delete the log.
    void unlockDatabase();
    void unlockAll(); ///< As unlockDatabase(), and a connection that opens may also rebuild the -shm file.
    /// Whether any SQLite connection has the database open. Other captures do not count.
    [[nodiscard]] bool connected() const;
    /// Whether a connection shows the signs of one that waits for the exclusive lock, which ours denies it.
    [[nodiscard]] bool isWantedExclusively() const;
    [[nodiscard]] bool capturedByOthers() const;
    [[nodiscard]] bool checkpointUnderWay() const;
    /// Marks the tailer's slot, which must be held, as unused if no reader is on it. It then holds back no checkpoint.
    void clearTailerMark();

    [[nodiscard]] const File& database() const { return m_database->file(); }
    [[nodiscard]] File& wal() const { return m_wal->file(); }
    [[nodiscard]] int shmDescriptor() const { return m_shm->file().descriptor(); }
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// Whether the database's path now leads to another file, or to none.
    [[nodiscard]] bool databaseReplaced() const { return m_database->replaced(); }
    /// Whether a symbolic link in the topology's path of the database has been pointed elsewhere.
    [[nodiscard]] bool repointed() const;
    [[nodiscard]] bool logReplaced() const { return m_shm->replaced() || m_wal->replaced(); }

private:
    void lockDatabase();
    bool joinShm();

    std::filesystem::path m_named; ///< The path as the topology has it, with links unresolved.
    std::filesystem::path m_path;
    std::optional<LockableFile> m_database;
    std::optional<LockableFile> m_shm;
    std::optional<LockableFile> m_wal;
};

} // namespace redoweave::sqlite
