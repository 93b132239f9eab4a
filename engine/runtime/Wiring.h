#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/capture/Capture.h"
#include "engine/propagation/Propagation.h"
#include "engine/transport/Crossing.h"

namespace redoweave {

/// A stage's plan, and what it stands on. While they stay equal, the stage can go on.
template <typename Plan>
struct Wired {
    Plan plan;
    std::string database;                                            ///< Its file or its connection string.
    std::set<std::pair<std::filesystem::path, std::uint64_t>> lanes; ///< The file and the rules of each that it uses.

    bool operator==(const Wired&) const = default;
};

/// A topology, worked out into what each lane and stage needs to know. An element whose references lead nowhere is left
/// out.
struct Wiring {
    Wiring() = default;
    /// With a site, it has only the queues and stages that run there, but still every route.
    explicit Wiring(const Topology& topology, const std::string& site = {});

    std::vector<Route> routes; ///< Those of captured changes, and then those of users' messages.
    std::map<std::string, QueueLimits> queues;
    std::map<std::pair<std::string, std::string>, LaneConfig> lanes; ///< By queue and stream.
    std::map<std::string, Schedule> schedules;
    std::map<std::string, Wired<CapturePlan>> captures;
    std::map<std::string, Wired<PropagationPlan>> propagations;
    std::map<std::string, Wired<ApplyPlan>> applies; ///< And the clients.
    std::map<std::string, Crossing> departures;      ///< Of the propagations that lead to another site.
    std::map<std::string, Wired<Crossing>> arrivals; ///< Of those that come from one.
    /// The queues whose messages a client or a handler on another site waits for.
    std::set<std::string> announced;
};

/// The names of the elements that are in one alone, or differ.
std::set<std::string> differences(const Wiring& before, const Wiring& after);

} // namespace redoweave
