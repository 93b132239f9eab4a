#pragma once

#include "engine/spi/SqlRenderer.h"

namespace redoweave {

/// Renders LCRs as redo and undo SQL in the dialect of their origin, for the log browser. `encoding` is the origin's
/// text encoding, and `level` selects the old values that are shown. Not thread-safe.
class ChangeSql {
public:
    ChangeSql(std::string encoding, LogLevel level);
    ChangeSql(const ChangeSql&) = delete;
    ChangeSql& operator=(const ChangeSql&) = delete;

    /// With `swapsUnique` (see UniqueSwapDetector), the statements work in any order with the rest of the transaction.
    LogEntry entryOf(const RowChange& change, bool swapsUnique);
    LogEntry entryOf(const SchemaChange& change);

private:
    std::vector<LoggedValue> oldValues(const RowChange& change) const;

    SqlLiterals m_literals;
    LogLevel m_level;
    std::vector<std::unique_ptr<SqlRenderer>> m_renderers; ///< Null for a back end that has none.
};

} // namespace redoweave
