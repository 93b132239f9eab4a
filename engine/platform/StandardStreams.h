#pragma once

#include <cstddef>
#include <functional>
#include <span>

/// Standard input and output, where <cstdio> does not reach. For the main thread. Failures throw Error.
namespace redoweave {

/// Blocks until there is input. Returns how much was read, and 0 at its end.
std::size_t readInput(std::span<char> into);

bool outputIsTerminal();
/// Whether standard output is a regular file. A pipe is not, and often ends at a terminal.
bool outputIsFile();
std::size_t terminalColumns(); ///< 80 where the width is not known.

/// Flushes standard output, and syncs it where it is a file.
void syncOutput();

/// Where standard output is a pipe, waits until all that is in it has been read, and throws if its reader ends first.
/// After five seconds it calls `onLongWait`, again and again.
void awaitOutputRead(const std::function<void()>& onLongWait);

} // namespace redoweave
