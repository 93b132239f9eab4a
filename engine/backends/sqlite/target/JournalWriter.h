#pragma once

#include "engine/backends/sqlite/target/Bookkeeping.h"
#include "engine/model/ChunkWriter.h"

#include <deque>

namespace redoweave::sqlite {

/// On a node that is also captured, writes each of an apply's row and schema changes to `_redoweave_journal`, where
/// they stay until the captures have passed them. After a gap, JournalReader tells them from the application's changes.
/// Used by the apply's thread: call begin() and finish() within each write transaction.
///
/// Temporary triggers report the rows, so the journal has just what SQL wrote, whichever statement did. They last only
/// for the transaction, so no other connection's schema change can meet them.
class JournalWriter {
public:
    explicit JournalWriter(sql::Database& database);
    JournalWriter(const JournalWriter&) = delete;
    JournalWriter& operator=(const JournalWriter&) = delete;

    /// Begins a transaction's entries, and deletes the old ones up to `passedMark`.
    void begin(const Marks& marks, const TransactionHeader& provenance, std::uint64_t passedMark);
    void watch(const std::string& table); ///< Adds the triggers to a table. Call it before the table is written to.
    /// Drops all the triggers. Call it before the schema changes.
    void unwatch();
    void add(const SchemaChange& change) { m_writer->add(change); }
    void finish();

private:
    void store(std::string_view record);
    void report(int count, sqlite3_value** arguments);

    sql::Database& m_database;
    Marks m_marks;
    bool m_stored = false;
    std::optional<ChunkWriter> m_writer;
    std::map<std::string, std::size_t> m_watched;
    std::deque<TableShape> m_shapes;
    ByteWriter m_values; ///< Of the change that is being reported: the old ones, then the new.
};

} // namespace redoweave::sqlite
