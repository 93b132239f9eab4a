#pragma once

#include "engine/model/Lcr.h"

#include <charconv>
#include <string>

/// Pure functions that convert values to and from text, for notices, JSON and display.
namespace redoweave {

/// A value as a notice shows it: much like a SQL literal, but truncated.
std::string briefText(const Value& value);

std::string hexOf(std::string_view bytes);
/// The inverse of hexOf(). Nothing unless `hex` is pairs of hexadecimal digits.
std::optional<std::string> parseHex(std::string_view hex);
/// As parseHex(), for digits that a program wrote. Throws Error.
std::string bytesInHex(std::string_view hex);

/// The number that all of `text` spells, as std::from_chars() reads it.
template <typename Number>
std::optional<Number> parseNumber(std::string_view text, auto... base) {
    Number number{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The shortest digits that round-trip to `real`, with ".0" added where they would read as an integer.
std::string digitsOf(double real);

/// Removes one code point from the front of non-empty `text`. On invalid UTF-8, returns nothing and removes nothing.
std::optional<std::uint32_t> takeCharacter(std::string_view& text);
/// The length of the longest beginning of `text` that is valid UTF-8.
std::size_t validUtf8Length(std::string_view text);
inline bool isUtf8(std::string_view text) {
    return validUtf8Length(text) == text.size();
}

/// Quotes text as JSON. Unlike the libraries, escapes all controls and line separators. Invalid UTF-8 becomes U+FFFD.
std::string jsonString(std::string_view text);
/// The value of `payload` in a rule or a handler. For a file it is JSON with directory, name and size, kept in `bytes`.
Value payloadOf(const Message& message, std::string& bytes);

} // namespace redoweave
