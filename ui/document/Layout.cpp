#include "ui/document/Layout.h"

#include "ui/document/ElementEdits.h"
#include "ui/document/GridLayout.h"

#include <algorithm>
#include <cmath>

namespace redoweave::ui {
namespace {

/// A column with more nodes or sites than this is wrapped.
constexpr std::ptrdiff_t tallestColumn = 7;
/// Between nodes of different sites, which leaves room for their frames.
constexpr double siteColumnPitch = 400;
constexpr double sitePitch = 220;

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

/// The length of the longest path to each node. A cycle is cut at its first node in the file.
std::vector<std::size_t> depthsOf(const Senders& senders) {
    std::vector<std::size_t> depths(senders.size());
    std::vector<bool> done(senders.size());
    for (auto open = done.begin(); open != done.end(); open = std::ranges::find(done, false)) {
        auto next = static_cast<std::size_t>(open - done.begin());
        for (std::size_t node = next; node < senders.size(); ++node) {
            if (!done[node] && std::ranges::all_of(senders[node], [&](std::size_t one) { return done[one]; })) {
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

void placeInColumns(Topology& topology) {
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
        std::ranges::sort(members);
        double y = rowPitch * (1 - static_cast<double>(members.size())) / 2;
        for (const auto& member : members) {
            NodeSpec& node = topology.nodes[member.second];
            const std::size_t tabs = tabsOf(topology, node.name).size();
            node.position = freePlace(topology, {static_cast<double>(depth) * columnPitch, y}, tabs);
            y += rowPitch + static_cast<double>(tabs) * tabPitch;
        }
    }
}

/// Places all nodes, of which none has a position.
void placeAfresh(Topology& topology, double aspect) {
    const Senders senders = sendersOf(topology);
    const std::vector<std::size_t> depths = depthsOf(senders);
    if (std::ranges::any_of(depths,
                            [&](std::size_t depth) { return std::ranges::count(depths, depth) > tallestColumn; })) {
        placeInGrid(topology, senders, depths, aspect);
    } else {
        placeInColumns(topology);
    }
}

/// One site's nodes, laid out among themselves.
struct SiteBlock {
    Topology part;
    double top = canvasReach;
    double bottom = -canvasReach;
    double width = 0;

    SiteBlock(Topology topology, const std::string& site) : part(std::move(topology)) {
        std::erase_if(part.nodes, [&](const NodeSpec& node) { return node.site != site; });
        placeAfresh(part, 1);
        for (const NodeSpec& node : part.nodes) {
            const auto tabs = static_cast<double>(tabsOf(part, node.name).size());
            top = std::min(top, node.position->y);
            bottom = std::max(bottom, node.position->y + tabs * tabPitch);
            width = std::max(width, node.position->x);
        }
    }
};

/// Lays sites out in columns, each as one block, so that no site's frame encloses another site's node.
void placeBySite(Topology& topology, double aspect) {
    std::vector<SiteBlock> blocks;
    std::map<std::string, std::size_t> indexes;
    for (const NodeSpec& node : topology.nodes) {
        if (indexes.try_emplace(node.site, blocks.size()).second) {
            blocks.emplace_back(topology, node.site);
        }
    }
    Senders senders(blocks.size());
    const Senders ofNodes = sendersOf(topology);
    for (std::size_t node = 0; node < ofNodes.size(); ++node) {
        const std::size_t block = indexes.at(topology.nodes[node].site);
        for (const std::size_t sender : ofNodes[node]) {
            if (const std::size_t from = indexes.at(topology.nodes[sender].site); from != block) {
                senders[block].push_back(from);
            }
        }
    }
    const std::vector<std::size_t> depths = depthsOf(senders);
    std::vector<std::vector<const SiteBlock*>> columns;
    for (std::size_t depth = 0; depth < blocks.size(); ++depth) {
        const std::ptrdiff_t count = std::ranges::count(depths, depth);
        const double most = count > tallestColumn
                                ? std::sqrt(static_cast<double>(count) * siteColumnPitch / sitePitch / aspect)
                                : tallestColumn;
        columns.emplace_back();
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            if (depths[i] == depth) {
                (static_cast<double>(columns.back().size()) >= most ? columns.emplace_back() : columns.back())
                    .push_back(&blocks[i]);
            }
        }
    }
    double x = 0;
    for (const std::vector<const SiteBlock*>& column : columns) {
        double y = sitePitch / 2;
        double width = 0;
        for (const SiteBlock* block : column) {
            y -= (block->bottom - block->top + sitePitch) / 2;
        }
        for (const SiteBlock* block : column) {
            for (const NodeSpec& node : block->part.nodes) {
                named(topology.nodes, node.name)->position = {x + node.position->x, y + node.position->y - block->top};
            }
            y += block->bottom - block->top + sitePitch;
            width = std::max(width, block->width);
        }
        x += width + siteColumnPitch;
    }
}

} // namespace

void placeNodes(Topology& topology, double aspect) {
    std::vector<NodeSpec>& nodes = topology.nodes;
    for (NodeSpec& node : nodes) {
        if (node.position && !(std::hypot(node.position->x, node.position->y) < canvasReach)) {
            node.position.reset();
        }
    }
    if (std::ranges::none_of(nodes, [](const NodeSpec& node) { return node.position.has_value(); })) {
        std::ranges::any_of(nodes, [](const NodeSpec& node) { return !node.site.empty(); })
            ? placeBySite(topology, aspect)
            : placeAfresh(topology, aspect);
    }
    for (NodeSpec& node : nodes) {
        const auto mate = std::ranges::find_if(
            nodes, [&](const NodeSpec& other) { return other.position && other.site == node.site; });
        if (!node.position && !node.site.empty() && mate != nodes.end()) {
            node.position = freePlace(topology, *mate->position, tabsOf(topology, node.name).size());
        }
    }
    placeInColumns(topology);
}

void arrangeNodes(Topology& topology, double aspect) {
    for (NodeSpec& node : topology.nodes) {
        node.position.reset();
    }
    placeNodes(topology, aspect);
}

CanvasPoint freePlace(const Topology& topology, CanvasPoint wanted, std::size_t tabs) {
    const auto reach = [](std::size_t count) { return rowPitch * 0.8 + static_cast<double>(count) * tabPitch; };
    const auto inTheWay = [&](const NodeSpec& node) {
        return node.position && std::abs(node.position->x - wanted.x) < columnPitch * 0.6 &&
               node.position->y - wanted.y < reach(tabs) &&
               wanted.y - node.position->y < reach(tabsOf(topology, node.name).size());
    };
    while (std::ranges::any_of(topology.nodes, inTheWay)) {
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
    const bool target = !namesOn(topology.applies, last.name).empty();
    return freePlace(topology, {place.x + (target ? 0 : columnPitch), place.y});
}

} // namespace redoweave::ui
