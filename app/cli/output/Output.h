#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Notice.h"

#include <cstdint>

/// Prints and formats the command line's output. Names and values come from users' databases, so control characters are
/// escaped: a line stays one line, and cannot steer a terminal. Print from the main thread only.
namespace redoweave::cli {

/// Returns valid UTF-8 with each control character escaped. All printing functions below apply it.
std::string printable(std::string_view text);
/// As printable(), with JSON's escapes, so the line keeps its meaning. JSON itself allows raw U+007F to U+009F.
std::string printableJson(std::string_view line);

/// Prints a line on standard output.
void say(std::string_view line);
/// Prints a line on standard error.
void complain(std::string_view line);

/// On a terminal, draws a line that the next output replaces.
void showProgressLine(std::string_view line);

/// Prints rows in columns. The first `textColumns` are aligned left, and the rest, which hold numbers, right.
void sayTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns);

/// A notice as text: its element if it has one, its cause and its remedy.
std::string worded(const Notice& notice);

/// A date and time on the local clock.
std::string stampOf(Time time);
/// A rounded size such as "8.9 KB".
std::string roughSize(std::uint64_t bytes);
/// A rounded time such as "3.2 s".
std::string roughTime(double seconds);

} // namespace redoweave::cli
