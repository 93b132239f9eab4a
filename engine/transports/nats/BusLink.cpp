#include "engine/transports/nats/BusLink.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/NatsNotices.h"

#include <utility>

namespace redoweave::nats {
namespace {

/// How long the receiver may be silent, or the bus full. The receiver reports about once a second.
constexpr auto patience = 4s;
constexpr std::size_t mostInFlight = 16U << 20U;
/// Publishing a frame cannot be interrupted, and its time-out allows for a slow line, so frames are kept small.
constexpr std::size_t longestFrame = 256U << 10U;

} // namespace

BusLink::Session::Session(const SiteLinkPlan& plan, const SignalPtr& signal)
    : connection(plan.bus, plan.fromSite),
      receiveThread(connection.subscribe(subjectOf(plan.bus, "back", plan.names())), signal), sender{plan.agreement,
                                                                                                     randomId()} {
    connection.provideStream(subjectOf(plan.bus, "data", plan.names()));
}

Notice BusLink::disagreement() const {
    return notices::sitesDisagree(m_plan.propagation, m_plan.fromSite, m_plan.toSite);
}

void BusLink::take(const Delivery& delivery) {
    Session& session = *m_session;
    try {
        auto [report, sent] = wire::decodeReport(delivery.bytes, m_plan.toSite);
        m_skew.note(sent, m_clock.now() - (Clock::system().now() - delivery.received));
        const bool agrees = report.taken.agreement == m_plan.agreement;
        session.refusal = agrees ? report.trouble : disagreement();
        session.report = agrees ? std::move(report) : wire::LinkReport();
    } catch (const Error& error) {
        if (notices::frameRefused.matches(error.notice())) {
            return;
        }
        session.refusal = error.notice();
        session.report = {};
    }
    session.heard = Steady::now();
    m_heardAt = m_clock.now();
    for (auto& [capture, window] : session.windows) {
        const auto stream = session.report.streams.find(capture);
        if (session.report.taken.session == session.sender.session && stream != session.report.streams.end()) {
            window.acknowledge(session.report.taken.number, stream->second.feedback.resumeAt);
        }
    }
}

std::optional<Notice> BusLink::poll() {
    try {
        Session& session = m_session ? *m_session : m_session.emplace(m_plan, m_signal);
        while (const std::optional<Delivery> delivery = session.receiveThread.take()) {
            take(*delivery);
        }
        if (Steady::now() - session.heard.value_or(session.opened) > patience ||
            (!session.heard && m_clock.now() - m_heardAt > patience)) {
            return notices::siteSilent(m_plan.toSite, utcText(m_heardAt));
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
    for (const auto& [capture, window] : m_session->windows) {
        bytes += window.bytes();
    }
    return bytes >= std::min<std::uint64_t>(mostInFlight, m_plan.bus.buffer / 2);
}

bool BusLink::send(const std::string& capture, const ChunkPtr& chunk) {
    // A stream with nothing in flight may always send, so that a busy one cannot starve it.
    if (!m_session || (congested() && m_session->windows[capture].end())) {
        return false;
    }
    m_session->batch.chunks.emplace_back(capture, chunk);
    m_session->windows[capture].add(m_session->sender.number + 1, chunk->header().end(), chunk->bytes().size());
    return true;
}

Feedback BusLink::feedback(const std::string& capture) {
    if (!m_session || !m_session->heard || m_session->refusal) {
        return {};
    }
    const auto stream = m_session->report.streams.find(capture);
    if (stream == m_session->report.streams.end() || stream->second.rules != m_plan.rules.at(capture)) {
        return m_heartbeats.contains(capture) ? throw Error(disagreement()) : Feedback();
    }
    Feedback feedback = stream->second.feedback;
    feedback.sendFrom = m_session->windows[capture].end();
    if (feedback.sendFrom && congested()) {
        feedback.sendFrom = Position{UINT64_MAX, 0};
    }
    return feedback;
}

void BusLink::store(const std::string& frame, const std::function<void()>& checkInterrupt) {
    const std::string subject = subjectOf(m_plan.bus, "data", m_plan.names());
    for (const Steady::time_point start = Steady::now(); !m_session->connection.store(subject, frame);
         std::this_thread::sleep_for(10ms)) {
        if (Steady::now() - start > patience) {
            throw Error(notices::busFull(shownUrl(m_plan.bus), m_plan.propagation));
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
    // A batch goes out each second. It repeats lost heartbeats, and its report reveals any earlier batch that was lost.
    const bool repeats = Steady::now() - session.repeated > 1s;
    wire::LinkBatch batch = std::exchange(session.batch, {});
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
            std::min<std::size_t>({session.connection.longestMessage(), m_plan.bus.buffer / 4, longestFrame});
        for (const std::string& frame : wire::framesOf(session.sender, batch, longest)) {
            store(frame, checkInterrupt);
        }
    } catch (const Error&) {
        m_session.reset();
        throw;
    }
}

} // namespace redoweave::nats
