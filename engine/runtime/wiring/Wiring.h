#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/capture/Capture.h"
#include "engine/propagation/Propagation.h"
#include "engine/spi/SiteLinkPlan.h"

namespace redoweave {

/// A stage's plan, with the database and lanes that it uses. A reload restarts the stage only if this value changes.
template <typename Plan>
struct Wired {
    Plan plan;
    std::string database;                                            ///< A path or a connection string.
    std::set<std::pair<std::filesystem::path, std::uint64_t>> lanes; ///< Each lane's file and rules hash.

    bool operator==(const Wired&) const = default;
};

/// The plan for each lane and stage of a topology, from which StageGraph builds them. An element with a dangling
/// reference is left out.
struct Wiring {
    Wiring() = default;
    /// With a `site`, keeps only the queues and stages that run there, but still every route.
    explicit Wiring(const Topology& topology, const std::string& site = {});

    std::vector<Route> routes; ///< The routes of captured changes, then those of users' messages.
    std::map<std::string, QueueLimits> queues;
    std::map<std::pair<std::string, std::string>, LaneConfig> lanes; ///< By queue and stream.
    std::map<std::string, Schedule> schedules;
    std::map<std::string, Wired<CapturePlan>> captures;
    std::map<std::string, Wired<PropagationPlan>> propagations;
    std::map<std::string, Wired<ApplyPlan>> applies;     ///< Includes the clients.
    std::map<std::string, SiteLinkPlan> departures;      ///< By propagation: the links to other sites.
    std::map<std::string, Wired<SiteLinkPlan>> arrivals; ///< By propagation: the links from other sites.
    /// The queues whose messages a client or a handler on another site waits for.
    std::set<std::string> announced;
};

/// The names of the elements that only one wiring has, or whose plans differ.
std::set<std::string> differences(const Wiring& before, const Wiring& after);

/// Previews a reload: the queues, captures, propagations, schedules and applies that going from `before` to `after`
/// would stop, start or reconfigure, sorted by name. Does no I/O, and accepts topologies that fail the check.
std::vector<std::string> changedElements(const Topology& before, const Topology& after);

} // namespace redoweave
