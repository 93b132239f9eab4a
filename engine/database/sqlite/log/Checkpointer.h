#pragma once

#include "engine/database/sqlite/log/OverwriteDetector.h"

namespace redoweave::sqlite {

/// Does what the application's last connection would have done on closing, had capture not kept the log: it moves the
/// log's commits into the database file, and empties or removes the log. Without that, a copy of the closed file lacks
/// commits, and a backup that is copied over it is corrupted by the old log.
///
/// It follows SQLite's locking protocol, so an application that returns at any moment is safe, and it never waits for a
/// lock: each function returns false where one is taken, or where a connection is open. A crash at any point leaves
/// what a crash in SQLite's own checkpoint would.
///
/// SQLite's own checkpoint will not do, for it opens the file by its path, which may lead to a restored backup by now.
/// The locks are on descriptors of its own, so that the watchdog cannot release them under a suspended checkpoint.
class Checkpointer {
public:
    Checkpointer(LiveDatabase& live, OverwriteDetector& detector);

    /// Copies the log into the database file and syncs it, unless the file has been overwritten.
    bool checkpoint();
    /// Empties a log that `index` shows as wholly checkpointed. It succeeds only while every gate is open, and so has
    /// copied the frames.
    bool truncateLog(const WalIndex& index);
    /// Empties a log whose file has been replaced or overwritten, provided that it still ends where `index` does.
    bool discardLog(const WalIndex& index) { return emptyLog(index); }
    /// Deletes the -wal and -shm files of a log that is wholly checkpointed, unless another capture still has them.
    bool removeLog();

private:
    void copyFrames(const WalIndex& index);
    bool emptyLog(const WalIndex& seen);
    void writeEmptyLog(const WalIndex& index);

    LiveDatabase& m_live;
    OverwriteDetector& m_detector;
    LockableFile m_database;
    LockableFile m_shm;
};

} // namespace redoweave::sqlite
