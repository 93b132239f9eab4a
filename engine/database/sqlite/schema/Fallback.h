#pragma once

#include "engine/model/StoredRow.h"

/// ALTER TABLE ADD COLUMN rewrites no row. A record that is too short for a column reads as its *fallback*, which
/// SQLite derives from the default's text, not always as an INSERT would, and not alike in all releases.
namespace redoweave::sqlite {

/// The one value that a column of `table` has in the rows that predate it, as the source's application reads it.
StoredRow fallbackOf(const SchemaObject& table, const Column& column);

/// Whether some release of SQLite reads another value there.
bool fallbackVaries(const SchemaObject& table, const Column& column);

} // namespace redoweave::sqlite
