#pragma once

#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/TableOwners.h"
#include "engine/backends/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

#include <functional>
#include <set>

namespace redoweave::sqlite {

/// The origin on whose behalf a target's schema is changed. It borrows all that it refers to.
struct ChangeOrigin {
    const std::string& origin;
    const std::string& capture;
    const std::string& originColumn;        ///< The apply's `origin_column`, or empty.
    const std::set<std::string>& followers; ///< The other origins that apply its changes too.
    bool consent = false;                   ///< As in TransactionTerms.
};

/// Changes, for one origin, a table that other origins may write too, whose schemas may be ahead of its own or behind.
/// A column is renamed with the first origin that does so, and dropped with the last. Used by the apply's thread, in a
/// write transaction. `author` must outlive it. Its functions throw Error.
class SharedTable {
public:
    SharedTable(sql::Database& database, const ChangeOrigin& author, std::string name)
        : m_database(database), m_author(author), m_name(std::move(name)) {}

    [[nodiscard]] bool hasColumn(const std::string& column) { return sqlite::hasColumn(m_database, m_name, column); }
    /// The other origins that write the table.
    std::vector<std::string> others(bool withFollowers);
    void requireUnshared(bool withFollowers);
    /// The table's rows that may be the origin's, as "FROM ... WHERE ...", with the origin as parameter 1.
    [[nodiscard]] std::string originsRows() const;

    /// Records that the origin has dropped a column. `known` is the table as the origin had it until now. Returns the
    /// target's name for the column where the caller has to drop it, since no other origin has it.
    std::optional<std::string> releaseColumn(const SchemaObject& known, const std::string& column);
    /// Records a rename. Returns whether the caller has yet to run the ALTER TABLE.
    bool renameColumn(const SchemaObject& known, const std::string& from, const std::string& to);
    /// Records that the origin has added a column. Returns whether the caller has yet to add it to the table.
    bool claimColumn(const SchemaObject& known, const Column& column);
    void allowNull(const std::string& column);
    /// Adds the columns that the table lacks, for an origin with a later schema than others, or rules that keep more.
    void addMissingColumns(const SchemaObject& table);

    /// With an origin column: puts the origin's rows into the table that an alteration makes of this one.
    void copyRowsFor(const SchemaChange& alteration);
    /// With an origin column: deletes the origin's rows. Returns whether another origin still fills the table.
    bool leave();

private:
    std::string nameOf(const SchemaObject& known, const std::string& column);
    /// With an origin column: sets `column` in the origin's rows to the expression or, without one, to the value.
    void setForOrigin(const std::string& column, const std::string& expression, const Value& value);
    [[nodiscard]] std::string table() const { return "main." + sql::quoted(m_name); }

    sql::Database& m_database;
    TableOwners m_owners{m_database};
    const ChangeOrigin& m_author;
    std::string m_name;
};

/// Runs a statement on sqlite_schema, with two parameters, and has SQLite read the schema again.
void editSchemaTable(sql::Database& database, const std::string& statement, const std::string& name,
                     const std::string& text);

/// A table's CREATE TABLE in sqlite_schema. Nothing where there is no such table.
std::optional<std::string> storedDefinition(sql::Database& database, const std::string& table);
/// Replaces that text, and touches no row.
void storeDefinition(sql::Database& database, const std::string& table, const std::string& createTable);

/// Runs `work` so that it leaves no trace in the transaction, and no remark, if it throws Error.
void changeSchemaAtomically(WriterContext& context, const std::function<void()>& work);

/// Sets a pragma for its lifetime.
class ScopedPragma {
public:
    ScopedPragma(sql::Database& database, const std::string& pragma, const std::string& meanwhile = "ON",
                 const std::string& afterwards = "OFF");
    ~ScopedPragma();
    ScopedPragma(const ScopedPragma&) = delete;
    ScopedPragma& operator=(const ScopedPragma&) = delete;

private:
    sql::Database& m_database;
    std::string m_off;
};

} // namespace redoweave::sqlite
