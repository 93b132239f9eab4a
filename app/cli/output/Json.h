#pragma once

#include "engine/api/Conflicts.h"
#include "engine/api/QueuedError.h"
#include "engine/api/QueuedMessage.h"
#include "engine/api/Snapshot.h"
#include "engine/features/compare/CompareCommands.h"
#include "engine/features/forecast/Forecast.h"
#include "engine/features/preview/Plan.h"
#include "engine/features/preview/Rehearsal.h"
#include "engine/features/trace/Trace.h"

/// Formats the output of `--json`, one line for each value. Scripts rely on the keys: add to them, and rename none.
namespace redoweave::cli {

std::string jsonOf(const Snapshot& snapshot, const std::map<std::string, Forecast>& forecasts);
std::string jsonOf(const QueuedError& error);
std::string jsonOf(const QueuedMessage& message);
std::string jsonOf(const LogEntry& entry);
std::string jsonOf(const ChangeDetail& change);
std::string jsonOf(const ResolvedConflict& conflict);
std::string jsonOf(const TracedChange& change, const TraceStep& step);
std::string jsonOf(const RowDifference& difference);
std::string jsonOf(const Plan& plan, const std::vector<Rehearsal>& rehearsals);

} // namespace redoweave::cli
