#include "engine/runtime/commands/Barriers.h"

#include "engine/base/notices/Replication.h"
#include "engine/runtime/EngineCore.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t barriersKept = 1000;
/// A stage that has retried for this long, as on a locked database, counts as failed.
constexpr Duration patienceWithRetries = 20s;
constexpr Duration patienceWithPauses = 2s;
constexpr Duration patienceWithWindows = 1min;

/// In order of severity. `OtherElement` is a wait for another element, as for a full queue to drain.
enum class Obstacle { None, OtherElement, Switch, Failure };

bool forwards(const Wired<CapturePlan>& capture) {
    return capture.plan.appliedChanges.fate == AppliedChanges::Fate::Captured;
}

Obstacle obstacleAt(const Stage& stage) {
    const Condition condition = stage.condition();
    const State state = condition.state;
    const bool needsSomeone =
        state == State::Waiting && condition.notice && condition.notice->nature() == Nature::Lasting;
    if (state == State::Failed || needsSomeone ||
        (state == State::Retrying && stage.timeInState() > patienceWithRetries)) {
        return Obstacle::Failure;
    }
    if (state == State::Paused && stage.timeInState() > patienceWithPauses) {
        return Obstacle::OtherElement;
    }
    return state == State::Disabled ? Obstacle::Switch : Obstacle::None;
}

Obstacle obstacleAt(const Propagation& propagation, const std::string& capture) {
    if (propagation.condition().state == State::Waiting) {
        return propagation.timeToWindow().value_or(Duration::max()) > patienceWithWindows ? Obstacle::Switch
                                                                                          : Obstacle::None;
    }
    const Obstacle obstacle = obstacleAt(propagation);
    return obstacle == Obstacle::Failure && propagation.failsOnlyForOthers(capture) ? Obstacle::None : obstacle;
}

/// An apply that has failed for one origin still works for the others.
Obstacle obstacleAt(const Apply& apply, const StreamStatus& streamStatus) {
    if (streamStatus.stuck) {
        return Obstacle::Failure;
    }
    const Obstacle obstacle = apply.someOriginStuck() ? Obstacle::None : obstacleAt(apply);
    return obstacle == Obstacle::None && streamStatus.heldUp ? Obstacle::OtherElement : obstacle;
}

} // namespace

struct Barriers::RoundResult {
    std::set<std::string> moving;
    std::map<std::string, Obstacle> obstacles;

    /// Records a stage that has work left. Returns whether the stage can make progress.
    bool note(const Stage& stage, Obstacle obstacle) {
        if (obstacle == Obstacle::None) {
            moving.insert(stage.name());
        } else {
            obstacles[stage.name()] = obstacle;
        }
        return obstacle == Obstacle::None;
    }
};

Barriers::BarrierRound Barriers::newRound(bool forwardersOnly) const {
    BarrierRound round;
    for (const auto& [name, capture] : m_graph.captures) {
        if (!forwardersOnly || forwards(m_graph.wiring.captures.at(name))) {
            round.marks[name].ticket = capture.lane().askToLook(false);
        }
    }
    for (const auto& [name, enqueuer] : m_graph.enqueuers) {
        const auto feedsIt = [&queue = name](const auto& apply) {
            return apply.second.plan.enqueuesTo.contains(queue);
        };
        if (!forwardersOnly || std::ranges::any_of(m_graph.wiring.applies, feedsIt)) {
            round.marks[name].place = enqueuer.lane().heartbeat();
        }
    }
    std::map<std::string, std::uint64_t> tickets;
    for (auto& [name, apply] : m_graph.applies) {
        tickets[name] = forwardersOnly || m_graph.arrivals.empty() ? 0 : apply.askOriginsToLook();
    }
    for (const Route& route : m_graph.wiring.routes) {
        if (!forwardersOnly && !round.marks.contains(route.capture) && lastLaneOf(route) != nullptr) {
            round.remoteMarks[{route.capture, route.apply}].ticket = tickets[route.apply];
        }
    }
    return round;
}

Barriers::RoundResult Barriers::examine(BarrierRound& round) const {
    RoundResult findings;
    std::erase_if(round.marks, [&](const auto& mark) {
        return !m_graph.captures.contains(mark.first) && !m_graph.enqueuers.contains(mark.first);
    });
    for (auto& [name, mark] : round.marks) {
        if (m_graph.enqueuers.contains(name)) {
            continue;
        }
        const Capture& capture = m_graph.captures.at(name);
        // A reload has replaced the capture's lane, which does not know the old ticket.
        if (capture.lane().lastTicket() < mark.ticket) {
            mark = {capture.lane().askToLook(false)};
        }
        if (!mark.place && capture.lane().hasLooked(mark.ticket)) {
            mark.place = capture.lane().heartbeat();
            mark.passed.clear();
        }
        if (!mark.place) {
            findings.note(capture, obstacleAt(capture));
        }
    }
    for (const Route& route : m_graph.wiring.routes) {
        const auto mark = round.marks.find(route.capture);
        const auto remote = round.remoteMarks.find({route.capture, route.apply});
        if (mark != round.marks.end() && !crossesSites(route)) {
            follow(route, mark->second, findings);
        } else if (mark != round.marks.end() && mark->second.place) {
            followAcross(route, *lastLaneOf(route), mark->second, findings);
        } else if (const Lane* lane = remote != round.remoteMarks.end() ? lastLaneOf(route) : nullptr) {
            followAcross(route, *lane, remote->second, findings);
        }
    }
    return findings;
}

