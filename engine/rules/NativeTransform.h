#pragma once

#include "engine/rules/Reshaping.h"

namespace redoweave {

/// What a transformation makes of PostgreSQL's own definition of a table or an index, by the same terms as for those in
/// SQLite's dialect. Nothing where the index is left out. A table keeps its partitions only under its own name, with no
/// origin column, and with the columns that they go by untouched.
std::optional<NativeObject> transformedNative(const SchemaObject& object, const std::vector<Step>& steps);

} // namespace redoweave
