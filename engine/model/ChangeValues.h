#pragma once

#include "engine/api/Conflicts.h"
#include "engine/model/Lcr.h"

/// Pure functions that read the key and the column values of a change.
namespace redoweave {

/// Null where the row has no value for that column.
const LoggedValue* valueIn(const std::vector<LoggedValue>& row, const std::string& column);

/// The key values that locate a change's row: the old ones, or for an insert the new. Empty if its table has no key.
std::vector<LoggedValue> keyOf(const ChangeDetail& change);

/// Whether no value is Unchanged or NotLogged.
bool allKnown(const Row& row);

/// Whether an update changes only its row's rowid, which matters only to a SQLite target.
bool movesOnly(const RowChange& change);

} // namespace redoweave
