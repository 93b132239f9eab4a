#include "engine/transports/nats/BusLink.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/Subjects.h"

#include <utility>

namespace redoweave::nats {
namespace {

constexpr std::size_t leastAhead = 256U << 10U;
/// More than this, gathered or on its way, is a backlog, for which a receiver with many links gives turns.
constexpr std::size_t leastBacklog = 32U << 10U;
/// This many small batches may await their reports. Beyond that they are merged, as in Nagle's algorithm.
constexpr std::size_t freeSmallBatches = 4;

/// Whether a heartbeat says more than that a moment has passed. One that leaps ahead has come over an idle link, and
/// has waited there already.
bool isNews(Heartbeat heartbeat, const Heartbeat& last) {
    const bool leaps = std::exchange(heartbeat.time, last.time) - last.time > 2s;
    heartbeat.skew = last.skew;
    return leaps || heartbeat != last;
}

} // namespace

BusLink::BusLink(SiteLinkPlan plan, const Clock& clock)
    : m_plan(std::move(plan)), m_clock(clock), m_heardAt(clock.now()) {}

Notice BusLink::disagreement() const {
    return notices::sitesDisagree(m_plan.propagation, m_plan.fromSite, m_plan.toSite);
}

void BusLink::beginSession() {
    m_session = {{m_plan.agreement, randomId()}};
    m_writer->clear();
    m_probeWanted = true;
}

void BusLink::attach() {
    if (!m_connection) {
        m_connection = BusConnection::of(m_plan.bus, m_plan.fromSite);
        m_connection->watch(m_signal);
        m_writer.emplace(m_plan, *m_connection, m_signal);
        beginSession();
    }
    if (std::shared_ptr<BusSocket> socket = m_connection->socket(); socket != m_socket) {
        m_socket = std::move(socket);
        m_reports.reset();
        m_writer->attach(m_socket);
        m_awaitedSince = isSilent() && m_probes > 1 ? m_awaitedSince : std::nullopt;
        m_probes = 0;
        m_probeWanted = true; // A report may have been missed.
    }
    if (m_socket && !m_reports) {
        m_reports = m_socket->subscribe(reportSubject(m_plan), m_signal, leastAhead);
    }
}

std::optional<Link::Trouble> BusLink::poll() {
    attach();
    if (!m_socket) {
        const std::optional<Notice> trouble = m_connection->trouble();
        return trouble ? std::optional(Trouble{*trouble}) : std::nullopt;
    }
    while (const std::optional<Delivery> delivery = m_reports->take()) {
        take(*delivery);
    }
    if (m_writer->poll()) { // The server may have refused the subscription, and allow it now.
        m_reports = m_socket->subscribe(reportSubject(m_plan), m_signal, leastAhead);
    }
    probeIfDue();

    if (const std::optional<Notice> barred = m_writer->trouble(); barred && !notices::busFull.matches(*barred)) {
        return Trouble{*barred, m_session.greeted};
    }
    if (!isSilent()) {
        return m_refusal ? std::optional(Trouble{*m_refusal}) : std::nullopt;
    }
    const bool full = m_session.sender.position > m_session.reported + mostAhead();
    const std::optional<Notice> refusal = m_socket->refusal(BusSocket::Traffic::Links);
    return Trouble{refusal               ? *refusal
                   : m_writer->trouble() ? *m_writer->trouble()
                   : full                ? notices::busFull(shownUrl(m_plan.bus), m_plan.propagation)
                                         : notices::siteSilent(m_plan.toSite, utcText(m_heardAt)),
                   m_session.greeted};
}

void BusLink::take(const Delivery& delivery) {
    try {
        auto [report, sent] = wire::decodeReport(delivery.bytes, m_plan.toSite);
        m_connection->noteHeard(m_plan.toSite);
        m_skew.note(sent, m_clock.now() - (Clock::system().now() - delivery.received));
        m_refusal = report.taken.agreement == m_plan.agreement ? report.trouble : disagreement();
        m_report = std::move(report);
        if (m_report.taken.session == 0) { // The receiver has just started, and may only now have made the stream.
            m_writer->noteStream();
            m_probeWanted = true;
        }
    } catch (const Error& error) {
        if (notices::frameRefused.matches(error.notice())) {
            return;
        }
        m_connection->noteHeard(m_plan.toSite, error.notice());
        m_refusal = error.notice();
        m_report = {};
    }
    m_heardAt = m_clock.now();
    const Steady::time_point now = Steady::now();
    if (m_awaitedSince) {
        m_usualWait =
            (3 * m_usualWait + std::min<Duration>(std::chrono::ceil<Duration>(now - *m_awaitedSince), 8s)) / 4;
    }
    const bool ours = m_report.taken.session == m_session.sender.session;
    m_awaitedSince = ours && m_report.taken.position >= m_writer->sent() ? std::nullopt : std::optional(now);
    if (m_session.greeted && (m_refusal || (ours && m_report.broken))) {
        beginSession();
    } else if (ours && !m_refusal) {
        acknowledge();
    }
}

void BusLink::acknowledge() {
    m_probes = 0;
    m_session.greeted = true;
    m_session.reported = std::min(m_report.taken.position, m_writer->sent());
    while (!m_session.smallBatches.empty() && m_session.smallBatches.front() <= m_session.reported) {
        m_session.smallBatches.pop_front();
    }
    for (const auto& [capture, stream] : m_report.streams) {
        const auto window = m_session.windows.find(capture);
        if (window != m_session.windows.end() &&
            !window->second.acknowledge(m_session.reported, stream.feedback.resumeAt)) {
            std::erase_if(m_session.batch.chunks, [&](const auto& chunk) { return chunk.first == window->first; });
        }
    }
}

Duration BusLink::patience() const {
    return 4s + 2 * m_usualWait + (m_socket ? 2 * m_socket->roundTrip() : 0s);
}

bool BusLink::isSilent() const {
    return m_awaitedSince && Steady::now() - *m_awaitedSince > patience();
}

/// The report on a probe shows whether the bus has lost frames. Probes stay in the stream while the receiver is away,
/// so they come ever more seldom.
void BusLink::probeIfDue() {
    const Steady::time_point now = Steady::now();
    if (!m_awaitedSince) {
        m_probeAt.reset();
    } else if (!m_probeAt) {
        m_probeAt = now + std::min<Duration>(patience() * (1U << std::min(m_probes, 7U)), 10min);
    }
    if (!m_writer->isIdle() || (!m_probeWanted && (!m_probeAt || now < *m_probeAt))) {
        return;
    }
    m_probeAt.reset();
    if (!std::exchange(m_probeWanted, false) && m_session.greeted && !isSilent() &&
        m_report.taken.session == m_session.sender.session) {
        return; // Reports are coming.
    }
    ++m_probes;
    m_awaitedSince = m_awaitedSince.value_or(now);
    m_writer->sendProbe(wire::probeAt({m_plan.agreement, m_session.sender.session, m_writer->stored()}, 1s));
    repeatHeartbeats();
}

void BusLink::repeatHeartbeats() {
    for (const auto& [capture, heartbeat] : m_heartbeats) {
        m_news.insert(capture);
    }
    m_repeatAt = Steady::now() + m_plan.heartbeatInterval;
}

void BusLink::send(const Heartbeat& heartbeat) {
    if (isNews(heartbeat, std::exchange(m_heartbeats[heartbeat.stream.capture], heartbeat))) {
        m_news.insert(heartbeat.stream.capture);
    }
}

/// That of the slower of the two lines.
std::size_t BusLink::window() {
    return std::min<std::size_t>(m_writer->window(), std::max<std::size_t>(m_report.window, LineMeter::smallestFrame));
}

std::size_t BusLink::longestFrame() {
    return std::min<std::size_t>({LineMeter::frameFor(m_writer->window(), m_report.window), m_socket->longestMessage(),
                                  m_plan.bus.buffer / 8, m_plan.maxRate.value_or(SIZE_MAX)});
}

/// How far what is sent may be ahead of the reports. Some of the buffer is left for probes and repeated frames.
std::uint64_t BusLink::mostAhead() const {
    const std::uint64_t buffer = m_plan.bus.buffer;
    const std::uint64_t window = std::min<std::uint64_t>(m_report.window, LineMeter::largestWindow);
    return isSilent() ? buffer - std::max<std::uint64_t>(buffer / 32, 16U << 10U)
                      : std::min(buffer / 2, std::max<std::uint64_t>(4 * window, leastAhead));
}

bool BusLink::congested() {
    return !m_socket || m_session.packed || awaitsTurn() ||
           m_session.gathered >= std::clamp<std::size_t>(2 * window(), leastAhead, 2U << 20U);
}

bool BusLink::send(const std::string& capture, const ChunkPtr& chunk) {
    if (congested()) {
        return false;
    }
    m_news.insert(capture); // A receiver that has lost its lane takes no chunk before a heartbeat.
    const std::uint64_t ahead = m_session.sender.position - m_session.reported + m_session.gathered;
    m_session.wantsTurn = m_session.wantsTurn || ahead + chunk->bytes().size() > leastBacklog;
    if (awaitsTurn()) {
        return false;
    }
    m_session.batch.chunks.emplace_back(capture, chunk);
    m_session.gathered += chunk->bytes().size();
    m_session.windows[capture].add(chunk->header().end());
    return true;
}

Feedback BusLink::feedback(const std::string& capture) {
    if (!m_session.greeted || m_refusal) {
        return {};
    }
    const auto stream = m_report.streams.find(capture);
    if (stream == m_report.streams.end() || stream->second.rules != m_plan.rules.at(capture)) {
        return m_heartbeats.contains(capture) ? throw Error(disagreement()) : Feedback();
    }
    Feedback feedback = stream->second.feedback;
    feedback.sendFrom = congested() ? Position{UINT64_MAX, 0} : m_session.windows[capture].end();
    return feedback;
}

void BusLink::flush() {
    if (!m_socket || !m_session.greeted) {
        return;
    }
    const Steady::time_point now = Steady::now();
    const bool hurried = std::exchange(m_hurries, m_connection->hurries()) != m_hurries;
    if (!isSilent() && (hurried || now >= std::min(m_repeatAt, m_promised))) {
        repeatHeartbeats();
    }
    if (!congested() && m_session.gathered == 0 && m_session.reported == m_session.sender.position &&
        std::exchange(m_session.wantsTurn, false)) {
        repeatHeartbeats();
    }
    const std::size_t small = m_session.smallBatches.size();
    const bool due = m_session.gathered >= leastAhead || small < freeSmallBatches ||
                     now - m_sealedAt >= std::min<Duration>(250ms * small, 1min);
    if (due && (!m_news.empty() || m_session.gathered > 0) && !m_session.packed &&
        m_session.sender.position - m_writer->sent() < window()) {
        seal();
    }
    cutFrames();
    const std::uint64_t before = m_writer->sent();
    m_writer->send(m_session.reported + mostAhead());
    if (m_writer->sent() != before) {
        m_awaitedSince = m_awaitedSince.value_or(now);
    }
}

void BusLink::seal() {
    wire::LinkBatch batch = std::exchange(m_session.batch, {});
    for (const std::string& capture : std::exchange(m_news, {})) {
        batch.heartbeats.push_back(m_heartbeats.at(capture));
        batch.heartbeats.back().skew += m_skew.ahead();
    }
    // After chunks one more batch follows soon, so that a receiver whose consumer has gone in mid-flow notices it soon.
    // A link that awaits its turn must notice soon, too, that the receiver has gone.
    const Duration nextWithin = std::min<Duration>(!batch.chunks.empty() ? 2s
                                                   : m_session.wantsTurn ? 10s
                                                                         : 1h,
                                                   m_plan.heartbeatInterval);
    const bool slow = window() <= 8 * LineMeter::smallestFrame || m_plan.maxRate;
    batch.wantsTurn = m_session.wantsTurn;
    m_session.packed.emplace(batch, nextWithin, slow);
    m_session.gathered = 0;
    m_sealedAt = Steady::now();
    m_promised = m_sealedAt + nextWithin;
}

/// Keeps the writer one window ahead of what it has sent.
void BusLink::cutFrames() {
    while (m_session.packed && m_session.sender.position - m_writer->sent() < m_writer->window()) {
        const bool first = !m_session.packed->isBegun();
        m_writer->add(m_session.packed->cut(m_session.sender, longestFrame()));
        if (m_session.packed->isDone()) {
            m_session.packed.reset();
            for (auto& [capture, window] : m_session.windows) {
                window.seal(m_session.sender.position);
            }
            if (first) {
                m_session.smallBatches.push_back(m_session.sender.position);
            }
            m_signal->raise(); // There is room for more now.
        }
    }
}

} // namespace redoweave::nats
