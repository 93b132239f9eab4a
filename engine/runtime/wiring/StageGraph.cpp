#include "engine/runtime/wiring/StageGraph.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/wiring/SiteWiring.h"
#include "engine/spi/Transport.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StateFolder.h"

namespace redoweave {

StageGraph::~StageGraph() {
    stopStages();
}

void StageGraph::stopStages() const {
    for (const auto& [name, stage] : stages) {
        stage->requestStop();
    }
    for (const auto& [name, stage] : stages) {
        stage->stop();
    }
}

std::set<std::string> StageGraph::rewire(const Topology& topology, const std::string& site, const Switches& switches,
                                         EventLog& events) {
    Wiring next(topology, site);
    std::set<std::string> changed = differences(wiring, next);
    removeStages(changed);
    removeLanes(next, events.clock().now());
    wiring = std::move(next);
    addLanes(events.clock());
    setHolds(topology, events);
    addStages(topology, switches, events);
    split(switches, events);
    return changed;
}

void StageGraph::removeStages(const std::set<std::string>& names) {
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
        mailboxes.erase(name);
        arrivals.erase(name);
    }
}

/// Removes the lanes that `next` drops or changes. The stages that used them have changed too, and are already gone.
void StageGraph::removeLanes(const Wiring& next, Time now) {
    for (const auto& [place, config] : wiring.lanes) {
        const auto kept = next.lanes.find(place);
        if (kept == next.lanes.end() || kept->second.file != config.file || kept->second.rules != config.rules ||
            kept->second.stream != config.stream) {
            Queue& queue = queues.at(place.first);
            try {
                queue.laneOf(place.second)->maintain(now, true);
            } catch (const Error&) { // Only counts are lost.
            }
            if (place.first == place.second) {
                enqueuers.erase(place.first);
            }
            queue.removeLane(place.second);
        }
    }
    std::erase_if(queues, [&](const auto& queue) { return !next.queues.contains(queue.first); });
}

void StageGraph::addLanes(const Clock& clock) {
    for (const auto& [name, limits] : wiring.queues) {
        queues.try_emplace(name, name, limits).first->second.setLimits(limits);
    }
    for (const auto& [place, config] : wiring.lanes) {
        Queue& queue = queues.at(place.first);
        const auto capture = wiring.captures.find(place.second);
        if (Lane* lane = queue.laneOf(place.second)) {
            lane->rewire(config.subscribers);
        } else if (place.first == place.second) {
            enqueuers.try_emplace(place.first, queue.addOriginLane(config, {}), clock);
        } else if (capture != wiring.captures.end() && place.first == capture->second.plan.spec.queueName()) {
            queue.addOriginLane(config, capture->second.plan.spec.retention);
        } else {
            queue.addTransitLane(config);
        }
    }
    for (const auto& [queue, enqueuer] : enqueuers) {
        enqueuer.lane().setRetention(wiring.queues.at(queue).retention);
    }
}

void StageGraph::split(const Switches& switches, EventLog& events) {
    // By queue and stream. An apply behind several split propagations belongs to the last.
    std::map<std::pair<std::string, std::string>, Subscribers> shares;
    for (const Route& route : wiring.routes) {
        std::string last;
        for (auto name = route.propagations.rbegin(); name != route.propagations.rend(); ++name) {
            last = last.empty() && switches.isSplit(*name) ? *name : last;
            if (!last.empty() && wiring.propagations.contains(*name)) {
                shares[{wiring.propagations.at(*name).plan.from, route.capture}][last].insert(route.apply);
            }
        }
    }
    for (auto& [name, propagation] : propagations) {
        propagation.showSplit(switches.isSplit(name));
    }
    for (const auto& [name, queue] : queues) {
        for (const auto& lane : queue.lanes()) {
            try {
                lane->split(shares[{name, lane->config().stream.capture}]);
            } catch (const Error& error) {
                events.add(name, std::nullopt, error.notice()); // Lane::maintain() tries again.
            }
        }
    }
}

