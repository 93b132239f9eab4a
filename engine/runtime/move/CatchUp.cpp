#include "engine/runtime/move/CatchUp.h"

#include "engine/base/notices/Moves.h"
#include "engine/runtime/commands/BarrierCommands.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Spelling.h"

#include <thread>
#include <utility>

namespace redoweave {
namespace {

/// An apply that has waited behind a cut-over's own DDL counts as failed until it tries again.
constexpr auto patienceWithFailures = 2500ms;

/// The elements on the ways to an apply, and on those to the nodes that forward to it what they apply.
std::set<std::string> upstreamOf(const Topology& topology, const std::string& apply) {
    const std::vector<Route> routes = routesOf(topology);
    std::set<std::string> elements{apply};
    for (std::size_t known = 0; std::exchange(known, elements.size()) < elements.size();) {
        for (const Route& route : routes) {
            if (elements.contains(route.apply)) {
                elements.insert(route.capture);
                elements.insert(route.propagations.begin(), route.propagations.end());
                const NodeSpec& origin = *named(topology.nodes, named(topology.captures, route.capture)->node);
                for (const ApplySpec& earlier : topology.applies) {
                    if (origin.forward == Forward::Apply && earlier.node == origin.name) {
                        elements.insert(earlier.name);
                    }
                }
            }
        }
    }
    return elements;
}

} // namespace

std::optional<Notice> catchUp(Client& engine, const Topology& topology, const std::string& apply,
                              const std::function<void(const std::vector<std::string>&)>& onWait) {
    const std::set<std::string> ours = upstreamOf(topology, apply);
    const std::uint64_t barrier = engine.ask(command::PlaceBarrier());
    Steady::duration stuck{}; // In all, since an element that fails at each try seems to move in between.
    for (Steady::time_point last = Steady::now();; std::this_thread::sleep_for(5ms)) {
        const BarrierState state = engine.ask(command::CheckBarrier{barrier});
        const auto awaited =
            allWhere(state.waitingFor, [&](const std::string& element) { return ours.contains(element); });
        if (state.passage == BarrierOutcome::Reached || (state.passage != BarrierOutcome::Pending && awaited.empty())) {
            return std::nullopt;
        }
        const Steady::time_point before = std::exchange(last, Steady::now());
        stuck += state.passage == BarrierOutcome::Pending ? Steady::duration() : last - before;
        if (stuck > patienceWithFailures) {
            return notices::changesHeldUp(joined(awaited));
        }
        onWait(awaited.empty() ? state.waitingFor : awaited);
    }
}

std::vector<Notice> faultsOfApply(const Snapshot& snapshot, const std::string& apply) {
    const ApplyStatus status = entryOrDefault(snapshot.applies, apply);
    std::vector<Notice> faults;
    if (status.errors > 0) {
        faults.push_back(notices::errorsQueued(apply, status.errors));
    }
    for (const auto& [name, origin] : status.origins) {
        if (origin.condition.notice && (origin.condition.state == State::Failed || !origin.lacking.empty())) {
            appendOnce(faults, *origin.condition.notice);
        }
        appendAllOnce(faults, origin.alerts);
    }
    return faults;
}

} // namespace redoweave
