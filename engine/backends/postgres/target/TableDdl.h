#pragma once

#include "engine/backends/postgres/target/Prerequisites.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/model/StoredRow.h"

namespace redoweave::postgres {

/// Runs the DDL for one target table and its columns, partitions and indexes, from a definition of SQLite's or
/// PostgreSQL's. Used by the apply's thread, in an open transaction. The constructor's arguments must outlive it.
/// Throws Error.
class TableDdl {
public:
    /// `object` is the table, or an index on it. With `nativeTypes`, SQLite's columns get those that they declare.
    TableDdl(Connection& connection, Prerequisites& prerequisites, const ApplySpec& apply, const SchemaObject& object,
             bool nativeTypes, bool cyclic)
        : m_connection(connection), m_prerequisites(prerequisites), m_apply(apply), m_object(object),
          m_table(sqlNameOf(object.schema, object.table)), m_nativeTypes(nativeTypes), m_cyclic(cyclic) {}

    [[nodiscard]] const std::string& table() const { return m_table; }
    void alter(const std::string& action); ///< Runs ALTER TABLE with this action.
    /// As alter(), but returns false at a refusal. For actions that the rows do not depend on.
    bool tryAlter(const std::string& action);
    [[nodiscard]] bool hasColumn(const std::string& name) { return !heldTypeOf(name).empty(); }
    /// The type that the column has at the target now, as format_type() prints it. Empty without such a column.
    std::string heldTypeOf(const std::string& column);
    std::string typeOf(const Column& column); ///< The type to create the column with.

    void createTable();
    /// A column of a `shared` table is nullable, since other origins' rows have NULL in it.
    void addColumn(const Column& column, bool shared);
    /// Adds a generated column, or gives one another expression or type than `old` had and keeps the indexes on it.
    void followGenerated(const GeneratedColumn* old, const GeneratedColumn& column);
    /// The value that an added column gives the existing rows, as SQL.
    std::string fillOf(const Column& column);
    void setDefault(const Column& column);
    void retype(const std::string& column, const std::string& type);
    void addKeyIfNone();
    /// Drops, renames and creates partitions to match the origin's. `before` are those that the origin had until now.
    void followPartitions(const std::vector<Partition>& before);

    void createIndex();
    void dropIndex();

private:
    std::string literalOf(const Column& column, const StoredRow& constant);
    bool lacksFunctionFor(const GeneratedColumn& column, const std::vector<std::string>& elements);
    void createSqliteIndex(const std::string& name);
    std::string clauseOf(const GeneratedColumn& column);
    /// The statement that drops the index or constraint, if the table has it.
    std::optional<std::string> findIndex();
    [[nodiscard]] bool isTaken(const std::string& name);

    Connection& m_connection;
    Prerequisites& m_prerequisites;
    const ApplySpec& m_apply;
    const SchemaObject& m_object;
    std::string m_table;
    bool m_nativeTypes;
    bool m_cyclic;
};

} // namespace redoweave::postgres
