#pragma once

#include "engine/topology/Topology.h"

/// The layout of a topology whose columns would be too tall for its view.
namespace redoweave::ui {

constexpr double columnPitch = 360;
constexpr double rowPitch = 160;

/// For each node, by index, the nodes that send to it.
using Senders = std::vector<std::vector<std::size_t>>;

/// Positions every node. Tall columns are wrapped, with each fan as a block of its own, and unconnected parts stand
/// side by side, so that the whole is as large as it can be in a view `aspect` times as wide as high.
void placeInGrid(Topology& topology, const Senders& senders, const std::vector<std::size_t>& depths, double aspect);

} // namespace redoweave::ui
