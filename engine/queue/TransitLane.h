#pragma once

#include "engine/queue/FlowControl.h"
#include "engine/queue/Lane.h"

namespace redoweave {

/// A lane that a propagation fills. The origin still has every chunk held here, so this lane never syncs. If it is
/// lost, damaged or at the wrong position, it empties itself, and feedback() says where to resume. Thread-safe.
///
/// A copy other than a refill is applied chunk by chunk, so the lane also releases it chunk by chunk, and flowControl()
/// asks for it only as fast as it is consumed. Such a copy of any size then passes through memory.
class TransitLane final : public Lane {
public:
    TransitLane(LaneConfig config, QueueBudget& budget);

    void receiveHeartbeat(const Heartbeat& heartbeat);
    /// Takes the chunk that continues the lane. Refuses a gap, a repeat, and a new transaction when full.
    bool offer(const ChunkPtr& chunk);
    [[nodiscard]] Feedback feedback() const;
    [[nodiscard]] FlowControl flowControl() const;

private:
    void updateFloor() override;
    void tidy(Time now) override;
    [[nodiscard]] bool drains() const override { return m_copyMoves; }
    bool recover() override;
    [[nodiscard]] Heartbeat bareHeartbeat() const override;
    void addToHeartbeat(const std::string& apply, Heartbeat& heartbeat) const override;
    void onAcknowledged() override { wakeProducer(); }
    void open();
    void loadUnderPresentRules();
    void restartAt(Position position);
    [[nodiscard]] std::uint32_t partsPassed(Scn scn) const;

    bool m_opened = false;
    Position m_copyEnd;    ///< The end of the newest chunk of a copy in the lane.
    LaneOffset m_foremost; ///< Where the subscriber that is furthest ahead needs chunks from.
    bool m_moved = true;   ///< m_foremost has moved since the last tidy().
    Time m_movedAt;
    bool m_copyMoves = false; ///< The lane holds a copy that has just arrived or is being consumed.
};

} // namespace redoweave
