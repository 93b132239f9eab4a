#pragma once

#include "engine/queue/OriginLane.h"
#include "engine/queue/TransitLane.h"

namespace redoweave {

/// A queue: one lane for each stream that passes through it, under one budget of memory and disk. No other thread may
/// use the queue while lanes are added or removed, though the lanes that stay can be in use.
class Queue {
public:
    Queue(std::string name, const QueueLimits& limits)
        : m_budget{std::move(name), limits.memory, limits.maxSize, limits.splitMaxSize} {}

    void setLimits(const QueueLimits& limits);
    [[nodiscard]] std::uint64_t maxSize() const { return m_budget.sizeLimit; }

    OriginLane& addOriginLane(LaneConfig config, Duration retention);
    TransitLane& addTransitLane(LaneConfig config);
    void removeLane(const std::string& capture);
    /// Null if the capture's stream does not pass through this queue.
    [[nodiscard]] Lane* laneOf(const std::string& capture) const;

    /// The lanes that a propagation or an apply reads.
    [[nodiscard]] std::vector<Lane*> lanesOf(const std::string& subscriber) const;
    [[nodiscard]] const std::vector<std::unique_ptr<Lane>>& lanes() const { return m_lanes; }
    /// Where a capture's stream arrives from another queue.
    [[nodiscard]] TransitLane& transitLane(const std::string& capture) const { return *m_transit.at(capture); }
    /// What is held for split propagations is reported in `splits`, under their names.
    [[nodiscard]] QueueStatus status(std::map<std::string, QueueStatus>& splits) const;
    [[nodiscard]] QueueStatus status() const;

private:
    QueueBudget m_budget;
    std::vector<std::unique_ptr<Lane>> m_lanes;
    std::map<std::string, TransitLane*> m_transit;
};

/// One subscriber's figures over several lanes.
SubscriberStatus statusOf(const std::string& subscriber, const std::vector<Lane*>& lanes, Time now);

} // namespace redoweave
