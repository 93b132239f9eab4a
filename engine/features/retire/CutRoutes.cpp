#include "engine/features/retire/CutRoutes.h"

#include "engine/topology/MessageRoutes.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"

#include <algorithm>
#include <set>

namespace redoweave {
namespace {

/// The routes of captured changes, and then those of each queue's messages.
std::vector<Route> allRoutesOf(const Topology& topology) {
    std::vector<Route> routes = routesOf(topology);
    const std::vector<std::string> queues = namesOf(topology.allQueues());
    for (const std::string& queue : std::set(queues.begin(), queues.end())) {
        appendAll(routes, MessageRoutes(topology, queue).routes);
    }
    return routes;
}

} // namespace

std::string firstQueueOf(const Topology& topology, const std::string& stream) {
    const CaptureSpec* capture = named(topology.captures, stream);
    return capture != nullptr ? capture->queueName() : stream;
}

std::vector<std::string> sourceOfStream(const Topology& topology, const std::string& stream) {
    const std::string queue = firstQueueOf(topology, stream);
    const NodeSpec* node = topology.nodeOfQueue(queue);
    return node != nullptr ? std::vector{node->name, queue} : std::vector<std::string>();
}

std::string nodeOfEnd(const Topology& topology, const std::string& end) {
    const ClientSpec* client = named(topology.clients, end);
    const NodeSpec* node = client != nullptr ? topology.nodeOfQueue(client->queue) : nullptr;
    const ApplySpec* apply = named(topology.applies, end);
    return apply != nullptr ? apply->node : node != nullptr ? node->name : std::string();
}

std::vector<Route> routesCut(const Topology& before, const Topology& after) {
    std::set<std::pair<std::string, std::string>> joined;
    for (const Route& route : allRoutesOf(after)) {
        joined.emplace(route.capture, route.apply);
    }
    return allWhere(allRoutesOf(before), [&](const Route& route) {
        return !joined.contains({route.capture, route.apply}) ||
               sourceOfStream(before, route.capture) != sourceOfStream(after, route.capture) ||
               nodeOfEnd(before, route.apply) != nodeOfEnd(after, route.apply);
    });
}

bool removesAnything(const Topology& before, const Topology& after) {
    const auto goes = [&](const QueueSpec& queue) {
        return sourceOfStream(before, queue.name) != sourceOfStream(after, queue.name) ||
               siteOf(before, queue.name) != siteOf(after, queue.name);
    };
    return std::ranges::any_of(before.allQueues(), goes) || !routesCut(before, after).empty();
}

} // namespace redoweave
