#include "ui/document/WireEdits.h"

#include "engine/topology/Routes.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

/// Two routes from one capture to one apply, the longer first.
std::optional<std::pair<Route, Route>> doubleRoute(const Topology& topology) {
    std::map<std::pair<std::string, std::string>, Route> joined;
    for (const Route& route : routesOf(topology)) {
        if (const auto [known, isNew] = joined.try_emplace({route.capture, route.apply}, route); !isNew) {
            const Route& other = known->second;
            return route.propagations.size() > other.propagations.size() ? std::pair(route, other)
                                                                         : std::pair(other, route);
        }
    }
    return std::nullopt;
}

/// A node with an apply that only the first of two routes passes through.
std::string forwarderOn(const Topology& topology, const Route& route, const Route& other) {
    const std::vector<std::string> shared = nodesOn(topology, other);
    const std::vector<std::string> nodes = nodesOn(topology, route);
    const std::string* found = firstWhere(nodes, [&](const std::string& node) {
        return !contains(shared, node) && !namesOn(topology.applies, node).empty();
    });
    return found != nullptr ? *found : std::string();
}

/// The nodes with an apply that must stop forwarding so that no change arrives by two routes. Empty if no change does,
/// or if stopping would not help.
std::vector<std::string> forwardersToStop(Topology topology) {
    std::vector<std::string> nodes;
    while (const auto routes = doubleRoute(topology)) {
        std::string node = forwarderOn(topology, routes->first, routes->second);
        node = node.empty() ? forwarderOn(topology, routes->second, routes->first) : node;
        if (node.empty()) {
            return {};
        }
        stopForwarding(topology, {node});
        nodes.push_back(node);
    }
    return nodes;
}

bool leadsTo(const Topology& topology, const std::string& from, const std::string& to) {
    Names reached{from};
    for (std::vector<std::string> open{from}; !open.empty();) {
        const std::string node = std::move(open.back());
        open.pop_back();
        for (const PropagationSpec& wire : topology.propagations) {
            if (wire.from == node && reached.insert(wire.to).second) {
                open.push_back(wire.to);
            }
        }
    }
    return reached.contains(to);
}

} // namespace

WireObstacle obstacleToWire(const Topology& topology, const std::string& from, const std::string& to) {
    if (named(topology.clients, to) != nullptr || named(topology.clients, from) != nullptr) {
        return {Text::tr("A client takes its messages from the queue above it. Wire that queue instead.")};
    }
    if (from == to || topology.nodeOfQueue(to) == nullptr || topology.nodeOfQueue(from) == nullptr) {
        return {Text::tr("A wire joins two different nodes.")};
    }
    if (std::ranges::any_of(topology.propagations,
                            [&](const PropagationSpec& wire) { return wire.from == from && wire.to == to; })) {
        return {Text::tr("%1 already sends its changes to %2.").arg(toQt(from), toQt(to))};
    }
    Topology wired = topology;
    addWire(wired, from, to);
    if (const auto routes = doubleRoute(wired); routes && !doubleRoute(topology)) {
        return {Text::tr("The changes of %1 would reach %2 twice, by two routes.")
                    .arg(toQt(selectionNameOf(wired, routes->first.capture)),
                         toQt(selectionNameOf(wired, routes->first.apply))),
                forwardersToStop(wired)};
    }
    return {};
}

std::string addWire(Topology& topology, const std::string& from, const std::string& to) {
    const bool leaves = topology.nodeOfQueue(from) != topology.nodeOfQueue(to);
    if (const NodeSpec* node = named(topology.nodes, from); node != nullptr && leaves) {
        // A target forwards what it receives. If the wire only leads back, the user means its own changes.
        const Role role = roleOf(topology, *node);
        if (role == Role::Database) {
            setRole(topology, from, Role::Source);
        } else if (role == Role::Target && (node->forward != Forward::Queue || leadsTo(topology, to, from))) {
            setRole(topology, from, Role::Peer);
        }
    }
    if (const NodeSpec* node = named(topology.nodes, to); node != nullptr && leaves) {
        if (const Role role = roleOf(topology, *node); role == Role::Database || role == Role::Source) {
            setRole(topology, to, role == Role::Source ? Role::Peer : Role::Target);
        }
    }
    std::string name = unusedName(topology, from + "_to_" + to);
    topology.propagations.push_back({.name = name, .from = from, .to = to});
    return name;
}

void stopForwarding(Topology& topology, const std::vector<std::string>& nodes) {
    for (const std::string& name : nodes) {
        if (NodeSpec* node = named(topology.nodes, name)) {
            node->forward = Forward::None;
        }
    }
}

} // namespace redoweave::ui
