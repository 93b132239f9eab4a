#pragma once

#include "engine/api/Conflicts.h"

#include <string>

/// Pure functions that convert values to and from text, for notices, JSON and display.
namespace redoweave {

/// A value as a notice shows it: much like a SQL literal, but truncated.
std::string briefText(const Value& value);

std::string hexOf(std::string_view bytes);
/// The shortest digits that round-trip to `real`, with ".0" added where they would read as an integer.
std::string digitsOf(double real);

/// Removes one code point from the front of non-empty `text`. On invalid UTF-8, returns nothing and removes nothing.
std::optional<std::uint32_t> takeCharacter(std::string_view& text);
bool isUtf8(std::string_view text);

/// Quotes text as a JSON string. Control characters and line separators are escaped, and invalid UTF-8 becomes U+FFFD.
std::string jsonString(std::string_view text);
/// The value of `payload` in a rule or a handler. For a file it is JSON with directory, name and size, kept in `bytes`.
Value payloadOf(const Message& message, std::string& bytes);

LoggedValue loggedValueOf(const std::string& column, const Value& value);
/// Converts a row's values, omitting the Unchanged and NotLogged ones.
std::vector<LoggedValue> loggedValuesOf(const TableShape& table, const Row& row);
/// Parses a LoggedValue. The result points into `bytes`. Nothing if the text does not fit its form.
std::optional<Value> valueOf(const LoggedValue& logged, std::string& bytes);

/// Describes a row change beside the target's row `current`, which is empty if the target has no such row.
ChangeDetail detailOf(const RowChange& change, const Row& current);

} // namespace redoweave
