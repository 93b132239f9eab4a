#include "engine/runtime/fleet/CommandRouting.h"

#include "engine/topology/Routes.h"
#include "engine/topology/Sites.h"

#include <algorithm>

namespace redoweave {
namespace {

/// Pending where the element is no obstacle.
BarrierOutcome obstacleAt(const std::string& element, const Topology& topology, const Snapshot& snapshot) {
    const auto site = snapshot.sites.find(siteOf(topology, element));
    if (site == snapshot.sites.end() || site->second.local) {
        return BarrierOutcome::Pending;
    }
    if (!site->second.reachable) {
        return snapshot.time - site->second.since > 20s ? BarrierOutcome::Blocked : BarrierOutcome::Pending;
    }
    const auto isIn = [&](State state, const auto&... statuses) {
        return ((statuses.contains(element) && statuses.at(element).condition.state == state) || ...);
    };
    if (isIn(State::Disabled, snapshot.captures, snapshot.propagations, snapshot.applies)) {
        return BarrierOutcome::Held;
    }
    return isIn(State::Failed, snapshot.captures, snapshot.propagations) ? BarrierOutcome::Blocked
                                                                         : BarrierOutcome::Pending;
}

} // namespace

std::string elementOf(const Command& command) {
    switch (command.route().runsAt) {
    case RunsAt::Element:
    case RunsAt::ElementAndUpstream:
        return subjectOf(command);
    case RunsAt::Error:
    case RunsAt::ErrorOrAll:
        return applyOfError(subjectOf(command));
    default:
        return {};
    }
}

std::set<std::string> sitesFor(const Topology& topology, const Command& command) {
    const RunsAt runsAt = command.route().runsAt;
    if (runsAt == RunsAt::Site) {
        return {subjectOf(command)};
    }
    const std::string element = elementOf(command);
    std::set<std::string> sites{siteOf(topology, element)};
    // A shared schedule has a switch at each site that uses it.
    for (const PropagationSpec& spec : topology.propagations) {
        if (!element.empty() && spec.schedule.shared == element) {
            sites.insert(siteOf(topology, spec.name));
        }
    }
    // A split frees each queue on the way to its propagation.
    for (const Route& route : runsAt == RunsAt::ElementAndUpstream ? routesOf(topology) : std::vector<Route>()) {
        const auto split = std::find(route.propagations.begin(), route.propagations.end(), element);
        for (auto name = route.propagations.begin(); split != route.propagations.end() && name != split; ++name) {
            sites.insert(siteOf(topology, *name));
        }
    }
    return sites;
}

BarrierState withRemoteObstacles(BarrierState state, const Topology& topology, const Snapshot& snapshot) {
    BarrierState remote;
    std::set<std::string> explained;
    for (const Route& route : routesOf(topology)) {
        if (!contains(state.waitingFor, route.apply)) {
            continue;
        }
        std::vector<std::string> way = concatenated({route.capture}, route.propagations);
        way.push_back(route.apply);
        const auto obstacle = std::ranges::find_if(way, [&](const std::string& element) {
            return obstacleAt(element, topology, snapshot) != BarrierOutcome::Pending;
        });
        if (obstacle == way.end()) {
            return state;
        }
        explained.insert(route.apply);
        remote.passage = std::max(remote.passage, obstacleAt(*obstacle, topology, snapshot));
        appendOnce(remote.waitingFor, *obstacle);
    }
    return explained.size() == state.waitingFor.size() && !explained.empty() ? remote : state;
}

} // namespace redoweave
