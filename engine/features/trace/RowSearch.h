#pragma once

#include "engine/features/trace/TraceCommands.h"
#include "engine/queue/OriginLane.h"

/// Executes a trace's FindRow and LookUpRow commands at one site. Both block the caller's thread and throw Error.
namespace redoweave {

/// Searches a capture's archive for about a second. The page's `next` says where to go on.
RowPage findRow(const Topology& topology, OriginLane& lane, const command::FindRow& command);

/// Reads the row as it is now in the database of a capture or an apply.
RowPage lookUpRow(const Topology& topology, const command::LookUpRow& command);

} // namespace redoweave
