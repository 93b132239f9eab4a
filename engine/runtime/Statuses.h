#pragma once

#include "engine/runtime/Network.h"

namespace redoweave {

/// Fills in the status of each of the network's elements, as of the snapshot's time.
void addStatuses(Network& network, Snapshot& snapshot);

/// All that a client has yet to dequeue: what its mailbox holds, and what is still in its queue's lanes.
ClientStatus clientStatusOf(Network& network, const std::string& client, Time now);

} // namespace redoweave
