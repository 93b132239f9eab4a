#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// All that either end needs to know of a propagation between two sites.
struct Crossing {
    std::string propagation;
    std::string fromSite;
    std::string toSite;
    std::string to;                             ///< The queue.
    BusSpec bus;                                ///< Resolved.
    std::uint64_t agreement = 0;                ///< A hash of what the two must have alike.
    std::map<std::string, std::uint64_t> rules; ///< For each stream that crosses, as in the far lane's LaneConfig.

    /// What tells it from other links in a subject.
    [[nodiscard]] std::vector<std::string> names() const { return {fromSite, toSite, propagation}; }
    bool operator==(const Crossing&) const = default;
};

} // namespace redoweave
