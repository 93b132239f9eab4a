#include "engine/propagation/Propagation.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/messages/Payloads.h"
#include "engine/topology/ScheduleWindows.h"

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

Propagation::Propagation(PropagationPlan plan, bool enabled, ScheduleState schedule, const Queue& source,
                         std::unique_ptr<Link> link, EventLog& events)
    : Stage(plan.name, enabled, events, link->isRemote() ? Thread::Pooled : Thread::Own), m_plan(std::move(plan)),
      m_schedule(std::move(schedule)), m_lanes(source.lanesOf(name())), m_link(std::move(link)) {
    for (Lane* lane : m_lanes) {
        lane->watchAsSubscriber(name(), wake());
        m_link->watch(lane->config().stream.capture, wake());
        m_senders.emplace_back(*lane, m_plan.rules);
    }
}

PropagationStatus Propagation::status() const {
    const SubscriberStatus figures = statusOf(name(), m_lanes, now());
    return {condition(),
            enabled(),
            figures.backlog,
            figures.taken,
            hasWindows() ? windowAt(m_plan.schedule, now(), m_schedule.firstStart) : std::nullopt,
            m_split,
            m_meter.pace()};
}

std::optional<Duration> Propagation::timeToWindow() const {
    if (!hasWindows()) {
        return again;
    }
    const Time time = now();
    const std::optional<ScheduleWindow> window = windowAt(m_plan.schedule, time, m_schedule.firstStart);
    return window ? std::optional(std::max(window->opens - time, again)) : std::nullopt;
}

bool Propagation::failsOnlyForOthers(const std::string& capture) const {
    bool others = false;
    for (const LaneSender& sender : m_senders) {
        if (sender.failing && sender.lane.config().stream.capture == capture) {
            return false;
        }
        others = others || sender.failing;
    }
    return others;
}

Condition Propagation::readiness() const {
    if (m_schedule.enabled && !*m_schedule.enabled) {
        return {State::Disabled, notices::scheduleOff(m_plan.sharedSchedule)};
    }
    const std::optional<Duration> wait = timeToWindow();
    return wait ? Condition{*wait > again ? State::Waiting : State::Running}
                : Condition{State::Waiting, notices::noWindowLeft()};
}

void Propagation::followSchedule() {
    betweenSteps([&] {
        if (started() && enabled()) {
            setCondition(readiness());
        }
    });
}

Duration Propagation::step() {
    Condition shown = readiness();
    if (shown.state != State::Running) {
        setCondition(shown);
        rest();
        return shown.state == State::Waiting ? std::min(timeToWindow().value_or(idle), idle) : idle;
    }

    // A link's trouble gets no back-off: keep polling, so as to resume as soon as it has passed.
    if (const std::optional<Link::Trouble> trouble = m_link->poll()) {
        shown = {trouble->notice.nature() == Nature::Transient ? State::Retrying : State::Failed, trouble->notice};
        if (!trouble->handsOver) {
            setCondition(shown);
            return idle;
        }
    }
    m_meter.begin();
    Duration pause = idle;
    bool full = false;
    const std::size_t first = m_firstSender;
    for (std::size_t i = 0; i < m_senders.size(); ++i) {
        LaneSender& sender = m_senders[(first + i) % m_senders.size()];
        try {
            if (sender.backOff.left() <= again) {
                const Outcome outcome = forward(sender, pause);
                pause = outcome == Outcome::Sent ? again : pause;
                m_firstSender = outcome == Outcome::Sent ? (first + i + 1) % m_senders.size() : m_firstSender;
                full = full || outcome == Outcome::Full;
                sender.backOff.succeeded();
            }
        } catch (const Error& error) {
            sender.backOff.failed(error.notice(), now()); // One stream's trouble does not stop the others.
        }
        sender.failing = sender.backOff.condition().has_value();
        if (sender.failing) {
            shown = *sender.backOff.condition();
            pause = std::min(pause, sender.backOff.left());
        }
    }
    m_link->flush();
    m_meter.end();
    setCondition(shown.state == State::Running && full && pause > again
                     ? Condition{State::Paused, notices::queueFull(m_plan.to)}
                     : shown);
    return pause;
}

