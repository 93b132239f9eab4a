#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// One way from a capture to an apply.
struct Route {
    std::string capture;
    std::vector<std::string> propagations; ///< In the order travelled.
    std::string apply;

    bool operator==(const Route&) const = default;
};

/// The ways that captured changes take. None returns to a node that it has left, and none ends at the capture's own
/// node. A valid topology has at most one for each capture and apply; of more, at least two are listed.
std::vector<Route> routesOf(const Topology& topology);

} // namespace redoweave
