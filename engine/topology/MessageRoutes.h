#pragma once

#include "engine/topology/Routes.h"

namespace redoweave {

/// The routes of the messages that users enqueue on one queue. The messages reach each queue once, by the shortest
/// route that returns to no node or group, whatever a node's `forward` says. They end at each client, and at one apply
/// on each node.
struct MessageRoutes {
    MessageRoutes(const Topology& topology, const std::string& queue);

    std::vector<Route> routes; ///< The nearest first.
    /// The propagations that lead to a queue which the messages have reached already.
    std::vector<std::string> unusedPropagations;
    /// Each apply that the messages reach but that does not get them, with the apply on its node that does.
    std::map<std::string, std::string> unusedApplies;
};

} // namespace redoweave
