#pragma once

#include "engine/runtime/Network.h"

namespace redoweave {

/// Throws Error.
StreamStanding standingOf(const Network& network, const Topology& topology, const command::ReadStanding& command);

} // namespace redoweave
