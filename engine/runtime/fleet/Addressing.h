#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

#include <set>

namespace redoweave {

/// The element that a command is for, by which its site is found. Empty where it is for no one element.
std::string elementOf(const Command& command);

/// Whether a command may cross the bus. The others work with files on the machine where they are given.
bool travels(const Command& command);

/// The sites that have to run a command. An empty name stands for the local one.
std::set<std::string> sitesFor(const Topology& topology, const Command& command);

/// A site's barrier knows only its own obstacles. This adds those that other sites' elements show, where they stand in
/// every way to all that it waits for.
BarrierState withRemoteObstacles(BarrierState state, const Topology& topology, const Snapshot& snapshot);

} // namespace redoweave
