#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Gives columns the names that an alteration of their table does. A dropped one gets the empty name.
void followAlteration(const SchemaChange& alteration, std::vector<std::string>& columns);

/// The change that takes an object from one ancestry to another.
SchemaChange restampOf(const SchemaObject& object, Ancestry before, Ancestry after);

} // namespace redoweave
