#include "engine/inspect/compare/Pass.h"

#include "engine/inspect/compare/Courtesy.h"
#include "engine/model/ChunkReader.h"
#include "engine/support/notices/Comparisons.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>

namespace redoweave::comparing {
namespace {

constexpr std::size_t rangesPerQuestion = 128;
/// A range with no more rows at its origins is not worth splitting.
constexpr std::uint64_t rowsPerLeaf = 32;
constexpr std::size_t parts = 1U << splitBits;
constexpr std::uint64_t rowsPerCheck = 64;
constexpr std::uint64_t firstStepRows = 64;
/// A read that is shorter than this keeps nobody waiting for long.
constexpr std::chrono::milliseconds briefRead{50};

Cursor cursorAt(const Subject& subject, const ApplySpec& apply) {
    return {subject.table, apply.originColumn.empty() ? "" : subject.origin};
}

/// Whether an origin may hash a key otherwise than the target does, so that a row can lie in two ranges.
bool keysMayMove(const Sheet& sheet) {
    const std::vector<std::size_t>& key = sheet.shape.key().empty() ? sheet.compared : sheet.shape.key();
    return std::any_of(key.begin(), key.end(),
                       [&](std::size_t column) { return sheet.keeping[column] == Keeping::Parsed; }) &&
           sheet.shape.traits().forms.empty();
}

/// Origins either hold different rows, or all the same ones.
bool agree(std::uint64_t found, const std::vector<std::uint64_t>& expected) {
    return std::all_of(expected.begin(), expected.end(), [&](std::uint64_t sum) { return sum == found; }) ||
           std::accumulate(expected.begin(), expected.end(), std::uint64_t{0}) == found;
}

} // namespace

std::optional<std::size_t> Pass::Share::placeOf(std::size_t sheet) const {
    const auto found = std::lower_bound(sheets.begin(), sheets.end(), sheet);
    return found != sheets.end() && *found == sheet ? std::optional<std::size_t>(found - sheets.begin()) : std::nullopt;
}

Pass::Pass(const Context& context, const Suspects* suspects) : m_context(context) {
    std::map<std::size_t, Describe> questions;
    for (std::size_t party = 0; party < context.parties.all.size(); ++party) {
        Describe& question = questions[party];
        if (context.slice != nullptr) {
            question.backgroundPatience = context.slice->snapshotPatience.count();
        }
    }
    std::vector<Description> descriptions;
    for (auto& [party, description] : context.hearing.ask(questions)) {
        descriptions.push_back(std::move(description));
    }
    if (std::all_of(descriptions.begin(), descriptions.end(),
                    [](const Description& each) { return each.stream == 0; })) {
        throw Error(notices::nothingToCompare(context.apply.name));
    }
    m_reader = readerOf(context.topology, context.apply, context.checkInterrupt);
    m_plan = planOf(context.topology, context.apply, context.parties, descriptions, *m_reader, context.tables,
                    context.slice);
    if (suspects != nullptr) {
        keepOnly(*suspects);
        readErrorQueue();
    }
    const std::size_t count = m_plan.subjects.size();
    m_rows.resize(count);
    m_definitions.resize(count);
    m_originBytes.resize(count);
    m_leftOut.resize(count);
    m_found.emplace(sheets());
    context.slice != nullptr ? scanInTurn(suspects == nullptr) : scanTogether();
    if (suspects != nullptr && context.parties.entangled) {
        noteInFlight();
    }
}

std::vector<Sheet> Pass::sheets() const {
    std::vector<Sheet> all;
    all.reserve(m_plan.subjects.size());
    for (const Subject& subject : m_plan.subjects) {
        all.push_back(subject.sheet);
    }
    return all;
}

void Pass::keepOnly(const Suspects& suspects) {
    std::erase_if(m_plan.subjects, [&](const Subject& subject) {
        const auto suspect = suspects.find({subject.table, subject.origin});
        return suspect == suspects.end() ||
               (!suspect->second.keys.isWhole() && suspect->second.keys.column != subject.sheet.keys.column);
    });
    for (Subject& subject : m_plan.subjects) {
        Sheet& sheet = subject.sheet;
        const Suspect& suspect = suspects.at({subject.table, subject.origin});
        sheet.keys = suspect.keys;
        // Only a repair needs the rows of a table that is not there.
        if (!subject.misfit && !(sheet.absent && m_context.slice != nullptr)) {
            sheet.suspect = sheet.absent || keysMayMove(sheet) ? ~std::bitset<topRanges>() : suspect.ranges;
        }
    }
}

void Pass::readErrorQueue() {
    Sorter& failed = m_failed.emplace(sheets(), *named(m_context.topology.nodes, m_context.apply.node));
    failed.expect(Sorter::Input::InFlight);
    for (const ErrorEntry& error : ledger().errors) {
        for (std::uint64_t part = 0; const ChunkPtr chunk = m_reader->errorChunk(error.number, part); ++part) {
            checkInterrupt();
            addAll(*chunk, failed);
        }
    }
}

bool Pass::hasFailedWhole(std::size_t sheet) const {
    const std::vector<ErrorEntry>& errors = ledger().errors;
    const Subject& subject = m_plan.subjects[sheet];
    return m_failed.value().unsettled().contains(sheet) ||
           (subject.sheet.absent && std::any_of(errors.begin(), errors.end(), [&](const ErrorEntry& error) {
                return sql::sameName(error.conflict.table, subject.sheet.shape.name());
            }));
}

bool Pass::isInErrorQueue(const Difference& difference) {
    if (ledger().errors.empty()) {
        return false;
    }
    const Row& row = (difference.kind == RowDifference::Kind::Extra ? difference.found : difference.expected).values();
    const std::uint64_t key = RowHasher().hashesOf(m_plan.subjects[difference.sheet].sheet, row).key;
    return hasFailedWhole(difference.sheet) || m_failed->inFlight().hasKey(difference.sheet, key);
}

void Pass::readTarget(std::size_t sheet, const KeyRange& keys, const std::function<void()>& checkInterrupt) {
    if (const Subject& subject = m_plan.subjects[sheet]; !subject.sheet.absent) {
        m_reader->scan(subject.sheet.shape, subject.origin, keys, [&](const Row& row) {
            m_found->add(sheet, row, 1);
            if (++m_rows[sheet] % rowsPerCheck == 0) {
                checkInterrupt();
            }
        });
    }
}

/// For a user who is waiting, the target and the origins are read at the same time.
void Pass::scanTogether() {
    std::atomic<bool> abandoned = false;
    std::future<void> target = std::async(std::launch::async, [&] {
        for (std::size_t sheet = 0; sheet < m_plan.subjects.size(); ++sheet) {
            readTarget(sheet, {}, [&] { abandoned ? throw Error(notices::comparisonEnded()) : checkInterrupt(); });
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

/// A slice reads the target first, and lets go of it before the origins are asked for the same rows. Where it `mayCut`,
/// it reads in ranges of doubling length, and ends after the one that uses up its budget.
void Pass::scanInTurn(bool mayCut) {
    const Slice& slice = *m_context.slice;
    const auto isSpent = [&, began = std::chrono::steady_clock::now()] {
        const auto spent = std::chrono::steady_clock::now() - began;
        return mayCut && (spent > slice.budget || (spent > briefRead && m_reader->keepsOthersWaiting()));
    };
    Courtesy courtesy(m_context.apply.node, [this] { return m_reader->keepsOthersWaiting(); });
    const auto check = [&] {
        checkInterrupt();
        courtesy.check();
    };
    for (std::size_t sheet = 0; sheet < m_plan.subjects.size(); ++sheet) {
        if (sheet > 0 && isSpent()) {
            endSliceAt(sheet, std::nullopt);
            break;
        }
        Subject& subject = m_plan.subjects[sheet];
        KeyRange& keys = subject.sheet.keys;
        if (!mayCut || keys.column.empty()) {
            readTarget(sheet, keys, check);
            continue;
        }
        const Cursor start = cursorAt(subject, m_context.apply);
        keys.from =
            start.table == slice.from.table && start.origin == slice.from.origin ? slice.from.key : std::nullopt;
        KeyRange step = keys;
        for (std::uint64_t rows = firstStepRows;; rows *= 2) {
            step.to = m_reader->keyAfter(subject.sheet.shape, subject.origin, step, rows);
            readTarget(sheet, step, check);
            if (!step.to) {
                break;
            }
            if (isSpent()) {
                endSliceAt(sheet, step.to);
                break;
            }
            step.from = std::exchange(step.to, std::nullopt);
        }
    }
    m_reader->release();
    askOrigins();
}

/// Leaves the rows from a key on, or without one the whole sheet, and all later sheets to the next slice.
void Pass::endSliceAt(std::size_t sheet, std::optional<std::int64_t> key) {
    Cursor rest = cursorAt(m_plan.subjects[sheet], m_context.apply);
    rest.key = m_plan.subjects[sheet].sheet.keys.to = key;
    m_plan.subjects.resize(key ? sheet + 1 : sheet);
    std::erase_if(m_plan.notices, [&](const Notice& notice) { return notice.arguments.front() > rest.table; });
    m_plan.rest = std::move(rest);
}

void Pass::askOrigins() {
    std::map<std::size_t, Scan> questions;
    for (std::size_t sheet = 0; sheet < m_plan.subjects.size(); ++sheet) {
        const Subject& subject = m_plan.subjects[sheet];
        for (const auto& [party, tables] : subject.sources) {
            Scan& question = questions[party];
            question.apply = m_context.apply.name;
            question.sheets.push_back(subject.sheet);
            question.tables.insert(question.tables.end(), tables.begin(), tables.end());
            question.asOf =
                m_context.parties.entangled ? std::nullopt : std::optional(m_plan.progress[party]->position.scn);
            m_shares[party].sheets.push_back(sheet);
        }
    }
    for (const Subject& subject : m_plan.subjects) {
        for (const auto& [source, column] : subject.keyColumns) {
            // Rules may send an origin's table to several sheets, whose keys need not end in the same place.
            Scan& question = questions.at(source.first);
            if (const KeyRange& keys = subject.sheet.keys;
                !keys.isWhole() && std::count(question.tables.begin(), question.tables.end(), source.second) == 1) {
                question.ranges.emplace_back(source.second, KeyRange{column, keys.from, keys.to});
            }
        }
    }
    for (auto& [party, findings] : m_context.hearing.ask(questions)) {
        Share& share = m_shares[party];
        share.sums = std::move(findings.sums);
        for (std::size_t i = 0; i < share.sheets.size(); ++i) {
            if (findings.unsettled.contains(i)) {
                m_unsettled.insert(share.sheets[i]);
            }
            if (std::string& definitions = m_definitions[share.sheets[i]]; definitions.empty()) {
                definitions = std::move(findings.definitions.at(i));
            }
            if (findings.lossy.contains(i)) {
                m_lossy[share.sheets[i]] = findings.lossy.at(i);
            }
            m_originBytes[share.sheets[i]] += findings.bytes.at(i);
        }
    }
}

std::vector<Notice> Pass::shapeFaultsOf(std::size_t sheet) const {
    const Subject& subject = m_plan.subjects[sheet];
    std::vector<Notice> faults;
    if (isUnsettled(sheet) || hasFailedWhole(sheet)) { // The change that it lacks is on its way, or queued.
        return faults;
    }
    for (const std::string& column : subject.absentGenerated) {
        faults.push_back(notices::comparedColumnAbsent(subject.table, column));
    }
    if (const auto lossy = m_lossy.find(sheet); lossy != m_lossy.end()) {
        faults.push_back(
            notices::comparedColumnRetyped(subject.table, subject.sheet.shape.columns().at(lossy->second)));
    }
    return faults;
}

/// It comes after every scan, so that it covers each change which one side had and another lacked.
void Pass::noteInFlight() {
    std::map<std::size_t, NoteInFlight> questions;
    for (std::size_t party = 0; party < m_context.parties.all.size(); ++party) {
        if (!m_context.parties.all[party].route && m_plan.inFlight[party].after != INT64_MAX) {
            (questions[party] = m_plan.inFlight[party]).sheets = m_found->sheets();
            std::vector<std::size_t>& sheets = m_shares[party].sheets;
            sheets.resize(m_plan.subjects.size());
            std::iota(sheets.begin(), sheets.end(), 0);
        } else if (m_shares.contains(party)) {
            questions[party] = m_plan.inFlight[party];
        }
    }
    for (const auto& [party, unsettled] : m_context.hearing.ask(questions)) {
        for (const std::size_t place : unsettled) {
            m_unsettled.insert(m_shares[party].sheets.at(place));
        }
    }
}

bool Pass::agreeOnTop(std::size_t sheet, std::size_t range) const {
    std::vector<std::uint64_t> expected;
    for (const auto& [party, tables] : m_plan.subjects[sheet].sources) {
        const Share& share = m_shares.at(party);
        expected.push_back(share.sums.at(*share.placeOf(sheet))[range]);
    }
    return agree(m_found->sums()[sheet][range], expected);
}

Pass::Suspects Pass::suspects() const {
    Suspects suspects;
    for (std::size_t sheet = 0; sheet < m_plan.subjects.size(); ++sheet) {
        const Subject& subject = m_plan.subjects[sheet];
        std::bitset<topRanges> unequal;
        for (std::size_t range = 0; range < topRanges; ++range) {
            unequal[range] = subject.sheet.absent || !agreeOnTop(sheet, range);
        }
        if (!subject.absentGenerated.empty() || m_lossy.contains(sheet)) {
            unequal.set(0); // Only a second pass knows of every change to the table that has yet to be applied.
        }
        if (unequal.any() || isUnsettled(sheet)) {
            const bool divisible = !subject.sheet.absent && !keysMayMove(subject.sheet);
            suspects[{subject.table, subject.origin}] = {
                isUnsettled(sheet) ? unequal.set() : unequal, subject.sheet.keys,
                divisible ? std::max(m_found->bytes()[sheet], m_originBytes[sheet]) : 0};
        }
    }
    return suspects;
}

std::map<std::size_t, std::vector<Range>> Pass::byParty(const std::vector<Range>& ranges) const {
    std::map<std::size_t, std::vector<Range>> shares;
    for (const auto& [party, share] : m_shares) {
        for (const Range& range : ranges) {
            if (const std::optional<std::size_t> place = share.placeOf(range.sheet)) {
                shares[party].push_back({*place, range.first, range.last});
            }
        }
    }
    return shares;
}

std::vector<Range> Pass::split(const std::vector<Range>& ranges, std::vector<Range>& open) {
    std::map<std::size_t, SumParts> questions;
    for (auto& [party, share] : byParty(ranges)) {
        if (m_context.parties.all[party].route) {
            questions[party].ranges = std::move(share);
        }
    }
    const std::map<std::size_t, std::vector<RangeSum>> answers = m_context.hearing.ask(questions);
    std::map<std::size_t, std::size_t> next; // Where each party's sums of the range in hand begin.
    std::vector<Range> leaves;
    for (const Range& range : ranges) {
        std::vector<RangeSum> found;
        m_found->suspects().sumParts(range, found);
        const auto& sources = m_plan.subjects[range.sheet].sources;
        for (std::size_t i = 0; i < parts; ++i) {
            std::vector<std::uint64_t> expected;
            std::uint64_t entries = 0;
            for (const auto& [party, tables] : sources) {
                const RangeSum& sum = answers.at(party).at(next[party]++);
                expected.push_back(sum.sum);
                entries += sum.entries;
            }
            if (const Range part = range.part(i, splitBits); !agree(found[i].sum, expected)) {
                const bool small = entries <= rowsPerLeaf || found[i].entries == 0 || part.first == part.last;
                (small ? leaves : open).push_back(part);
            }
        }
    }
    return leaves;
}

void Pass::fetch(const std::vector<Range>& ranges, bool inFlight, Judge& judge) {
    std::map<std::size_t, FetchRows> questions;
    for (auto& [party, share] : byParty(ranges)) {
        if (inFlight || m_context.parties.all[party].route) {
            questions[party] = {std::move(share), inFlight};
        }
    }
    while (!questions.empty()) {
        for (auto& [party, batch] : m_context.hearing.ask(questions)) {
            for (Entry& entry : batch.entries) {
                entry.sheet = m_shares[party].sheets.at(entry.sheet);
                inFlight ? judge.addInFlight(entry) : judge.addExpected(party, std::move(entry));
            }
            if ((questions[party].ranges = std::move(batch.rest)).empty()) {
                questions.erase(party);
            }
        }
    }
}

std::uint64_t Pass::descend(Differences& differences) {
    Judge judge(*m_reader, differences, m_context.parties.entangled);
    std::vector<Range> unequal;
    std::vector<Range> open;
    for (std::size_t sheet = 0; sheet < m_plan.subjects.size(); ++sheet) {
        const std::size_t before = open.size();
        for (std::size_t range = 0; range < topRanges && !isUnsettled(sheet); ++range) {
            if (m_plan.subjects[sheet].sheet.suspect[range] && !agreeOnTop(sheet, range)) {
                open.push_back(Range{sheet}.part(range, topBits));
            }
        }
        if (open.size() > before) {
            unequal.push_back({sheet});
        }
    }
    // The newest first, so that few ranges are open at a time.
    while (!open.empty()) {
        const auto first = open.end() - static_cast<std::ptrdiff_t>(std::min(open.size(), rangesPerQuestion));
        const std::vector<Range> ranges(first, open.end());
        open.erase(first, open.end());
        const std::vector<Range> leaves = split(ranges, open);
        fetch(leaves, false, judge);
        for (const Range& leaf : leaves) {
            m_found->suspects().forEachKey(leaf, [&](const std::vector<Entry>& entries) {
                m_context.checkInterrupt();
                std::for_each(entries.begin(), entries.end(), [&](const Entry& entry) { judge.addFound(entry); });
                return true;
            });
        }
    }
    fetch(unequal, true, judge);
    for (const Range& whole : unequal) {
        m_leftOut[whole.sheet] = judge.decide(whole.sheet, m_context.checkInterrupt);
    }
    return std::accumulate(m_leftOut.begin(), m_leftOut.end(), std::uint64_t{0});
}

} // namespace redoweave::comparing
