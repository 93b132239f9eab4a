#pragma once

#include "engine/runtime/Wiring.h"

namespace redoweave {

/// Takes out of a whole topology's wiring what runs on other sites, and adds the ends of the links that lead there.
void keepToSite(Wiring& wiring, const Topology& topology, const std::string& site);

/// An apply cannot ask an origin on another site for its tables. These stand in: the target's own, and those that the
/// rules on the way name. Throws Error.
std::vector<SchemaObject> tablesKnownOf(const Topology& topology, const ApplyPlan& apply, const std::string& origin);

} // namespace redoweave
