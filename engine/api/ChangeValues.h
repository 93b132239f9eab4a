#pragma once

#include "engine/api/Conflicts.h"
#include "engine/model/Lcr.h"

/// Pure functions that give the values of a change as text, and read its key and columns.
namespace redoweave {

LoggedValue loggedValueOf(const std::string& column, const Value& value);
/// Converts a row's values, omitting the Unchanged and NotLogged ones.
std::vector<LoggedValue> loggedValuesOf(const TableShape& table, const Row& row);
std::string literalOf(const LoggedValue& value); ///< As SQL has it.
/// Parses a LoggedValue. The result points into `bytes`. Nothing if the text does not fit its form.
std::optional<Value> valueOf(const LoggedValue& logged, std::string& bytes);

/// Describes a row change beside the target's row `current`, which is empty if the target has no such row.
ChangeDetail detailOf(const RowChange& change, const Row& current);

/// Null where the row has no value for that column.
const LoggedValue* valueIn(const std::vector<LoggedValue>& row, const std::string& column);
/// The row's values for these columns, as far as it has them.
std::vector<LoggedValue> valuesIn(const std::vector<LoggedValue>& row, const std::vector<std::string>& columns);

/// The key values that locate a change's row: the old ones, or for an insert the new. Empty if its table has no key.
std::vector<LoggedValue> keyOf(const ChangeDetail& change);

bool isNumber(const Value& value);
/// An integer or a real, in a type that holds both exactly. NULL gives 0.
long double numberOf(const Value& value);

/// Whether no value is Unchanged or NotLogged.
bool allKnown(const Row& row);

/// Whether an update changes only its row's rowid, which matters only to a SQLite target.
bool movesOnly(const RowChange& change);

} // namespace redoweave
