#pragma once

#include "engine/apply/Apply.h"
#include "engine/capture/Capture.h"
#include "engine/propagation/Propagation.h"
#include "engine/runtime/Switches.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// A topology's queues and stages, built and wired but not started. Building one writes nothing.
/// Its members do not change afterwards, so any thread may read them.
struct Network {
    Network(const Topology& topology, const Switches& switches, EventLog& events);
    ~Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    void stopStages() const;

    std::vector<Route> routes;
    std::map<std::string, Queue> queues;
    std::map<std::string, Capture> captures;
    std::map<std::string, Propagation> propagations;
    std::map<std::string, Apply> applies;
    std::map<std::string, Stage*> stages;
    /// The lane into which a propagation puts a capture's stream, by (propagation, capture).
    std::map<std::pair<std::string, std::string>, const Lane*> arrivals;
};

} // namespace redoweave
