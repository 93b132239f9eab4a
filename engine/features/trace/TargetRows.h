#pragma once

#include "engine/api/Client.h"
#include "engine/features/trace/Trace.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/topology/Topology.h"

/// The last part of a trace: checks whether the targets still have the rows that the traced changes wrote.
namespace redoweave {

bool hasNote(const TraceStep& step, const NoticeKind& kind);

/// The steps at applies whose row nothing later in the trace has touched.
std::vector<TraceStep*> lastWrites(const Topology& topology, std::vector<TracedChange>& changes);

/// Adds the target's row to a step of lastWrites(), with a note if it is missing or back. Blocks and throws Error.
void lookAtTarget(Client& client, const ApplySpec& apply, TraceStep& step);

} // namespace redoweave
