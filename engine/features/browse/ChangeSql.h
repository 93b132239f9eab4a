#pragma once

#include "engine/features/browse/SqlLiterals.h"

namespace redoweave {

/// Renders LCRs as redo and undo SQL in the dialect of their origin, for the log browser. `encoding` is the origin's
/// text encoding, and `level` selects the old values that are shown. Not thread-safe.
class ChangeSql {
public:
    ChangeSql(std::string encoding, LogLevel level) : m_literals(std::move(encoding)), m_level(level) {}

    /// With `swapsUnique` (see UniqueSwapDetector), the statements work in any order with the rest of the transaction.
    LogEntry entryOf(const RowChange& change, bool swapsUnique);
    LogEntry entryOf(const SchemaChange& change);

private:
    /// The statement that turns row `from` into `to`; either may be empty. Nothing if a needed value was not logged.
    std::optional<std::string> statement(const TableShape& table, const Row& from, const Row& to, bool swapsUnique);
    std::string insert(const TableShape& table, const Row& row, bool swapsUnique);
    std::string condition(const TableShape& table, const Row& from, const Row& to);
    std::vector<LoggedValue> oldValues(const RowChange& change) const;
    std::string statement(const SchemaChange& change);

    SqlLiterals m_literals;
    LogLevel m_level;
};

} // namespace redoweave
