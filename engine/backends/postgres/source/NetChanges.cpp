#include "engine/backends/postgres/source/NetChanges.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlQueries.h"
#include "engine/model/StoredRow.h"

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// `before` is the row as the transaction found it, and `after` as it is now; either is empty where there is no row.
/// `image` is the imageOf() `after`, by which the row's next change finds it.
constexpr const char* definition = R"(
    CREATE TEMP TABLE held(relation, shape, image, before, after);
    CREATE INDEX by_image ON held(image, relation, shape))";

/// The bytes that identify a row: all its values, or its key's. Empty for no row.
std::string imageOf(const TableShape& shape, const Row& row, bool wholeRows) {
    if (row.empty()) {
        return {};
    }
    if (wholeRows || shape.key().empty()) {
        return StoredRow::bytesOf(row);
    }
    return StoredRow::bytesOf(mapEach(shape.key(), [&](std::size_t column) { return row[column]; }));
}

/// `row`, with the values of `earlier` in the place of those that the log left out as unchanged.
Row completed(Row row, const Row& earlier) {
    for (std::size_t i = 0; i < std::min(row.size(), earlier.size()); ++i) {
        row[i] = row[i].known() ? row[i] : earlier[i];
    }
    return row;
}

} // namespace

void NetChanges::add(Oid table, const RowChange& change, bool wholeRows) {
    if (!m_rows) {
        m_rows = sql::scratchDatabase(definition);
    }
    const TableShape& shape = *change.table;
    m_shapes.try_emplace({table, shape.id()}, shape);
    const auto imageFor = [&](const Row& row) { return imageOf(shape, row, wholeRows); };

    // A row that equals a changed one in all its values may be taken for it, since the outcome is the same.
    sql::Statement& find =
        m_rows->cached("SELECT rowid, after FROM held WHERE image = ? AND relation = ? AND shape = ? LIMIT 1");
    if (change.before.empty() || !find.with(Value::ofBlob(imageFor(change.before)), table, shape.id()).step()) {
        sql::runCached(*m_rows, "INSERT INTO held VALUES (?, ?, ?, ?, ?)", table, shape.id(),
                       Value::ofBlob(imageFor(change.after)), Value::ofBlob(StoredRow::bytesOf(change.before)),
                       Value::ofBlob(StoredRow::bytesOf(change.after)));
        return;
    }
    const std::int64_t number = find.integer(0);
    const StoredRow earlier{std::string(find.blob(1))};
    find.reset();
    const Row after = completed(change.after, earlier.values());
    sql::runCached(*m_rows, "UPDATE held SET image = ?, after = ? WHERE rowid = ?", Value::ofBlob(imageFor(after)),
                   Value::ofBlob(StoredRow::bytesOf(after)), number);
}

void NetChanges::release(Oid table, const Emit& emit) {
    const auto released = [&](const auto& entry) { return table == 0 || entry.first.first == table; };
    if (std::ranges::none_of(m_shapes, released)) {
        return;
    }
    sql::Statement& rows =
        m_rows->cached("SELECT relation, shape, before, after FROM held WHERE ? IN (0, relation) ORDER BY rowid");
    for (rows.with(table); rows.step();) {
        const StoredRow before{std::string(rows.blob(2))};
        const StoredRow after{std::string(rows.blob(3))};
        if (before.values() != after.values()) {
            const Operation operation = before.values().empty()  ? Operation::Insert
                                        : after.values().empty() ? Operation::Delete
                                                                 : Operation::Update;
            emit({operation, &m_shapes.at({static_cast<Oid>(rows.integer(0)), rows.count(1)}), 0, before.values(),
                  after.values()});
        }
    }
    std::erase_if(m_shapes, released);
    if (m_shapes.empty()) {
        sql::runCached(*m_rows, "DELETE FROM held");
    } else {
        sql::runCached(*m_rows, "DELETE FROM held WHERE relation = ?", table);
    }
}

} // namespace redoweave::postgres
