#include "engine/runtime/Network.h"

#include "engine/topology/StateFolder.h"
#include "engine/transport/LocalLink.h"

namespace redoweave {
namespace {

using LanePlans = std::map<std::pair<std::string, std::string>, LaneConfig>; // By queue and capture.

/// A stream has a lane in its capture's queue, and in each queue on a route from there.
LanePlans planLanes(const Topology& topology, const std::vector<Route>& routes) {
    LanePlans plans;
    const auto planOf = [&](const std::string& queue, const CaptureSpec& capture) -> LaneConfig& {
        const char* kind = queue == capture.queueName() ? ".origin" : ".transit";
        const std::filesystem::path folder = nodeFolderOf(topology.file, topology.nodeOfQueue(queue)->name);
        const LaneConfig plan{folder / (fileNameOf(queue) + "." + fileNameOf(capture.name) + kind),
                              {0, capture.node, capture.name}};
        return plans.try_emplace({queue, capture.name}, plan).first->second;
    };
    for (const CaptureSpec& capture : topology.captures) {
        planOf(capture.queueName(), capture);
    }
    for (const Route& route : routes) {
        const CaptureSpec& capture = *named(topology.captures, route.capture);
        for (const std::string& propagation : route.propagations) {
            planOf(named(topology.propagations, propagation)->from, capture)
                .subscribers[propagation]
                .insert(route.apply);
        }
        planOf(named(topology.applies, route.apply)->queueName(), capture).subscribers[route.apply].insert(route.apply);
    }
    return plans;
}

} // namespace

Network::Network(const Topology& topology, const Switches& switches, EventLog& events) : routes(routesOf(topology)) {
    for (const QueueSpec& queue : topology.allQueues()) {
        queues.try_emplace(queue.name, queue.name, queue.limits);
    }
    for (auto& [key, plan] : planLanes(topology, routes)) {
        const CaptureSpec& spec = *named(topology.captures, key.second);
        Queue& queue = queues.at(key.first);
        if (key.first != spec.queueName()) {
            queue.addTransitLane(std::move(plan));
            continue;
        }
        const std::filesystem::path folder =
            nodeFolderOf(topology.file, spec.node) / (fileNameOf(spec.name) + ".source");
        stages[spec.name] = &captures
                                 .try_emplace(spec.name, spec, switches.get(spec.name, true), sourceOf(topology, spec),
                                              folder, queue.addOriginLane(std::move(plan), spec.retention), events)
                                 .first->second;
    }
    for (const PropagationSpec& spec : topology.propagations) {
        Queue& from = queues.at(spec.from);
        Queue& to = queues.at(spec.to);
        stages[spec.name] = &propagations
                                 .try_emplace(spec.name, spec, switches.get(spec.name, spec.enabled), from,
                                              std::make_unique<LocalLink>(to), events)
                                 .first->second;
        for (const Lane* lane : from.lanesOf(spec.name)) {
            const std::string& capture = lane->config().stream.capture;
            arrivals[{spec.name, capture}] = &to.transitLane(capture);
        }
    }
    for (const ApplySpec& spec : topology.applies) {
        stages[spec.name] = &applies
                                 .try_emplace(spec.name, spec, switches.get(spec.name, true), targetOf(topology, spec),
                                              queues.at(spec.queueName()), events)
                                 .first->second;
    }
}

Network::~Network() {
    stopStages();
}

void Network::stopStages() const {
    for (const auto& [name, stage] : stages) {
        stage->requestStop();
    }
    for (const auto& [name, stage] : stages) {
        stage->stop();
    }
}

} // namespace redoweave
