#pragma once

#include "engine/runtime/Network.h"

namespace redoweave {

/// Executes command::ReadStanding: how far a queue or an apply has come in a stream. For an apply, blocks to read the
/// target. Any thread, but not while the graph is being rewired. Throws Error.
StreamStanding standingOf(const StageGraph& graph, const Topology& topology, const command::ReadStanding& command);

} // namespace redoweave
