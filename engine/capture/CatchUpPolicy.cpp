#include "engine/capture/CatchUpPolicy.h"

#include "engine/base/notices/Gaps.h"
#include "engine/base/notices/Networks.h"
#include "engine/topology/ElementRules.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave {
namespace {

Notice withCounts(const NoticeKind& kind, const Source::Mined& mined, const CatchUpSink& changes, const auto&... more) {
    return kind(changes.count(Operation::Insert), changes.count(Operation::Update),
                changes.count(Operation::Delete) + mined.droppedRows, more...);
}

std::string listOf(const std::set<std::string>& tables) {
    constexpr std::size_t most = 10;
    const auto end = std::next(tables.begin(), static_cast<std::ptrdiff_t>(std::min(tables.size(), most)));
    return fmt::format("{}{}", fmt::join(tables.begin(), end, ", "), end != tables.end() ? ", …" : "");
}

bool couldMatch(const Rule& rule, const CatchUpSink& changes) {
    return !rule.operations || std::ranges::any_of(*rule.operations, [&](RuleOperation kind) {
        return (kind == RuleOperation::Insert && changes.count(Operation::Insert) > 0) ||
               (kind == RuleOperation::Update && changes.count(Operation::Update) > 0) ||
               (kind == RuleOperation::Delete && changes.count(Operation::Delete) > 0) ||
               (kind == RuleOperation::Ddl && changes.changesSchema());
    });
}

} // namespace

std::vector<Rule> tagRulesAfter(const Topology& topology, const std::vector<Route>& routes,
                                const CaptureSpec& capture) {
    std::vector<Rule> found;
    const auto isNew = [&](const Rule& rule) { return rule.tag && !contains(found, rule); };
    const bool forwarded = std::ranges::count(topology.nodes, Forward::Apply, &NodeSpec::forward) > 0;
    const std::set<std::string> fed = forwarded ? nodesFedBy(topology, routes, capture.node) : std::set<std::string>();
    const auto recaptures = [&](const Route& route) {
        const std::string& node = named(topology.captures, route.capture)->node;
        return fed.contains(node) && named(topology.nodes, node)->forward == Forward::Apply;
    };
    for (const Route& route : routes) {
        if (route.capture == capture.name || (!fed.empty() && recaptures(route))) {
            for (const ElementRules& element : rulesOn(topology, route)) {
                std::ranges::copy_if(element.include.value_or(std::vector<Rule>()), std::back_inserter(found), isNew);
                std::ranges::copy_if(element.exclude, std::back_inserter(found), isNew);
            }
        }
    }
    return found;
}

std::optional<Notice> reasonToHold(OnGap onGap, const std::vector<Rule>& tagRules, GapCause cause,
                                   const Source::Mined& mined, const CatchUpSink& changes) {
    if (mined.mixed) {
        return withCounts(notices::gapMixed, mined, changes);
    }
    if (!mined.catchUp || onGap == OnGap::CatchUp) {
        return std::nullopt;
    }
    const std::set<std::string>& losing = changes.losingTables();
    if (isSuspect(cause) && !losing.empty()) {
        return withCounts(cause == GapCause::Restored ? notices::gapRestored : notices::gapReplaced, mined, changes,
                          listOf(losing));
    }
    if (mined.tagsLost && std::ranges::any_of(tagRules, [&](const Rule& rule) { return couldMatch(rule, changes); })) {
        return withCounts(notices::gapTagged, mined, changes);
    }
    if (onGap == OnGap::Hold && !mined.routine && changes.count(Operation::Delete) + mined.droppedRows > 0) {
        return withCounts(notices::gapHeld, mined, changes, listOf(losing));
    }
    return std::nullopt;
}

Notice catchUpEvent(const CaptureGap& gap, const Source::Mined& mined, const CatchUpSink& changes) {
    static const std::map<GapCause, const NoticeKind*> events{{GapCause::Downtime, &notices::caughtUp},
                                                              {GapCause::SwitchedOff, &notices::caughtUpAfterSwitch},
                                                              {GapCause::QueueFull, &notices::caughtUpAfterFullQueue},
                                                              {GapCause::Stalled, &notices::caughtUpAfterStall},
                                                              {GapCause::Backlog, &notices::caughtUpAfterBacklog},
                                                              {GapCause::LogRemoved, &notices::caughtUpAfterLogRemoved},
                                                              {GapCause::Replaced, &notices::caughtUpAfterReplacement},
                                                              {GapCause::Restored, &notices::caughtUpAfterRestore}};
    return gap.cause == GapCause::Failure ? withCounts(notices::caughtUpAfterFailure, mined, changes, gap.failure)
                                          : withCounts(*events.at(gap.cause), mined, changes);
}

} // namespace redoweave