std::uint64_t Barriers::place(bool onward) {
    Barrier barrier{newRound(onward)};
    const std::scoped_lock lock(m_mutex);
    if (m_barriers.size() == barriersKept) {
        m_barriers.pop_front();
    }
    return m_barriers.emplace_back(randomId() >> 11U, std::move(barrier)).first;
}

BarrierState Barriers::check(std::uint64_t number) {
    const std::scoped_lock lock(m_mutex);
    auto* found = firstWhere(m_barriers, [&](const auto& entry) { return entry.first == number; });
    if (found == nullptr) {
        throw Error(notices::noSuchBarrier());
    }
    // A change passes each node that forwards by apply, and each apply that enqueues, once at most. So that many rounds
    // follow it to the end.
    Barrier& rounds = found->second;
    const auto& captures = m_graph.wiring.captures;
    const auto& applies = m_graph.wiring.applies;
    const auto lastRound = static_cast<std::size_t>(
        std::ranges::count_if(captures, [](const auto& capture) { return forwards(capture.second); }) +
        std::ranges::count_if(applies, [](const auto& apply) { return !apply.second.plan.enqueuesTo.empty(); }));
    RoundResult findings;
    for (std::size_t i = 0; i < rounds.size(); ++i) {
        RoundResult more = examine(rounds[i]);
        const std::vector<std::string> waitingFor = keysOf(more.obstacles);
        if (!more.moving.empty() || std::exchange(rounds[i].waitingFor, waitingFor) != waitingFor) {
            rounds.resize(i + 1);
        }
        if (more.moving.empty() && rounds.size() == i + 1 && i < lastRound) {
            rounds.push_back(newRound(true));
        }
        findings.moving.merge(more.moving);
        findings.obstacles.merge(more.obstacles);
    }

    BarrierState state{BarrierOutcome::Reached, {findings.moving.begin(), findings.moving.end()}};
    Obstacle worst = Obstacle::None;
    for (const auto& [name, obstacle] : findings.obstacles) {
        worst = std::max(worst, obstacle);
        state.waitingFor.push_back(name);
    }
    if (!findings.moving.empty() || worst == Obstacle::OtherElement) { // The awaited element still moves.
        state.passage = BarrierOutcome::Pending;
    } else if (worst != Obstacle::None) {
        state.passage = worst == Obstacle::Switch ? BarrierOutcome::Held : BarrierOutcome::Blocked;
    }
    return state;
}

/// Checks a route within this site. The stages downstream of an obstacle need only finish what got past it.
void Barriers::follow(const Route& route, StreamMark& mark, RoundResult& findings) const {
    const auto capture = m_graph.captures.find(route.capture);
    const Apply& apply = m_graph.applies.at(route.apply);
    const Heartbeat now = m_graph.originLane(route.capture).heartbeat();
    const Heartbeat& goal = mark.place ? *mark.place : now;
    const StreamStatus streamStatus = apply.streamStatus(route.capture);
    // After the origin's state was restored, the apply's SCN is of another history until a heartbeat says so.
    const bool otherHistory = streamStatus.scn > now.scn ||
                              (streamStatus.scn == goal.scn && streamStatus.run != goal.run && streamStatus.run != 0);
    const bool passed = streamStatus.stream == goal.stream.id && streamStatus.scn >= goal.scn && !otherHistory;
    if (goal.stream.id == 0 || (passed && !streamStatus.awaitsCopy && !streamStatus.stuck)) {
        // The target may just have been restored from a backup, so the apply must look at it once more.
        if (goal.stream.id != 0 && apply.condition().state == State::Running &&
            !apply.settle(mark.passed.try_emplace(route.apply, Steady::now()).first->second)) {
            findings.note(apply, Obstacle::None);
        }
        return;
    }
    mark.passed.erase(route.apply);

    // A copy that is awaited lies beyond the barrier, or has yet to be taken.
    Scn wanted = streamStatus.awaitsCopy ? now.scn : goal.scn;
    bool unhindered = true;
    // For a paused or disabled client, the barrier ends at the client's queue.
    const State state = apply.condition().state;
    const bool resting =
        m_graph.mailboxes.contains(route.apply) && (state == State::Paused || state == State::Disabled);
    bool awaitsClient = resting;
    if (const Obstacle obstacle = capture != m_graph.captures.end() ? obstacleAt(capture->second) : Obstacle::None;
        obstacle != Obstacle::None && (streamStatus.awaitsCopy || !mark.place)) {
        unhindered = findings.note(capture->second, obstacle);
    }
    for (const std::string& name : route.propagations) {
        const Propagation& propagation = m_graph.propagations.at(name);
        const Lane& far = *m_graph.queues.at(m_graph.wiring.propagations.at(name).plan.to).laneOf(route.capture);
        const Heartbeat heard = far.heartbeat();
        const Scn arrived = far.head().scn;
        const bool introduced = heard.stream.id == goal.stream.id && heard.kept.contains(route.apply);
        const bool delivered = introduced && arrived >= wanted;
        if (delivered && !otherHistory) {
            continue;
        }
        awaitsClient = false;
        if (const Obstacle obstacle = obstacleAt(propagation, route.capture); obstacle != Obstacle::None) {
            unhindered = findings.note(propagation, obstacle);
            wanted = introduced ? std::min(wanted, arrived) : 0;
        } else if (unhindered && !delivered && (resting || obstacleAt(apply, streamStatus) == Obstacle::None)) {
            findings.note(propagation, obstacle);
        }
    }
    if (const Obstacle obstacle = resting ? Obstacle::Switch : obstacleAt(apply, streamStatus);
        !awaitsClient && (unhindered || obstacle != Obstacle::None || streamStatus.scn < wanted)) {
        findings.note(apply, obstacle);
    }
}

