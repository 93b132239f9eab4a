#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// The configuration of a propagation between two sites, as both its ends need it.
struct SiteLinkPlan {
    std::string propagation;
    std::string fromSite;
    std::string toSite;
    std::string to;                             ///< The destination queue.
    BusSpec bus;                                ///< Already resolved().
    std::uint64_t agreement = 0;                ///< A hash of the settings on which the two sites must agree.
    std::map<std::string, std::uint64_t> rules; ///< By capture, the rules' hash in the destination's LaneConfig.
    std::optional<std::uint64_t> maxRate;       ///< As in PropagationSpec.
    /// How often an idle link sends its heartbeats, which is how stale an idle origin can seem.
    Duration heartbeatInterval = std::chrono::seconds(45);

    /// What identifies this link among those of its topology.
    [[nodiscard]] std::vector<std::string> names() const { return {fromSite, toSite, propagation}; }
    bool operator==(const SiteLinkPlan&) const = default;
};

} // namespace redoweave
