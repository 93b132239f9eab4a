#pragma once

#include "engine/support/Clock.h"
#include "engine/support/Notice.h"

#include <cstdint>

/// Lines for people. Names and values come from users' databases, so control characters in a line are escaped: it
/// stays one line, and cannot steer a terminal.
namespace redoweave::cli {

/// Valid UTF-8 with an escape in place of each control character, as all that follows prints it.
std::string printable(std::string_view text);
/// The same for one line of JSON, whose meaning it keeps. JSON itself lets U+007F to U+009F stand as they are.
std::string printableJson(std::string_view line);

/// A line on standard output.
void say(std::string_view line);
/// A line on standard error.
void complain(std::string_view line);

bool outputIsTerminal();
/// Whether standard output is a regular file. A pipe is not, and often ends at a terminal.
bool outputIsFile();

/// On a terminal, draws a line that the next output replaces.
void showPassingLine(std::string_view line);

/// Rows in columns. The first `textColumns` stand to the left and the rest, being numbers, to the right.
void sayTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns);

/// The element if there is one, the cause and the remedy.
std::string worded(const Notice& notice);

/// A date and time on the local clock.
std::string stampOf(Time time);
/// A rounded size such as "8.9 KB".
std::string roughSize(std::uint64_t bytes);
/// A rounded time such as "3.2 s".
std::string roughTime(double seconds);

} // namespace redoweave::cli
