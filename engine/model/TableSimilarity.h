#pragma once

#include "engine/model/Lcr.h"

/// Heuristics, from names and definitions alone, for whether one table was made from another.
namespace redoweave {

/// Whether `table` has at least half of the original's columns, by their names.
bool resembles(const SchemaObject& table, const SchemaObject& original);

/// Whether `table` resembles the original, and is named as migration tools name the scratch table of a rebuild: as in
/// `new__t`, `t_backup` or `_alembic_tmp_t`, or with `tmp` or `temp` as a word and no name of the original's.
bool isScratchTableOf(const SchemaObject& table, const SchemaObject& original);

} // namespace redoweave
