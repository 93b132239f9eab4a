#pragma once

#include "engine/database/sqlite/target/Fillers.h"
#include "engine/database/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

#include <functional>
#include <set>

namespace redoweave::sqlite {

/// An origin as it changes the target's schema.
struct Author {
    const std::string& origin;
    const std::string& capture;
    const std::string& originColumn;        ///< Empty without one.
    const std::set<std::string>& followers; ///< The other origins that apply its changes too.
    bool consent = false;                   ///< As in Terms.
};

/// One origin's dealings with a table that others may fill too, and whose schemas may be ahead of its own or behind.
/// A column is renamed with the first origin that does so, and dropped with the last. All of it throws Error.
class SharedTable {
public:
    SharedTable(sql::Database& database, const Author& author, std::string name)
        : m_database(database), m_author(author), m_name(std::move(name)) {}

    [[nodiscard]] bool hasColumn(const std::string& column);
    /// The other origins that fill it.
    std::vector<std::string> others(bool withFollowers);
    void requireUnshared(bool withFollowers);
    /// Its rows that may be the origin's, as "FROM ... WHERE ...", with the origin as parameter 1.
    [[nodiscard]] std::string originsRows() const;

    /// `known` is the table as the origin had it until now. Returns the table's name for the column where the caller
    /// has to drop it, since no other origin has it.
    std::optional<std::string> releaseColumn(const SchemaObject& known, const std::string& column);
    /// Returns whether the origin's own statement has yet to be run.
    bool renameColumn(const SchemaObject& known, const std::string& from, const std::string& to);
    /// Returns false where another origin has added it already.
    bool addColumn(const SchemaObject& known, const Column& column);
    /// The same, but leaves it to the caller to add one that the table lacks.
    bool claimColumn(const SchemaObject& known, const Column& column);
    void allowNull(const std::string& column);
    /// For an origin with a later schema than the others, or rules that now keep more.
    void addMissingColumns(const SchemaObject& table);

    /// With an origin column: puts the origin's rows into the table that an alteration makes of this one.
    void copyRowsFor(const SchemaChange& alteration);
    /// With an origin column: deletes the origin's rows. Returns whether another origin still fills the table.
    bool leave();

private:
    std::string nameOf(const SchemaObject& known, const std::string& column);
    /// To the expression or, without one, to the value.
    void setForOrigin(const std::string& column, const std::string& expression, const Value& value);
    [[nodiscard]] std::string table() const { return "main." + sql::quoted(m_name); }

    sql::Database& m_database;
    Fillers m_fillers{m_database};
    const Author& m_author;
    std::string m_name;
};

/// Runs a statement on sqlite_schema, with two parameters, and has SQLite read the schema again.
void editSchemaTable(sql::Database& database, const std::string& statement, const std::string& name,
                     const std::string& text);

/// Runs `work` so that it leaves no trace in the transaction, and no remark, if it throws Error.
void changeSchemaAtomically(WriterContext& context, const std::function<void()>& work);

/// Sets a pragma for its lifetime.
class Switched {
public:
    Switched(sql::Database& database, const std::string& pragma, const std::string& meanwhile = "ON",
             const std::string& afterwards = "OFF");
    ~Switched();
    Switched(const Switched&) = delete;
    Switched& operator=(const Switched&) = delete;

private:
    sql::Database& m_database;
    std::string m_off;
};

} // namespace redoweave::sqlite
