#include "engine/runtime/wiring/Stranding.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Edits.h"
#include "engine/features/retire/Retirement.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"

#include <algorithm>

namespace redoweave {
namespace {

/// The first of a route's lanes that is here, which holds all that the later ones do. Null where none is.
Lane* firstLaneOf(const StageGraph& graph, const Topology& topology, const Route& route) {
    std::vector<std::string> queues{firstQueueOf(topology, route.capture)};
    for (const std::string& name : route.propagations) {
        queues.push_back(named(topology.propagations, name)->to);
    }
    const auto* here = firstWhere(queues, [&](const std::string& queue) { return graph.queues.contains(queue); });
    return here != nullptr ? graph.queues.at(*here).laneOf(route.capture) : nullptr;
}

Undelivered owedOn(const StageGraph& graph, const Route& route, Lane& lane) {
    // An apply acknowledges only what it has synced, which may be a moment behind what it shows.
    const auto apply = graph.applies.find(route.apply);
    const StreamStatus streamStatus =
        apply != graph.applies.end() ? apply->second.streamStatus(route.capture) : StreamStatus();
    const Heartbeat heartbeat = lane.heartbeat();
    // After a kill, the apply's own lane may not have been stored.
    const bool fits = streamStatus.stream == heartbeat.stream.id ||
                      (streamStatus.unmatched == heartbeat.stream.id && streamStatus.scn <= heartbeat.scn);
    const auto [delivered, messages] = lane.owedTo(route.apply, fits ? streamStatus.scn : 0);
    const std::optional<Acknowledgement> ack = lane.heardFrom(route.apply);
    // Nothing is kept for an apply that has fallen behind the archive, and yet it lacks changes.
    const bool follows = ack && !ack->copy && !ack->stuck && ack->synced >= heartbeat.earliest;
    return {.from = route.capture,
            .to = route.apply,
            .messages = messages,
            .atOrigin = graph.captures.contains(route.capture) || graph.enqueuers.contains(route.capture),
            .current = heartbeat.stream.messages || follows,
            .latest = heartbeat.scn,
            .delivered = delivered};
}

/// Adds what has left the lanes: the errors of origins that no longer reach their apply, and what waits in mailboxes.
void addTaken(StageGraph& graph, const Topology& before, const Topology& after, std::vector<Undelivered>& found) {
    const Wiring next(after);
    for (const auto& [name, apply] : graph.applies) {
        const bool stays = nodeOfEnd(before, name) == nodeOfEnd(after, name);
        std::map<std::string, std::uint64_t> errors;
        for (const QueuedError& error : apply.errors()) {
            ++errors[error.origin];
        }
        const auto hears = [](const ApplyPlan& plan, const std::string& node) {
            return std::ranges::any_of(plan.origins, [&](const auto& origin) { return origin.second.node == node; });
        };
        for (const auto& [origin, count] : errors) {
            if (!stays ||
                (hears(graph.wiring.applies.at(name).plan, origin) && !hears(next.applies.at(name).plan, origin))) {
                found.push_back({.from = origin, .to = name, .errors = count});
            }
        }
        if (const auto mailbox = graph.mailboxes.find(name); !stays && mailbox != graph.mailboxes.end()) {
            found.push_back({.to = name, .messages = mailbox->second->backlog({}).messages});
        }
    }
}

/// State does not follow a node to another site. A site that `after` lacks may only have been given a new name.
void addLeftBehind(StageGraph& graph, const Topology& after, const std::string& site, std::vector<Undelivered>& found) {
    if (!contains(sitesOf(after), site)) {
        return;
    }
    const auto leaves = [&](const std::string& element) {
        const std::string next = siteOf(after, element);
        return !next.empty() && next != site;
    };
    const auto add = [&](const Undelivered& held) {
        const auto isSame = [&](const Undelivered& other) { return other.from == held.from && other.to == held.to; };
        if (std::ranges::none_of(found, isSame)) {
            found.push_back(held);
        }
    };
    for (const auto& [queue, enqueuer] : graph.enqueuers) {
        if (enqueuer.lane().config().subscribers.empty() && leaves(queue)) {
            add({.from = queue, .messages = enqueuer.lane().owedTo({}, 0).second});
        }
    }
    for (const Route& route : graph.wiring.routes) {
        if ((graph.captures.contains(route.capture) || graph.enqueuers.contains(route.capture)) &&
            leaves(route.capture)) {
            add(owedOn(graph, route, graph.originLane(route.capture)));
        }
    }
    for (auto& [client, mailbox] : graph.mailboxes) {
        if (leaves(client)) {
            add({.to = client, .messages = mailbox->backlog({}).messages});
        }
    }
}

} // namespace

/// Counts from upstream to downstream, so that a message which moves meanwhile is not missed.
std::vector<Undelivered> strandedBy(StageGraph& graph, const Topology& before, const Topology& after) {
    std::vector<Undelivered> found;
    for (const auto& [queue, enqueuer] : graph.enqueuers) {
        if (enqueuer.lane().config().subscribers.empty() &&
            sourceOfStream(before, queue) != sourceOfStream(after, queue)) {
            found.push_back({.from = queue, .messages = enqueuer.lane().owedTo({}, 0).second, .atOrigin = true});
        }
    }
    for (const Route& route : routesCut(before, after)) {
        if (Lane* lane = firstLaneOf(graph, before, route)) {
            found.push_back(owedOn(graph, route, *lane));
        }
    }
    addTaken(graph, before, after, found);
    return found;
}

std::vector<Undelivered> awaitingDrain(StageGraph& graph, const Topology& before, const Topology& after) {
    std::map<std::string, std::uint64_t> unanswered;
    for (const Route& route : routesCut(before, after)) {
        if (graph.captures.contains(route.capture)) {
            unanswered[route.capture] = graph.originLane(route.capture).askToLook(true);
        }
    }
    const auto deadline = Steady::now() + 1s;
    for (; !unanswered.empty() && Steady::now() < deadline; std::this_thread::sleep_for(5ms)) {
        std::erase_if(unanswered,
                      [&](const auto& look) { return graph.originLane(look.first).hasLooked(look.second); });
    }
    std::vector<Undelivered> found = strandedBy(graph, before, after);
    std::erase_if(found,
                  [](const Undelivered& held) { return !held.atOrigin && held.errors == 0 && !held.from.empty(); });
    for (Undelivered& held : found) {
        held.current = held.current && !unanswered.contains(held.from);
    }
    return found;
}

void refuseToStrand(StageGraph& graph, const Topology& before, const Topology& after, const std::string& site) {
    const Topology next = asStored(after);
    std::vector<Undelivered> stranded = strandedBy(graph, asStored(before), next);
    addLeftBehind(graph, next, site, stranded);
    refuseToStrand(std::move(stranded), before);
}

void refuseToStrand(std::vector<Undelivered> stranded, const Topology& before) {
    std::erase_if(stranded, [](const Undelivered& held) { return held.messages + held.errors == 0; });
    const StoredNames names(before);
    for (Undelivered& held : stranded) {
        held.from = names.shown(held.from);
        held.to = names.shown(held.to);
    }
    if (!stranded.empty()) {
        throw Error(notices::editStrands(countOf(stranded), listOf(stranded)));
    }
}

} // namespace redoweave
