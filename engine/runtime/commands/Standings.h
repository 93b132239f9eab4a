#pragma once

#include "engine/runtime/wiring/StageGraph.h"

namespace redoweave {

/// Executes command::ReadStreamProgress: how far a queue or an apply has come in a stream. For an apply, blocks to read
/// the target. Any thread, but not while the graph is being rewired. Throws Error.
StreamProgress standingOf(const StageGraph& graph, const Topology& topology,
                          const command::ReadStreamProgress& command);

} // namespace redoweave
