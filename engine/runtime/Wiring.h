#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/capture/Capture.h"
#include "engine/propagation/Propagation.h"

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
    explicit Wiring(const Topology& topology);

    std::vector<Route> routes; ///< Those of captured changes, and then those of users' messages.
    std::map<std::string, QueueLimits> queues;
    std::map<std::pair<std::string, std::string>, LaneConfig> lanes; ///< By queue and stream.
    std::map<std::string, Schedule> schedules;
    std::map<std::string, Wired<CapturePlan>> captures;
    std::map<std::string, Wired<PropagationPlan>> propagations;
    std::map<std::string, Wired<ApplyPlan>> applies; ///< And the clients.
};

/// The names of the elements that are in one alone, or differ.
std::set<std::string> differences(const Wiring& before, const Wiring& after);

} // namespace redoweave
