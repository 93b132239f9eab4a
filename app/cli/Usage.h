#pragma once

#include "app/cli/Subcommand.h"

#include <span>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

/// Generates the man page and shell completions from the parser's own definitions of the subcommands.
namespace redoweave::cli {

/// An option or a positional argument.
struct Parameter {
    std::string name;  ///< Such as "--timeout" or "FILE".
    std::string value; ///< The value's placeholder, such as "SECONDS" or "ID|all". Empty for a flag.
    std::string purpose;
    bool required = false;
    bool repeats = false;

    [[nodiscard]] bool isOption() const { return name.starts_with('-'); }
};

/// The program, or one of its subcommands.
struct Usage {
    std::string name;
    std::string purpose;
    std::string example;
    std::vector<Parameter> parameters;
    std::vector<Usage> commands;
};

/// Handles `--man-page` and `--complete WORD...`, which the build and the shells use. Returns nothing for other words.
std::optional<Exit> answerHiddenOption(const CLI::App& app, const std::vector<std::string>& words);

/// The man page, in roff.
std::string manPageOf(const Usage& program);

/// Prints the completions of the last of `words`, a line each, with any description after a tab. For a file name, it
/// prints nothing and returns Exit::Problem, so that the shell completes it.
Exit complete(const Usage& program, std::span<const std::string> words);

} // namespace redoweave::cli
