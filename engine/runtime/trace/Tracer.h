#pragma once

#include "engine/inspect/trace/Trace.h"
#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

namespace redoweave {

constexpr std::uint64_t usualTraceLength = 100;

/// Follows the latest `most` changes to a row from each capture through the topology that `client` stands for. It
/// changes nothing. Throws Error where the table or the key is wrong, and where nothing at all can be asked.
Trace traceRow(Client& client, const Topology& topology, const RowQuery& row, std::uint64_t most = usualTraceLength);

} // namespace redoweave
