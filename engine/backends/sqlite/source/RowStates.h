#pragma once

#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/base/SqlQueries.h"

#include <functional>

namespace redoweave::sqlite {

/// Tracks the rows that applies touched during a gap, from its start, through each of their changes, to its end.
/// Wherever a row is not as the last step left it, the application changed it, and that change is reported.
///
/// A row is known by its identityOf(), so for a table with no key it counts equal rows. The state is in a temporary
/// file. Call the five steps in order, on the capture's thread. The shapes must outlive it.
class RowStates {
public:
    using Report = std::function<void(const RowChange&)>;

    RowStates();

    void follow(const TableShape& table, const Row& row); ///< 1. Each row that is to be followed.
    /// 2. Each side of the gap's net changes: +1 for an old row, -1 for a new. Returns whether that row is followed.
    bool countNet(const TableShape& table, const Row& row, int count);
    /// 3. Each row that the tables have at the end. A `fresh` table began empty, and all its rows are followed.
    void countFinal(const TableShape& table, const Row& row, bool fresh);
    /// 4. Each change of the applies.
    void take(const RowChange& change, const Report& report);
    /// 5. Reports what the application did between the applies' last changes and the end.
    void finish(const Report& report);

private:
    void bringTo(const TableShape& table, std::string_view held, std::int64_t heldCount, const Row& wanted,
                 std::int64_t wantedCount, const Report& report);

    sql::Database m_scratch;
    std::map<std::int64_t, const TableShape*> m_tables;
};

} // namespace redoweave::sqlite
