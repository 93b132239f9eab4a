#pragma once

#include "app/cli/Subcommand.h"

#include <span>

/// Generates the man page and shell completions from the registered subcommands, which also define the parser.
namespace redoweave::cli {

/// The man page, in roff. `purpose` describes the program.
std::string manPage(const std::string& purpose);
/// Prints the completions of the last of `words`, a line each, with any description after a tab. For a file name, it
/// prints nothing and returns Exit::Problem, so that the shell completes it.
Exit complete(std::span<const std::string> words);

} // namespace redoweave::cli
