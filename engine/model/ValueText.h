#pragma once

#include "engine/model/Conflicts.h"

#include <string>

namespace redoweave {

/// A value for a message: much like a SQL literal, but cut short.
std::string briefText(const Value& value);

std::string hexOf(std::string_view bytes);
/// The fewest digits that give back this number, and that show it to be no integer.
std::string digitsOf(double real);

/// Takes one character off the front. Nothing, and takes nothing, where the bytes are not UTF-8.
std::optional<std::uint32_t> takeCharacter(std::string_view& text);
bool isUtf8(std::string_view text);

/// Valid UTF-8 as a JSON string. What a terminal might obey, or a reader take for a line end, is escaped too.
std::string jsonString(std::string_view text);
/// What `payload` is to a rule or a handler. A file's is JSON with its directory, name and size, kept in `bytes`.
Value payloadOf(const Message& message, std::string& bytes);

LoggedValue loggedValueOf(const std::string& column, const Value& value);
/// Those of a row's values that are known.
std::vector<LoggedValue> loggedValuesOf(const TableShape& table, const Row& row);
/// The value that a person has typed, with its bytes kept in `bytes`. Nothing where the text does not fit its form.
std::optional<Value> valueOf(const LoggedValue& logged, std::string& bytes);

/// A row change beside the target's row, which is empty if there is none.
ChangeDetail detailOf(const RowChange& change, const Row& current);

} // namespace redoweave
