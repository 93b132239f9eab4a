#pragma once

#include "engine/runtime/Session.h"

namespace redoweave {

/// As hostEngine(), for a process that only keeps a log. The snapshots that it takes itself have no other site, so they
/// do not keep this one listening to the others.
std::unique_ptr<Client> hostUnattended(const Topology& topology, const Hosting& hosting);

} // namespace redoweave
