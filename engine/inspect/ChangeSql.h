#pragma once

#include "engine/inspect/SqlLiteral.h"

namespace redoweave {

/// Words LCRs as statements of their origin's database that do and undo them.
class ChangeSql {
public:
    ChangeSql(std::string encoding, LogLevel level) : m_literals(std::move(encoding)), m_level(level) {}

    /// An `entangled` change gets statements that work in any order with the transaction's others.
    LogEntry entryOf(const RowChange& change, bool entangled);
    LogEntry entryOf(const SchemaChange& change);

private:
    /// From one state of a row to another. Either may be empty.
    std::optional<std::string> statement(const TableShape& table, const Row& from, const Row& to, bool entangled);
    std::string insert(const TableShape& table, const Row& row, bool entangled);
    std::string condition(const TableShape& table, const Row& from, const Row& to);
    std::vector<LoggedValue> oldValues(const RowChange& change) const;
    std::string statement(const SchemaChange& change);

    SqlLiterals m_literals;
    LogLevel m_level;
};

} // namespace redoweave
