#include "engine/features/compare/Assessing.h"

#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Replication.h"
#include "engine/spi/Backend.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

using Kind = RowDifference::Kind;

/// The most bytes of one side's rows that a second pass may put into temporary files.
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

bool onlyInKeptColumns(const Difference& difference, const TablePlan& planned) {
    for (std::size_t i = 0; i < difference.differing.size(); ++i) {
        if (difference.differing[i] != 0 && !planned.keptByHandlers.contains(i)) {
            return false;
        }
    }
    return difference.kind == Kind::Different;
}

Assessment assessDifferences(ComparePass& pass, std::size_t tableIndex, DifferenceStore& differences) {
    const TablePlan& planned = pass.plan().tablePlans[tableIndex];
    Assessment assessment{.compared = true,
                          .counts = {.unsettled = pass.leftOutIn(tableIndex)},
                          .faults = pass.shapeFaultsOf(tableIndex)};
    bool kept = false;
    bool handled = false;
    differences.forEach(tableIndex, [&](const Difference& difference) {
        pass.checkInterrupt();
        ++countOf(assessment.counts, difference.kind);
        if (difference.kind == Kind::Extra && !planned.forbidsExtras) {
            return true;
        }
        if (planned.originError || pass.isInErrorQueue(difference)) {
            assessment.provisional = true;
        } else if (planned.writtenByHandler) {
            handled = true;
        } else if (pass.applyState().conflicts > 0 && onlyInKeptColumns(difference, planned)) {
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
            assessment.omissions.push_back((*excuse)(planned.name));
        }
    }
    return assessment;
}

Assessment assessTable(ComparePass& pass, std::size_t tableIndex, DifferenceStore& differences) {
    const TablePlan& planned = pass.plan().tablePlans[tableIndex];
    if (pass.isUnsettled(tableIndex)) {
        return leftOut(notices::comparedUnsettled(planned.name));
    }
    if (!planned.table.absent) {
        return assessDifferences(pass, tableIndex, differences);
    }
    if (planned.originError || pass.hasFailedWhole(tableIndex)) {
        return {.provisional = true, .omissions = {notices::verifiedWithErrors(planned.name)}};
    }
    if (planned.mismatch && notices::columnMissing.matches(*planned.mismatch)) {
        return {.faults = {notices::comparedColumnAbsent(planned.name, planned.mismatch->arguments.at(1))}};
    }
    return {.faults = {planned.mismatch.value_or(notices::comparedTableAbsent(planned.name))}};
}

/// Moves as many ranges out of `suspects` as one second pass can keep.
ComparePass::Suspects takeSome(ComparePass::Suspects& suspects) {
    ComparePass::Suspects some;
    std::uint64_t bytes = 0;
    for (auto& [name, suspect] : suspects) {
        for (std::size_t range = 0; range < topRanges && (bytes < bytesPerPass || suspect.bytes == 0); ++range) {
            if (suspect.ranges[range]) {
                suspect.ranges.reset(range);
                some.try_emplace(name, ComparePass::Suspect{.keys = suspect.keys}).first->second.ranges.set(range);
                bytes += suspect.bytes / topRanges;
            }
        }
    }
    return some;
}

bool involvesServer(const Topology& topology, const ApplySpec& apply, const Parties& parties) {
    const auto isServer = [&](const std::string& node) {
        return capabilitiesOf(*named(topology.nodes, node)).isServer;
    };
    return isServer(apply.node) || std::ranges::any_of(parties.all, isServer, &Party::node);
}

} // namespace

void assessSums(const ComparePass& first, const ComparePass::Suspects& suspects, Assessments& assessments) {
    for (const Notice& notice : first.plan().notices) {
        assessments[notice.arguments.front()].add(leftOut(notice));
    }
    for (std::size_t tableIndex = 0; tableIndex < first.plan().tablePlans.size(); ++tableIndex) {
        const TablePlan& planned = first.plan().tablePlans[tableIndex];
        assessments[planned.name].add({.compared = !suspects.contains({planned.name, planned.origin}),
                                       .counts = {.rows = first.rowsIn(tableIndex)}});
    }
}

void assessRows(ComparePass& second, const ComparePass::Suspects& suspects, DifferenceStore& differences,
                Assessments& assessments) {
    ComparePass::Suspects unseen = suspects;
    for (std::size_t tableIndex = 0; tableIndex < second.plan().tablePlans.size(); ++tableIndex) {
        const TablePlan& planned = second.plan().tablePlans[tableIndex];
        Assessment part = assessTable(second, tableIndex, differences);
        if (part.isFaulty() && second.tellsOriginsApart()) {
            part.faultyOrigins = {planned.origin};
        }
        assessments[planned.name].add(part);
        unseen.erase({planned.name, planned.origin});
    }
    // The table was dropped, altered or requested for a copy between the two passes.
    for (const auto& [name, suspect] : unseen) {
        assessments[name.first].add(leftOut(notices::comparedUnsettled(name.first)));
    }
}

SliceOutcome assessSlice(const Topology& topology, const ApplySpec& apply, Slice slice, const Consult& consult,
                         const std::function<void()>& checkInterrupt) {
    const Parties parties(topology, apply);
    slice.budget *= involvesServer(topology, apply, parties) ? serverBudgetFactor : 1;
    CompareClient client(consult, parties, [&](double /*fraction*/) { checkInterrupt(); });
    const std::vector<std::string> allTables;
    const ComparePass::Context context{topology, apply, parties, allTables, client, checkInterrupt, &slice};

    SliceOutcome outcome;
    ComparePass::Suspects suspects;
    {
        const ComparePass first(context, nullptr);
        suspects = first.suspects();
        outcome.rest = first.plan().rest;
        assessSums(first, suspects, outcome.assessments);
    }
    while (!suspects.empty()) {
        const ComparePass::Suspects some = takeSome(suspects);
        ComparePass second(context, &some);
        DifferenceStore differences(second.plan().tablePlans);
        second.descend(differences);
        differences.sort();
        assessRows(second, some, differences, outcome.assessments);
        // More passes over a table that is known to be wrong would only make its counts exact.
        std::erase_if(suspects, [&](const auto& entry) {
            const Assessment& sofar = outcome.assessments[entry.first.first];
            return entry.second.ranges.none() || sofar.isFaultyFor(entry.first.second) || sofar.skipped;
        });
    }
    return outcome;
}

} // namespace redoweave::comparing
