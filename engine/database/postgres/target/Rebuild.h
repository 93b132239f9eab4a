#pragma once

#include "engine/database/postgres/target/Definer.h"

namespace redoweave::postgres {

/// Follows what a rebuild in SQLite has changed about the columns and constraints that a table keeps. The rows change
/// after the definition does, so the table is loosened first and tightened when the transaction ends.
///
/// A column's type follows only where it mirrored the origin's, and so was not the choice of the target's owner.
class Rebuild {
public:
    struct Ownership {
        bool created = false; ///< By an apply.
        bool alone = false;   ///< No other origin fills it.
    };

    /// The change must outlive it, and its table and columns have their new names by now.
    Rebuild(Connection& connection, Prerequisites& prerequisites, const ApplySpec& apply, const SchemaChange& change,
            Ownership ownership)
        : m_connection(connection), m_apply(apply), m_change(change), m_ownership(ownership),
          m_table(connection, prerequisites, apply, *change.after),
          m_oldTable(connection, prerequisites, apply, *change.before) {}

    /// Returns the types that columns are to get in the end. Throws Error.
    std::map<std::string, std::string> loosen();
    /// Returns what it has to leave out, since rows that only the target has do not fit.
    std::vector<Notice> tighten(const std::map<std::string, std::string>& types);

private:
    /// Empty where a column of that declaration has no type that mirrors it.
    std::string mirrorOf(const Column& column);
    std::string followType(const Column& before, const Column& after);
    /// The unique constraints before the rebuild, in the new names.
    [[nodiscard]] std::vector<std::vector<std::string>> oldUniques() const;
    Result constraintsOn(const std::vector<std::string>& columns);

    Connection& m_connection;
    const ApplySpec& m_apply;
    const SchemaChange& m_change;
    Ownership m_ownership;
    Definer m_table;
    Definer m_oldTable;
};

} // namespace redoweave::postgres
