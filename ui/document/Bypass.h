#pragma once

#include "engine/topology/Topology.h"

#include <QStringList>

namespace redoweave::ui {

/// Whether wires from other nodes lead through this one to still others.
bool isIntermediate(const Topology& topology, const std::string& node);

/// Removes an intermediate, and joins each wire into it with each wire out of it, so that the same changes reach the
/// same ends at the same times. Returns what the user must know beyond that, a sentence each.
QStringList bypassNode(Topology& topology, const std::string& node);

} // namespace redoweave::ui
