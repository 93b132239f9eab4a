#include "engine/transport/nats/BusLink.h"

#include "engine/support/Bytes.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Sites.h"
#include "engine/topology/Sites.h"

#include <utility>

namespace redoweave::nats {
namespace {

using namespace std::chrono_literals;

/// The far end reports each second.
constexpr auto patience = 4s;
constexpr std::size_t mostInFlight = 16U << 20U;
/// Storing one cannot be interrupted, and is given time for a slow line.
constexpr std::size_t longestFrame = 256U << 10U;

} // namespace

BusLink::Session::Session(const Crossing& crossing, const SignalPtr& signal)
    : connection(crossing.bus, crossing.fromSite),
      pump(connection.subscribe(subjectOf(crossing.bus, "back", crossing.names())), signal), sender{crossing.agreement,
                                                                                                    randomId()} {
    connection.provideStream(subjectOf(crossing.bus, "data", crossing.names()));
}

void BusLink::watch(const std::string& /*capture*/, SignalPtr signal) {
    m_signal = std::move(signal);
}

Notice BusLink::disagreement() const {
    return notices::sitesDisagree(m_crossing.propagation, m_crossing.fromSite, m_crossing.toSite);
}

void BusLink::take(const Delivery& delivery) {
    Session& session = *m_session;
    try {
        auto [report, sent] = wire::decodeReport(delivery.bytes, m_crossing.toSite);
        m_skew.note(sent, m_clock.now() - (Clock::system().now() - delivery.received));
        const bool agrees = report.taken.agreement == m_crossing.agreement;
        session.refusal = agrees ? report.trouble : disagreement();
        session.report = agrees ? std::move(report) : wire::Report();
    } catch (const Error& error) {
        if (notices::frameRefused.matches(error.notice())) {
            return;
        }
        session.refusal = error.notice();
        session.report = {};
    }
    session.heard = Steady::now();
    m_heardAt = m_clock.now();
    for (auto& [capture, flight] : session.flights) {
        const auto stream = session.report.streams.find(capture);
        if (session.report.taken.session == session.sender.session && stream != session.report.streams.end()) {
            flight.land(session.report.taken.number, stream->second.feedback.resumeAt);
        }
    }
}

std::optional<Notice> BusLink::poll() {
    try {
        Session& session = m_session ? *m_session : m_session.emplace(m_crossing, m_signal);
        while (const std::optional<Delivery> delivery = session.pump.take()) {
            take(*delivery);
        }
        if (Steady::now() - session.heard.value_or(session.opened) > patience ||
            (!session.heard && m_clock.now() - m_heardAt > patience)) {
            return notices::siteSilent(m_crossing.toSite, utcText(m_heardAt));
        }
        return session.refusal;
    } catch (const Error&) {
        m_session.reset();
        throw;
    }
}

void BusLink::send(const Heartbeat& heartbeat) {
    m_heartbeats[heartbeat.stream.capture] = heartbeat;
    if (m_session) {
        m_session->news.insert(heartbeat.stream.capture);
    }
}

bool BusLink::congested() const {
    std::size_t bytes = 0;
    for (const auto& [capture, flight] : m_session->flights) {
        bytes += flight.bytes();
    }
    return bytes >= std::min<std::uint64_t>(mostInFlight, m_crossing.bus.buffer / 2);
}

bool BusLink::send(const std::string& capture, const ChunkPtr& chunk) {
    // A stream with nothing in flight always may, so that a busy one cannot starve it.
    if (!m_session || (congested() && m_session->flights[capture].end())) {
        return false;
    }
    m_session->batch.chunks.emplace_back(capture, chunk);
    m_session->flights[capture].add(m_session->sender.number + 1, chunk->header().end(), chunk->bytes().size());
    return true;
}

Feedback BusLink::feedback(const std::string& capture) {
    if (!m_session || !m_session->heard || m_session->refusal) {
        return {};
    }
    const auto stream = m_session->report.streams.find(capture);
    if (stream == m_session->report.streams.end() || stream->second.rules != m_crossing.rules.at(capture)) {
        return m_heartbeats.contains(capture) ? throw Error(disagreement()) : Feedback();
    }
    Feedback feedback = stream->second.feedback;
    feedback.sendFrom = m_session->flights[capture].end();
    if (feedback.sendFrom && congested()) {
        feedback.sendFrom = Position{UINT64_MAX, 0};
    }
    return feedback;
}

void BusLink::store(const std::string& frame, const std::function<void()>& checkInterrupt) {
    const std::string subject = subjectOf(m_crossing.bus, "data", m_crossing.names());
    for (const Steady::time_point start = Steady::now(); !m_session->connection.store(subject, frame);
         std::this_thread::sleep_for(10ms)) {
        if (Steady::now() - start > patience) {
            throw Error(notices::busFull(shownUrl(m_crossing.bus), m_crossing.propagation));
        }
        checkInterrupt();
    }
    checkInterrupt();
}

void BusLink::flush(const std::function<void()>& checkInterrupt) {
    if (!m_session || !m_session->heard || Steady::now() - *m_session->heard > patience) {
        return;
    }
    Session& session = *m_session;
    // Besides mending lost heartbeats, this batch shows up those before it that were lost.
    const bool repeats = Steady::now() - session.repeated > 1s;
    wire::Batch batch = std::exchange(session.batch, {});
    for (const auto& [capture, heartbeat] : m_heartbeats) {
        if (session.news.erase(capture) > 0 || repeats) {
            batch.heartbeats.push_back(heartbeat);
            batch.heartbeats.back().skew += m_skew.ahead();
        }
    }
    if (!repeats && batch.heartbeats.empty() && batch.chunks.empty()) {
        return;
    }
    session.repeated = repeats ? Steady::now() : session.repeated;
    ++session.sender.number;
    try {
        const auto longest =
            std::min<std::size_t>({session.connection.longestMessage(), m_crossing.bus.buffer / 4, longestFrame});
        for (const std::string& frame : wire::framesOf(session.sender, batch, longest)) {
            store(frame, checkInterrupt);
        }
    } catch (const Error&) {
        m_session.reset();
        throw;
    }
}

} // namespace redoweave::nats
