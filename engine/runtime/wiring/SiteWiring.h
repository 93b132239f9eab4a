#pragma once

#include "engine/runtime/wiring/Wiring.h"

namespace redoweave {

/// What both ends know of a propagation between two sites. `wiring` must be that of the whole topology.
SiteLinkPlan siteLinkPlanOf(const Wiring& wiring, const Topology& topology, const PropagationSpec& spec);

/// Cuts a whole topology's wiring down to one site: drops what runs elsewhere, and adds the ends of the links there.
void restrictToSite(Wiring& wiring, const Topology& topology, const std::string& site);

/// Stands in for the table list of an origin on another site, which an apply cannot ask: the target's own tables, and
/// those that the route's rules name. Reads the target, so it blocks and throws Error.
std::vector<SchemaObject> presumedTablesOf(const Topology& topology, const ApplyPlan& apply, const std::string& origin);

} // namespace redoweave
