#pragma once

#include "engine/topology/Topology.h"

#include <set>

namespace redoweave {

/// One stream's way to one of its ends.
struct Route {
    std::string capture;                   ///< For users' messages, the queue that they were enqueued on.
    std::vector<std::string> propagations; ///< In the order travelled.
    std::string apply;                     ///< For users' messages, it may be a client.

    bool operator==(const Route&) const = default;
};

/// The ways that captured changes take through queues. They end at a node that does not forward by queue. None
/// returns to a node that it has left, and none ends at the capture's own
/// node. A valid topology has at most one for each capture and apply; of more, at least two are listed.
std::vector<Route> routesOf(const Topology& topology);

/// The nodes that a route passes, each once: its origin first, and the apply's last.
std::vector<std::string> nodesOn(const Topology& topology, const Route& route);

/// The nodes whose databases get changes from `node`, through any mix of queue and apply forwarding.
std::set<std::string> nodesFedBy(const Topology& topology, const std::vector<Route>& routes, const std::string& node);

} // namespace redoweave
