#include "engine/backends/sqlite/source/RecentChanges.h"

#include <algorithm>
#include <bit>

namespace redoweave::sqlite {
namespace {

constexpr int rowsPerTransaction = 4;

std::uint64_t hashOfValue(const Value& value, std::uint64_t seed) {
    const std::uint64_t number = value.type == ValueType::Real      ? std::bit_cast<std::uint64_t>(value.real)
                                 : value.type == ValueType::Integer ? static_cast<std::uint64_t>(value.integer)
                                                                    : 0;
    return hashOf(value.bytes, std::rotl(seed, 17) + number + static_cast<std::uint64_t>(value.type));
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
    const Row& row = change.before.empty() ? change.after : change.before;
    const std::vector<std::size_t>& key = change.table->key();
    std::uint64_t hash = hashOf(change.table->name());
    if (!identifies(key, row)) {
        return hash + hashOfRow(row);
    }
    for (const std::size_t column : key) {
        hash = hashOfValue(row[column], hash);
    }
    return hash;
}

std::uint64_t RecentChanges::hashOfRow(const Row& row) {
    std::uint64_t hash = absent;
    for (const Value& value : row) {
        hash = hashOfValue(value, hash);
    }
    return hash;
}

void RecentChanges::noteRow(const RowChange& change) {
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
