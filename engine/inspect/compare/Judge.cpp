#include "engine/inspect/compare/Judge.h"

#include "engine/support/Bytes.h"

#include <algorithm>
#include <utility>

namespace redoweave::comparing {
namespace {

using Kind = RowDifference::Kind;

std::int64_t countIn(const auto& holding, std::uint64_t hash) {
    const auto found = holding.find(hash);
    return found != holding.end() ? found->second.count : 0;
}

bool same(const auto& left, const auto& right) {
    return left.size() == right.size() && std::all_of(left.begin(), left.end(), [&](const auto& row) {
               return countIn(right, row.first) == row.second.count;
           });
}

bool single(const auto& holding) {
    return holding.size() == 1 && holding.begin()->second.count == 1;
}

} // namespace

StoredRow Judge::parsed(const Entry& entry) {
    const Subject& subject = m_differences.subjects().at(entry.sheet);
    const StoredRow row(entry.row);
    if (row.values().size() != subject.sheet.keeping.size()) {
        ByteReader::fail();
    }
    return subject.sheet.absent ? row : m_reader.parsed(subject.sheet.shape, subject.origin, row);
}

void Judge::addExpected(std::size_t party, Entry entry) {
    entry.holder = party + 1;
    entry.hashes = m_hasher.hashesOf(m_differences.subjects().at(entry.sheet).sheet, parsed(entry).values());
    m_disputed.add(entry);
}

void Judge::addInFlight(const Entry& entry) {
    m_inFlight.add(
        {entry.sheet, m_hasher.hashesOf(m_differences.subjects().at(entry.sheet).sheet, parsed(entry).values())});
}

/// The first origin's row, with each value that the target has from any origin. Their updates of different columns have
/// all arrived, and conflict handlers have chosen among the rest.
Judge::Holding Judge::blendOf(const Entry& found, const std::vector<Holding>& origins) {
    const Sheet& sheet = m_differences.subjects()[found.sheet].sheet;
    const StoredRow held(found.row);
    Entry blend = origins.front().begin()->second;
    for (const Holding& origin : origins) {
        const StoredRow before(blend.row);
        const StoredRow sent(origin.begin()->second.row);
        const StoredRow kept = parsed(origin.begin()->second);
        Row values = before.values();
        for (const std::size_t i : sheet.compared) {
            if (m_hasher.alike(sheet, i, kept.values()[i], held.values()[i])) {
                values[i] = sent.values()[i];
            }
        }
        blend.row = StoredRow::bytesOf(values);
    }
    blend.hashes = m_hasher.hashesOf(sheet, parsed(blend).values());
    return {{blend.hashes.row, blend}};
}

/// A row without a key may be there once for each origin, or only once, since a copy skips rows that are there.
Judge::Holding Judge::expectedOf(const Holding& found, const std::vector<Holding>& origins) {
    if (origins.size() < 2) {
        return origins.empty() ? Holding() : origins.front();
    }
    Holding least;
    Holding most;
    for (const Holding& origin : origins) {
        if (same(origin, found)) {
            return origin;
        }
        for (const auto& [hash, entry] : origin) {
            const std::int64_t sum = countIn(most, hash) + entry.count;
            const std::int64_t highest = std::max(countIn(least, hash), entry.count);
            (least[hash] = entry).count = highest;
            (most[hash] = entry).count = m_entangled ? highest : sum;
        }
    }
    if (most.size() > 1 && single(found) && std::all_of(origins.begin(), origins.end(), single<Holding>)) {
        return blendOf(found.begin()->second, origins);
    }
    if (most.size() > 1) {
        return same(most, found) ? most : origins.front();
    }
    auto& [hash, entry] = *least.begin();
    entry.count = std::clamp(countIn(found, hash), entry.count, countIn(most, hash));
    return least;
}

std::uint64_t Judge::decide(std::size_t sheet, const std::function<void()>& checkInterrupt) {
    std::uint64_t leftOut = 0;
    m_disputed.forEachKey({sheet}, [&](std::vector<Entry>& entries) {
        checkInterrupt();
        const std::uint64_t key = entries.front().hashes.key;
        Holding found;
        std::vector<Holding> origins;
        bool undone = true; // Otherwise a change was taken out of a state that does not hold it.
        for (std::size_t holder = 0; Entry & entry : entries) {
            if (std::exchange(holder, entry.holder) != entry.holder) {
                origins.emplace_back();
            }
            undone = undone && entry.count > 0;
            const std::uint64_t hash = entry.hashes.row;
            (holder == 0 ? found : origins.back())[hash] = std::move(entry);
        }
        const Holding expected = expectedOf(found, origins);
        if (same(expected, found)) {
            return true;
        }
        if (undone && !m_inFlight.hasKey(sheet, key)) {
            report(expected, found);
        } else {
            ++leftOut;
        }
        return true;
    });
    return leftOut;
}

void Judge::report(const Holding& expected, const Holding& found) {
    const std::size_t index = (expected.empty() ? found : expected).begin()->second.sheet;
    const Subject& subject = m_differences.subjects()[index];
    if (single(expected) && single(found)) {
        Difference difference{0,
                              index,
                              Kind::Different,
                              StoredRow(expected.begin()->second.row),
                              StoredRow(found.begin()->second.row),
                              std::string(subject.sheet.keeping.size(), 0)};
        const StoredRow wanted = parsed(expected.begin()->second);
        for (const std::size_t i : subject.sheet.compared) {
            difference.differing[i] =
                m_hasher.alike(subject.sheet, i, wanted.values()[i], difference.found.values()[i]) ? 0 : 1;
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
        for (std::int64_t count = countIn(expected, hash); subject.judgesExtras && count < entry.count; ++count) {
            m_differences.add({0, index, Kind::Extra, {}, StoredRow(entry.row)});
        }
    }
}

} // namespace redoweave::comparing
