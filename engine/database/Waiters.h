#pragma once

#include "engine/topology/Topology.h"

#include <functional>

/// What a background read asks a server, so as to stay out of others' way.
namespace redoweave {

/// Tells whether one of our reads keeps another session of a node's server waiting for a table, as it does an ALTER
/// TABLE, and then everything that queues behind that. It connects when it is first asked, and throws Error.
///
/// Null for a node that is no server. `checkInterrupt` is called during waits.
std::function<bool()> waitersAt(const NodeSpec& node, const std::function<void()>& checkInterrupt);

/// Waits for the end of the transactions that are writing on a node's server now, and returns whether that came in
/// time. A new slot waits for them too, but holds up its capture meanwhile. Throws Error.
bool outlastWriters(const NodeSpec& node, Duration patience, const std::function<void()>& checkInterrupt);

} // namespace redoweave
