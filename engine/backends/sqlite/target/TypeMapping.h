#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

/// Fits the values and column types of another kind of database, and those in `column_types`, to a SQLite target.
namespace redoweave::sqlite {

/// Whether a column of this affinity gives the value back, or the very number that it spells.
bool keepsExactly(Affinity affinity, const Value& value);

/// The change, with the apply's `column_types` in its table. Throws Error for one that is no type.
SchemaChange withChosenTypes(SchemaChange change, const ApplySpec& apply);

/// Whether an alteration of a table of PostgreSQL's changes a key or a type, which SQLite's ALTER TABLE cannot.
bool needsRebuild(const SchemaChange& change);

} // namespace redoweave::sqlite
