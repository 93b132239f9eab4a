#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/features/check/RouteGraph.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Spelling.h"

#include <set>

namespace redoweave::check {
namespace {

std::string shown(const DeliveryPath& path) {
    std::vector<std::string> names;
    for (const Leg* leg : path.legs) {
        std::ranges::transform(leg->propagations, std::back_inserter(names), &PropagationSpec::name);
    }
    return joined(names, " > ");
}

/// A node that only one of two routes passes and that applies, so that it could stop forwarding. Empty without one.
std::string forwarderOn(const Topology& topology, const Leg& first, const Leg& second) {
    for (const auto& [leg, other] : {std::pair{&first, &second}, std::pair{&second, &first}}) {
        for (const NodeSpec* node : leg->nodes) {
            if (!contains(other->nodes, node) && stageOn(topology.applies, node->name) != nullptr) {
                return node->name;
            }
        }
    }
    return {};
}

/// Why two paths between the same two nodes cannot coexist, or null.
const NoticeKind* clashOf(const DeliveryPath& first, const DeliveryPath& second) {
    // Paths that share their first or last leg clash between two other nodes, and are reported there.
    if (first.legs.front() == second.legs.front() || first.legs.back() == second.legs.back()) {
        return nullptr;
    }
    const bool oneCapture = &first.capture() == &second.capture();
    if (oneCapture && first.legs.size() == 1 && second.legs.size() == 1) {
        return &first.apply() == &second.apply() ? &notices::twoRoutes : &notices::appliedTwice;
    }
    const bool ruled = first.hasRules() || second.hasRules();
    if (oneCapture) {
        return ruled ? &notices::twoWaysWithRules : &notices::twoWays;
    }
    return ruled ? nullptr : &notices::capturedTwice; // With rules it depends on the tables.
}

Notice worded(const Topology& topology, const NoticeKind& clash, const DeliveryPath& first,
              const DeliveryPath& second) {
    const CaptureSpec& capture = first.capture();
    const ApplySpec& apply = second.apply();
    if (&clash == &notices::capturedTwice) {
        return clash(capture.name, second.capture().name, capture.node, apply.node);
    }
    if (&clash == &notices::appliedTwice) {
        return clash(first.apply().name, apply.name, capture.name, apply.node);
    }
    return clash(capture.name, apply.name, shown(first), shown(second),
                 second.legs.size() > 1 ? second.legs.back()->capture->node
                                        : forwarderOn(topology, *first.legs.front(), *second.legs.front()));
}

/// Reports each kind of clash once for each apply, or a mesh would give a problem for every pair of nodes.
void checkDuplicatePaths(const RouteGraph& graph, Problems& found) {
    std::set<std::pair<const ApplySpec*, const NoticeKind*>> reported;
    for (const auto& [ends, paths] : graph.paths()) {
        for (auto second = paths.begin(); second != paths.end(); ++second) {
            for (auto first = paths.begin(); first != second; ++first) {
                const NoticeKind* clash = clashOf(*first, *second);
                if (clash != nullptr && reported.emplace(&second->apply(), clash).second) {
                    found.push_back(
                        problemAt(second->apply().name, {}, worded(graph.topology(), *clash, *first, *second)));
                }
            }
        }
    }
}

void checkLooseEnds(const RouteGraph& graph, Problems& found) {
    const Topology& topology = graph.topology();
    std::set<const void*> connected;
    for (const Leg& leg : graph.legs()) {
        connected.insert({leg.capture, leg.apply});
    }
    for (const CaptureSpec& capture : topology.captures) {
        if (!connected.contains(&capture)) {
            found.push_back(problemAt(capture.name, {}, notices::captureReachesNothing(capture.name)));
        }
    }
    for (const ApplySpec& apply : topology.applies) {
        if (!connected.contains(&apply) && !rulesOf(topology, apply.name, apply.rules).acts()) {
            found.push_back(problemAt(apply.name, {}, notices::applyNotReached(apply.name)));
        }
    }
}

void checkForwarding(const Topology& topology, Problems& found) {
    std::vector<std::string> fedAtHome = mapEach(topology.captures, &CaptureSpec::queueName);
    std::vector<const PropagationSpec*> leaving;
    for (const PropagationSpec& propagation : topology.propagations) {
        const NodeSpec* node = topology.nodeOfQueue(propagation.from);
        if (node != topology.nodeOfQueue(propagation.to)) {
            leaving.push_back(&propagation);
        } else if (stageOn(topology.captures, node->name) != nullptr) {
            fedAtHome.push_back(propagation.to);
        }
    }
    for (const PropagationSpec* propagation : leaving) {
        const NodeSpec& node = *topology.nodeOfQueue(propagation->from);
        if (node.forward != Forward::Queue && !contains(fedAtHome, propagation->from) && topology.clients.empty()) {
            found.push_back(
                problemAt(propagation->name, "from", notices::carriesNothing(propagation->name, node.name)));
        }
    }
}

void checkReplacing(const RouteGraph& graph, Problems& found) {
    for (const auto& [ends, paths] : graph.paths()) {
        for (const DeliveryPath& path : paths) {
            if (path.apply().instantiate == Instantiate::Replace && graph.leads(ends.second, ends.first)) {
                Location{path.apply().name, "instantiate"}.report(notices::replaceOnCycle(ends.second, ends.first),
                                                                  found);
            }
        }
    }
}

bool testsOrigin(const Topology& topology, const Leg& leg) {
    for (const auto& [element, sets] : leg.ruleSets()) {
        for (const bool negative : {false, true}) {
            const std::optional<RuleSetUse> use = useOf(topology, *element, *sets, negative);
            if (use && std::ranges::any_of(*use->rules, [](const Rule& rule) { return rule.origin.has_value(); })) {
                return true;
            }
        }
    }
    return false;
}

/// `legs` are those that pass the relay.
void checkRelay(const Topology& topology, const NodeSpec& relay, const std::vector<const Leg*>& legs, Problems& found) {
    std::set<const NodeSpec*> ends;
    for (const Leg* leg : legs) {
        ends.insert({leg->nodes.front(), leg->nodes.back()});
    }
    if (ends.size() <= 2) {
        return; // Two nodes alone have only each other to send to.
    }
    std::set<std::pair<const NodeSpec*, const NodeSpec*>> open;
    for (const Leg* leg : legs) {
        if (testsOrigin(topology, *leg)) {
            continue;
        }
        open.emplace(leg->nodes.front(), leg->nodes.back());
        if (open.contains({leg->nodes.back(), leg->nodes.front()})) {
            const auto out = std::find_if(
                leg->propagations.rbegin(), leg->propagations.rend(),
                [&](const PropagationSpec* propagation) { return topology.nodeOfQueue(propagation->from) == &relay; });
            Location{(*out)->name, "include"}.report(
                notices::relayFeedsSiblings(relay.name, leg->capture->node, leg->apply->node, (*out)->name), found);
            return;
        }
    }
}

void checkRelays(const RouteGraph& graph, Problems& found) {
    std::map<const NodeSpec*, std::vector<const Leg*>> relays;
    for (const Leg& leg : graph.legs()) {
        for (std::size_t i = 1; i + 1 < leg.nodes.size(); ++i) {
            if (!leg.nodes[i]->hasDatabase()) {
                relays[leg.nodes[i]].push_back(&leg);
            }
        }
    }
    for (const auto& [relay, legs] : relays) {
        checkRelay(graph.topology(), *relay, legs, found);
    }
}

} // namespace

void checkPaths(const RouteGraph& graph, Problems& found) {
    checkDuplicatePaths(graph, found);
    checkLooseEnds(graph, found);
    checkForwarding(graph.topology(), found);
    checkReplacing(graph, found);
    checkRelays(graph, found);
}

void checkOrigins(const RouteGraph& graph, Problems& found) {
    std::map<const RuleSets*, std::set<std::string>> arriving;
    for (const Leg& leg : graph.legs()) {
        for (const auto& [element, sets] : leg.ruleSets()) {
            if (sets->include || sets->exclude) {
                arriving[sets].insert(leg.capture->node);
            }
        }
    }
    // A named set's rule may be meant for only one of its users.
    std::map<Location, std::pair<const std::vector<Rule>*, std::set<std::string>>> lists;
    forEachRuledElement(graph.topology(), [&](const std::string& element, const RuleSets& sets) {
        for (const bool negative : {false, true}) {
            if (const auto use = useOf(graph.topology(), element, sets, negative); use && arriving.contains(&sets)) {
                lists[use->place].first = use->rules;
                lists[use->place].second.insert(arriving[&sets].begin(), arriving[&sets].end());
            }
        }
    });
    for (const auto& [place, list] : lists) {
        const std::vector<std::string> origins(list.second.begin(), list.second.end());
        for (std::size_t i = 0; i < list.first->size(); ++i) {
            const Rule& rule = (*list.first)[i];
            // Users' messages can come from any node.
            const bool forMessages = rule.operations && namesOperation(rule, RuleOperation::Message);
            if (!forMessages &&
                std::ranges::none_of(origins, [&](const std::string& origin) { return namesOrigin(rule, origin); })) {
                place.at(i).report(notices::ruleNamesNoOrigin(*rule.origin, choicesFor(*rule.origin, origins)), found);
            }
        }
    }
}

} // namespace redoweave::check
