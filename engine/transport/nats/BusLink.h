#pragma once

#include "engine/transport/Crossing.h"
#include "engine/transport/Flight.h"
#include "engine/transport/Link.h"
#include "engine/transport/Skew.h"
#include "engine/transport/Wire.h"
#include "engine/transport/nats/Pump.h"

namespace redoweave::nats {

/// A link to a queue on another site. Batches go down through a JetStream stream, and the far end's reports come up as
/// plain messages. It sends only while those come, so a site that is away fills the sender's queue and not the bus.
class BusLink final : public Link {
public:
    BusLink(Crossing crossing, const Clock& clock)
        : m_crossing(std::move(crossing)), m_clock(clock), m_heardAt(clock.now()) {}

    void watch(const std::string& capture, SignalPtr signal) override;
    void send(const Heartbeat& heartbeat) override;
    bool send(const std::string& capture, const ChunkPtr& chunk) override;
    Feedback feedback(const std::string& capture) override;
    std::optional<Notice> poll() override;
    void flush(const std::function<void()>& checkInterrupt) override;

private:
    using Steady = std::chrono::steady_clock;

    /// All that ends with a connection.
    struct Session {
        Session(const Crossing& crossing, const SignalPtr& signal);

        Connection connection;
        Pump pump;
        wire::Sender sender;
        Steady::time_point opened = Steady::now();
        std::optional<Steady::time_point> heard;
        Steady::time_point repeated; ///< When every heartbeat was last sent.
        wire::Report report;
        std::optional<Notice> refusal; ///< Of the last report.
        std::map<std::string, Flight> flights;
        wire::Batch batch;
        std::set<std::string> news; ///< The streams whose heartbeats have changed.
    };

    void take(const Delivery& delivery);
    void store(const std::string& frame, const std::function<void()>& checkInterrupt);
    [[nodiscard]] bool congested() const;
    [[nodiscard]] Notice disagreement() const;

    Crossing m_crossing;
    const Clock& m_clock;
    SignalPtr m_signal = std::make_shared<Signal>();
    std::map<std::string, Heartbeat> m_heartbeats;
    Skew m_skew;
    Time m_heardAt;
    std::optional<Session> m_session;
};

} // namespace redoweave::nats
