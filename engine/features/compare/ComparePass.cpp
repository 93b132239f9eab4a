#include "engine/features/compare/ComparePass.h"

#include "engine/base/notices/Comparisons.h"
#include "engine/features/compare/ContentionGuard.h"
#include "engine/model/ChunkReader.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>

namespace redoweave::comparing {
namespace {

constexpr std::size_t rangesPerRequest = 128;
/// A range with at most this many rows at its origins is fetched, not split.
constexpr std::uint64_t rowsPerLeaf = 32;
constexpr std::size_t parts = 1U << splitBits;
constexpr std::uint64_t rowsPerCheck = 64;
constexpr std::uint64_t firstStepRows = 64;
/// A read that is shorter than this keeps nobody waiting for long.
constexpr std::chrono::milliseconds briefRead{50};

SliceCursor cursorAt(const TablePlan& planned, const ApplySpec& apply) {
    return {planned.name, apply.originColumn.empty() ? "" : planned.origin};
}

/// Whether an origin may hash a key otherwise than the target does, so that a row can lie in two ranges.
bool keysMayMove(const ComparedTable& table) {
    const std::vector<std::size_t>& key = table.shape.key().empty() ? table.compared : table.shape.key();
    return std::ranges::any_of(key, [&](std::size_t column) { return table.coercions[column] >= Coercion::Parsed; }) &&
           !table.shape.isNative();
}

/// Origins hold either disjoint rows, so that their sums add up, or all the same rows.
bool agree(std::uint64_t found, const std::vector<std::uint64_t>& expected) {
    return std::ranges::all_of(expected, [&](std::uint64_t sum) { return sum == found; }) ||
           std::accumulate(expected.begin(), expected.end(), std::uint64_t{0}) == found;
}

} // namespace

std::optional<std::size_t> ComparePass::PartyTables::placeOf(std::size_t tableIndex) const {
    const auto found = std::lower_bound(tables.begin(), tables.end(), tableIndex);
    return found != tables.end() && *found == tableIndex ? std::optional<std::size_t>(found - tables.begin())
                                                         : std::nullopt;
}

ComparePass::ComparePass(const Context& context, const Suspects* suspects) : m_context(context) {
    std::map<std::size_t, Describe> requests;
    for (std::size_t party = 0; party < context.parties.all.size(); ++party) {
        Describe& request = requests[party];
        if (context.slice != nullptr) {
            request.backgroundPatience = context.slice->snapshotPatience.count();
        }
    }
    const auto descriptions = mapEach(context.client.ask(requests), [](const auto& answer) { return answer.second; });
    if (std::ranges::all_of(descriptions, [](const Description& each) { return each.stream == 0; })) {
        throw Error(notices::nothingToCompare(context.apply.name));
    }
    m_reader = readerOf(context.topology, context.apply, context.checkInterrupt);
    m_plan = planOf(context.topology, context.apply, context.parties, descriptions, *m_reader, context.tables,
                    context.slice);
    if (suspects != nullptr) {
        keepOnly(*suspects);
        readErrorQueue();
    }
    const std::size_t count = m_plan.tablePlans.size();
    m_rows.resize(count);
    m_definitions.resize(count);
    m_originBytes.resize(count);
    m_leftOut.resize(count);
    m_found.emplace(tables());
    context.slice != nullptr ? scanInTurn(suspects == nullptr) : scanTogether();
    if (suspects != nullptr && context.parties.streamsOverlap) {
        noteInFlight();
    }
}

void ComparePass::keepOnly(const Suspects& suspects) {
    std::erase_if(m_plan.tablePlans, [&](const TablePlan& planned) {
        const auto suspect = suspects.find({planned.name, planned.origin});
        return suspect == suspects.end() ||
               (!suspect->second.keys.isWhole() && suspect->second.keys.column != planned.table.keys.column);
    });
    for (TablePlan& planned : m_plan.tablePlans) {
        ComparedTable& table = planned.table;
        const Suspect& suspect = suspects.at({planned.name, planned.origin});
        table.keys = suspect.keys;
        // Only a repair needs the rows of a table that is not there.
        if (!planned.mismatch && !(table.absent && m_context.slice != nullptr)) {
            table.suspect = table.absent || keysMayMove(table) ? ~std::bitset<topRanges>() : suspect.ranges;
        }
    }
}

void ComparePass::readErrorQueue() {
    ChecksumSink& failed = m_failed.emplace(tables(), *named(m_context.topology.nodes, m_context.apply.node));
    failed.expect(ChecksumSink::Input::InFlight);
    for (const ErrorEntry& error : applyState().errors) {
        for (std::uint64_t part = 0; const ChunkPtr chunk = m_reader->errorChunk(error.number, part); ++part) {
            checkInterrupt();
            addAll(*chunk, failed);
        }
    }
}

bool ComparePass::hasFailedWhole(std::size_t tableIndex) const {
    const std::vector<ErrorEntry>& errors = applyState().errors;
    const TablePlan& planned = m_plan.tablePlans[tableIndex];
    return m_failed.value().unsettled().contains(tableIndex) ||
           (planned.table.absent && std::ranges::any_of(errors, [&](const ErrorEntry& error) {
                return sql::sameName(error.conflict.table, planned.table.shape.name());
            }));
}

bool ComparePass::isInErrorQueue(const Difference& difference) {
    if (applyState().errors.empty()) {
        return false;
    }
    const Row& row = (difference.kind == RowDifference::Kind::Extra ? difference.found : difference.expected).values();
    const std::uint64_t key = RowHasher().hashesOf(m_plan.tablePlans[difference.tableIndex].table, row).key;
    return hasFailedWhole(difference.tableIndex) || m_failed->inFlight().hasKey(difference.tableIndex, key);
}

void ComparePass::readTarget(std::size_t tableIndex, const KeyRange& keys,
                             const std::function<void()>& checkInterrupt) {
    if (const TablePlan& planned = m_plan.tablePlans[tableIndex]; !planned.table.absent) {
        m_reader->scan(planned.table.shape, planned.origin, keys, [&](const Row& row) {
            m_found->add(tableIndex, row, 1);
            if (++m_rows[tableIndex] % rowsPerCheck == 0) {
                checkInterrupt();
            }
        });
    }
}

/// For a user who is waiting, the target and the origins are read at the same time.
void ComparePass::scanTogether() {
    std::atomic<bool> abandoned = false;
    std::future<void> target = std::async(std::launch::async, [&] {
        for (std::size_t tableIndex = 0; tableIndex < m_plan.tablePlans.size(); ++tableIndex) {
            readTarget(tableIndex, {}, [&] { abandoned ? throw Error(notices::comparisonEnded()) : checkInterrupt(); });
        }
        m_reader->release();
    });
    try {
        askOrigins();
    } catch (...) {
        abandoned = true;
        throw;
    }
    target.get();
}

/// A slice reads the target first, and releases it before the origins are asked for the same rows. With `mayCut`, it
/// reads key ranges of doubling length, and ends after the range that uses up the budget.
void ComparePass::scanInTurn(bool mayCut) {
    const Slice& slice = *m_context.slice;
    const auto isSpent = [&, began = Steady::now()] {
        const auto spent = Steady::now() - began;
        return mayCut && (spent > slice.budget || (spent > briefRead && m_reader->keepsOthersWaiting()));
    };
    ContentionGuard contention(m_context.apply.node, [this] { return m_reader->keepsOthersWaiting(); });
    const auto check = [&] {
        checkInterrupt();
        contention.check();
    };
    for (std::size_t tableIndex = 0; tableIndex < m_plan.tablePlans.size(); ++tableIndex) {
        if (tableIndex > 0 && isSpent()) {
            endSliceAt(tableIndex, std::nullopt);
            break;
        }
        TablePlan& planned = m_plan.tablePlans[tableIndex];
        KeyRange& keys = planned.table.keys;
        if (!mayCut || keys.column.empty()) {
            readTarget(tableIndex, keys, check);
            continue;
        }
        const SliceCursor start = cursorAt(planned, m_context.apply);
        keys.from =
            start.table == slice.from.table && start.origin == slice.from.origin ? slice.from.key : std::nullopt;
        KeyRange step = keys;
        for (std::uint64_t rows = firstStepRows;; rows *= 2) {
            step.to = m_reader->keyAfter(planned.table.shape, planned.origin, step, rows);
            readTarget(tableIndex, step, check);
            if (!step.to) {
                break;
            }
            if (isSpent()) {
                endSliceAt(tableIndex, step.to);
                break;
            }
            step.from = std::exchange(step.to, std::nullopt);
        }
    }
    m_reader->release();
    askOrigins();
}

/// Ends the slice before `key` in a table, or without a key before the table. The rest is left to the next slice.
void ComparePass::endSliceAt(std::size_t tableIndex, std::optional<std::int64_t> key) {
    SliceCursor rest = cursorAt(m_plan.tablePlans[tableIndex], m_context.apply);
    rest.key = m_plan.tablePlans[tableIndex].table.keys.to = key;
    m_plan.tablePlans.resize(key ? tableIndex + 1 : tableIndex);
    std::erase_if(m_plan.notices, [&](const Notice& notice) { return notice.arguments.front() > rest.table; });
    m_plan.rest = std::move(rest);
}

void ComparePass::askOrigins() {
    std::map<std::size_t, Scan> requests;
    for (std::size_t tableIndex = 0; tableIndex < m_plan.tablePlans.size(); ++tableIndex) {
        const TablePlan& planned = m_plan.tablePlans[tableIndex];
        for (const auto& [party, tables] : planned.sources) {
            Scan& request = requests[party];
            request.apply = m_context.apply.name;
            request.tables.push_back(planned.table);
            request.originTables.insert(request.originTables.end(), tables.begin(), tables.end());
            request.asOf =
                m_context.parties.streamsOverlap ? std::nullopt : std::optional(m_plan.progress[party]->position.scn);
            m_shares[party].tables.push_back(tableIndex);
        }
    }
    for (const TablePlan& planned : m_plan.tablePlans) {
        for (const auto& [source, column] : planned.keyColumns) {
            // Rules may send an origin's table to several targets, whose key ranges need not end alike.
            Scan& request = requests.at(source.first);
            if (const KeyRange& keys = planned.table.keys;
                !keys.isWhole() && std::ranges::count(request.originTables, source.second) == 1) {
                request.ranges.emplace_back(source.second, KeyRange{column, keys.from, keys.to});
            }
        }
    }
    for (auto& [party, result] : m_context.client.ask(requests)) {
        PartyTables& share = m_shares[party];
        share.sums = std::move(result.sums);
        for (std::size_t i = 0; i < share.tables.size(); ++i) {
            if (result.unsettled.contains(i)) {
                m_unsettled.insert(share.tables[i]);
            }
            if (std::string& definitions = m_definitions[share.tables[i]]; definitions.empty()) {
                definitions = std::move(result.definitions.at(i));
            }
            if (result.lossy.contains(i)) {
                m_lossy[share.tables[i]] = result.lossy.at(i);
            }
            m_originBytes[share.tables[i]] += result.bytes.at(i);
        }
    }
}

std::vector<Notice> ComparePass::shapeFaultsOf(std::size_t tableIndex) const {
    const TablePlan& planned = m_plan.tablePlans[tableIndex];
    std::vector<Notice> faults;
    if (isUnsettled(tableIndex) || hasFailedWhole(tableIndex)) { // The schema change may be in flight or queued.
        return faults;
    }
    for (const std::string& column : planned.absentGenerated) {
        faults.push_back(notices::comparedColumnAbsent(planned.name, column));
    }
    if (const auto lossy = m_lossy.find(tableIndex); lossy != m_lossy.end()) {
        faults.push_back(notices::comparedColumnRetyped(planned.name, planned.table.shape.columns().at(lossy->second)));
    }
    return faults;
}

/// Runs after all scans, so that it covers every change that one side had and another lacked.
void ComparePass::noteInFlight() {
    std::map<std::size_t, NoteInFlight> requests;
    for (std::size_t party = 0; party < m_context.parties.all.size(); ++party) {
        if (!m_context.parties.all[party].route && m_plan.inFlight[party].after != INT64_MAX) {
            (requests[party] = m_plan.inFlight[party]).tables = m_found->tables();
            std::vector<std::size_t>& tables = m_shares[party].tables;
            tables.resize(m_plan.tablePlans.size());
            std::iota(tables.begin(), tables.end(), 0);
        } else if (m_shares.contains(party)) {
            requests[party] = m_plan.inFlight[party];
        }
    }
    for (const auto& [party, unsettled] : m_context.client.ask(requests)) {
        for (const std::size_t place : unsettled) {
            m_unsettled.insert(m_shares[party].tables.at(place));
        }
    }
}

bool ComparePass::agreeOnTop(std::size_t tableIndex, std::size_t range) const {
    const auto expected = mapEach(m_plan.tablePlans[tableIndex].sources, [&](const auto& source) {
        const PartyTables& share = m_shares.at(source.first);
        return share.sums.at(*share.placeOf(tableIndex))[range];
    });
    return agree(m_found->sums()[tableIndex][range], expected);
}

ComparePass::Suspects ComparePass::suspects() const {
    Suspects suspects;
    for (std::size_t tableIndex = 0; tableIndex < m_plan.tablePlans.size(); ++tableIndex) {
        const TablePlan& planned = m_plan.tablePlans[tableIndex];
        std::bitset<topRanges> unequal;
        for (std::size_t range = 0; range < topRanges; ++range) {
            unequal[range] = planned.table.absent || !agreeOnTop(tableIndex, range);
        }
        if (!planned.absentGenerated.empty() || m_lossy.contains(tableIndex)) {
            unequal.set(0); // Only a second pass knows of every change to the table that has yet to be applied.
        }
        if (unequal.any() || isUnsettled(tableIndex)) {
            const bool divisible = !planned.table.absent && !keysMayMove(planned.table);
            suspects[{planned.name, planned.origin}] = {
                isUnsettled(tableIndex) ? unequal.set() : unequal, planned.table.keys,
                divisible ? std::max(m_found->bytes()[tableIndex], m_originBytes[tableIndex]) : 0};
        }
    }
    return suspects;
}

std::map<std::size_t, std::vector<HashRange>> ComparePass::byParty(const std::vector<HashRange>& ranges) const {
    std::map<std::size_t, std::vector<HashRange>> shares;
    for (const auto& [party, share] : m_shares) {
        for (const HashRange& range : ranges) {
            if (const std::optional<std::size_t> place = share.placeOf(range.tableIndex)) {
                shares[party].push_back({*place, range.first, range.last});
            }
        }
    }
    return shares;
}

std::vector<HashRange> ComparePass::split(const std::vector<HashRange>& ranges, std::vector<HashRange>& open) {
    std::map<std::size_t, SumParts> requests;
    for (auto& [party, share] : byParty(ranges)) {
        if (m_context.parties.all[party].route) {
            requests[party].ranges = std::move(share);
        }
    }
    const std::map<std::size_t, std::vector<RangeSum>> answers = m_context.client.ask(requests);
    std::map<std::size_t, std::size_t> next; // By party: the index of its next sum.
    std::vector<HashRange> leaves;
    for (const HashRange& range : ranges) {
        std::vector<RangeSum> found;
        m_found->suspects().sumParts(range, found);
        const auto& sources = m_plan.tablePlans[range.tableIndex].sources;
        for (std::size_t i = 0; i < parts; ++i) {
            std::vector<std::uint64_t> expected;
            std::uint64_t entries = 0;
            for (const auto& [party, tables] : sources) {
                const RangeSum& sum = answers.at(party).at(next[party]++);
                expected.push_back(sum.sum);
                entries += sum.entries;
            }
            if (const HashRange part = range.part(i, splitBits); !agree(found[i].sum, expected)) {
                const bool small = entries <= rowsPerLeaf || found[i].entries == 0 || part.first == part.last;
                (small ? leaves : open).push_back(part);
            }
        }
    }
    return leaves;
}

void ComparePass::fetch(const std::vector<HashRange>& ranges, bool inFlight, RowDiffer& differ) {
    std::map<std::size_t, FetchRows> requests;
    for (auto& [party, share] : byParty(ranges)) {
        if (inFlight || m_context.parties.all[party].route) {
            requests[party] = {std::move(share), inFlight};
        }
    }
    while (!requests.empty()) {
        for (auto& [party, fetched] : m_context.client.ask(requests)) {
            for (HashedRow& entry : fetched.entries) {
                entry.tableIndex = m_shares[party].tables.at(entry.tableIndex);
                inFlight ? differ.addInFlight(entry) : differ.addExpected(party, std::move(entry));
            }
            if ((requests[party].ranges = std::move(fetched.rest)).empty()) {
                requests.erase(party);
            }
        }
    }
}

std::uint64_t ComparePass::descend(DifferenceStore& differences) {
    RowDiffer differ(*m_reader, differences, m_context.parties.streamsOverlap);
    std::vector<HashRange> unequal;
    std::vector<HashRange> open;
    for (std::size_t tableIndex = 0; tableIndex < m_plan.tablePlans.size(); ++tableIndex) {
        const std::size_t before = open.size();
        for (std::size_t range = 0; range < topRanges && !isUnsettled(tableIndex); ++range) {
            if (m_plan.tablePlans[tableIndex].table.suspect[range] && !agreeOnTop(tableIndex, range)) {
                open.push_back(HashRange{tableIndex}.part(range, topBits));
            }
        }
        if (open.size() > before) {
            unequal.push_back({tableIndex});
        }
    }
    // Depth first, so that few ranges are open at a time.
    while (!open.empty()) {
        const auto first = open.end() - static_cast<std::ptrdiff_t>(std::min(open.size(), rangesPerRequest));
        const std::vector<HashRange> ranges(first, open.end());
        open.erase(first, open.end());
        const std::vector<HashRange> leaves = split(ranges, open);
        fetch(leaves, false, differ);
        for (const HashRange& leaf : leaves) {
            m_found->suspects().forEachKey(leaf, [&](const std::vector<HashedRow>& entries) {
                m_context.checkInterrupt();
                std::for_each(entries.begin(), entries.end(), [&](const HashedRow& entry) { differ.addFound(entry); });
                return true;
            });
        }
    }
    fetch(unequal, true, differ);
    for (const HashRange& whole : unequal) {
        m_leftOut[whole.tableIndex] = differ.decide(whole.tableIndex, m_context.checkInterrupt);
    }
    return std::accumulate(m_leftOut.begin(), m_leftOut.end(), std::uint64_t{0});
}

} // namespace redoweave::comparing
