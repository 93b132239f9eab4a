#include "engine/queue/Queue.h"

#include <algorithm>

namespace redoweave {

OriginLane& Queue::addOriginLane(LaneConfig config, Duration retention) {
    m_lanes.push_back(std::make_unique<OriginLane>(std::move(config), m_budget, retention));
    return static_cast<OriginLane&>(*m_lanes.back());
}

TransitLane& Queue::addTransitLane(LaneConfig config) {
    auto lane = std::make_unique<TransitLane>(std::move(config), m_budget);
    TransitLane& added = *lane;
    m_transit[added.config().stream.capture] = &added;
    m_lanes.push_back(std::move(lane));
    return added;
}

void Queue::setLimits(const QueueLimits& limits) {
    m_budget.memoryLimit = limits.memory;
    m_budget.sizeLimit = limits.maxSize;
    m_budget.splitLimit = limits.splitMaxSize;
}

void Queue::removeLane(const std::string& capture) {
    m_transit.erase(capture);
    std::erase_if(m_lanes, [&](const auto& lane) { return lane->config().stream.capture == capture; });
}

Lane* Queue::laneOf(const std::string& capture) const {
    if (const auto transit = m_transit.find(capture); transit != m_transit.end()) {
        return transit->second;
    }
    const auto* found = firstWhere(m_lanes, [&](const auto& lane) { return lane->config().stream.capture == capture; });
    return found != nullptr ? found->get() : nullptr;
}

std::vector<Lane*> Queue::lanesOf(const std::string& subscriber) const {
    return allWhere(mapEach(m_lanes, [](const auto& lane) { return lane.get(); }),
                    [&](const Lane* lane) { return lane->config().subscribers.contains(subscriber); });
}

QueueStatus Queue::status(std::map<std::string, QueueStatus>& splits) const {
    QueueStatus status;
    status.maxSize = m_budget.sizeLimit;
    status.memory = m_budget.inMemory;
    for (const auto& lane : m_lanes) {
        lane->addTo(status, splits);
    }
    std::sort(status.heldBy.begin(), status.heldBy.end());
    for (auto& [propagation, split] : splits) {
        split.maxSize = m_budget.splitLimit;
    }
    return status;
}

QueueStatus Queue::status() const {
    std::map<std::string, QueueStatus> splits;
    return status(splits);
}

SubscriberStatus statusOf(const std::string& subscriber, const std::vector<Lane*>& lanes, Time now) {
    SubscriberStatus sum;
    for (const Lane* lane : lanes) {
        const SubscriberStatus one = lane->statusOf(subscriber, now);
        sum.taken += one.taken;
        sum.behind = {sum.behind.messages + one.behind.messages, sum.behind.bytes + one.behind.bytes};
        sum.backlog.messages += one.backlog.messages;
        sum.backlog.bytes += one.backlog.bytes;
        sum.backlog.lagSeconds = std::max(sum.backlog.lagSeconds, one.backlog.lagSeconds);
    }
    return sum;
}

} // namespace redoweave
