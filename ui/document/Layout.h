#pragma once

#include "engine/topology/Topology.h"

/// Automatic layout of a topology's nodes on the canvas.
namespace redoweave::ui {

/// The largest distance of a node from the canvas's origin.
constexpr double canvasReach = 100'000;
/// The height that each further queue or client adds under its node's card.
constexpr double tabPitch = 40;

/// The width of the canvas's view against its height, in a window as it first opens.
constexpr double usualAspect = 2.2;

/// Positions each node that has no valid position: in columns from left to right along the flow of changes, without
/// overlap, and next to the other nodes of its site. Where none has a position, tall columns are wrapped to suit a
/// view `aspect` times as wide as high.
void placeNodes(Topology& topology, double aspect = usualAspect);

/// Discards all positions, then calls placeNodes().
void arrangeNodes(Topology& topology, double aspect = usualAspect);

/// Returns `wanted`, or the first position below it where a node with `tabs` tabs overlaps no other.
CanvasPoint freePlace(const Topology& topology, CanvasPoint wanted, std::size_t tabs = 0);

/// The position for a node added by keyboard: after the last node, with room for a wire.
CanvasPoint nextPlace(const Topology& topology);

} // namespace redoweave::ui