void StageGraph::setHolds(const Topology& topology, EventLog& events) const {
    std::map<std::string, Duration> holds;
    for (const ApplySpec& apply : topology.applies) {
        if (apply.maxHold) {
            holds[apply.name] = *apply.maxHold;
        }
    }
    // `max_hold` applies only to captures' lanes, since no copy could replace users' messages.
    for (const auto& [name, capture] : wiring.captures) {
        originLane(name).setHolds(holds, [&events, element = name](const std::string& apply) {
            events.add(element, std::nullopt, notices::holdEnded(apply));
        });
    }
}

std::unique_ptr<Link> StageGraph::linkOf(const PropagationPlan& plan, const Clock& clock) {
    if (const auto linkPlan = wiring.departures.find(plan.name); linkPlan != wiring.departures.end()) {
        return transportOf(linkPlan->second.bus).openLink(linkPlan->second, clock);
    }
    return localLinkTo(queues.at(plan.to), plan.maxRate);
}

OriginLane& StageGraph::originLane(const std::string& stream) const {
    if (const auto enqueuer = enqueuers.find(stream); enqueuer != enqueuers.end()) {
        return enqueuer->second.lane();
    }
    return static_cast<OriginLane&>(*queues.at(wiring.captures.at(stream).plan.spec.queueName()).laneOf(stream));
}

Apply::Dependencies StageGraph::dependenciesOf(const Wired<ApplyPlan>& wired,
                                               const std::shared_ptr<const Topology>& topology) {
    const ApplyPlan& plan = wired.plan;
    const Queue& queue = queues.at(plan.spec.queueName());
    if (plan.client) {
        Mailbox& mailbox =
            *mailboxes.try_emplace(plan.spec.name, openMailbox(wired.database, plan.spec.name)).first->second;
        return {.target = mailboxTarget(wired.database, plan.spec), .queue = queue, .isFull = [&mailbox, &queue] {
                    const Backlog waiting = mailbox.backlog({});
                    return waiting.messages > 0 && waiting.bytes >= queue.maxSize();
                }};
    }
    Apply::Dependencies dependencies{targetOf(*topology, plan.spec),
                                     queue,
                                     {},
                                     [topology, plan, sited = !wiring.arrivals.empty()](const std::string& node) {
                                         return sited && siteOf(*topology, node) != siteOf(*topology, plan.spec.node)
                                                    ? presumedTablesOf(*topology, plan, node)
                                                    : tablesOf(*topology, node);
                                     }};
    dependencies.historyFile = applyHistoryFileOf(topology->file, plan.spec.node, plan.spec.name);
    dependencies.ownLanes = mapEach(plan.captures, [this](const std::string& name) { return &originLane(name); });
    for (const auto& [name, payload] : plan.enqueuesTo) {
        dependencies.enqueuers[name] = &enqueuers.at(name);
    }
    return dependencies;
}

void StageGraph::addStages(const Topology& topology, const Switches& switches, EventLog& events) {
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
        captures.at(name).setProtection(downstreamRulesOf(topology, wiring.routes, *named(topology.captures, name)));
    }
    for (const auto& [name, wired] : wiring.propagations) {
        if (!stages.contains(name)) {
            const auto shared = schedules.find(wired.plan.sharedSchedule);
            const ScheduleState schedule = shared != schedules.end()
                                               ? ScheduleState{shared->second.firstStart, shared->second.enabled}
                                               : ScheduleState{switches.firstStart(name)};
            stages[name] = &propagations
                                .try_emplace(name, wired.plan, switches.enabled(name), schedule,
                                             queues.at(wired.plan.from), linkOf(wired.plan, events.clock()), events)
                                .first->second;
        }
    }
    for (const auto& [name, wired] : wiring.arrivals) {
        if (!stages.contains(name)) {
            arrivals[name] = transportOf(wired.plan.bus).openReceiver(wired.plan, queues.at(wired.plan.to), events);
            stages[name] = arrivals[name].get();
        }
    }
    const auto shared = std::make_shared<const Topology>(topology);
    for (const auto& [name, wired] : wiring.applies) {
        if (!stages.contains(name)) {
            stages[name] =
                &applies.try_emplace(name, wired.plan, switches.enabled(name), dependenciesOf(wired, shared), events)
                     .first->second;
        }
    }
}

} // namespace redoweave
