#include "ui/document/Fans.h"

#include "ui/document/ElementEdits.h"

namespace redoweave::ui {

std::vector<Fan> fansOf(const Topology& topology) {
    std::map<std::string, std::map<std::string, Fan>> neighbours; // For each node, how it is wired to each other one.
    for (const PropagationSpec& wire : topology.propagations) {
        const NodeSpec* from = topology.nodeOfQueue(wire.from);
        const NodeSpec* to = topology.nodeOfQueue(wire.to);
        if (from != nullptr && to != nullptr && from != to) {
            Fan& sending = neighbours[from->name][to->name];
            Fan& receiving = neighbours[to->name][from->name];
            sending.sends = receiving.receives = true;
            sending.wires.push_back(wire.name);
            receiving.wires.push_back(wire.name);
        }
    }
    std::map<std::tuple<std::string, bool, bool>, Fan> fans;
    for (const NodeSpec& node : topology.nodes) {
        if (const auto& others = neighbours[node.name]; others.size() == 1 && tabsOf(topology, node.name).empty()) {
            const auto& [hub, own] = *others.begin();
            Fan& fan =
                fans.try_emplace({hub, own.sends, own.receives}, Fan{hub, own.sends, own.receives}).first->second;
            fan.members.push_back(node.name);
            appendAll(fan.wires, own.wires);
        }
    }
    return allWhere(mapEach(fans, [](const auto& entry) { return entry.second; }),
                    [](const Fan& fan) { return fan.members.size() > 1; });
}

} // namespace redoweave::ui
