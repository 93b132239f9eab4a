#pragma once

#include "engine/runtime/Session.h"

namespace redoweave {

/// As hostEngine(), for a process that only logs events. The returned client's snapshots cover only the local site, so
/// that taking them does not keep the site subscribed to the others' status.
std::unique_ptr<Client> hostUnattended(const Topology& topology, const Hosting& hosting);

} // namespace redoweave
