#include "engine/propagation/Propagation.h"

#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::size_t bytesPerTurn = 2U << 20U;

bool isCopyForOthers(const Chunk& chunk, const std::set<std::string>& applies) {
    const std::optional<CopyLabel>& copy = chunk.header().copy;
    return copy && std::none_of(copy->requests.begin(), copy->requests.end(),
                                [&](const auto& request) { return applies.contains(request.first); });
}

} // namespace

Propagation::Propagation(const PropagationSpec& spec, bool enabled, const Queue& source, std::unique_ptr<Link> link,
                         EventLog& events)
    : Stage(spec.name, enabled, events), m_destination(spec.to), m_lanes(source.lanesOf(spec.name)),
      m_link(std::move(link)) {
    for (Lane* lane : m_lanes) {
        lane->watchAsSubscriber(wake());
        m_link->watch(lane->config().stream.capture, wake());
    }
}

PropagationStatus Propagation::status() const {
    const SubscriberStatus figures = statusOf(name(), m_lanes, now());
    return {condition(), enabled(), figures.backlog, figures.taken};
}

Duration Propagation::step() {
    bool sent = false;
    bool full = false;
    std::optional<Notice> failure;
    for (Lane* lane : m_lanes) {
        try {
            const Outcome outcome = forward(*lane);
            sent = sent || outcome == Outcome::Sent;
            full = full || outcome == Outcome::Full;
        } catch (const Error& error) {
            failure = error.notice(); // One stream's trouble does not stop the others.
        }
    }
    if (failure) {
        setCondition(failure->nature() == Nature::Transient ? State::Retrying : State::Failed, failure);
    } else if (full && !sent) {
        setCondition(State::Paused, notices::queueFull(m_destination));
    } else {
        setCondition(State::Running);
    }
    return sent ? again : idle;
}

void Propagation::rest() {
    for (Lane* lane : m_lanes) {
        listen(*lane);
    }
}

Feedback Propagation::listen(Lane& lane) {
    Feedback feedback = m_link->feedback(lane.config().stream.capture);
    if (feedback.stream != 0 && feedback.stream == lane.heartbeat().stream.id) {
        lane.moveTo(name(), feedback.resumeAt);
        lane.acknowledge(feedback.stream, feedback.applies);
    }
    return feedback;
}

Propagation::Outcome Propagation::forward(Lane& lane) {
    const Heartbeat heartbeat = lane.heartbeat();
    if (heartbeat.stream.id == 0) {
        return Outcome::Idle;
    }
    if (Heartbeat& last = m_lastHeartbeats[&lane]; last != heartbeat) {
        m_link->send(heartbeat);
        last = heartbeat;
    }
    const Feedback feedback = listen(lane);
    if (feedback.full) {
        return feedback.resumeAt < lane.head() ? Outcome::Full : Outcome::Idle;
    }
    bool sent = false;

    for (const ChunkPtr& chunk : lane.read(feedback.stream, feedback.resumeAt, bytesPerTurn)) {
        const bool leave = isCopyForOthers(*chunk, lane.config().subscribers.at(name()));
        const ChunkPtr outgoing = leave ? chunk->emptied() : chunk;
        if (!m_link->send(heartbeat.stream.capture, outgoing)) {
            break;
        }
        lane.countSent(name(), outgoing->header());
        sent = true;
    }
    if (sent) {
        listen(lane);
    }
    return sent ? Outcome::Sent : Outcome::Idle;
}

} // namespace redoweave
