#pragma once

#include "engine/transports/nats/BusConnection.h"
#include "engine/transports/nats/JetStream.h"
#include "engine/transports/nats/LineMeter.h"

namespace redoweave::nats {

/// Takes a link's frames out of its JetStream stream, in order and at the pace of the line. It makes the stream, and
/// the consumer that it pulls from. It never waits. Used by one thread at a time. The plan and the connection must
/// outlive it.
///
/// A frame leaves the stream once it has been taken here. After a lost connection or an unexpected silence, the reader
/// replaces its consumer. The new one begins with the oldest frame that is left, so none is missed or out of order.
class StreamReader {
public:
    /// `signal` is raised when the server has sent something.
    StreamReader(const SiteLinkPlan& plan, BusConnection& connection, SignalPtr signal);

    /// Advances the setting up. Returns whether a new consumer has just become ready.
    bool poll();
    /// The next frame, if one has come.
    std::optional<std::string> take();
    /// Says that the sender has promised another frame within that time.
    void expectWithin(Duration time);
    /// Drops the frames that followed the last one when it was delivered, if they are more than a few.
    void skipBacklog();

    /// Null unless frames can come.
    [[nodiscard]] BusSocket* socket() const { return m_phase == Phase::Pulling ? m_socket.get() : nullptr; }
    /// When poll() must be called next, if nothing comes.
    [[nodiscard]] Steady::time_point deadline() const { return m_deadline; }
    [[nodiscard]] std::size_t window() { return m_meter.window(Steady::now()); }
    [[nodiscard]] std::optional<Notice> trouble() const;
    /// Why the stream has kept other settings than the plan's. It is told once.
    std::optional<Notice> takeRemark() { return std::exchange(m_remark, std::nullopt); }

private:
    /// The phases between the first and the last each await the answer to one request.
    enum class Phase { Paused, UpdatingStream, CreatingStream, DeletingConsumer, CreatingConsumer, Pulling };

    void begin();
    void request(Phase phase, const ApiRequest& request);
    void advance(const std::optional<ApiError>& error);
    void pause(std::optional<Notice> trouble);
    void topUp();
    [[nodiscard]] Duration patience() const;

    const SiteLinkPlan& m_plan;
    BusConnection& m_connection;
    SignalPtr m_signal;
    std::shared_ptr<BusSocket> m_socket;
    std::string m_replyTo;
    std::unique_ptr<Inbox> m_inbox;

    Phase m_phase = Phase::Paused;
    Steady::time_point m_deadline;
    bool m_streamChecked = false;
    unsigned m_failures = 0; ///< Of requests, in a row. Each doubles the pause.
    unsigned m_silences = 0; ///< Consumers in a row that have delivered nothing. Each doubles the patience.
    std::optional<Notice> m_trouble;
    std::optional<Notice> m_remark;

    LineMeter m_meter;
    std::size_t m_asked = 0; ///< Frames that have been pulled and have not come.
    StreamPlace m_last;
    std::deque<std::string> m_acknowledged; ///< The latest acknowledgements, which a lost connection may have lost.
};

} // namespace redoweave::nats
