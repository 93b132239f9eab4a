#pragma once

#include "engine/runtime/wiring/StageGraph.h"

namespace redoweave {

/// Fills in each element's status as of the snapshot's time. Any thread, but not while the graph is being rewired.
void addStatuses(StageGraph& graph, Snapshot& snapshot);

/// A client's status. Its backlog counts both its mailbox and what is still in its queue's lanes.
ClientStatus clientStatusOf(StageGraph& graph, const std::string& client, Time now);

} // namespace redoweave
