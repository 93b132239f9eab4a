#pragma once

#include "engine/topology/Topology.h"

namespace redoweave::ui {

/// How far the canvas goes from its origin.
constexpr double canvasReach = 100'000;
/// The room that each of a node's further queues and clients takes under its card.
constexpr double tabPitch = 40;

/// Gives a position to each node that has none on the canvas: in columns from left to right, as the changes flow,
/// clear of the other nodes, and beside those of its site.
void placeNodes(Topology& topology);

/// Lays every node out afresh.
void arrangeNodes(Topology& topology);

/// `wanted`, or the first place below it where a node with so many tabs would be clear of all others.
CanvasPoint freePlace(const Topology& topology, CanvasPoint wanted, std::size_t tabs = 0);

/// Where a node goes when it is added without the mouse: after the last, with room for a wire.
CanvasPoint nextPlace(const Topology& topology);

} // namespace redoweave::ui
