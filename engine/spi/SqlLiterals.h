#pragma once

#include "engine/api/LogEntry.h"
#include "engine/base/Sqlite.h"
#include "engine/model/Lcr.h"

namespace redoweave {

/// Renders values as SQLite expressions that reproduce them bit for bit, on one line and without control characters.
/// Not thread-safe: it checks reals against an in-memory database.
class SqlLiterals {
public:
    /// `encoding` is the text encoding of the database in which the expressions will run.
    explicit SqlLiterals(std::string encoding) : m_encoding(std::move(encoding)) {}

    std::string of(const Value& value);
    [[nodiscard]] LoggedValue logged(const std::string& column, const Value& value) const;

private:
    std::string ofReal(double real);
    std::string ofText(std::string_view text);
    [[nodiscard]] std::string storedBytes(const Value& text) const;

    std::string m_encoding;
    sql::Database m_checker;
};

/// A name for the rowid that none of these columns hides. Empty where they hide all three.
std::string rowidBeside(const std::vector<std::string>& columns);
/// As rowidBeside() for the table's columns, but never empty.
std::string rowidAlias(const TableShape& table);

} // namespace redoweave
