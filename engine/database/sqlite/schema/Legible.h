#pragma once

#include "engine/support/TableDefinition.h"

namespace redoweave::sqlite {

/// Cuts up a CREATE TABLE as sqlite_schema has it.
sql::TableDefinition definitionOf(std::string_view createTable);

/// A CREATE TABLE in a form that our SQLite parses, and that stores rows just as the original does.
///
/// A newer SQLite's syntax is harmless inside a check, a default or a generated column, since none of these says how a
/// row is stored. Anywhere else it might, so it is left in place, and the statement fails.
struct LegibleTable {
    explicit LegibleTable(const std::string& createTable);

    std::string sql;                          ///< The original itself, wherever that parses.
    std::vector<std::string> clausesLeftOut;  ///< Checks and defaults, as they were written.
    std::vector<std::string> unknownDefaults; ///< The columns that have lost theirs.
    std::vector<std::string> unknownFormulas; ///< The generated columns that now read `AS (NULL)`.
};

/// Whether a generated column's clause says STORED.
bool isStored(const sql::Clause& generated);

/// The clause of a generated column that is stored as this one is, and computes nothing.
std::string withoutFormula(const sql::Clause& generated);

} // namespace redoweave::sqlite
