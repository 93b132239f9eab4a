#pragma once

#include "engine/base/Sqlite.h"
#include "engine/features/history/SeriesBlock.h"

namespace redoweave::history {

/// The SQLite file of MetricsHistory, opened for one read or one write transaction, on one thread. Failures throw
/// Error, and so does a newer format.
class HistoryFile {
public:
    /// Only Open::Create makes the file or its tables, and begins the transaction that write() and commit() need.
    HistoryFile(const std::filesystem::path& file, sql::Open mode);

    /// Whether an error means that the file is corrupt, and not just inaccessible or of a newer format.
    static bool isDamage(const Error& error);
    static void remove(const std::filesystem::path& file);

    /// The encoded blocks of one step that start from `from` up to but not at `to`, by their starts.
    std::map<std::int64_t, std::string> read(std::int64_t step, std::int64_t from, std::int64_t to);
    /// The start of the newest block, or 0.
    std::int64_t newest() { return m_empty ? 0 : m_database.integer("SELECT max(start) FROM block"); }
    /// Stores a block, and deletes those of its step that are later, or end more than `kept` seconds before it.
    void write(const SeriesBlock& block, std::int64_t kept);
    void commit() { m_transaction->commit(); }

private:
    sql::Database m_database;
    std::optional<sql::Transaction> m_transaction;
    bool m_empty = false;
};

} // namespace redoweave::history
