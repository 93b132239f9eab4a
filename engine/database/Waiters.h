#pragma once

#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave {

/// Tells whether one of our reads keeps another session of a node's server waiting for a table, as it does an ALTER
/// TABLE, and then everything that queues behind that. It connects when it is first asked, and throws Error.
///
/// Null for a node that is no server. `checkInterrupt` is called during waits.
std::function<bool()> waitersAt(const NodeSpec& node, const std::function<void()>& checkInterrupt);

} // namespace redoweave
