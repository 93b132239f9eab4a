#pragma once

#include "app/cli/Commands.h"

#include <span>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

/// The man page and shell completion. Both are made from the definitions that the parser uses.
namespace redoweave::cli {

/// An option or a positional argument.
struct Parameter {
    std::string name;  ///< Such as "--timeout" or "FILE".
    std::string value; ///< What stands for its value, such as "SECONDS" or "ID|all". Empty for a flag.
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

/// Answers `--man-page` and `--complete WORD...`, which are for the build and the shells. Nothing for other words.
std::optional<Exit> answerTool(const CLI::App& app, const std::vector<std::string>& words);

/// In roff.
std::string manPageOf(const Usage& program);

/// Prints what the last of `words` may become, a line each, with any description after a tab. Where it is to be a
/// file's name, which the shell knows better, it prints nothing and returns Exit::Problem.
Exit complete(const Usage& program, std::span<const std::string> words);

} // namespace redoweave::cli
