#pragma once

#include "engine/backends/postgres/target/TableDdl.h"

namespace redoweave::postgres {

/// Applies what a SQLite table rebuild has changed about a table's remaining columns and its constraints. The rows
/// change after the definition does, so call loosen() at the schema change and tighten() when the origin's transaction
/// ends. Used by the apply's thread, in an open transaction.
///
/// A column's type follows only where it mirrored the origin's, and so was not the choice of the target's owner.
class RebuildApplier {
public:
    struct Ownership {
        bool created = false; ///< An apply created the table.
        bool alone = false;   ///< No other origin writes the table.
    };

    /// The arguments must outlive this object. The target's table and columns must already have their new names.
    RebuildApplier(Connection& connection, Prerequisites& prerequisites, const ApplySpec& apply,
                   const SchemaChange& change, Ownership ownership)
        : m_connection(connection), m_apply(apply), m_change(change), m_ownership(ownership),
          m_table(connection, prerequisites, apply, *change.after),
          m_oldTable(connection, prerequisites, apply, *change.before) {}

    /// Drops what the new rows might violate. Returns, by column, the types for tighten() to set. Throws Error.
    std::map<std::string, std::string> loosen();
    /// Sets the final types and constraints. Returns a notice for each constraint that the target's own rows do not
    /// fit.
    std::vector<Notice> tighten(const std::map<std::string, std::string>& types);

private:
    /// The PostgreSQL type that mirrors a SQLite column's declared type. Empty where none does.
    std::string mirrorOf(const Column& column);
    std::string followType(const Column& before, const Column& after);
    /// The unique constraints before the rebuild, in the new names.
    [[nodiscard]] std::vector<std::vector<std::string>> oldUniques() const;
    QueryResult constraintsOn(const std::vector<std::string>& columns);

    Connection& m_connection;
    const ApplySpec& m_apply;
    const SchemaChange& m_change;
    Ownership m_ownership;
    TableDdl m_table;
    TableDdl m_oldTable;
};

} // namespace redoweave::postgres
