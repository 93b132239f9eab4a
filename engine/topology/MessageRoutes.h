#pragma once

#include "engine/topology/Routes.h"

namespace redoweave {

/// The ways that the messages which users enqueue on one queue take. They reach each queue once, by the shortest way
/// that returns to no node or group, whatever a node's `forward` says. They end at each client, and at one apply on
/// each node.
struct MessageRoutes {
    MessageRoutes(const Topology& topology, const std::string& queue);

    std::vector<Route> routes; ///< The nearest first.
    /// The propagations that lead to a queue which the messages have reached already.
    std::vector<std::string> unusedPropagations;
    /// Each apply that they reach in vain, and the one on its node that gets them.
    std::map<std::string, std::string> unusedApplies;
};

} // namespace redoweave
