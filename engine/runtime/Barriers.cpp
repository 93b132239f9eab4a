#include "engine/runtime/Barriers.h"

#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t barriersKept = 1000;
/// A lock that has lasted this long is not about to go.
constexpr Duration patienceWithRetries = 20s;
constexpr Duration patienceWithPauses = 2s;

enum class Obstacle { None, FullQueue, Switch, Failure };

Obstacle obstacleAt(const Stage& stage) {
    const State state = stage.condition().state;
    if (state == State::Failed || (state == State::Retrying && stage.timeInState() > patienceWithRetries)) {
        return Obstacle::Failure;
    }
    if (state == State::Paused && stage.timeInState() > patienceWithPauses) {
        return Obstacle::FullQueue;
    }
    return state == State::Disabled ? Obstacle::Switch : Obstacle::None;
}

/// An apply that has failed for one origin still works for the others.
Obstacle obstacleAt(const Apply& apply, const Reach& reach) {
    if (reach.stuck) {
        return Obstacle::Failure;
    }
    return apply.someOriginStuck() ? Obstacle::None : obstacleAt(apply);
}

} // namespace

struct Barriers::Findings {
    std::set<std::string> moving;
    std::map<std::string, Obstacle> obstacles;

    /// Notes a stage that has work left. Returns whether it will do it.
    bool note(const Stage& stage, Obstacle obstacle) {
        if (obstacle == Obstacle::None) {
            moving.insert(stage.name());
        } else {
            obstacles[stage.name()] = obstacle;
        }
        return obstacle == Obstacle::None;
    }
};

std::uint64_t Barriers::place() {
    Barrier barrier;
    for (auto& [name, capture] : m_network.captures) {
        barrier[name].ticket = capture.askToLook();
    }
    const std::scoped_lock lock(m_mutex);
    if (m_barriers.size() == barriersKept) {
        m_barriers.pop_front();
    }
    return m_barriers.emplace_back(randomId() >> 11U, std::move(barrier)).first;
}

BarrierState Barriers::check(std::uint64_t number) {
    const std::scoped_lock lock(m_mutex);
    const auto found =
        std::find_if(m_barriers.begin(), m_barriers.end(), [&](const auto& entry) { return entry.first == number; });
    if (found == m_barriers.end()) {
        throw Error(notices::noSuchBarrier());
    }
    Findings findings;
    for (auto& [name, mark] : found->second) {
        const Capture& capture = m_network.captures.at(name);
        if (!mark.place && capture.hasLooked(mark.ticket)) {
            mark.place = capture.lane().heartbeat();
        }
        if (!mark.place) {
            findings.note(capture, obstacleAt(capture));
        }
    }
    for (const Route& route : m_network.routes) {
        follow(route, found->second.at(route.capture), findings);
    }

    BarrierState state{Passage::Reached, {findings.moving.begin(), findings.moving.end()}};
    Obstacle worst = Obstacle::None;
    for (const auto& [name, obstacle] : findings.obstacles) {
        worst = std::max(worst, obstacle);
        state.waitingFor.push_back(name);
    }
    if (!findings.moving.empty() || worst == Obstacle::FullQueue) { // With nothing in its way, a full queue drains.
        state.passage = Passage::Pending;
    } else if (worst != Obstacle::None) {
        state.passage = worst == Obstacle::Switch ? Passage::Held : Passage::Blocked;
    }
    return state;
}

/// Past an obstacle, the stages that follow need only finish what got through.
void Barriers::follow(const Route& route, const Mark& mark, Findings& findings) const {
    const Capture& capture = m_network.captures.at(route.capture);
    const Apply& apply = m_network.applies.at(route.apply);
    const Heartbeat now = capture.lane().heartbeat();
    const Heartbeat& goal = mark.place ? *mark.place : now;
    const Reach reach = apply.reach(route.capture);
    // After the origin's state went back, the apply's SCN is of another history, and only a heartbeat can tell it so.
    const bool otherHistory = reach.scn > now.scn || (reach.scn == goal.scn && reach.run != goal.run && reach.run != 0);
    const bool passed = reach.stream == goal.stream.id && reach.scn >= goal.scn && !otherHistory;
    if (goal.stream.id == 0 || (passed && !reach.awaitsCopy && !reach.stuck)) {
        return;
    }

    // A copy that is awaited lies beyond the barrier, or has yet to be taken.
    Scn wanted = reach.awaitsCopy ? now.scn : goal.scn;
    bool unhindered = true;
    if (const Obstacle obstacle = obstacleAt(capture);
        obstacle != Obstacle::None && (reach.awaitsCopy || !mark.place)) {
        unhindered = findings.note(capture, obstacle);
    }
    for (const std::string& name : route.propagations) {
        const Propagation& propagation = m_network.propagations.at(name);
        const Lane& far = *m_network.arrivals.at({name, route.capture});
        const Heartbeat heard = far.heartbeat();
        const Scn arrived = far.head().scn;
        const bool introduced = heard.stream.id == goal.stream.id && heard.kept.contains(route.apply);
        if (introduced && arrived >= wanted && !otherHistory) {
            continue;
        }
        if (const Obstacle obstacle = obstacleAt(propagation); obstacle != Obstacle::None) {
            unhindered = findings.note(propagation, obstacle);
            wanted = introduced ? std::min(wanted, arrived) : 0;
        } else if (unhindered && obstacleAt(apply, reach) == Obstacle::None) {
            findings.note(propagation, obstacle);
        }
    }
    if (const Obstacle obstacle = obstacleAt(apply, reach);
        unhindered || obstacle != Obstacle::None || reach.scn < wanted) {
        findings.note(apply, obstacle);
    }
}

} // namespace redoweave
