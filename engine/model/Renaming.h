#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Gives columns the names that an alteration of their table does. A dropped one gets the empty name.
void followAlteration(const SchemaChange& alteration, std::vector<std::string>& columns);

} // namespace redoweave
