#include "ui/document/Bypass.h"

#include "engine/topology/ElementRules.h"
#include "ui/document/ElementEdits.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

using WireChain = std::vector<PropagationSpec>;

void extend(const Topology& topology, const std::string& node, WireChain chain, std::vector<WireChain>& found) {
    if (const std::string end = nodeOf(topology, chain.back().to); end != node) {
        if (!end.empty() && end != nodeOf(topology, chain.front().from)) {
            found.push_back(std::move(chain));
        }
        return;
    }
    for (const PropagationSpec& next : topology.propagations) {
        const auto reachedAlready = [&](const PropagationSpec& wire) { return wire.to == next.to; };
        if (next.from == chain.back().to && std::ranges::none_of(chain, reachedAlready)) {
            chain.push_back(next);
            extend(topology, node, chain, found);
            chain.pop_back();
        }
    }
}

/// Every chain of one wire into `node`, any wires between its queues, and one wire out of it.
std::vector<WireChain> chainsThrough(const Topology& topology, const std::string& node) {
    std::vector<WireChain> found;
    for (const PropagationSpec& wire : topology.propagations) {
        if (nodeOf(topology, wire.to) == node && topology.nodeOfQueue(wire.from) != nullptr &&
            nodeOf(topology, wire.from) != node) {
            extend(topology, node, {wire}, found);
        }
    }
    return found;
}

/// Rule sets equivalent to `first` followed by `second`, or nullopt if one pair of sets cannot express both.
std::optional<RuleSets> joinedRules(const Topology& topology, const RuleSets& first, const RuleSets& second) {
    if (first == RuleSets() || second == RuleSets()) {
        return first == RuleSets() ? second : first;
    }
    const ElementRules earlier = rulesOf(topology, {}, first);
    const ElementRules later = rulesOf(topology, {}, second);
    const std::vector<Rule> admitting = earlier.include.value_or(std::vector<Rule>());
    // After a subset or a transformation, the later rules see the altered change and not the original.
    const bool reshapes = std::ranges::any_of(
        admitting, [](const Rule& rule) { return !rule.transform.empty() || !rule.subset.empty(); });
    if (reshapes || (earlier.include && later.include && earlier.include != later.include)) {
        return std::nullopt;
    }
    RuleSets joined{first.include ? first.include : second.include, first.exclude ? first.exclude : second.exclude};
    if (first.exclude && second.exclude && first.exclude != second.exclude) {
        joined.exclude = RuleList{concatenated(earlier.exclude, later.exclude)};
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

void join(Topology& topology, const WireChain& chain, QStringList& notes) {
    PropagationSpec wire = chain.front();
    const std::string sender = nodeOf(topology, wire.from);
    for (std::size_t i = 1; i < chain.size(); ++i) {
        if (const std::optional<PropagationSpec> joined = joinedWire(topology, wire, chain[i])) {
            wire = *joined;
            continue;
        }
        wire.to = addQueue(topology, sender);
        topology.queues.back().limits.owner = topology.limitsOf(wire.from)->owner;
        addNamed(topology, wire);
        notes << Text::tr("The rules or schedules of %1 and %2 cannot be combined. They stay two wires, with a new "
                          "queue %3 between them.")
                     .arg(toQt(chain[i - 1].name), toQt(chain[i].name), toQt(wire.to));
        wire = chain[i];
        wire.from = topology.queues.back().name;
    }
    addNamed(topology, wire);
}

} // namespace

bool isIntermediate(const Topology& topology, const std::string& node) {
    // Downstream of a node that forwards by apply, that node is the origin, and no upstream queue holds its changes.
    const NodeSpec* spec = named(topology.nodes, node);
    return spec != nullptr && spec->forward == Forward::Queue && !chainsThrough(topology, node).empty();
}

QStringList bypassNode(Topology& topology, const std::string& node) {
    QStringList notes;
    const QStringList parts = toQtList(namesOn(topology.captures, node)) + toQtList(namesOn(topology.applies, node)) +
                              toQtList(tabsOf(topology, node));
    if (!parts.isEmpty()) {
        notes << Text::tr("These go with the node: %1.").arg(listText(parts, 8));
    }
    const std::vector<WireChain> chains = chainsThrough(topology, node);
    const std::vector<PropagationSpec> before = topology.propagations;
    removeElements(topology, {node});
    for (const WireChain& chain : chains) {
        const auto direct = std::ranges::find_if(before, [&](const PropagationSpec& wire) {
            return wire.from == chain.front().from && wire.to == chain.back().to;
        });
        if (direct == before.end()) {
            join(topology, chain, notes);
        } else {
            notes << Text::tr("%1 joins %2 and %3 already, and stays as it is.")
                         .arg(toQt(direct->name), toQt(direct->from), toQt(direct->to));
        }
    }
    notes.removeDuplicates();
    return notes;
}

} // namespace redoweave::ui
