#include "engine/inspect/compare/Assessing.h"

#include "engine/support/notices/Comparisons.h"
#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

using Kind = RowDifference::Kind;

/// How much of one side's rows a second pass may put into temporary files.
constexpr std::uint64_t bytesPerPass = 512U << 20U;
/// A server's snapshot costs a connection and a slot, so its slices are fewer and longer.
constexpr int serverBudgetFactor = 10;

Assessment leftOut(const Notice& why) {
    return {.skipped = notices::comparedCopying.matches(why) || notices::comparedUnsettled.matches(why),
            .omissions = {why}};
}

std::uint64_t& countOf(RowCounts& counts, Kind kind) {
    return kind == Kind::Missing ? counts.missing : kind == Kind::Extra ? counts.extra : counts.different;
}

bool onlyInKeptColumns(const Difference& difference, const Subject& subject) {
    for (std::size_t i = 0; i < difference.differing.size(); ++i) {
        if (difference.differing[i] != 0 && !subject.keptByHandlers.contains(i)) {
            return false;
        }
    }
    return difference.kind == Kind::Different;
}

Assessment assessDifferences(Pass& pass, std::size_t sheet, Differences& differences) {
    const Subject& subject = pass.plan().subjects[sheet];
    Assessment assessment{
        .compared = true, .counts = {.unsettled = pass.leftOutIn(sheet)}, .faults = pass.shapeFaultsOf(sheet)};
    bool kept = false;
    bool handled = false;
    differences.forEach(sheet, [&](const Difference& difference) {
        pass.checkInterrupt();
        ++countOf(assessment.counts, difference.kind);
        if (difference.kind == Kind::Extra && !subject.forbidsExtras) {
            return true;
        }
        if (subject.contested || pass.isInErrorQueue(difference)) {
            assessment.provisional = true;
        } else if (subject.writtenByHandler) {
            handled = true;
        } else if (pass.ledger().conflicts > 0 && onlyInKeptColumns(difference, subject)) {
            kept = true;
        } else {
            ++countOf(assessment.wrong, difference.kind);
        }
        return true;
    });
    for (const auto& [applies, excuse] :
         {std::pair(assessment.provisional, &notices::verifiedWithErrors),
          std::pair(handled, &notices::verifiedWithHandler), std::pair(kept, &notices::verifiedWithConflicts)}) {
        if (applies) {
            assessment.omissions.push_back((*excuse)(subject.table));
        }
    }
    return assessment;
}

Assessment assessSheet(Pass& pass, std::size_t sheet, Differences& differences) {
    const Subject& subject = pass.plan().subjects[sheet];
    if (pass.isUnsettled(sheet)) {
        return leftOut(notices::comparedUnsettled(subject.table));
    }
    if (!subject.sheet.absent) {
        return assessDifferences(pass, sheet, differences);
    }
    if (subject.contested || pass.hasFailedWhole(sheet)) {
        return {.provisional = true, .omissions = {notices::verifiedWithErrors(subject.table)}};
    }
    if (subject.misfit && notices::columnMissing.matches(*subject.misfit)) {
        return {.faults = {notices::comparedColumnAbsent(subject.table, subject.misfit->arguments.at(1))}};
    }
    return {.faults = {subject.misfit.value_or(notices::comparedTableAbsent(subject.table))}};
}

/// Moves as many ranges out of `suspects` as one second pass can keep.
Pass::Suspects takeSome(Pass::Suspects& suspects) {
    Pass::Suspects some;
    std::uint64_t bytes = 0;
    for (auto& [name, suspect] : suspects) {
        for (std::size_t range = 0; range < topRanges && (bytes < bytesPerPass || suspect.bytes == 0); ++range) {
            if (suspect.ranges[range]) {
                suspect.ranges.reset(range);
                some.try_emplace(name, Pass::Suspect{.keys = suspect.keys}).first->second.ranges.set(range);
                bytes += suspect.bytes / topRanges;
            }
        }
    }
    return some;
}

bool involvesServer(const Topology& topology, const ApplySpec& apply, const Parties& parties) {
    const auto isServer = [&](const std::string& node) { return named(topology.nodes, node)->postgres.has_value(); };
    return isServer(apply.node) || std::any_of(parties.all.begin(), parties.all.end(),
                                               [&](const Party& party) { return isServer(party.node); });
}

} // namespace

void assessSums(const Pass& first, const Pass::Suspects& suspects, Assessments& assessments) {
    for (const Notice& notice : first.plan().notices) {
        assessments[notice.arguments.front()].add(leftOut(notice));
    }
    for (std::size_t sheet = 0; sheet < first.plan().subjects.size(); ++sheet) {
        const Subject& subject = first.plan().subjects[sheet];
        assessments[subject.table].add(
            {.compared = !suspects.contains({subject.table, subject.origin}), .counts = {.rows = first.rowsIn(sheet)}});
    }
}

void assessRows(Pass& second, const Pass::Suspects& suspects, Differences& differences, Assessments& assessments) {
    Pass::Suspects unseen = suspects;
    for (std::size_t sheet = 0; sheet < second.plan().subjects.size(); ++sheet) {
        const Subject& subject = second.plan().subjects[sheet];
        assessments[subject.table].add(assessSheet(second, sheet, differences));
        unseen.erase({subject.table, subject.origin});
    }
    for (const auto& [name, suspect] : unseen) { // Dropped, altered or asked for anew between the two passes.
        assessments[name.first].add(leftOut(notices::comparedUnsettled(name.first)));
    }
}

SliceOutcome assessSlice(const Topology& topology, const ApplySpec& apply, Slice slice, const Consult& consult,
                         const std::function<void()>& checkInterrupt) {
    const Parties parties(topology, apply);
    slice.budget *= involvesServer(topology, apply, parties) ? serverBudgetFactor : 1;
    Hearing hearing(consult, parties, [&](double /*fraction*/) { checkInterrupt(); });
    const std::vector<std::string> allTables;
    const Pass::Context context{topology, apply, parties, allTables, hearing, checkInterrupt, &slice};

    SliceOutcome outcome;
    Pass::Suspects suspects;
    {
        const Pass first(context, nullptr);
        suspects = first.suspects();
        outcome.rest = first.plan().rest;
        assessSums(first, suspects, outcome.assessments);
    }
    while (!suspects.empty()) {
        const Pass::Suspects some = takeSome(suspects);
        Pass second(context, &some);
        Differences differences(second.plan().subjects);
        second.descend(differences);
        differences.sort();
        assessRows(second, some, differences, outcome.assessments);
        // More passes over a table that is known to be wrong would only make its counts exact.
        std::erase_if(suspects, [&](const auto& entry) {
            const Assessment& sofar = outcome.assessments[entry.first.first];
            return entry.second.ranges.none() || sofar.isFaulty() || sofar.skipped;
        });
    }
    return outcome;
}

} // namespace redoweave::comparing
