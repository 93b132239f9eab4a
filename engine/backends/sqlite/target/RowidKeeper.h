#pragma once

#include "engine/backends/sqlite/target/RowidStates.h"
#include "engine/backends/sqlite/target/TableSql.h"
#include "engine/model/StoredRow.h"
#include "engine/model/Stream.h"

namespace redoweave::sqlite {

/// Gives one origin's rows in one table the rowids that they have at the origin, for the changes that carry them. Part
/// of a TableWriter, and used by the apply's thread in a write transaction.
///
/// A row is written and its conflicts are resolved as ever, by key. It is then moved, unless SQLite has chosen the
/// right rowid anyway. Whatever holds that rowid goes to the end of the table, where a later change of the same
/// transaction mostly finds it. A row that comes with no rowid, as from a repair, marks the table stale in RowidStates.
class RowidKeeper {
public:
    RowidKeeper(WriterContext& context, const TableSql& sql, const TableShape& shape, const StreamInfo& stream,
                const ApplySpec& apply);

    /// False where rowids are not kept: for messages, with an origin column, or where they are a column or absent.
    [[nodiscard]] bool active() const { return m_active; }
    /// Call it before each change is written.
    void note(const RowChange& change, bool copied);

    /// Where the row is that had this rowid when the origin's transaction began, if it has yet to be placed.
    [[nodiscard]] std::int64_t presentRowidOf(std::int64_t old) const {
        return m_spares.contains(old) ? m_spares.at(old) : old;
    }

    struct WriteResult {
        std::optional<std::int64_t> insertedAs;
        bool copied = false;
        bool maybeAside = false; ///< The row may reach the table only at the transaction's end.
    };
    /// Call it after each change that has been written. In a copy, a conflict takes an inserted row out again.
    std::optional<Notice> place(const RowChange& change, const WriteResult& written);

    [[nodiscard]] bool hasWorkLeft() const { return !m_deferred.empty() || !m_displaced.empty(); }
    /// Ends one of the origin's transactions, once the rows that were set aside are in the table.
    std::optional<Notice> finish();

private:
    using State = RowidStates::State;
    using Policy = RowidStates::Policy;

    void setState(State state);
    const RowidStates::RowidNeeds& needs();
    std::optional<std::int64_t> find(const Row& row, std::int64_t guess);
    std::optional<Notice> renumber(std::int64_t from, std::int64_t to, const WriteResult& written);
    bool isTaken(std::int64_t rowid);
    void move(std::int64_t from, std::int64_t to);
    std::int64_t spareRowid();

    sql::Database& m_database;
    const TableSql& m_sql;
    std::string m_table;
    RowidStates m_rowidStates;
    bool m_active;
    State m_state;
    std::optional<RowidStates::RowidNeeds> m_needs;
    std::vector<std::pair<StoredRow, std::int64_t>> m_deferred;
    std::map<std::int64_t, std::int64_t> m_displaced; ///< Displaced rows' old rowids, by their present ones.
    std::map<std::int64_t, std::int64_t> m_spares;    ///< The reverse.
};

} // namespace redoweave::sqlite
