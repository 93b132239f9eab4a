#include "ui/session/Discards.h"

#include "engine/spi/Backend.h"
#include "engine/topology/MessageRoutes.h"
#include "ui/session/Workspace.h"

namespace redoweave::ui {
namespace {

/// The routes of captured changes, and of users' messages from those queues that also exist in `kept`.
std::vector<Route> waysOf(const Topology& topology, const Topology& kept) {
    std::vector<Route> ways = routesOf(topology);
    for (const QueueSpec& queue : topology.allQueues()) {
        if (kept.nodeOfQueue(queue.name) != nullptr) {
            appendAll(ways, MessageRoutes(topology, queue.name).routes);
        }
    }
    return ways;
}

/// The removed queues that lay on a route, and whose routes all still reach their applies in the draft.
Names bypassedQueues(const Topology& running, const Topology& draft) {
    if (std::ranges::all_of(running.allQueues(), [&](const QueueSpec& queue) { return draft.hasName(queue.name); })) {
        return {};
    }
    std::set<std::pair<std::string, std::string>> joined;
    for (const Route& way : waysOf(draft, draft)) {
        joined.emplace(way.capture, way.apply);
    }
    Names passed;
    Names cut;
    for (const Route& way : waysOf(running, draft)) {
        for (const std::string& wire : way.propagations) {
            (joined.contains({way.capture, way.apply}) ? passed : cut).insert(named(running.propagations, wire)->to);
        }
    }
    std::erase_if(passed, [&](const std::string& queue) { return draft.hasName(queue) || cut.contains(queue); });
    return passed;
}

} // namespace

Names slotsDroppedBy(const Topology& running, const Topology& draft) {
    Names captures;
    for (const CaptureSpec& capture : running.captures) {
        const NodeSpec* node = named(running.nodes, capture.node);
        const NodeSpec* kept = named(draft.nodes, nodeOf(draft, capture.name));
        if (node != nullptr && capabilitiesOf(*node).retainsLog &&
            (kept == nullptr || kept->name != node->name || kept->address.kind != node->address.kind)) {
            captures.insert(capture.name);
        }
    }
    return captures;
}

Discards discardsOf(const Topology& running, const Snapshot& snapshot, const Topology& draft) {
    const Names bypassed = bypassedQueues(running, draft);
    Discards discards;
    for (const PropagationSpec& wire : running.propagations) {
        const PropagationStatus* status = statusIn(snapshot.propagations, wire.name);
        if (status != nullptr && !draft.hasName(wire.name) && !bypassed.contains(wire.from) &&
            !bypassed.contains(wire.to)) {
            discards.messages += status->backlog.messages;
        }
    }
    const auto leaves = [&](const std::string& name) { return nodeOf(running, name) != nodeOf(draft, name); };
    for (const auto& [name, apply] : snapshot.applies) {
        discards.messages += leaves(name) ? apply.errors + apply.backlog.messages : 0;
    }
    for (const ClientSpec& client : running.clients) {
        const ClientStatus* status = statusIn(snapshot.clients, client.name);
        if (status != nullptr && (leaves(client.name) || named(draft.clients, client.name) == nullptr ||
                                  named(draft.clients, client.name)->queue != client.queue)) {
            discards.messages += status->errors + status->backlog.messages;
        }
    }
    const auto heldIn = [&](const std::string& queue) {
        std::uint64_t held = 0;
        for (const auto& [name, status] : snapshot.queues) {
            if (name == queue || name.starts_with(splitQueueName(queue, {}))) {
                held = std::max(held, status.messages);
            }
        }
        return held;
    };
    // Removing or moving a capture or a queue discards its stream, whoever has yet to read it.
    for (const CaptureSpec& capture : running.captures) {
        discards.messages = std::max(discards.messages, leaves(capture.name) ? heldIn(capture.queueName()) : 0);
    }
    for (const QueueSpec& queue : running.allQueues()) {
        const std::uint64_t held = leaves(queue.name) ? heldIn(queue.name) : 0;
        if (!bypassed.contains(queue.name)) {
            discards.messages = std::max(discards.messages, held);
        } else if (held > 0) {
            discards.bypassed.insert(queue.name);
        }
    }
    return discards;
}

} // namespace redoweave::ui
