#pragma once

#include "engine/inspect/forecast/Forecast.h"
#include "engine/inspect/trace/Trace.h"
#include "engine/model/CompareCommands.h"
#include "engine/model/Conflicts.h"
#include "engine/model/QueuedError.h"
#include "engine/model/QueuedMessage.h"
#include "engine/model/Snapshot.h"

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

} // namespace redoweave::cli
