#include "engine/transport/nats/Arrival.h"

#include "engine/support/Error.h"
#include "engine/support/notices/Sites.h"

namespace redoweave::nats {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

Receive batchesOf(Connection& connection, const Crossing& crossing) {
    const std::string subject = subjectOf(crossing.bus, "data", crossing.names());
    connection.provideStream(subject);
    return connection.consume(subject);
}

} // namespace

Arrival::Session::Session(const Crossing& crossing, const SignalPtr& signal)
    : connection(crossing.bus, crossing.toSite), pump(batchesOf(connection, crossing), signal),
      assembly(crossing.fromSite) {}

Arrival::Arrival(Crossing crossing, Queue& destination, EventLog& events)
    : Stage(crossing.propagation, true, events), m_crossing(std::move(crossing)), m_taken{m_crossing.agreement} {
    for (const auto& [capture, rules] : m_crossing.rules) {
        m_lanes[capture] = &destination.transitLane(capture);
        m_lanes[capture]->watchAsProducer(wake());
    }
}

Duration Arrival::step() {
    Session& session = m_session ? *m_session : m_session.emplace(m_crossing, wake());
    const std::optional<Delivery> delivery = session.pump.take();
    if (delivery) {
        take(delivery->bytes);
    }
    report();
    setCondition(!m_trouble                                 ? State::Running
                 : m_trouble->nature() == Nature::Transient ? State::Retrying
                                                            : State::Failed,
                 m_trouble);
    return delivery ? again : idle;
}

void Arrival::take(const std::string& frame) {
    try {
        const auto whole = m_session->assembly.add(frame);
        if (!whole || (whole->first.session == m_taken.session && whole->first.number <= m_taken.number)) {
            return;
        }
        if (whole->first.agreement != m_crossing.agreement) {
            throw Error(notices::sitesDisagree(name(), m_crossing.fromSite, m_crossing.toSite));
        }
        m_taken = whole->first;
        fill(whole->second);
        m_trouble.reset();
    } catch (const Error& error) {
        if (!notices::frameRefused.matches(error.notice())) {
            m_trouble = error.notice();
        } else if (Steady::now() >= m_nextRemark) {
            remark(error.notice());
            m_nextRemark = Steady::now() + 1min;
        }
    }
}

/// A lane refuses what does not continue it. The sender sees that from the report, as it does a stream that has no
/// lane.
void Arrival::fill(const wire::Batch& batch) {
    for (const Heartbeat& heartbeat : batch.heartbeats) {
        if (const auto lane = m_lanes.find(heartbeat.stream.capture); lane != m_lanes.end()) {
            lane->second->hear(heartbeat);
        }
    }
    for (const auto& [capture, chunk] : batch.chunks) {
        if (const auto lane = m_lanes.find(capture); lane != m_lanes.end()) {
            lane->second->offer(chunk);
        }
    }
}

void Arrival::report() {
    wire::Report report{m_taken, {}, m_trouble};
    for (const auto& [capture, lane] : m_lanes) {
        report.streams[capture] = {lane->config().rules, lane->feedback()};
    }
    if (report != m_session->reported || Steady::now() - m_session->reportedAt > 700ms) {
        m_session->connection.publish(subjectOf(m_crossing.bus, "back", m_crossing.names()),
                                      wire::encode(report, now()));
        m_session->reported = std::move(report);
        m_session->reportedAt = Steady::now();
    }
}

} // namespace redoweave::nats
