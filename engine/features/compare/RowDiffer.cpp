#include "engine/features/compare/RowDiffer.h"

#include "engine/base/Bytes.h"

#include <algorithm>
#include <utility>

namespace redoweave::comparing {
namespace {

using Kind = RowDifference::Kind;

std::int64_t countIn(const auto& rows, std::uint64_t hash) {
    const auto found = rows.find(hash);
    return found != rows.end() ? found->second.count : 0;
}

bool same(const auto& left, const auto& right) {
    return left.size() == right.size() &&
           std::ranges::all_of(left, [&](const auto& row) { return countIn(right, row.first) == row.second.count; });
}

bool single(const auto& rows) {
    return rows.size() == 1 && rows.begin()->second.count == 1;
}

} // namespace

StoredRow RowDiffer::parsed(const HashedRow& entry) {
    const TablePlan& planned = m_differences.tablePlans().at(entry.tableIndex);
    const StoredRow row(entry.row);
    ByteReader::failIf(row.values().size() != planned.table.coercions.size());
    return planned.table.absent ? row : m_reader.parsed(planned.table.shape, planned.origin, row);
}

void RowDiffer::addExpected(std::size_t party, HashedRow entry) {
    entry.holder = party + 1;
    entry.hashes = m_hasher.hashesOf(m_differences.tablePlans().at(entry.tableIndex).table, parsed(entry).values());
    m_candidates.add(entry);
}

void RowDiffer::addInFlight(const HashedRow& entry) {
    m_inFlight.add({entry.tableIndex,
                    m_hasher.hashesOf(m_differences.tablePlans().at(entry.tableIndex).table, parsed(entry).values())});
}

/// Builds the expected row where origins disagree: the first origin's row, with each target value that any origin has
/// too. Updates of different columns have all arrived, and conflict handlers have chosen among the rest.
RowDiffer::RowsByHash RowDiffer::mergedRowOf(const HashedRow& found, const std::vector<RowsByHash>& origins) {
    const ComparedTable& table = m_differences.tablePlans()[found.tableIndex].table;
    const StoredRow held(found.row);
    HashedRow blend = origins.front().begin()->second;
    for (const RowsByHash& origin : origins) {
        const StoredRow before(blend.row);
        const StoredRow sent(origin.begin()->second.row);
        const StoredRow kept = parsed(origin.begin()->second);
        Row values = before.values();
        for (const std::size_t i : table.compared) {
            if (m_hasher.alike(table, i, kept.values()[i], held.values()[i])) {
                values[i] = sent.values()[i];
            }
        }
        blend.row = StoredRow::bytesOf(values);
    }
    blend.hashes = m_hasher.hashesOf(table, parsed(blend).values());
    return {{blend.hashes.row, blend}};
}

/// The rows expected for one key. A keyless row may occur once for each origin, or only once, since a copy skips rows
/// that exist.
RowDiffer::RowsByHash RowDiffer::expectedOf(const RowsByHash& found, const std::vector<RowsByHash>& origins) {
    if (origins.size() < 2) {
        return origins.empty() ? RowsByHash() : origins.front();
    }
    RowsByHash least;
    RowsByHash most;
    for (const RowsByHash& origin : origins) {
        if (same(origin, found)) {
            return origin;
        }
        for (const auto& [hash, entry] : origin) {
            const std::int64_t sum = countIn(most, hash) + entry.count;
            const std::int64_t highest = std::max(countIn(least, hash), entry.count);
            (least[hash] = entry).count = highest;
            (most[hash] = entry).count = m_streamsOverlap ? highest : sum;
        }
    }
    if (most.size() > 1 && single(found) && std::ranges::all_of(origins, single<RowsByHash>)) {
        return mergedRowOf(found.begin()->second, origins);
    }
    if (most.size() > 1) {
        return same(most, found) ? most : origins.front();
    }
    auto& [hash, entry] = *least.begin();
    entry.count = std::clamp(countIn(found, hash), entry.count, countIn(most, hash));
    return least;
}

std::uint64_t RowDiffer::decide(std::size_t tableIndex, const std::function<void()>& checkInterrupt) {
    std::uint64_t leftOut = 0;
    m_candidates.forEachKey({tableIndex}, [&](std::vector<HashedRow>& entries) {
        checkInterrupt();
        const std::uint64_t key = entries.front().hashes.key;
        RowsByHash found;
        std::vector<RowsByHash> origins;
        bool undone = true; // False if a change was subtracted from a state that does not hold it.
        for (std::size_t holder = 0; HashedRow & entry : entries) {
            if (std::exchange(holder, entry.holder) != entry.holder) {
                origins.emplace_back();
            }
            undone = undone && entry.count > 0;
            const std::uint64_t hash = entry.hashes.row;
            (holder == 0 ? found : origins.back())[hash] = std::move(entry);
        }
        const RowsByHash expected = expectedOf(found, origins);
        if (same(expected, found)) {
            return true;
        }
        if (undone && !m_inFlight.hasKey(tableIndex, key)) {
            report(expected, found);
        } else {
            ++leftOut;
        }
        return true;
    });
    return leftOut;
}

void RowDiffer::report(const RowsByHash& expected, const RowsByHash& found) {
    const std::size_t index = (expected.empty() ? found : expected).begin()->second.tableIndex;
    const TablePlan& planned = m_differences.tablePlans()[index];
    if (single(expected) && single(found)) {
        Difference difference{0,
                              index,
                              Kind::Different,
                              StoredRow(expected.begin()->second.row),
                              StoredRow(found.begin()->second.row),
                              std::string(planned.table.coercions.size(), 0)};
        const StoredRow wanted = parsed(expected.begin()->second);
        for (const std::size_t i : planned.table.compared) {
            difference.differing[i] =
                m_hasher.alike(planned.table, i, wanted.values()[i], difference.found.values()[i]) ? 0 : 1;
        }
        m_differences.add(difference);
        return;
    }
    for (const auto& [hash, entry] : expected) {
        for (std::int64_t count = countIn(found, hash); count < entry.count; ++count) {
            m_differences.add({0, index, Kind::Missing, StoredRow(entry.row)});
        }
    }
    for (const auto& [hash, entry] : found) {
        for (std::int64_t count = countIn(expected, hash); planned.reportsExtras && count < entry.count; ++count) {
            m_differences.add({0, index, Kind::Extra, {}, StoredRow(entry.row)});
        }
    }
}

} // namespace redoweave::comparing
