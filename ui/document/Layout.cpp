#include "ui/document/Layout.h"

#include "ui/document/Edits.h"

#include <algorithm>
#include <cmath>

namespace redoweave::ui {
namespace {

constexpr double columnPitch = 360;
constexpr double rowPitch = 160;

/// For each node, by index, the nodes that send to it.
using Senders = std::vector<std::vector<std::size_t>>;

Senders sendersOf(const Topology& topology) {
    Senders senders(topology.nodes.size());
    for (const PropagationSpec& wire : topology.propagations) {
        const NodeSpec* from = topology.nodeOfQueue(wire.from);
        const NodeSpec* to = topology.nodeOfQueue(wire.to);
        if (from != nullptr && to != nullptr && from != to) {
            senders[static_cast<std::size_t>(to - topology.nodes.data())].push_back(
                static_cast<std::size_t>(from - topology.nodes.data()));
        }
    }
    return senders;
}

/// The longest way to each node. A loop is cut at its first node in the file.
std::vector<std::size_t> depthsOf(const Senders& senders) {
    std::vector<std::size_t> depths(senders.size());
    std::vector<bool> done(senders.size());
    for (auto open = done.begin(); open != done.end(); open = std::find(done.begin(), done.end(), false)) {
        auto next = static_cast<std::size_t>(open - done.begin());
        for (std::size_t node = next; node < senders.size(); ++node) {
            if (!done[node] &&
                std::all_of(senders[node].begin(), senders[node].end(), [&](std::size_t one) { return done[one]; })) {
                next = node;
                break;
            }
        }
        for (const std::size_t sender : senders[next]) {
            depths[next] = std::max(depths[next], done[sender] ? depths[sender] + 1 : 0);
        }
        done[next] = true;
    }
    return depths;
}

} // namespace

void placeNodes(Topology& topology) {
    for (NodeSpec& node : topology.nodes) {
        if (node.position && !(std::hypot(node.position->x, node.position->y) < canvasReach)) {
            node.position.reset();
        }
    }
    const Senders senders = sendersOf(topology);
    const std::vector<std::size_t> depths = depthsOf(senders);
    for (std::size_t depth = 0; depth < depths.size(); ++depth) {
        // Following the order of their senders keeps wires from crossing.
        std::vector<std::pair<double, std::size_t>> members;
        for (std::size_t node = 0; node < depths.size(); ++node) {
            if (depths[node] == depth && !topology.nodes[node].position) {
                double sum = 0;
                for (const std::size_t sender : senders[node]) {
                    sum += topology.nodes[sender].position.value_or(CanvasPoint()).y;
                }
                members.emplace_back(sum / std::max(1.0, static_cast<double>(senders[node].size())), node);
            }
        }
        std::sort(members.begin(), members.end());
        double y = rowPitch * (1 - static_cast<double>(members.size())) / 2;
        for (const auto& member : members) {
            NodeSpec& node = topology.nodes[member.second];
            const std::size_t tabs = tabsOf(topology, node.name).size();
            node.position = freePlace(topology, {static_cast<double>(depth) * columnPitch, y}, tabs);
            y += rowPitch + static_cast<double>(tabs) * tabPitch;
        }
    }
}

void arrangeNodes(Topology& topology) {
    for (NodeSpec& node : topology.nodes) {
        node.position.reset();
    }
    placeNodes(topology);
}

CanvasPoint freePlace(const Topology& topology, CanvasPoint wanted, std::size_t tabs) {
    const auto reach = [](std::size_t count) { return rowPitch * 0.8 + static_cast<double>(count) * tabPitch; };
    const auto inTheWay = [&](const NodeSpec& node) {
        return node.position && std::abs(node.position->x - wanted.x) < columnPitch * 0.6 &&
               node.position->y - wanted.y < reach(tabs) &&
               wanted.y - node.position->y < reach(tabsOf(topology, node.name).size());
    };
    while (std::any_of(topology.nodes.begin(), topology.nodes.end(), inTheWay)) {
        wanted.y += rowPitch;
    }
    return wanted;
}

CanvasPoint nextPlace(const Topology& topology) {
    if (topology.nodes.empty()) {
        return {};
    }
    const NodeSpec& last = topology.nodes.back();
    const CanvasPoint place = last.position.value_or(CanvasPoint());
    const bool target = std::any_of(topology.applies.begin(), topology.applies.end(),
                                    [&](const ApplySpec& apply) { return apply.node == last.name; });
    return freePlace(topology, {place.x + (target ? 0 : columnPitch), place.y});
}

} // namespace redoweave::ui
