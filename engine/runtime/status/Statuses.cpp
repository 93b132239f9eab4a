#include "engine/runtime/status/Statuses.h"

#include "engine/base/Error.h"
#include "engine/topology/ScheduleWindows.h"

#include <algorithm>

namespace redoweave {
namespace {

/// A message that a client has yet to dequeue still counts in its queue, though only once.
void addClient(QueueStatus& status, const Queue& queue, const std::string& name, const Backlog& backlog,
               const QueueStatus& lanes) {
    QueueStatus ofUsers;
    std::map<std::string, QueueStatus> splits;
    for (const Lane* lane : queue.lanesOf(name)) {
        lane->addTo(ofUsers, splits);
    }
    const auto beyond = [](std::uint64_t all, std::uint64_t some) { return all - std::min(all, some); };
    status.messages = std::max(status.messages, lanes.messages + beyond(backlog.messages, ofUsers.messages));
    status.spilled = std::max(status.spilled, lanes.spilled + beyond(backlog.messages, ofUsers.messages));
    status.bytes = std::max(status.bytes, lanes.bytes + beyond(backlog.bytes, ofUsers.bytes));
    if (const auto place = std::lower_bound(status.heldBy.begin(), status.heldBy.end(), name);
        place == status.heldBy.end() || *place != name) {
        status.heldBy.insert(place, name);
    }
}

} // namespace

ClientStatus clientStatusOf(StageGraph& graph, const std::string& client, Time now) {
    const ApplyStatus taking = graph.applies.at(client).status();
    ClientStatus status{taking.condition, taking.enabled, taking.backlog, taking.messages, taking.errors};
    try {
        const Backlog waiting = graph.mailboxes.at(client)->backlog(now);
        status.backlog = {taking.backlog.messages + waiting.messages, taking.backlog.bytes + waiting.bytes,
                          std::max(taking.backlog.lagSeconds, waiting.lagSeconds)};
        status.messages -= std::min(status.messages, waiting.messages);
    } catch (const std::exception& exception) {
        status.condition = {State::Failed, noticeOf(exception)};
    }
    return status;
}

void addStatuses(StageGraph& graph, Snapshot& snapshot) {
    for (const auto& [name, capture] : graph.captures) {
        snapshot.captures[name] = capture.status();
    }
    for (const auto& [name, queue] : graph.queues) {
        std::map<std::string, QueueStatus> splits;
        snapshot.queues[name] = queue.status(splits);
        for (auto& [propagation, split] : splits) {
            snapshot.queues.try_emplace(splitQueueName(name, propagation), std::move(split));
        }
    }
    for (const auto& [name, propagation] : graph.propagations) {
        snapshot.propagations[name] = propagation.status();
    }
    std::map<std::string, QueueStatus> inLanes;
    for (const auto& [name, apply] : graph.applies) {
        const ApplyPlan& plan = graph.wiring.applies.at(name).plan;
        if (!plan.client) {
            snapshot.applies[name] = apply.status();
        } else if (const ClientStatus& client = snapshot.clients[name] = clientStatusOf(graph, name, snapshot.time);
                   client.backlog.messages > 0) {
            QueueStatus& queue = snapshot.queues.at(plan.spec.queue);
            addClient(queue, graph.queues.at(plan.spec.queue), name, client.backlog,
                      inLanes.try_emplace(plan.spec.queue, queue).first->second);
        }
    }
    for (const auto& [name, shared] : graph.schedules) {
        snapshot.schedules[name] = {*shared.enabled,
                                    windowAt(graph.wiring.schedules.at(name), snapshot.time, shared.firstStart)};
    }
}

} // namespace redoweave
