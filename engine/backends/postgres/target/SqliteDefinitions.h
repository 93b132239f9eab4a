#pragma once

#include "engine/model/Lcr.h"
#include "engine/model/StoredRow.h"

/// Pure functions that find, in a definition of SQLite's, the parts that an apply creates in PostgreSQL.
namespace redoweave::postgres {

/// The value of a default that is a constant, as its column would store it.
std::optional<StoredRow> constantOf(const Column& column);

/// Whether the object has all these columns, and none is generated.
bool allStored(const SchemaObject& object, const std::vector<std::string>& names);

/// The columns of an index, and whether each descends, if it is on plain columns of all rows.
std::vector<std::pair<std::string, bool>> termsOf(const SchemaObject& index);

/// The columns of each unique constraint but the key. Those of a PostgreSQL origin arrive as index objects instead.
std::vector<std::vector<std::string>> uniquesOf(const SchemaObject& table);

} // namespace redoweave::postgres
