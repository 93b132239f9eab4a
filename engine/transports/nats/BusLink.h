#pragma once

#include "engine/spi/Link.h"
#include "engine/spi/ReceiveThread.h"
#include "engine/spi/SiteLinkPlan.h"
#include "engine/transports/nats/BusConnection.h"
#include "engine/transports/nats/ClockSkew.h"
#include "engine/transports/nats/SendWindow.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave::nats {

/// A Link to a queue on another site. Batches go through a JetStream stream, and the receiver's reports come back as
/// plain messages. It sends only while reports arrive, so a site that is down fills the sender's queue and not the bus.
/// Used by the propagation's thread. poll() connects, and connects again after any Error.
class BusLink final : public Link {
public:
    BusLink(SiteLinkPlan plan, const Clock& clock) : m_plan(std::move(plan)), m_clock(clock), m_heardAt(clock.now()) {}

    void watch(const std::string& /*capture*/, SignalPtr signal) override { m_signal = std::move(signal); }
    void send(const Heartbeat& heartbeat) override;
    bool send(const std::string& capture, const ChunkPtr& chunk) override;
    Feedback feedback(const std::string& capture) override;
    std::optional<Notice> poll() override;
    void flush(const std::function<void()>& checkInterrupt) override;

private:
    /// The state that lasts for one connection.
    struct Session {
        Session(const SiteLinkPlan& plan, const SignalPtr& signal);

        BusConnection connection;
        ReceiveThread receiveThread;
        wire::Sender sender;
        Steady::time_point opened = Steady::now();
        std::optional<Steady::time_point> heard;
        Steady::time_point repeated; ///< When every heartbeat was last sent.
        wire::LinkReport report;
        std::optional<Notice> refusal; ///< Why the last report says that nothing can be sent.
        std::map<std::string, SendWindow> windows;
        wire::LinkBatch batch;
        std::set<std::string> news; ///< The streams whose heartbeats have changed.
    };

    void take(const Delivery& delivery);
    void store(const std::string& frame, const std::function<void()>& checkInterrupt);
    [[nodiscard]] bool congested() const;
    [[nodiscard]] Notice disagreement() const;

    SiteLinkPlan m_plan;
    const Clock& m_clock;
    SignalPtr m_signal = std::make_shared<Signal>();
    std::map<std::string, Heartbeat> m_heartbeats;
    ClockSkew m_skew;
    Time m_heardAt;
    std::optional<Session> m_session;
};

} // namespace redoweave::nats
