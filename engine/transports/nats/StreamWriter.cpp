#include "engine/transports/nats/StreamWriter.h"

#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/JetStream.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/Subjects.h"

#include <charconv>
#include <utility>

namespace redoweave::nats {

StreamWriter::StreamWriter(const SiteLinkPlan& plan, BusConnection& connection, SignalPtr signal)
    : m_plan(plan), m_connection(connection), m_signal(std::move(signal)), m_subject(dataSubject(plan)),
      m_limiter(plan.maxRate) {}

void StreamWriter::attach(std::shared_ptr<BusSocket> socket) {
    m_socket = std::move(socket);
    m_streamExists = false;
    m_trouble.reset();
    if (m_socket) {
        m_meter.resume(m_socket->roundTrip(), Steady::now());
    }
    retryNow();
}

void StreamWriter::noteStream() {
    m_streamExists = true;
    retryNow();
}

void StreamWriter::retryNow() {
    m_failures = 0;
    m_pausedUntil = {};
    goBack();
}

/// Answers to what was in flight go to the old inbox, and so are not taken for answers to the repeats.
void StreamWriter::goBack() {
    m_inFlight = 0;
    m_bytesInFlight = 0;
    m_ticket = 0;
    m_doubted = false;
    m_answers.reset();
    std::erase_if(m_frames, [](const wire::Frame& frame) { return frame.isProbe; });
    if (m_socket) {
        m_replyPrefix = m_socket->newInbox() + ".";
        m_answers = m_socket->subscribe(m_replyPrefix + "*", m_signal, LineMeter::largestWindow);
    }
}

void StreamWriter::clear() {
    m_frames.clear();
    m_sent = m_stored = 0;
    retryNow();
}

bool StreamWriter::poll() {
    while (const std::optional<Delivery> answer = m_answers ? m_answers->take() : std::nullopt) {
        take(*answer);
    }
    const Duration patience = m_socket ? (4s + 2 * m_socket->roundTrip()) * (1U << std::min(m_failures, 4U)) : 0s;
    if (isIdle() || Steady::now() - m_waitsSince < patience) {
        return false;
    }
    // The line may be dead, which a ping shows. Otherwise the stream is missing or the subject refused.
    m_waitsSince = Steady::now();
    if (!std::exchange(m_doubted, true)) {
        m_meter.forget();
        m_connection.doubt();
        return false;
    }
    ++m_failures;
    goBack();
    return true;
}

void StreamWriter::take(const Delivery& answer) {
    std::uint64_t ticket = 0;
    const std::string_view number = std::string_view(answer.subject).substr(answer.subject.rfind('.') + 1);
    std::from_chars(number.data(), number.data() + number.size(), ticket);
    if (ticket < m_ticket || ticket - m_ticket >= m_inFlight) {
        return;
    }
    if (const std::optional<ApiError> error = apiErrorIn(answer)) {
        // With no stream, the receiver has not yet run, which its silence shows. But NATS 2.9 also finds none for an
        // account that a reload has added.
        const std::string url = shownUrl(m_plan.bus);
        m_trouble = error->meansFull()          ? notices::busFull(url, m_plan.propagation)
                    : !error->meansNoListener() ? notices::busRefused(url, error->description)
                    : m_streamExists            ? notices::streamOutOfReach(url, m_plan.toSite)
                                                : std::optional<Notice>();
        m_pausedUntil = Steady::now() + 100ms * (1U << std::min(m_failures++, 5U));
        goBack();
        return;
    }
    for (; m_ticket <= ticket; ++m_ticket, --m_inFlight, m_frames.pop_front()) {
        m_meter.count(m_frames.front().bytes.size(), Steady::now());
        m_bytesInFlight -= m_frames.front().bytes.size();
        m_stored = m_frames.front().end;
    }
    m_waitsSince = Steady::now();
    m_failures = 0;
    m_doubted = false;
    m_trouble.reset();
}

void StreamWriter::sendProbe(wire::Frame probe) {
    m_frames.push_front(std::move(probe));
    publishNext();
}

void StreamWriter::send(std::uint64_t limit) {
    const Steady::time_point now = Steady::now();
    const std::size_t room = window();
    while (now >= m_pausedUntil && m_inFlight < m_frames.size() && m_frames[m_inFlight].end <= limit &&
           m_bytesInFlight < room && m_limiter.allows(now)) {
        publishNext();
    }
}

void StreamWriter::publishNext() {
    const wire::Frame& frame = m_frames[m_inFlight];
    const std::string replyTo = m_replyPrefix + std::to_string(m_ticket + m_inFlight);
    m_waitsSince = isIdle() ? Steady::now() : m_waitsSince;
    m_socket->publish(m_subject, frame.bytes, replyTo);
    m_limiter.spend(frame.bytes.size() + m_subject.size() + replyTo.size());
    m_bytesInFlight += frame.bytes.size();
    m_sent = std::max(m_sent, frame.end);
    ++m_inFlight;
}

std::optional<Notice> StreamWriter::trouble() const {
    return m_trouble;
}

} // namespace redoweave::nats
