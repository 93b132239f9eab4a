#include "engine/topology/MessageRoutes.h"

#include "engine/topology/ElementRules.h"
#include "engine/topology/Groups.h"

#include <algorithm>

namespace redoweave {
namespace {

/// Searches breadth first from `queue`. Returns each queue that is reached, with the route to it.
std::vector<std::pair<std::string, Route>> reachedFrom(const Topology& topology, const std::string& queue,
                                                       std::vector<std::string>& unused) {
    std::vector<std::pair<std::string, Route>> reached{{queue, {queue}}};
    std::set<std::string> seen{queue};
    // With routes between the members of a group, each would have a lane for every other, and restart as they change.
    const NodeSpec* home = topology.nodeOfQueue(queue);
    const std::string group = home != nullptr ? writtenName(topology.groups, home->name) : std::string();
    const std::string memberPrefix = memberName(group, "");
    const auto returnsToGroup = [&](const PropagationSpec& wire) {
        const std::string_view end = topology.nodeNameOfQueue(wire.to);
        const std::size_t mark = wire.name.rfind('@');
        return home != nullptr && group != home->name && end != home->name && end.starts_with(memberPrefix) &&
               mark != std::string::npos && topology.groups.contains(wire.name.substr(0, mark));
    };
    for (std::size_t i = 0; i < reached.size(); ++i) {
        std::vector<std::string> passed;
        for (const PropagationSpec& propagation : topology.propagations) {
            if (propagation.from != reached[i].first || returnsToGroup(propagation)) {
                continue;
            }
            if (passed.empty()) {
                passed = nodesOn(topology, reached[i].second);
            }
            const NodeSpec* node = topology.nodeOfQueue(propagation.to);
            if (node == nullptr || std::count(passed.begin(), passed.end() - 1, node->name) > 0) {
                continue;
            }
            if (!seen.insert(propagation.to).second) {
                unused.push_back(propagation.name);
                continue;
            }
            Route further = reached[i].second;
            further.propagations.push_back(propagation.name);
            reached.emplace_back(propagation.to, std::move(further));
        }
    }
    return reached;
}

} // namespace

MessageRoutes::MessageRoutes(const Topology& topology, const std::string& queue) {
    const auto acts = [&](const std::string& apply) {
        return rulesOf(topology, apply, named(topology.applies, apply)->rules).acts();
    };
    std::map<std::string, std::size_t> chosen; // For each node, the route to its apply.
    for (const auto& [end, way] : reachedFrom(topology, queue, unusedPropagations)) {
        for (const ClientSpec& client : topology.clients) {
            if (client.queue == end) {
                routes.push_back({queue, way.propagations, client.name});
            }
        }
        for (const ApplySpec& apply : topology.applies) {
            if (apply.queueName() != end) {
                continue;
            }
            // A database keeps one progress for each stream.
            const auto [rival, isFirst] = chosen.try_emplace(apply.node, routes.size());
            if (isFirst) {
                routes.push_back({queue, way.propagations, apply.name});
            } else if (Route& route = routes[rival->second]; acts(apply.name) && !acts(route.apply)) {
                route = {queue, way.propagations, apply.name};
            } else {
                unusedApplies[apply.name] = route.apply;
            }
        }
    }
}

} // namespace redoweave
