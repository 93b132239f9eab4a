#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/transports/nats/StreamReader.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave::nats {

/// The receiving end of a propagation from another site: puts incoming batches into the destination's transit lanes,
/// and reports their positions back. It is a pooled stage with the propagation's name, and is always enabled. The queue
/// must have a lane for each stream of the plan, and outlive it.
class BusReceiver final : public Stage {
public:
    BusReceiver(SiteLinkPlan plan, Queue& destination, EventLog& events);

private:
    Duration step() override;
    void take(const std::string& frame);
    /// Returns false if the batch must wait.
    bool fill(const wire::LinkBatch& batch);
    void skipBacklog();
    /// Asks for a turn, lets another link begin, or gives the turn up. Returns when to call it again.
    Steady::time_point takeTurns();
    /// Returns when a report that it has put off is due.
    Steady::time_point report();

    SiteLinkPlan m_plan;
    std::map<std::string, TransitLane*> m_lanes;
    std::shared_ptr<BusConnection> m_connection;
    std::optional<StreamReader> m_reader;
    std::optional<Turns::Seat> m_seat;
    bool m_wantsTurn = false;      ///< As the last batch said.
    Steady::time_point m_filledAt; ///< When a lane last took a chunk.
    wire::Reassembler m_reassembler;
    std::optional<wire::LinkBatch> m_batch; ///< Whole, and not yet in the lanes.
    std::optional<Steady::time_point> m_firstBatchAt;
    bool m_maySkip = true; ///< No backlog has been skipped since the last chunk was taken.

    std::optional<Notice> m_trouble;
    Steady::time_point m_nextRemark;
    wire::LinkReport m_reported;
    Steady::time_point m_reportedAt;
    bool m_reportWanted = false;
};

} // namespace redoweave::nats
