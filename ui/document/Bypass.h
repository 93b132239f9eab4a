#pragma once

#include "engine/topology/Topology.h"

#include <QStringList>

namespace redoweave::ui {

/// Whether `node` forwards by queue and lies on a path between two other nodes, so that it can be bypassed.
bool isIntermediate(const Topology& topology, const std::string& node);

/// Removes an intermediate node and joins each incoming propagation to each outgoing one, so that the same changes
/// reach the same destinations on the same schedule. Returns a sentence for each side effect that the user must know.
QStringList bypassNode(Topology& topology, const std::string& node);

} // namespace redoweave::ui
