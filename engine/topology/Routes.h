#pragma once

#include "engine/topology/Topology.h"

#include <set>

namespace redoweave {

/// The path of one stream from its capture, through propagations, to one apply.
struct Route {
    std::string capture;                   ///< For users' messages, the queue that they were enqueued on.
    std::vector<std::string> propagations; ///< In the order travelled.
    std::string apply;                     ///< For users' messages, it may be a client.

    bool operator==(const Route&) const = default;
};

/// The routes of all captured changes. A route stops at a node that does not forward by queue, never returns to a node
/// that it has left, and never ends at the capture's own node. A valid topology has at most one route for each pair of
/// capture and apply; where there are more, at least two are listed.
std::vector<Route> routesOf(const Topology& topology);

/// The nodes that a route passes, each once: its origin first, and the apply's last.
std::vector<std::string> nodesOn(const Topology& topology, const Route& route);

/// The nodes whose databases get changes from `node`, through any mix of queue and apply forwarding.
std::set<std::string> nodesFedBy(const Topology& topology, const std::vector<Route>& routes, const std::string& node);

} // namespace redoweave
