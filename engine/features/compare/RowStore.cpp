#include "engine/features/compare/RowStore.h"

#include "engine/base/SqlQueries.h"
#include "engine/model/StoredRow.h"

#include <utility>

namespace redoweave::comparing {

void RowStore::add(const HashedRow& entry) {
    if (!m_database) {
        m_database = sql::scratchDatabase(
            "PRAGMA temp.cache_size = -16384; CREATE TEMP TABLE entry(sheet, key, hash, holder, count, row)");
    }
    m_database->cached("INSERT INTO entry VALUES (?, ?, ?, ?, ?, ?)")
        .with(entry.tableIndex, entry.hashes.key, entry.hashes.row, entry.holder, entry.count, Value::ofBlob(entry.row))
        .run();
}

/// Sorting once costs less than keeping the order while a table is read.
sql::Statement& RowStore::select(const char* columns, const HashRange& range) {
    if (!std::exchange(m_indexed, true)) {
        m_database->execute("CREATE INDEX temp.ordered ON entry(sheet, key, hash, count)");
    }
    return m_database
        ->cached(std::string("SELECT ") + columns + " FROM entry WHERE sheet = ? AND key BETWEEN ? AND ? ORDER BY key")
        .with(range.tableIndex, range.first, range.last);
}

void RowStore::sumParts(const HashRange& range, std::vector<RangeSum>& sums) {
    const std::size_t start = sums.size();
    sums.resize(start + (1U << splitBits));
    if (!m_database) {
        return;
    }
    const std::uint64_t width = (range.last - range.first + 1) >> splitBits;
    for (sql::Statement& rows = select("key, hash, count", range); rows.step();) {
        RangeSum& part = sums[start + (rows.count(0) - range.first) / width];
        part.sum += rows.count(1) * rows.count(2);
        ++part.entries;
    }
}

std::optional<std::uint64_t> RowStore::forEachKey(const HashRange& range,
                                                  const std::function<bool(std::vector<HashedRow>&)>& visit) {
    if (!m_database) {
        return std::nullopt;
    }
    sql::Statement& rows = select("key, hash, holder, count, row", range);
    for (bool more = rows.step(); more;) {
        const std::uint64_t key = rows.count(0);
        std::map<std::pair<std::size_t, std::uint64_t>, HashedRow> netted;
        for (; more && rows.count(0) == key; more = rows.step()) {
            HashedRow& entry = netted[{rows.count(2), rows.count(1)}];
            if (entry.row.empty()) {
                entry = {range.tableIndex, {key, rows.count(1)}, rows.count(2), 0, std::string(rows.blob(4))};
            }
            entry.count += rows.integer(3);
        }
        std::vector<HashedRow> entries;
        for (auto& [identity, entry] : netted) {
            if (entry.count != 0) {
                entries.push_back(std::move(entry));
            }
        }
        if (!entries.empty() && !visit(entries)) {
            rows.reset();
            return key + 1;
        }
    }
    return std::nullopt;
}

bool RowStore::hasKey(std::size_t tableIndex, std::uint64_t key) {
    return m_database && sql::hasRow(select("key", {tableIndex, key, key}));
}

void RangeChecksums::add(std::size_t tableIndex, const Row& row, std::int64_t count) {
    const RowHashes hashes = m_hasher.hashesOf(m_tables[tableIndex], row);
    const std::size_t range = hashes.key >> (keyBits - topBits);
    m_sums[tableIndex][range] += hashes.row * static_cast<std::uint64_t>(count);
    constexpr std::size_t entryOverhead = 64;
    m_bytes[tableIndex] += entryOverhead;
    for (const Value& value : row) {
        m_bytes[tableIndex] += value.bytes.size() + sizeof(std::int64_t);
    }
    if (m_tables[tableIndex].suspect[range]) {
        m_suspects.add({tableIndex, hashes, 0, count, StoredRow::bytesOf(row)});
    }
}

} // namespace redoweave::comparing
