#pragma once

#include "engine/model/Whereabouts.h"
#include "engine/queue/OriginLane.h"

/// The two ways in which a site looks for a row. Both throw Error.
namespace redoweave {

/// Searches the archive for about a second.
RowPage findRow(const Topology& topology, OriginLane& lane, const command::FindRow& command);

RowPage lookUpRow(const Topology& topology, const command::LookUpRow& command);

} // namespace redoweave
