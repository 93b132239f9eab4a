#pragma once

#include "engine/inspect/trace/Trace.h"
#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

/// Whether the targets still have what the changes of a trace left there.
namespace redoweave {

bool hasNote(const TraceStep& step, const NoticeKind& kind);

/// The steps at applies whose row nothing later in the trace has touched.
std::vector<TraceStep*> lastWrites(const Topology& topology, std::vector<TracedChange>& changes);

/// Adds the target's row to such a step, and a note if it is missing or back. Throws Error.
void lookAtTarget(Client& client, const ApplySpec& apply, TraceStep& step);

} // namespace redoweave
