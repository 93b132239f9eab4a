#include "engine/features/check/RouteGraph.h"

#include "engine/topology/Routes.h"

#include <algorithm>
#include <unordered_map>

namespace redoweave::check {

std::vector<std::pair<const std::string*, const RuleSets*>> Leg::ruleSets() const {
    std::vector<std::pair<const std::string*, const RuleSets*>> sets{{&capture->name, &capture->rules}};
    for (const PropagationSpec* propagation : propagations) {
        sets.emplace_back(&propagation->name, &propagation->rules);
    }
    sets.emplace_back(&apply->name, &apply->rules);
    return sets;
}

bool DeliveryPath::hasRules() const {
    const auto hasAny = [](const auto& entry) {
        const RuleSets& sets = *entry.second;
        return sets.include || (sets.exclude && *sets.exclude != RuleList());
    };
    return std::ranges::any_of(legs, [&](const Leg* leg) { return std::ranges::any_of(leg->ruleSets(), hasAny); });
}

RouteGraph::RouteGraph(const Topology& topology) : m_topology(topology) {
    std::unordered_map<std::string_view, std::pair<const PropagationSpec*, const NodeSpec*>> wires;
    for (const PropagationSpec& propagation : topology.propagations) {
        wires.try_emplace(propagation.name, &propagation, topology.nodeOfQueue(propagation.to));
    }
    for (const Route& route : routesOf(topology)) {
        Leg leg{named(topology.captures, route.capture), {}, named(topology.applies, route.apply)};
        leg.nodes.push_back(named(topology.nodes, leg.capture->node));
        for (const std::string& name : route.propagations) {
            const auto [propagation, node] = wires.at(name);
            leg.propagations.push_back(propagation);
            if (node != leg.nodes.back()) {
                leg.nodes.push_back(node);
            }
        }
        // Wrong names can make a route that stands on no node.
        if (std::count(leg.nodes.begin(), leg.nodes.end(), nullptr) == 0 && leg.nodes.back()->name == leg.apply->node) {
            m_legs.push_back(std::move(leg));
        }
    }
    for (const Leg& leg : m_legs) {
        m_legsFrom[leg.capture->node].push_back(&leg);
    }
    for (const CaptureSpec& capture : topology.captures) {
        addPathsOf(capture);
    }
}

void RouteGraph::addPathsOf(const CaptureSpec& capture) {
    const auto indexOf = [&](const NodeSpec* node) { return static_cast<std::size_t>(node - m_topology.nodes.data()); };
    std::vector<DeliveryPath> paths;
    std::unordered_map<const ApplySpec*, int> arrivals;
    for (const Leg* leg : m_legsFrom[capture.node]) {
        if (leg->capture == &capture) {
            paths.push_back({{leg}});
            ++arrivals[leg->apply];
        }
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const NodeSpec& end = *paths[i].legs.back()->nodes.back();
        if (end.forward != Forward::Apply) {
            continue;
        }
        std::vector<bool> passed(m_topology.nodes.size());
        for (const Leg* leg : paths[i].legs) {
            for (const NodeSpec* node : leg->nodes) {
                passed[indexOf(node)] = true;
            }
        }
        for (const Leg* next : m_legsFrom[end.name]) {
            // A second arrival already proves a double way; following more would take exponential time in a mesh.
            if (std::none_of(next->nodes.begin() + 1, next->nodes.end(),
                             [&](const NodeSpec* node) { return passed[indexOf(node)]; }) &&
                ++arrivals[next->apply] <= 2) {
                DeliveryPath longer = paths[i];
                longer.legs.push_back(next);
                paths.push_back(std::move(longer));
            }
        }
    }
    for (DeliveryPath& path : paths) {
        m_paths[{capture.node, path.apply().node}].push_back(std::move(path));
    }
}

} // namespace redoweave::check
