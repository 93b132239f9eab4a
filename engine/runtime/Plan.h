#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// The queues, captures, propagations, schedules and applies that an engine stops, starts or sets anew when it goes
/// from one topology to another, in order of name. The rest go on undisturbed. It does no I/O, and takes any draft.
std::vector<std::string> changedElements(const Topology& before, const Topology& after);

} // namespace redoweave