void Propagation::rest() {
    if (m_listening.left() > again) {
        return;
    }
    try {
        m_link->poll();
        for (Lane* lane : m_lanes) {
            takeFeedback(*lane);
        }
        m_listening.succeeded();
    } catch (const Error& error) {
        m_listening.failed(error.notice(), now());
    }
}

Feedback Propagation::takeFeedback(Lane& lane) {
    Feedback feedback = m_link->feedback(lane.config().stream.capture);
    if (feedback.stream != 0 && feedback.stream == lane.streamId()) {
        lane.moveTo(name(), feedback.resumeAt, m_link->flowControl(lane.config().stream.capture).needsFrom);
        // The destination speaks only for the applies behind it.
        const std::set<std::string>& behind = m_plan.applies.at(lane.config().stream.capture);
        std::erase_if(feedback.applies, [&](const auto& apply) { return !behind.contains(apply.first); });
        lane.acknowledge(feedback.stream, feedback.applies);
    }
    return feedback;
}

/// Once the oldest message has waited out the latency, all queued messages are due. A copy does not wait.
bool Propagation::isDue(LaneSender& sender, const Feedback& feedback, Duration& pause) {
    if (m_plan.schedule.latency <= again || feedback.sendFrom.value_or(feedback.resumeAt) < sender.released) {
        return true;
    }
    for (const ChunkPtr& oldest : sender.lane.read(feedback.stream, feedback.sendFrom.value_or(feedback.resumeAt), 1)) {
        const Duration age = now() - sender.lastHeartbeat.skew - oldest->header().time;
        if (oldest->header().copy || age < again || age >= m_plan.schedule.latency) {
            sender.released = sender.lane.head();
            return true;
        }
        pause = std::min(pause, m_plan.schedule.latency - age);
    }
    return false;
}

Propagation::Outcome Propagation::forward(LaneSender& sender, Duration& pause) {
    Lane& lane = sender.lane;
    const Heartbeat heartbeat = lane.heartbeatFor(name());
    if (heartbeat.stream.id == 0) {
        return Outcome::Idle;
    }
    if (sender.lastHeartbeat != heartbeat) {
        m_link->send(heartbeat);
        sender.lastHeartbeat = heartbeat;
    }
    const Feedback feedback = takeFeedback(lane);
    if (feedback.full) {
        return feedback.resumeAt < lane.head() ? Outcome::Full : Outcome::Idle;
    }
    // With windows, flow control is ignored, so that each window carries all that it can.
    if ((!hasWindows() && m_link->flowControl(heartbeat.stream.capture).throttled) || !isDue(sender, feedback, pause)) {
        return Outcome::Idle;
    }

    bool sent = false;
    for (const ChunkPtr& chunk :
         lane.read(feedback.stream, feedback.sendFrom.value_or(feedback.resumeAt), bytesPerTurn)) {
        const bool leave = isCopyForOthers(*chunk, m_plan.applies.at(heartbeat.stream.capture));
        const ChunkPtr outgoing = leave ? chunk->emptied() : sender.filter.filtered(chunk, m_plan.toNode);
        if (lane.config().stream.messages || m_plan.payload != PayloadType::Lcrs) {
            requirePayloads(*outgoing, m_plan.to, m_plan.payload);
        }
        if (!m_link->send(heartbeat.stream.capture, outgoing)) {
            m_meter.stall();
            break;
        }
        m_meter.count(*chunk, *outgoing);
        lane.countSent(name(), outgoing->header());
        sent = true;
    }
    if (sent) {
        takeFeedback(lane);
    }
    return sent ? Outcome::Sent : Outcome::Idle;
}

} // namespace redoweave
