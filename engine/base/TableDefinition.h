#pragma once

#include <string>
#include <vector>

namespace redoweave::sql {

/// One constraint of a column or a table, as it was written.
struct Clause {
    enum class Kind { Other, PrimaryKey, Unique, NotNull, Check, References, Generated };
    Kind kind = Kind::Other;
    std::string text;
};

struct ColumnDefinition {
    std::string name;
    std::string head; ///< Its name and type, as they were written.
    std::vector<Clause> clauses;

    [[nodiscard]] std::string text() const;
};

/// A SQLite CREATE TABLE, parsed so that columns and constraints can be removed or added and the text written again.
struct TableDefinition {
    /// `columnCount` says where the columns end and the table's own constraints begin.
    TableDefinition(std::string_view createTable, std::size_t columnCount);

    [[nodiscard]] std::string text() const;

    std::string head; ///< The statement's text before the first column.
    std::vector<ColumnDefinition> columns;
    std::vector<Clause> constraints;
    bool withoutRowid = false;
    bool strict = false;
};

/// A view of the text inside the first pair of parentheses of a piece of SQL. Empty if there is none.
std::string_view firstGroupOf(std::string_view text);

} // namespace redoweave::sql
