#pragma once

#include "engine/api/Client.h"
#include "engine/features/trace/Trace.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/topology/Topology.h"

namespace redoweave {

constexpr std::uint64_t usualTraceLength = 100;

/// Traces the latest `most` changes to a row from each capture through `topology`, which `client` must serve.
/// Read-only. Blocks the calling thread. Throws Error for a wrong table or key, and where no element can be asked.
Trace traceRow(Client& client, const Topology& topology, const RowQuery& row, std::uint64_t most = usualTraceLength);

} // namespace redoweave
