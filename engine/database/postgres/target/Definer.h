#pragma once

#include "engine/database/postgres/target/Mapping.h"
#include "engine/database/postgres/target/Prerequisites.h"
#include "engine/model/StoredRow.h"

namespace redoweave::postgres {

/// Creates one table, and columns, partitions and indexes for it, from the definitions of either database. All of it
/// throws Error.
class Definer {
public:
    /// `object` is the table, or an index on it.
    Definer(Connection& connection, Prerequisites& prerequisites, const ApplySpec& apply, const SchemaObject& object)
        : m_connection(connection), m_prerequisites(prerequisites), m_apply(apply), m_object(object),
          m_table(sqlNameOf(object.schema, object.table)) {}

    [[nodiscard]] const std::string& table() const { return m_table; }
    /// Runs ALTER TABLE with this action.
    void alter(const std::string& action);
    /// The same, for what the rows do not depend on. A refusal is passed over.
    void tryAlter(const std::string& action);
    [[nodiscard]] bool hasColumn(const std::string& name);
    /// As format_type() prints it.
    std::string heldTypeOf(const std::string& column);
    /// The type that a column is made with.
    std::string typeOf(const Column& column);
    /// The columns of each unique constraint in a definition of SQLite's, the key apart.
    [[nodiscard]] std::vector<std::vector<std::string>> uniques() const;

    void createTable();
    /// Where the table is `shared`, the column takes NULL, which is what other origins' rows have in it.
    void addColumn(const Column& column, bool shared);
    void addGenerated(const GeneratedColumn& column);
    /// Gives one another expression or type, and keeps the indexes on it.
    void replaceGenerated(const GeneratedColumn& column);
    /// What an added column gives the rows that are there, as SQL.
    std::string fillOf(const Column& column);
    void setDefault(const Column& column);
    void retype(const std::string& column, const std::string& type);
    void addKeyIfNone();
    /// `before` are those that the origin had until now.
    void followPartitions(const std::vector<Partition>& before);

    void createIndex();
    void dropIndex();

private:
    std::string literalOf(const Column& column, const StoredRow& constant);
    std::string clauseOf(const GeneratedColumn& column);
    /// The statement that drops the index or constraint, if the table has it.
    std::optional<std::string> findIndex();
    [[nodiscard]] bool isTaken(const std::string& name);

    Connection& m_connection;
    Prerequisites& m_prerequisites;
    const ApplySpec& m_apply;
    const SchemaObject& m_object;
    std::string m_table;
};

} // namespace redoweave::postgres
