#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/transport/Crossing.h"
#include "engine/transport/Wire.h"
#include "engine/transport/nats/Pump.h"

namespace redoweave::nats {

/// The far end of a propagation from another site: puts what comes into the queue's lanes, and reports where they
/// stand. It has the propagation's name and no switch of its own.
class Arrival final : public Stage {
public:
    Arrival(Crossing crossing, Queue& destination, EventLog& events);

private:
    struct Session {
        Session(const Crossing& crossing, const SignalPtr& signal);

        Connection connection;
        Pump pump;
        wire::Assembly assembly;
        wire::Report reported;
        std::chrono::steady_clock::time_point reportedAt;
    };

    Duration step() override;
    void release() override { m_session.reset(); }
    void take(const std::string& frame);
    void fill(const wire::Batch& batch);
    void report();

    Crossing m_crossing;
    std::map<std::string, TransitLane*> m_lanes;
    wire::Sender m_taken;
    std::optional<Notice> m_trouble;
    std::chrono::steady_clock::time_point m_nextRemark;
    std::optional<Session> m_session;
};

} // namespace redoweave::nats
