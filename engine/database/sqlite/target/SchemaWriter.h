#pragma once

#include "engine/database/sqlite/schema/Alteration.h"
#include "engine/database/sqlite/target/SharedTable.h"

namespace redoweave::sqlite {

/// Applies one origin's schema changes and counters. A change that is already made is no error, since another origin
/// may have made it. No row that may be another origin's is ever deleted.
class SchemaWriter {
public:
    SchemaWriter(sql::Database& database, const Author& author) : m_database(database), m_author(author) {}

    /// Throws Error, having changed nothing, where the change cannot be made.
    void write(const SchemaChange& change);
    void write(const CounterChange& change);
    void truncate(const TableShape& table);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const SchemaObject& table, bool replace);

private:
    void create(const SchemaObject& object);
    void createIndex(const SchemaObject& index);
    std::optional<std::string> nameOfIndex(const SchemaObject& index);
    void drop(const SchemaObject& object);
    void alter(const SchemaChange& change);
    void followNative(const SchemaChange& change);
    bool isNeeded(const AlterStep& step, const SchemaChange& change);
    bool exists(const std::string& name, bool trigger = false);
    void requireOnlySource(const SchemaObject& table);
    [[nodiscard]] Fillers::Source sourceOf(const SchemaObject& table) const {
        return {m_author.origin, m_author.capture, table.originName};
    }
    SharedTable shared(const std::string& table) { return {m_database, m_author, table}; }

    sql::Database& m_database;
    Fillers m_fillers{m_database};
    Author m_author;
};

} // namespace redoweave::sqlite
