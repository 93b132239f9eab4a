#include "engine/transports/nats/BusReceiver.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/Subjects.h"

#include <utility>

namespace redoweave::nats {

BusReceiver::BusReceiver(SiteLinkPlan plan, Queue& destination, EventLog& events)
    : Stage(plan.propagation, true, events, Thread::Pooled), m_plan(std::move(plan)), m_reassembler(m_plan.fromSite) {
    for (const auto& [capture, rules] : m_plan.rules) {
        m_lanes[capture] = &destination.transitLane(capture);
        m_lanes[capture]->watchAsProducer(wake());
    }
}

Duration BusReceiver::step() {
    if (!m_connection) {
        m_connection = BusConnection::of(m_plan.bus, m_plan.toSite);
        m_connection->watch(wake());
        m_reader.emplace(m_plan, *m_connection, wake());
        m_seat.emplace(m_connection->turns(), wake());
    }
    if (m_reader->poll()) {
        m_reportWanted = true;
        report();
    }
    if (std::optional<Notice> notice = m_reader->takeRemark()) {
        remark(std::move(*notice));
    }
    constexpr int framesPerStep = 32;
    int frames = 0;
    for (; frames < framesPerStep; ++frames) {
        const std::optional<std::string> frame = m_batch ? std::string() : m_reader->take();
        if (!frame) {
            break;
        }
        if (take(*frame); m_batch) {
            return 20ms;
        }
    }
    const Steady::time_point next = std::min({takeTurns(), report(), m_reader->deadline(), Steady::now() + 1min});
    const std::optional<Notice> trouble = m_reader->trouble() ? m_reader->trouble() : m_trouble;
    setCondition(!trouble                                 ? State::Running
                 : trouble->nature() == Nature::Transient ? State::Retrying
                                                          : State::Failed,
                 trouble);
    return frames == framesPerStep ? again : std::max(std::chrono::ceil<Duration>(next - Steady::now()), again);
}

/// Goes on with the batch that waits, if there is one, and then ignores `frame`.
void BusReceiver::take(const std::string& frame) {
    try {
        if (!m_batch) {
            wire::Reassembler::Arrival arrival = m_reassembler.add(frame);
            m_connection->noteHeard(m_plan.fromSite);
            m_seat->count(frame.size());
            m_wantsTurn = arrival.batch ? arrival.batch->wantsTurn : m_wantsTurn;
            m_reader->expectWithin(arrival.batch ? arrival.nextWithin : 1s);
            m_reportWanted = m_reportWanted || arrival.isProbe || arrival.batch;
            const bool agrees = m_reassembler.taken().agreement == m_plan.agreement;
            if (!agrees || m_reassembler.isBroken()) {
                skipBacklog();
            }
            if (!agrees) {
                throw Error(notices::sitesDisagree(name(), m_plan.fromSite, m_plan.toSite));
            }
            m_batch = std::move(arrival.batch);
        }
        if (m_batch && fill(*m_batch)) {
            m_batch.reset();
        }
        m_trouble.reset();
    } catch (const Error& error) {
        m_batch.reset();
        m_reportWanted = true;
        if (notices::siteTooOld.matches(error.notice()) || notices::siteTooNew.matches(error.notice())) {
            m_connection->noteHeard(m_plan.fromSite, error.notice());
        }
        if (!notices::frameRefused.matches(error.notice())) {
            m_trouble = error.notice();
        } else if (Steady::now() >= m_nextRemark) {
            remark(error.notice());
            m_nextRemark = Steady::now() + 1min;
        }
    }
}

/// A lane refuses a chunk that does not continue it. The report shows the sender that, and any stream without a lane.
bool BusReceiver::fill(const wire::LinkBatch& batch) {
    for (Heartbeat heartbeat : batch.heartbeats) {
        if (const auto lane = m_lanes.find(heartbeat.stream.capture); lane != m_lanes.end()) {
            // Whose changes these are follows from the link that they came by, whatever the sender says.
            heartbeat.stream.origin = lane->second->config().stream.origin;
            heartbeat.stream.messages = lane->second->config().stream.messages;
            lane->second->receiveHeartbeat(heartbeat);
        }
    }
    m_firstBatchAt = m_firstBatchAt.value_or(Steady::now());
    for (const auto& [capture, chunk] : batch.chunks) {
        const auto lane = m_lanes.find(capture);
        if (lane == m_lanes.end()) {
            continue;
        }
        if (lane->second->offer(chunk)) {
            m_maySkip = true;
            m_filledAt = Steady::now();
        } else if (const Feedback feedback = lane->second->feedback(); chunk->header().end() > feedback.resumeAt) {
            // After a kill the lane may stand behind its applies, until they have said where they are.
            if (feedback.applies.empty() && !feedback.full && Steady::now() - *m_firstBatchAt < 3s) {
                return false;
            }
            skipBacklog();
        }
    }
    return true;
}

/// What follows a gap would be refused too, and on a slow line it would take long to fetch. The sender will repeat it.
void BusReceiver::skipBacklog() {
    if (std::exchange(m_maySkip, false)) {
        m_reader->skipBacklog();
    }
}

/// A link keeps another from beginning while its chunks wait to be applied, so that backlogs come as fast as they
/// are taken. A slow line holds the others up only for a moment, and a stopped apply for a few seconds.
Steady::time_point BusReceiver::takeTurns() {
    const std::optional<Steady::time_point> started = m_seat->startedAt();
    if (!started) {
        m_seat->setWanted(m_wantsTurn); // A turn that comes at once wakes this stage.
        return Steady::time_point::max();
    }
    const auto isTaken = [](const auto& lane) {
        const Feedback feedback = lane.second->feedback();
        return std::ranges::all_of(feedback.applies, [&](const auto& apply) {
            return Position{apply.second.synced, 0} >= feedback.resumeAt;
        });
    };
    const bool filled = m_filledAt > *started;
    const Steady::time_point latest = *started + (filled ? 3s : 600ms);
    const bool starting = Steady::now() < latest && !(filled && std::ranges::all_of(m_lanes, isTaken));
    m_seat->setStarting(starting);
    m_seat->setWanted(m_wantsTurn || starting);
    return starting ? latest : Steady::time_point::max();
}

Steady::time_point BusReceiver::report() {
    BusSocket* socket = m_reader->socket();
    if (socket == nullptr) {
        return Steady::time_point::max();
    }
    const wire::Sender& taken = m_reassembler.taken();
    wire::LinkReport report{{m_plan.agreement, taken.session, m_reported.taken.position},
                            {},
                            m_trouble,
                            m_reassembler.isBroken(),
                            m_reported.window,
                            m_seat->mustAsk()};
    bool full = false;
    for (const auto& [capture, lane] : m_lanes) {
        full = (report.streams[capture] = {lane->config().rules, lane->feedback()}).feedback.full || full;
    }
    // Progress within a batch is told only now and then.
    const std::uint64_t progress = taken.position - m_reported.taken.position;
    const bool put = report == m_reported && !m_reportWanted &&
                     progress < std::min<std::uint64_t>(m_plan.bus.buffer / 8, 64U << 10U);
    if (put && progress > 0 && Steady::now() < m_reportedAt + 1s) {
        return m_reportedAt + 1s;
    }
    if (!put || progress > 0) {
        report.taken.position = taken.position;
        report.window = std::max(m_reader->window(), m_seat->window());
        socket->publish(reportSubject(m_plan), wire::encode(report, now()));
        m_reported = std::move(report);
        m_reportedAt = Steady::now();
        m_reportWanted = false;
    }
    // Another lane may make room in the queue, which wakes nobody here.
    return full ? Steady::now() + idle : Steady::time_point::max();
}

} // namespace redoweave::nats
