#pragma once

#include "engine/backends/sqlite/target/WriteTurn.h"
#include "engine/base/SqlQueries.h"

namespace redoweave::sqlite {

/// An apply's connection to a file that an application may be using too: its settings, its transactions and its
/// checkpoints. It closes as SQLite's last connection does, and then leaves no log. Used by one thread.
class TargetConnection {
public:
    /// Creates a missing file. `checkInterrupt` is called while it waits for another apply, and may be null.
    TargetConnection(const std::filesystem::path& file, std::function<void()> checkInterrupt);
    ~TargetConnection();
    TargetConnection(const TargetConnection&) = delete;
    TargetConnection& operator=(const TargetConnection&) = delete;

    [[nodiscard]] sql::Database& database() { return *m_database; }
    /// The file's path with links resolved, so that the -wal file lies beside it.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// Whether that path now leads to another file, or to none.
    [[nodiscard]] bool hasMoved() const;

    void begin();
    /// As Target::keepsOthersWaiting().
    [[nodiscard]] bool keepsOthersWaiting() const { return m_turn->isOver(); }
    /// commit() and rollback() may then sleep, to let the application write.
    void commit();
    void rollback();
    /// Empties the log, whose old frames may hold values that have just been removed. A reader can prevent that.
    void truncateLog();

private:
    void endTurn();
    void checkpoint();

    std::optional<sql::Database> m_database;
    std::filesystem::path m_path;
    std::function<void()> m_checkInterrupt;
    std::optional<WriteTurn> m_turn; ///< Made by the first begin(), since it needs write permission on the file.
    std::optional<sql::Transaction> m_transaction;
    std::int64_t m_pageSize = 0;
    std::int64_t m_frames = 0; ///< In the log at our last commit, unless we have checkpointed since.
};

} // namespace redoweave::sqlite
