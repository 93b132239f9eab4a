#include "engine/queue/Queue.h"

#include <algorithm>

namespace redoweave {

OriginLane& Queue::addOriginLane(LaneConfig config, Duration retention) {
    auto lane = std::make_unique<OriginLane>(std::move(config), m_budget, retention);
    OriginLane& added = *lane;
    m_lanes.push_back(std::move(lane));
    return added;
}

TransitLane& Queue::addTransitLane(LaneConfig config) {
    auto lane = std::make_unique<TransitLane>(std::move(config), m_budget);
    TransitLane& added = *lane;
    m_transit[added.config().stream.capture] = &added;
    m_lanes.push_back(std::move(lane));
    return added;
}

std::vector<Lane*> Queue::lanesOf(const std::string& subscriber) const {
    std::vector<Lane*> found;
    for (const auto& lane : m_lanes) {
        if (lane->config().subscribers.contains(subscriber)) {
            found.push_back(lane.get());
        }
    }
    return found;
}

QueueStatus Queue::status() const {
    QueueStatus status;
    status.maxSize = m_budget.limits.maxSize;
    for (const auto& lane : m_lanes) {
        lane->addTo(status);
    }
    std::sort(status.heldBy.begin(), status.heldBy.end());
    return status;
}

SubscriberStatus statusOf(const std::string& subscriber, const std::vector<Lane*>& lanes, Time now) {
    SubscriberStatus sum;
    for (const Lane* lane : lanes) {
        const SubscriberStatus one = lane->statusOf(subscriber, now);
        sum.taken += one.taken;
        sum.backlog.messages += one.backlog.messages;
        sum.backlog.bytes += one.backlog.bytes;
        sum.backlog.lagSeconds = std::max(sum.backlog.lagSeconds, one.backlog.lagSeconds);
    }
    return sum;
}

} // namespace redoweave
