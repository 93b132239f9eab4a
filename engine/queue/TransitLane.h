#pragma once

#include "engine/queue/Lane.h"

namespace redoweave {

/// A lane on the way. The origin still has all that it holds, so it never syncs, and whenever it is lost, damaged
/// or at the wrong place it empties itself and says where to resume.
class TransitLane final : public Lane {
public:
    TransitLane(LaneConfig config, QueueBudget& budget);

    void hear(const Heartbeat& heartbeat);
    /// Takes the chunk that continues the lane. Refuses a gap, a repeat, and a new transaction when full.
    bool offer(const ChunkPtr& chunk);
    [[nodiscard]] Feedback feedback() const;

private:
    void settle() override;
    bool recover() override;
    [[nodiscard]] Heartbeat currentHeartbeat() const override { return m_state.heartbeat; }
    void onAcknowledged() override { wakeProducer(); }
    void open();
    void loadUnderPresentRules();
    void restartAt(Scn scn);

    bool m_opened = false;
};

} // namespace redoweave
