#pragma once

#include "engine/backends/sqlite/log/OverwriteDetector.h"

#include <array>

namespace redoweave::sqlite {

/// How long the log of a closed database is left alone, while new connections wait. An application that connects for
/// each request is back sooner, and a script that goes on to replace the file has begun to by then.
constexpr Duration closedEnough = 30ms;

/// Checkpoints a source's log and empties or removes it, as the application's last connection would have done on
/// closing had capture not kept the log. Without that, a copy of the closed file lacks commits, and a backup that is
/// copied over the file is corrupted by the old log.
///
/// It follows SQLite's locking protocol, so the application may return at any moment. It never waits for a lock: a
/// function returns false where one is taken. A crash leaves what a crash in SQLite's own checkpoint would.
///
/// SQLite's own checkpoint will not do, for it opens the file by its path, which may lead to a restored backup by now.
/// The locks are on separate descriptors, so that the watchdog cannot release them under a suspended checkpoint. Not
/// thread-safe: it runs under WalTailer's mutex or in the watchdog's process. `live` and `detector` must outlive it.
class Checkpointer {
public:
    Checkpointer(LiveDatabase& live, OverwriteDetector& detector);

    /// Copies the log into the database file and syncs it, unless the file has been overwritten.
    bool checkpoint();
    /// Empties the log, provided that it still ends where `seen` does. Succeeds only while every WalTailer on the file
    /// allows a reset, and so has copied the frames, or has let go. The log must be wholly checkpointed, or belong to a
    /// file that is gone.
    bool emptyLog(const WalIndex& seen);
    /// Empties the log of a file that has been overwritten or replaced, since the next connection would recover it into
    /// the new file. Unless `framesAreOld`, it goes by the files' times, which tell only if the new file is `unused`.
    /// The caller must hold no reader slot. Waits up to 200 ms for other captures to let go of theirs.
    void discardStaleLog(const WalIndex& index, bool framesAreOld, bool unused);
    /// Gives up the database as a connection does: the last to close checkpoints, and deletes the -wal and -shm files.
    void close();
    /// Releases the locks of a checkpointer whose process was killed while it held them.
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
