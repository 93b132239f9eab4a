#include "engine/runtime/Network.h"

#include "engine/support/Error.h"
#include "engine/transport/LocalLink.h"

namespace redoweave {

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

std::set<std::string> Network::rewire(const Topology& topology, const Switches& switches, EventLog& events) {
    Wiring next(topology);
    std::set<std::string> changed = differences(wiring, next);
    removeStages(changed);
    removeLanes(next, events.clock().now());
    wiring = std::move(next);
    addLanes();
    addStages(topology, switches, events);
    return changed;
}

void Network::removeStages(const std::set<std::string>& names) {
    std::vector<Stage*> going;
    for (const std::string& name : names) {
        if (const auto found = stages.extract(name)) {
            found.mapped()->requestStop();
            going.push_back(found.mapped());
        }
    }
    for (Stage* stage : going) {
        stage->stop();
    }
    for (const std::string& name : names) {
        captures.erase(name);
        propagations.erase(name);
        applies.erase(name);
    }
}

/// Every stage that used one of them has changed with it, and is gone.
void Network::removeLanes(const Wiring& next, Time now) {
    for (const auto& [place, config] : wiring.lanes) {
        const auto kept = next.lanes.find(place);
        if (kept == next.lanes.end() || kept->second.file != config.file || kept->second.rules != config.rules ||
            kept->second.stream != config.stream) {
            Queue& queue = queues.at(place.first);
            try {
                queue.laneOf(place.second)->maintain(now);
            } catch (const Error&) { // Only counts are lost.
            }
            queue.removeLane(place.second);
        }
    }
    std::erase_if(queues, [&](const auto& queue) { return !next.queues.contains(queue.first); });
}

void Network::addLanes() {
    for (const auto& [name, limits] : wiring.queues) {
        queues.try_emplace(name, name, limits).first->second.setLimits(limits);
    }
    for (const auto& [place, config] : wiring.lanes) {
        Queue& queue = queues.at(place.first);
        const CaptureSpec& capture = wiring.captures.at(place.second).plan.spec;
        if (Lane* lane = queue.laneOf(place.second)) {
            lane->rewire(config.subscribers);
        } else if (place.first == capture.queueName()) {
            queue.addOriginLane(config, capture.retention);
        } else {
            queue.addTransitLane(config);
        }
    }
}

OriginLane& Network::originLane(const std::string& capture) const {
    return static_cast<OriginLane&>(*queues.at(wiring.captures.at(capture).plan.spec.queueName()).laneOf(capture));
}

void Network::addStages(const Topology& topology, const Switches& switches, EventLog& events) {
    std::erase_if(schedules, [&](const auto& schedule) { return !wiring.schedules.contains(schedule.first); });
    for (const auto& [name, schedule] : wiring.schedules) {
        *schedules[name].enabled = switches.enabled(name);
        schedules[name].firstStart = switches.firstStart(name);
    }
    for (const auto& [name, wired] : wiring.captures) {
        if (!stages.contains(name)) {
            originLane(name).setRetention(wired.plan.spec.retention);
            stages[name] = &captures
                                .try_emplace(name, wired.plan, switches.enabled(name),
                                             sourceOf(topology, wired.plan.spec), originLane(name), events)
                                .first->second;
        }
    }
    for (const auto& [name, wired] : wiring.propagations) {
        if (!stages.contains(name)) {
            const auto shared = schedules.find(wired.plan.sharedSchedule);
            const ScheduleState schedule = shared != schedules.end()
                                               ? ScheduleState{shared->second.firstStart, shared->second.enabled}
                                               : ScheduleState{switches.firstStart(name)};
            stages[name] =
                &propagations
                     .try_emplace(name, wired.plan, switches.enabled(name), schedule, queues.at(wired.plan.from),
                                  std::make_unique<LocalLink>(queues.at(wired.plan.to)), events)
                     .first->second;
        }
    }
    const auto shared = std::make_shared<const Topology>(topology);
    for (const auto& [name, wired] : wiring.applies) {
        if (!stages.contains(name)) {
            Apply::Surroundings surroundings{targetOf(topology, wired.plan.spec),
                                             queues.at(wired.plan.spec.queueName()),
                                             {},
                                             [shared](const std::string& node) { return tablesOf(*shared, node); }};
            for (const std::string& capture : wired.plan.captures) {
                surroundings.ownLanes.push_back(&originLane(capture));
            }
            stages[name] =
                &applies.try_emplace(name, wired.plan, switches.enabled(name), std::move(surroundings), events)
                     .first->second;
        }
    }
}

} // namespace redoweave
