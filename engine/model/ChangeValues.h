#pragma once

#include "engine/model/Conflicts.h"
#include "engine/model/Lcr.h"

namespace redoweave {

/// Null where the row has no value for that column.
const LoggedValue* valueIn(const std::vector<LoggedValue>& row, const std::string& column);

/// The values that find a change's row. Empty where its table has no key.
std::vector<LoggedValue> keyOf(const ChangeDetail& change);

/// Whether an update only gives its row another rowid. That matters to no one but a SQLite target.
bool movesOnly(const RowChange& change);

} // namespace redoweave
