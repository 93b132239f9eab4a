#pragma once

#include "engine/backends/sqlite/schema/Alteration.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/OrphanedTables.h"
#include "engine/backends/sqlite/target/RowidStates.h"
#include "engine/backends/sqlite/target/SharedTable.h"

namespace redoweave::sqlite {

/// Applies one origin's schema changes and counters. A change that is already made is no error, since another origin
/// may have made it. No row that may be another origin's is ever deleted. Used by the apply's thread, in a write
/// transaction. The context, and what `author` refers to, must outlive it.
class SchemaWriter {
public:
    SchemaWriter(WriterContext& context, const ChangeOrigin& author) : m_context(context), m_author(author) {}

    /// Throws Error, having changed nothing, where the change cannot be made.
    void write(const SchemaChange& change);
    /// Gives the rebuilt tables their constraints, once their rows have changed. With a name, only that one.
    void finishRebuilds(const std::string* table = nullptr);
    void write(const CounterChange& change);
    void truncate(const TableShape& table);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const SchemaObject& table, bool replace);

private:
    void create(const SchemaObject& object);
    void createTable(const SchemaObject& table);
    void createIndex(const SchemaObject& index);
    std::optional<std::string> nameOfIndex(const SchemaObject& index);
    void drop(const SchemaObject& object);
    void dropTable(const SchemaChange& change);
    void reclaim(const SchemaObject& table);
    void renameTable(const std::string& from, const std::string& to);
    void alter(const SchemaChange& change);
    bool moveOriginsRows(const SchemaChange& change);
    void takeSteps(const SchemaChange& change);
    void rebuild(const SchemaChange& change);
    std::vector<Column> adaptedColumns(const SchemaChange& change);
    void requireReadable(const std::string& table);
    void storeFallbacks(const SchemaObject& table, const std::vector<std::string>& added);
    /// Readies the connection for a statement of its own that writes the table's rows.
    void prepareToWrite(const std::string& table, std::uint32_t sqliteVersion);
    void followNative(const SchemaChange& change);
    void rename(const AlterStep& step, const SchemaChange& change);
    bool exists(const std::string& name, bool trigger = false);
    void requireOnlySource(const SchemaObject& table);
    [[nodiscard]] TableOwners::TableSource sourceOf(const SchemaObject& table) const {
        return {m_author.origin, m_author.capture, table.originName};
    }
    SharedTable shared(const std::string& table) { return {m_database, m_author, table}; }

    WriterContext& m_context;
    sql::Database& m_database = m_context.database;
    CreatedObjects m_created{m_database};
    OrphanedTables m_left{m_context};
    TableOwners m_owners{m_database};
    ChangeOrigin m_author;
    RowidStates m_rowidStates{m_context, m_author.origin};
};

} // namespace redoweave::sqlite
