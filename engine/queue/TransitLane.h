#pragma once

#include "engine/queue/Appetite.h"
#include "engine/queue/Lane.h"

namespace redoweave {

/// A lane on the way. The origin still has all that it holds, so it never syncs, and whenever it is lost, damaged
/// or at the wrong place it empties itself and says where to resume.
///
/// A copy is applied chunk by chunk, so the lane lets go of it in the same way, and asks for it only as fast as it is
/// taken. A copy of any size then passes through memory.
class TransitLane final : public Lane {
public:
    TransitLane(LaneConfig config, QueueBudget& budget);

    void hear(const Heartbeat& heartbeat);
    /// Takes the chunk that continues the lane. Refuses a gap, a repeat, and a new transaction when full.
    bool offer(const ChunkPtr& chunk);
    [[nodiscard]] Feedback feedback() const;
    [[nodiscard]] Appetite appetite() const;

private:
    void settle() override;
    void tidy(Time now) override;
    [[nodiscard]] bool drains() const override { return m_copyMoves; }
    bool recover() override;
    [[nodiscard]] Heartbeat currentHeartbeat() const override { return m_state.heartbeat; }
    void onAcknowledged() override { wakeProducer(); }
    void open();
    void loadUnderPresentRules();
    void restartAt(Position position);
    [[nodiscard]] std::uint32_t partsPassed(Scn scn) const;

    bool m_opened = false;
    Position m_copyEnd;  ///< Of the newest chunk of a copy that it has taken.
    Mark m_foremost;     ///< From where the subscriber that is furthest on needs chunks.
    bool m_moved = true; ///< That has moved since the last tidy().
    Time m_movedAt;
    bool m_copyMoves = false; ///< It holds a copy that has just come, or of which more has just been taken.
};

} // namespace redoweave
