#pragma once

#include "engine/model/Lcr.h"

/// Pure functions that follow renames through schema changes.
namespace redoweave {

/// Replaces each name in `columns` by the column's name after an alteration. A dropped column's name becomes empty.
void followAlteration(const SchemaChange& alteration, std::vector<std::string>& columns);

/// A schema change that alters only an object's ancestry.
SchemaChange restampOf(const SchemaObject& object, Ancestry before, Ancestry after);

} // namespace redoweave
