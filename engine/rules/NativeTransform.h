#pragma once

#include "engine/rules/TransformPlan.h"

namespace redoweave {

/// Applies a rule's steps to PostgreSQL's own definition of a table or an index, as transformedTable() does in SQLite's
/// dialect. `object.native` must be set. Nothing where the index is left out. A table keeps its partitions only under
/// its own name, with no origin column, and with the columns of its partition keys untouched.
std::optional<NativeObject> transformedNative(const SchemaObject& object, const std::vector<TransformStep>& steps);

} // namespace redoweave
