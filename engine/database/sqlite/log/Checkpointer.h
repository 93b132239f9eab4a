#pragma once

#include "engine/database/sqlite/log/OverwriteDetector.h"

#include <array>

namespace redoweave::sqlite {

/// Does what the application's last connection would have done on closing, had capture not kept the log: it moves the
/// log's commits into the database file, and empties or removes the log. Without that, a copy of the closed file lacks
/// commits, and a backup that is copied over it is corrupted by the old log.
///
/// It follows SQLite's locking protocol, so an application that returns at any moment is safe, and it never waits for a
/// lock: each function returns false where one is taken. A crash at any point leaves
/// what a crash in SQLite's own checkpoint would.
///
/// SQLite's own checkpoint will not do, for it opens the file by its path, which may lead to a restored backup by now.
/// The locks are on descriptors of its own, so that the watchdog cannot release them under a suspended checkpoint.
class Checkpointer {
public:
    Checkpointer(LiveDatabase& live, OverwriteDetector& detector);

    /// Copies the log into the database file and syncs it, unless the file has been overwritten.
    bool checkpoint();
    /// Empties the log, provided that it still ends where `seen` does. That succeeds only while every gate is open, and
    /// so has copied the frames, or has let go. The log must be wholly checkpointed, or belong to a file that is gone.
    bool emptyLog(const WalIndex& seen);
    /// Gives up the database as a connection does: the last to close checkpoints, and deletes the -wal and -shm files.
    void close();
    /// For one whose process was killed at its work.
    void unlockAll() {
        m_database.unlock({0, 0});
        m_shm.unlock({0, 0});
    }
    [[nodiscard]] std::array<int, 2> descriptors() const {
        return {m_database.file().descriptor(), m_shm.file().descriptor()};
    }

private:
    bool removeLog();
    bool hasOlderReader(const WalIndex& index);
    void copyFrames(const WalIndex& index);
    void writeEmptyLog(const WalIndex& index);

    LiveDatabase& m_live;
    OverwriteDetector& m_detector;
    LockableFile m_database;
    LockableFile m_shm;
};

} // namespace redoweave::sqlite
