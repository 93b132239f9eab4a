#pragma once

#include "engine/model/LogEntry.h"
#include "engine/support/Sqlite.h"

namespace redoweave {

/// Writes values as SQLite expressions that give back exactly their bits, on one line and free of control characters.
class SqlLiterals {
public:
    /// `encoding` is that of the database in which they are to run.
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

} // namespace redoweave
