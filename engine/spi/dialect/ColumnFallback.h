#pragma once

#include "engine/model/StoredRow.h"

/// Works out the value that an added column has in older rows. ALTER TABLE ADD COLUMN rewrites no row, so a record that
/// is too short for a column reads as the column's *fallback*. SQLite derives that from the default's text, not always
/// as an INSERT would, and not alike in all releases.
namespace redoweave {

/// The column's fallback, as a row of one value, as the SQLite of the source's application reads it.
StoredRow fallbackOf(const SchemaObject& table, const Column& column);

/// Whether releases of SQLite differ on the column's fallback.
bool fallbackVaries(const SchemaObject& table, const Column& column);

} // namespace redoweave
