#pragma once

#include "engine/spi/Link.h"
#include "engine/transports/nats/ClockSkew.h"
#include "engine/transports/nats/SendWindow.h"
#include "engine/transports/nats/StreamWriter.h"

namespace redoweave::nats {

/// A Link to a queue on another site. It gathers batches and decides when they go; a StreamWriter gets their frames
/// into the bus, and the receiver's reports come back as plain messages. Used by the propagation's steps. It connects
/// at its first poll(), and never waits.
///
/// A session begins with a probe, whose report says where each lane stands. While reports come, the link stays only a
/// little ahead of them. When they stop, it hands over to the bus until the stream's buffer is full.
class BusLink final : public Link {
public:
    BusLink(SiteLinkPlan plan, const Clock& clock);

    [[nodiscard]] bool isRemote() const override { return true; }
    void watch(const std::string& /*capture*/, SignalPtr signal) override { m_signal = std::move(signal); }
    void send(const Heartbeat& heartbeat) override;
    bool send(const std::string& capture, const ChunkPtr& chunk) override;
    Feedback feedback(const std::string& capture) override;
    std::optional<Trouble> poll() override;
    void flush() override;

private:
    /// What is forgotten when the link begins afresh.
    struct Session {
        wire::Sender sender;  ///< Its position is the end of the last frame that has been cut.
        bool greeted = false; ///< A report has named this session.
        std::uint64_t reported = 0;
        std::map<std::string, SendWindow> windows;
        wire::LinkBatch batch; ///< The chunks that are being gathered.
        std::size_t gathered = 0;
        std::optional<wire::PackedBatch> packed; ///< The sealed batch, until its last frame has been cut.
        bool wantsTurn = false;
        std::deque<std::uint64_t> smallBatches; ///< The ends of those not yet reported.
    };

    void beginSession();
    void attach();
    void take(const Delivery& delivery);
    void acknowledge();
    void probeIfDue();
    void seal();
    void cutFrames();
    void repeatHeartbeats();
    [[nodiscard]] bool isSilent() const;
    [[nodiscard]] Duration patience() const;
    [[nodiscard]] std::size_t window();
    [[nodiscard]] std::size_t longestFrame();
    [[nodiscard]] std::uint64_t mostAhead() const;
    [[nodiscard]] bool awaitsTurn() const { return m_session.wantsTurn && m_report.mustAsk && !isSilent(); }
    [[nodiscard]] bool congested();
    [[nodiscard]] Notice disagreement() const;

    SiteLinkPlan m_plan;
    const Clock& m_clock;
    SignalPtr m_signal = std::make_shared<Signal>();
    std::shared_ptr<BusConnection> m_connection;
    std::shared_ptr<BusSocket> m_socket;
    std::unique_ptr<Inbox> m_reports;
    std::optional<StreamWriter> m_writer;
    Session m_session;

    wire::LinkReport m_report;
    std::optional<Notice> m_refusal; ///< Why the last report says that nothing can be sent.
    ClockSkew m_skew;
    Time m_heardAt;
    std::optional<Steady::time_point> m_awaitedSince; ///< Set while something that was sent has had no report.
    Duration m_usualWait{0};                          ///< For a report.
    bool m_probeWanted = false;                       ///< At once.
    std::optional<Steady::time_point> m_probeAt;      ///< Set only while a report is awaited.
    unsigned m_probes = 0; ///< Since the last report of this session. Each doubles the time to the next.

    std::map<std::string, Heartbeat> m_heartbeats;
    std::set<std::string> m_news; ///< The streams whose heartbeats go with the next batch.
    Steady::time_point m_sealedAt;
    Steady::time_point m_promised; ///< When the receiver expects the next batch.
    Steady::time_point m_repeatAt; ///< When all heartbeats are next sent.
    std::uint64_t m_hurries = 0;
};

} // namespace redoweave::nats
