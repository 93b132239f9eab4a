#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/base/SqlQueries.h"

namespace redoweave::postgres {

/// Holds back a transaction's changes to tables with deferrable constraints, and gives one net change for each row.
/// Used by the capture's thread. The rows are kept in a temporary SQLite table, which spills to a file.
///
/// Until such a constraint is checked, two rows can have one key or one unique value. A change that names that key then
/// finds either row at a target. A net change names a row as it was before the transaction, when it was still unique.
class NetChanges {
public:
    using Emit = std::function<void(const RowChange&)>;

    /// `wholeRows` says that the log has all old values, which then tell the rows apart. Otherwise the shape's key
    /// does, which as a replica identity is never deferrable.
    void add(Oid table, const RowChange& change, bool wholeRows);
    /// Gives the net changes of one table, or of all for 0, in the order in which their rows were first changed.
    void release(Oid table, const Emit& emit);

private:
    std::map<std::pair<Oid, std::uint64_t>, TableShape> m_shapes; ///< Of the rows that are held, by table and id.
    std::optional<sql::Database> m_rows;
};

} // namespace redoweave::postgres