bool Barriers::crossesSites(const Route& route) const {
    return std::ranges::any_of(route.propagations,
                               [&](const std::string& name) { return m_graph.wiring.departures.contains(name); });
}

const Lane* Barriers::lastLaneOf(const Route& route) const {
    const Wiring& wiring = m_graph.wiring;
    for (auto name = route.propagations.rbegin(); name != route.propagations.rend(); ++name) {
        if (const auto arrival = wiring.arrivals.find(*name); arrival != wiring.arrivals.end()) {
            return m_graph.queues.at(arrival->second.plan.to).laneOf(route.capture);
        }
        if (const auto own = wiring.propagations.find(*name); own != wiring.propagations.end()) {
            return m_graph.queues.at(wiring.departures.contains(*name) ? own->second.plan.from : own->second.plan.to)
                .laneOf(route.capture);
        }
    }
    return nullptr;
}

/// Checks a route that crosses sites, from heartbeats and acknowledgements. Where the route ends here, the apply has
/// its origin poll the log. A site on the way waits for a heartbeat that is newer than the barrier.
void Barriers::followAcross(const Route& route, const Lane& lane, StreamMark& mark, RoundResult& findings) const {
    const auto apply = m_graph.applies.find(route.apply);
    const bool endsHere = apply != m_graph.applies.end();
    const Heartbeat heartbeat = lane.heartbeat();
    const bool fresh =
        endsHere ? apply->second.isAnswered(mark.ticket, heartbeat)
                 : lane.config().stream.messages ||
                       Clock::system().now() - (heartbeat.time + heartbeat.skew) <= Steady::now() - mark.placed;
    if (!mark.place && heartbeat.stream.id != 0 && fresh) {
        mark.place = heartbeat;
    }
    const StreamInfo& stream = mark.place ? mark.place->stream : heartbeat.stream;
    if (stream.id == 0 && lane.config().stream.messages && !m_graph.wiring.announced.contains(route.capture)) {
        return;
    }
    const std::optional<Acknowledgement> ack = lane.heardFrom(route.apply);
    if (mark.place && heartbeat.stream.id == stream.id && ack && ack->synced >= mark.place->scn && !ack->copy &&
        !ack->stuck) {
        return;
    }

    bool unhindered = true;
    for (const std::string& name : route.propagations) {
        const auto own = m_graph.propagations.find(name);
        const auto stage = m_graph.stages.find(name);
        if (const Obstacle obstacle = own != m_graph.propagations.end() ? obstacleAt(own->second, route.capture)
                                      : stage != m_graph.stages.end()   ? obstacleAt(*stage->second)
                                                                        : Obstacle::None;
            obstacle != Obstacle::None) {
            unhindered = findings.note(*stage->second, obstacle);
        }
    }
    const Obstacle atEnd = endsHere            ? obstacleAt(apply->second, apply->second.streamStatus(route.capture))
                           : ack && ack->stuck ? Obstacle::Failure
                                               : Obstacle::None;
    if (atEnd != Obstacle::None) {
        findings.obstacles[route.apply] = atEnd;
    } else if (unhindered) {
        findings.moving.insert(route.apply);
    }
}

std::uint64_t command::PlaceBarrier::run(EngineCore& engine) {
    if (!engine.running) {
        throw Error(notices::noSuchBarrier());
    }
    return engine.barriers.place();
}

BarrierState command::CheckBarrier::run(EngineCore& engine) const {
    return engine.barriers.check(barrier);
}

} // namespace redoweave
