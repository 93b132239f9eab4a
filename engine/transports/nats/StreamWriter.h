#pragma once

#include "engine/base/RateLimiter.h"
#include "engine/spi/SiteLinkPlan.h"
#include "engine/transports/nats/BusConnection.h"
#include "engine/transports/nats/LineMeter.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave::nats {

/// Gets a link's frames into its JetStream stream, in order and at the pace of the line. It keeps each frame until the
/// server has stored it, and after a lost connection goes on from there; a frame may then be stored twice. It never
/// waits. Used by one thread at a time. The plan and the connection must outlive it.
class StreamWriter {
public:
    /// `signal` is raised when the server answers.
    StreamWriter(const SiteLinkPlan& plan, BusConnection& connection, SignalPtr signal);

    /// Changes to another socket, or to none.
    void attach(std::shared_ptr<BusSocket> socket);
    /// Takes the server's answers. Returns whether it has begun again after getting none.
    bool poll();

    void add(wire::Frame frame) { m_frames.push_back(std::move(frame)); }
    /// Sends a frame ahead of those that wait. Requires isIdle().
    void sendProbe(wire::Frame probe);
    /// Sends as much as the line and the rate allow, of the frames that end by `limit`.
    void send(std::uint64_t limit);
    /// Drops all frames, and counts positions from 0 again.
    void clear();
    /// Says that the receiver has made the stream. Ends a pause, and sends again what has had no answer.
    void noteStream();

    /// Whether no frame is in flight.
    [[nodiscard]] bool isIdle() const { return m_inFlight == 0; }
    /// The position after the last frame that has been sent, and after the last that has been stored.
    [[nodiscard]] std::uint64_t sent() const { return m_sent; }
    [[nodiscard]] std::uint64_t stored() const { return m_stored; }
    [[nodiscard]] std::size_t window() { return m_meter.window(Steady::now()); }
    /// Why the last frame was not stored, if the server has said.
    [[nodiscard]] std::optional<Notice> trouble() const;

private:
    void take(const Delivery& answer);
    void publishNext();
    void retryNow();
    void goBack();

    const SiteLinkPlan& m_plan;
    BusConnection& m_connection;
    SignalPtr m_signal;
    std::string m_subject;
    std::shared_ptr<BusSocket> m_socket;
    std::string m_replyPrefix;
    std::unique_ptr<Inbox> m_answers;

    std::deque<wire::Frame> m_frames; ///< Those not yet stored. The first m_inFlight have been sent.
    std::size_t m_inFlight = 0;
    std::size_t m_bytesInFlight = 0;
    std::uint64_t m_ticket = 0; ///< The number in the reply subject of the first frame.
    std::uint64_t m_sent = 0;
    std::uint64_t m_stored = 0;

    LineMeter m_meter;
    RateLimiter m_limiter;
    unsigned m_failures = 0;         ///< In a row. Each doubles the pause, or the patience.
    Steady::time_point m_waitsSince; ///< For the next answer.
    bool m_doubted = false;
    bool m_streamExists = false; ///< As far as is known on this socket.
    Steady::time_point m_pausedUntil;
    std::optional<Notice> m_trouble;
};

} // namespace redoweave::nats
