#pragma once

#include "engine/runtime/commands/Commands.h"
#include "engine/topology/Topology.h"

#include <set>

/// Pure functions that find which sites must run a command, and which of their elements hold up a barrier.
namespace redoweave {

/// The element that a command names, by which its site is found. Empty where it names none.
std::string elementOf(const Command& command);

/// The sites that have to run a command. An empty name stands for the local one.
std::set<std::string> sitesFor(const Topology& topology, const Command& command);

/// A site's barrier sees only local obstacles. Where every route to the applies that `state` waits for has a disabled,
/// failed or unreachable element on another site, returns those elements as the obstacles. Otherwise returns `state`.
BarrierState withRemoteObstacles(BarrierState state, const Topology& topology, const Snapshot& snapshot);

} // namespace redoweave
