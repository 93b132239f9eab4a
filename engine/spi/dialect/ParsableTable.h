#pragma once

#include "engine/base/TableDefinition.h"

namespace redoweave {

/// Splits a CREATE TABLE, as sqlite_schema has it, into columns and constraints.
sql::TableDefinition definitionOf(std::string_view createTable);

/// A CREATE TABLE in a form that our SQLite parses, and that stores rows just as the original does.
///
/// A newer SQLite's syntax is harmless inside a check, a default or a generated column, since none of these says how a
/// row is stored. Anywhere else it might, so it is left in place, and the statement fails.
struct ParsableTable {
    explicit ParsableTable(const std::string& createTable);

    std::string sql;                          ///< The original itself, wherever that parses.
    std::vector<std::string> clausesLeftOut;  ///< Checks and defaults, as they were written.
    std::vector<std::string> unknownDefaults; ///< The columns whose defaults were left out.
    std::vector<std::string> unknownFormulas; ///< The generated columns that now read `AS (NULL)`.
};

/// Whether a generated column's clause says STORED.
bool isStored(const sql::Clause& generated);

/// A clause that is STORED or virtual as `generated` is, but computes only NULL.
std::string withoutFormula(const sql::Clause& generated);

} // namespace redoweave
