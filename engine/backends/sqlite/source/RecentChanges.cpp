#include "engine/backends/sqlite/source/RecentChanges.h"

#include "engine/model/StoredRow.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

constexpr int rowsPerTransaction = 4;

/// The hashes of the columns whose values an update overwrites. Filling in a NULL overwrites nothing.
std::vector<std::uint16_t> overwrittenBy(const RowChange& change) {
    std::vector<std::uint16_t> hashes;
    for (std::size_t i = 0; i < std::min(change.before.size(), change.after.size()); ++i) {
        if (change.before[i].type != ValueType::Null && change.before[i] != change.after[i]) {
            hashes.push_back(hashOf(change.table->columns()[i], hashOf(change.table->name())) % 1024);
        }
    }
    return hashes;
}

} // namespace

void RecentChanges::Recorder::begin(const TransactionHeader& header) {
    m_recorded = 0;
    m_next.begin(header);
}

void RecentChanges::Recorder::add(const RowChange& change) {
    if (m_recorded < rowsPerTransaction && change.before != change.after) {
        ++m_recorded;
        m_recent.noteRow(change);
    }
    m_next.add(change);
}

void RecentChanges::Recorder::add(const SchemaChange& change) {
    if (change.before && change.before->type == ObjectType::Table) { // Its rows would hash otherwise from now on.
        m_recent.m_rows.clear();
    }
    m_next.add(change);
}

std::uint64_t RecentChanges::identityOf(const RowChange& change) {
    return hashOf(redoweave::identityOf(*change.table, change.before.empty() ? change.after : change.before));
}

std::uint64_t RecentChanges::hashOfRow(const Row& row) {
    return row.empty() ? absent : hashOf(StoredRow::bytesOf(row));
}

std::ptrdiff_t RecentChanges::unusualOverwrites(const RowChange& change) const {
    return std::ranges::count_if(overwrittenBy(change),
                                 [&](std::uint16_t hash) { return !updatedColumns.contains(hash); });
}

void RecentChanges::noteRow(const RowChange& change) {
    std::ranges::copy(overwrittenBy(change), std::inserter(updatedColumns, updatedColumns.end()));
    const std::uint64_t before = hashOfRow(change.before);
    RowHistory row{identityOf(change), before, before, hashOfRow(change.after)};
    if (const auto known = std::ranges::find(m_rows, row.identity, &RowHistory::identity); known != m_rows.end()) {
        row.first = known->first;
        row.recurs = known->recurs || row.current == known->first || row.current == known->previous;
        m_rows.erase(known);
    } else if (m_rows.size() == capacity) {
        m_rows.erase(m_rows.begin());
    }
    m_rows.push_back(row);
}

} // namespace redoweave::sqlite
