#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

/// What a SQLite target does about the types of another database, and those that the user chooses.
namespace redoweave::sqlite {

/// Whether a column of this affinity gives the value back, or the very number that it spells.
bool keepsExactly(Affinity affinity, const Value& value);

/// The change, with the apply's `column_types` in the table that it leaves. Throws Error for one that is no type.
SchemaChange withChosenTypes(SchemaChange change, const ApplySpec& apply);

/// Whether an alteration that comes with new rows changes a key or a type, which SQLite cannot.
bool needsRebuild(const SchemaChange& change);

} // namespace redoweave::sqlite
