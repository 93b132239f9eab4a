#pragma once

#include "engine/topology/Topology.h"

#include <functional>

/// Lock queries by which a background read keeps out of other sessions' way on a server. They block on the server.
namespace redoweave {

/// Returns a function that tells whether one of our reads blocks another session's exclusive lock, such as an ALTER
/// TABLE's, behind which all others would queue. That function connects at its first call, and throws Error.
///
/// Null for a node that is not a server. `checkInterrupt` is called during waits.
std::function<bool()> lockWaitCheckOf(const NodeSpec& node, const std::function<void()>& checkInterrupt);

/// Waits for the transactions that are writing on a node's server now to end, and returns whether they did in time.
/// Creating a slot waits for them too, but holds up the capture meanwhile. Throws Error.
bool awaitOpenWriters(const NodeSpec& node, Duration patience, const std::function<void()>& checkInterrupt);

} // namespace redoweave
