#include "engine/inspect/compare/Pass.h"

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
        questions[party];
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
    m_plan = planOf(context.topology, context.apply, context.parties, descriptions, *m_reader, context.tables);
    if (suspects != nullptr) {
        for (Subject& subject : m_plan.subjects) {
            const auto ranges = suspects->find({subject.table, subject.origin});
            if (ranges != suspects->end() && !subject.misfit) {
                const bool whole = subject.sheet.absent || keysMayMove(subject.sheet);
                subject.sheet.suspect = whole ? ~std::bitset<topRanges>() : ranges->second;
            }
        }
        std::erase_if(m_plan.subjects, [&](const Subject& subject) {
            return !suspects->contains({subject.table, subject.origin});
        });
    }
    scan();
    if (suspects != nullptr && context.parties.entangled) {
        noteInFlight();
    }
}

void Pass::scan() {
    std::vector<Sheet> sheets;
    std::map<std::size_t, Scan> questions;
    for (const Subject& subject : m_plan.subjects) {
        for (const auto& [party, tables] : subject.sources) {
            Scan& question = questions[party];
            question.apply = m_context.apply.name;
            question.sheets.push_back(subject.sheet);
            question.tables.insert(question.tables.end(), tables.begin(), tables.end());
            question.asOf =
                m_context.parties.entangled ? std::nullopt : std::optional(m_plan.progress[party]->position.scn);
            m_shares[party].sheets.push_back(sheets.size());
        }
        sheets.push_back(subject.sheet);
    }
    m_rows.resize(sheets.size());
    m_definitions.resize(sheets.size());
    m_found.emplace(std::move(sheets));

    std::atomic<bool> abandoned = false;
    std::future<void> target = std::async(std::launch::async, [&] {
        for (std::size_t i = 0; i < m_plan.subjects.size(); ++i) {
            const auto visit = [&](const Row& row) {
                m_found->add(i, row, 1);
                if (++m_rows[i] % 4096 == 0) {
                    abandoned ? throw Error(notices::comparisonEnded()) : m_context.checkInterrupt();
                }
            };
            if (const Subject& subject = m_plan.subjects[i]; !subject.sheet.absent) {
                m_reader->scan(subject.sheet.shape, subject.origin, visit);
            }
        }
    });
    try {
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
            }
        }
    } catch (...) {
        abandoned = true;
        throw;
    }
    target.get();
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
        if (unequal.any() || isUnsettled(sheet)) {
            suspects[{subject.table, subject.origin}] = isUnsettled(sheet) ? unequal.set() : unequal;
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
    std::uint64_t leftOut = 0;
    for (const Range& whole : unequal) {
        leftOut += judge.decide(whole.sheet, m_context.checkInterrupt);
    }
    return leftOut;
}

} // namespace redoweave::comparing
