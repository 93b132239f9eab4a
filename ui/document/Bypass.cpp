#include "ui/document/Bypass.h"

#include "engine/topology/ElementRules.h"
#include "ui/document/Edits.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

using Way = std::vector<PropagationSpec>;

void extend(const Topology& topology, const std::string& node, Way way, std::vector<Way>& found) {
    if (const std::string end = nodeOf(topology, way.back().to); end != node) {
        if (!end.empty() && end != nodeOf(topology, way.front().from)) {
            found.push_back(std::move(way));
        }
        return;
    }
    for (const PropagationSpec& next : topology.propagations) {
        const auto reachedAlready = [&](const PropagationSpec& wire) { return wire.to == next.to; };
        if (next.from == way.back().to && std::none_of(way.begin(), way.end(), reachedAlready)) {
            way.push_back(next);
            extend(topology, node, way, found);
            way.pop_back();
        }
    }
}

/// Each has a wire into the node, any between its queues, and one out of it.
std::vector<Way> waysThrough(const Topology& topology, const std::string& node) {
    std::vector<Way> found;
    for (const PropagationSpec& wire : topology.propagations) {
        if (nodeOf(topology, wire.to) == node && topology.nodeOfQueue(wire.from) != nullptr &&
            nodeOf(topology, wire.from) != node) {
            extend(topology, node, {wire}, found);
        }
    }
    return found;
}

/// Rules that do what both do in turn, where one pair of sets can.
std::optional<RuleSets> joinedRules(const Topology& topology, const RuleSets& first, const RuleSets& second) {
    if (first == RuleSets() || second == RuleSets()) {
        return first == RuleSets() ? second : first;
    }
    const ElementRules earlier = rulesOf(topology, {}, first);
    const ElementRules later = rulesOf(topology, {}, second);
    const std::vector<Rule> admitting = earlier.include.value_or(std::vector<Rule>());
    // The later rules see what a subset or a transformation has made of a change, and not the change.
    const bool reshapes = std::any_of(admitting.begin(), admitting.end(),
                                      [](const Rule& rule) { return !rule.transform.empty() || !rule.subset.empty(); });
    if (reshapes || (earlier.include && later.include && earlier.include != later.include)) {
        return std::nullopt;
    }
    RuleSets joined{first.include ? first.include : second.include, first.exclude ? first.exclude : second.exclude};
    if (first.exclude && second.exclude && first.exclude != second.exclude) {
        joined.exclude = RuleList{earlier.exclude};
        joined.exclude->rules.insert(joined.exclude->rules.end(), later.exclude.begin(), later.exclude.end());
    }
    return joined;
}

std::optional<PropagationSpec> joinedWire(const Topology& topology, const PropagationSpec& first,
                                          PropagationSpec second) {
    const std::optional<RuleSets> rules = joinedRules(topology, first.rules, second.rules);
    if (second.schedule == ScheduleChoice()) {
        second.schedule = first.schedule;
    }
    if (!rules || (first.schedule != ScheduleChoice() && first.schedule != second.schedule)) {
        return std::nullopt;
    }
    second.from = first.from;
    second.rules = *rules;
    second.enabled = first.enabled && second.enabled;
    second.warnLag = second.warnLag ? second.warnLag : first.warnLag;
    second.warnBacklog = second.warnBacklog ? second.warnBacklog : first.warnBacklog;
    return second;
}

void addNamed(Topology& topology, PropagationSpec wire) {
    wire.name = unusedName(topology, wire.from + "_to_" + wire.to);
    topology.propagations.push_back(std::move(wire));
}

void join(Topology& topology, const Way& way, QStringList& notes) {
    PropagationSpec wire = way.front();
    const std::string sender = nodeOf(topology, wire.from);
    for (std::size_t i = 1; i < way.size(); ++i) {
        if (const std::optional<PropagationSpec> joined = joinedWire(topology, wire, way[i])) {
            wire = *joined;
            continue;
        }
        wire.to = addQueue(topology, sender);
        topology.queues.back().limits.owner = topology.limitsOf(wire.from)->owner;
        addNamed(topology, wire);
        notes << Text::tr("The rules or schedules of %1 and %2 cannot be combined. They stay two wires, with a new "
                          "queue %3 between them.")
                     .arg(toQt(way[i - 1].name), toQt(way[i].name), toQt(wire.to));
        wire = way[i];
        wire.from = topology.queues.back().name;
    }
    addNamed(topology, wire);
}

} // namespace

bool isIntermediate(const Topology& topology, const std::string& node) {
    // Behind any other node, the changes have that node as their origin, and nothing upstream holds them.
    const NodeSpec* spec = named(topology.nodes, node);
    return spec != nullptr && spec->forward == Forward::Queue && !waysThrough(topology, node).empty();
}

QStringList bypassNode(Topology& topology, const std::string& node) {
    QStringList notes;
    const QStringList parts = toQtList(namesOn(topology.captures, node)) + toQtList(namesOn(topology.applies, node)) +
                              toQtList(tabsOf(topology, node));
    if (!parts.isEmpty()) {
        notes << Text::tr("These go with the node: %1.").arg(listText(parts, 8));
    }
    const std::vector<Way> ways = waysThrough(topology, node);
    const std::vector<PropagationSpec> before = topology.propagations;
    removeElements(topology, {node});
    for (const Way& way : ways) {
        const auto direct = std::find_if(before.begin(), before.end(), [&](const PropagationSpec& wire) {
            return wire.from == way.front().from && wire.to == way.back().to;
        });
        if (direct == before.end()) {
            join(topology, way, notes);
        } else {
            notes << Text::tr("%1 joins %2 and %3 already, and stays as it is.")
                         .arg(toQt(direct->name), toQt(direct->from), toQt(direct->to));
        }
    }
    notes.removeDuplicates();
    return notes;
}

} // namespace redoweave::ui
