#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// Previews a reload: the queues, captures, propagations, schedules and applies that going from `before` to `after`
/// would stop, start or reconfigure, sorted by name. Does no I/O, and accepts topologies that fail the check.
std::vector<std::string> changedElements(const Topology& before, const Topology& after);

} // namespace redoweave
