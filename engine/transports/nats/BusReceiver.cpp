#include "engine/transports/nats/BusReceiver.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/transports/nats/NatsNotices.h"

namespace redoweave::nats {
namespace {

Receive batchesOf(BusConnection& connection, const SiteLinkPlan& plan) {
    const std::string subject = subjectOf(plan.bus, "data", plan.names());
    connection.provideStream(subject);
    return connection.consume(subject);
}

} // namespace

BusReceiver::Session::Session(const SiteLinkPlan& plan, const SignalPtr& signal)
    : connection(plan.bus, plan.toSite), receiveThread(batchesOf(connection, plan), signal),
      reassembler(plan.fromSite) {}

BusReceiver::BusReceiver(SiteLinkPlan plan, Queue& destination, EventLog& events)
    : Stage(plan.propagation, true, events), m_plan(std::move(plan)), m_taken{m_plan.agreement} {
    for (const auto& [capture, rules] : m_plan.rules) {
        m_lanes[capture] = &destination.transitLane(capture);
        m_lanes[capture]->watchAsProducer(wake());
    }
}

Duration BusReceiver::step() {
    Session& session = m_session ? *m_session : m_session.emplace(m_plan, wake());
    const std::optional<Delivery> delivery = session.receiveThread.take();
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

void BusReceiver::take(const std::string& frame) {
    try {
        const auto whole = m_session->reassembler.add(frame);
        if (!whole || (whole->first.session == m_taken.session && whole->first.number <= m_taken.number)) {
            return;
        }
        if (whole->first.agreement != m_plan.agreement) {
            throw Error(notices::sitesDisagree(name(), m_plan.fromSite, m_plan.toSite));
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

/// A lane refuses a chunk that does not continue it. The report shows the sender that, and any stream without a lane.
void BusReceiver::fill(const wire::LinkBatch& batch) {
    for (const Heartbeat& heartbeat : batch.heartbeats) {
        if (const auto lane = m_lanes.find(heartbeat.stream.capture); lane != m_lanes.end()) {
            lane->second->receiveHeartbeat(heartbeat);
        }
    }
    for (const auto& [capture, chunk] : batch.chunks) {
        if (const auto lane = m_lanes.find(capture); lane != m_lanes.end()) {
            lane->second->offer(chunk);
        }
    }
}

void BusReceiver::report() {
    wire::LinkReport report{m_taken, {}, m_trouble};
    for (const auto& [capture, lane] : m_lanes) {
        report.streams[capture] = {lane->config().rules, lane->feedback()};
    }
    if (report != m_session->reported || Steady::now() - m_session->reportedAt > 700ms) {
        m_session->connection.publish(subjectOf(m_plan.bus, "back", m_plan.names()), wire::encode(report, now()));
        m_session->reported = std::move(report);
        m_session->reportedAt = Steady::now();
    }
}

} // namespace redoweave::nats
