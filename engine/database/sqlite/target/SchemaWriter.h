#pragma once

#include "engine/database/sqlite/schema/Alteration.h"
#include "engine/database/sqlite/target/Bookkeeping.h"

namespace redoweave::sqlite {

/// Applies one origin's schema changes and counters. A change that is already made is no error, since another origin
/// may have made it. Nothing that another origin also fills is dropped, renamed or emptied.
class SchemaWriter {
public:
    SchemaWriter(sql::Database& database, Bookkeeping& bookkeeping, const StreamInfo& stream)
        : m_database(database), m_bookkeeping(bookkeeping), m_stream(stream) {}

    /// Throws Error where the change cannot be made.
    void write(const SchemaChange& change);
    void write(const CounterChange& change);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows.
    bool beginCopyOf(const std::string& table, bool replace);

private:
    void create(const SchemaObject& object);
    void drop(const SchemaObject& object);
    void alter(const SchemaChange& change);
    bool alreadyDone(const AlterStep& step, const std::string& table);
    void editSchemaTable(const std::string& statement, const SchemaObject& object);
    void requireUnshared(const std::string& table);
    bool exists(const std::string& name, bool trigger = false);

    sql::Database& m_database;
    Bookkeeping& m_bookkeeping;
    const StreamInfo& m_stream;
};

} // namespace redoweave::sqlite
