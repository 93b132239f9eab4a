#include "engine/backends/sqlite/source/RowStates.h"

namespace redoweave::sqlite {

RowStates::RowStates()
    : m_scratch(
          sql::scratchDatabase("CREATE TEMP TABLE state(identity BLOB PRIMARY KEY, shape INTEGER, "
                               "count INTEGER DEFAULT 0, row BLOB, final_count INTEGER DEFAULT 0, final_row BLOB)")) {}

void RowStates::follow(const TableShape& table, const Row& row) {
    m_tables[static_cast<std::int64_t>(table.id())] = &table;
    sql::runCached(m_scratch, "INSERT OR IGNORE INTO state(identity, shape) VALUES (?, ?)",
                   Value::ofBlob(identityOf(table, row)), table.id());
}

bool RowStates::countNet(const TableShape& table, const Row& row, int count) {
    sql::runCached(m_scratch, "UPDATE state SET count = count + ?2, row = iif(?2 > 0, ?3, row) WHERE identity = ?1",
                   Value::ofBlob(identityOf(table, row)), count, Value::ofBlob(StoredRow::bytesOf(row)));
    return m_scratch.changes() > 0;
}

void RowStates::countFinal(const TableShape& table, const Row& row, bool fresh) {
    if (fresh) {
        follow(table, row);
    }
    sql::runCached(m_scratch,
                   "UPDATE state SET count = count + NOT ?2, row = coalesce(row, ?3), final_count = final_count + 1, "
                   "final_row = ?3 WHERE identity = ?1",
                   Value::ofBlob(identityOf(table, row)), fresh, Value::ofBlob(StoredRow::bytesOf(row)));
}

void RowStates::bringTo(const TableShape& table, std::string_view held, std::int64_t heldCount, const Row& wanted,
                        std::int64_t wantedCount, const Report& report) {
    const StoredRow row{std::string(held)};
    if (heldCount > 0 && wantedCount > 0 && row.values() != wanted) {
        report({Operation::Update, &table, 0, row.values(), wanted});
    }
    for (; heldCount > wantedCount; --heldCount) {
        report({Operation::Delete, &table, 0, row.values(), {}});
    }
    for (; heldCount < wantedCount; ++heldCount) {
        report({Operation::Insert, &table, 0, {}, wanted});
    }
}

void RowStates::take(const RowChange& change, const Report& report) {
    const TableShape& table = *change.table;
    for (const Row* row : {&change.before, &change.after}) {
        if (row->empty()) {
            continue;
        }
        const std::string identity = identityOf(table, *row);
        sql::Statement& state = m_scratch.cached("SELECT count, row FROM state WHERE identity = ?");
        state.with(Value::ofBlob(identity)).step();
        // An old row must have been there, and the key of a new one must have been free.
        const bool old = row == &change.before;
        const std::int64_t needed = old                             ? std::max<std::int64_t>(state.integer(0), 1)
                                    : identifies(table.key(), *row) ? 0
                                                                    : state.integer(0);
        bringTo(table, state.blob(1), state.integer(0), *row, needed, report);
        state.reset();
        sql::runCached(m_scratch, "UPDATE state SET count = ?, row = ? WHERE identity = ?", needed + (old ? -1 : 1),
                       Value::ofBlob(StoredRow::bytesOf(*row)), Value::ofBlob(identity));
    }
}

void RowStates::finish(const Report& report) {
    // Deletes first and inserts last, so that unique values are mostly free when they are needed.
    sql::Statement rows =
        m_scratch.prepare("SELECT shape, row, count, final_row, final_count FROM state WHERE count != final_count "
                          "OR (count > 0 AND row != final_row) ORDER BY sign(final_count - count), rowid");
    while (rows.step()) {
        bringTo(*m_tables.at(rows.integer(0)), rows.blob(1), rows.integer(2),
                StoredRow(std::string(rows.blob(3))).values(), rows.integer(4), report);
    }
}

} // namespace redoweave::sqlite
