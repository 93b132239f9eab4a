#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// Rewrites a SQLite table's foreign keys to name their parent tables and columns as one element's rules deliver them.
/// Any other object is returned unchanged.
///
/// A key is left out where its parent does not arrive, arrives under several names, or has a column of the key dropped
/// or set. With such a key, an application that enforces foreign keys could not write to the table at all.
SchemaObject withParentsFollowed(SchemaObject table, const ElementRules& rules, const std::string& origin);

} // namespace redoweave
