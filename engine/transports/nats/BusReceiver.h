#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/spi/ReceiveThread.h"
#include "engine/spi/SiteLinkPlan.h"
#include "engine/transports/nats/BusConnection.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave::nats {

/// The receiving end of a propagation from another site: puts incoming batches into the destination's transit lanes,
/// and reports their positions back. It is a stage with its own thread and the propagation's name, and is always
/// enabled. The queue must have a lane for each stream of the plan, and outlive it.
class BusReceiver final : public Stage {
public:
    BusReceiver(SiteLinkPlan plan, Queue& destination, EventLog& events);

private:
    struct Session {
        Session(const SiteLinkPlan& plan, const SignalPtr& signal);

        BusConnection connection;
        ReceiveThread receiveThread;
        wire::Reassembler reassembler;
        wire::LinkReport reported;
        std::chrono::steady_clock::time_point reportedAt;
    };

    Duration step() override;
    void release() override { m_session.reset(); }
    void take(const std::string& frame);
    void fill(const wire::LinkBatch& batch);
    void report();

    SiteLinkPlan m_plan;
    std::map<std::string, TransitLane*> m_lanes;
    wire::Sender m_taken;
    std::optional<Notice> m_trouble;
    std::chrono::steady_clock::time_point m_nextRemark;
    std::optional<Session> m_session;
};

} // namespace redoweave::nats
