#include "app/cli/Usage.h"

#include "engine/base/Extensions.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <iostream>

namespace redoweave::cli {
namespace {

/// Returns the arguments reversed, as CLI11 wants them. A literal "[a,b]" gets a NUL, or CLI11 would split it.
std::vector<std::string> argumentsOf(int argc, char** argv) {
    const bool literal = argc > 1 && std::ranges::any_of(Subcommand::all(), [&](const auto& entry) {
                             return entry.second->help.literalBrackets && entry.second->help.name == argv[1];
                         });
    std::vector<std::string> arguments;
    for (int i = argc - 1; i > 0; --i) {
        std::string& argument = arguments.emplace_back(argv[i]);
        if (literal && argument.starts_with('[') && argument.ends_with(']')) {
            argument += '\0';
        }
    }
    return arguments;
}

void addOption(CLI::App& parser, const Option& option, bool literalBrackets) {
    CLI::Option* added = std::visit(
        [&]<typename T>(T* value) {
            if constexpr (std::is_same_v<T, bool>) {
                return parser.add_flag(option.name, *value, option.purpose);
            } else {
                return parser.add_option(option.name, *value, option.purpose);
            }
        },
        option.value);
    added->option_text(option.placeholder)->required(option.required);
    std::visit(
        [&]<typename T>(const T& allowed) {
            if constexpr (std::is_same_v<T, std::vector<std::string>>) {
                added->check(CLI::IsMember(allowed));
            } else if constexpr (!std::is_empty_v<T>) {
                added->check(CLI::Range(allowed.first, allowed.second));
            }
        },
        option.allowed);
    if (option.commaSeparated) {
        added->delimiter(',')->allow_extra_args(false);
    }
    if (!option.needs.empty()) {
        added->needs(parser.get_option(option.needs));
        // Such an option narrows another, so an empty value must not pass for its absence.
        added->check([](const std::string& value) { return value.empty() ? "It needs a value." : ""; });
    }
    for (const std::string& other : option.excludes) {
        added->excludes(parser.get_option(other));
    }
    if (literalBrackets) {
        added->transform([](const std::string& text) { return text.substr(0, text.find('\0')); });
    }
}

Exit execute(int argc, char** argv) {
    CLI::App app("Runs and controls Redoweave's database replication without a display.", "redoweave-cli");
    app.set_version_flag("--version", "redoweave-cli " REDOWEAVE_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 done, 1 met a problem, 2 wrong usage or input (nothing was changed).\n"
               "For a subcommand's options and an example: redoweave-cli SUBCOMMAND --help");
    const Subcommand* chosen = nullptr;
    for (const auto& entry : Subcommand::all()) {
        const Subcommand::Help& help = entry.second->help;
        CLI::App* parser = app.add_subcommand(help.name, help.purpose)
                               ->footer("Example: " + entry.second->exampleLine())
                               ->callback([&chosen, subcommand = entry.second] { chosen = subcommand; });
        for (const Option& option : entry.second->options) {
            addOption(*parser, option, help.literalBrackets);
        }
    }

    // The build and the shells use these two, which the help does not list.
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 1 && words.front() == "--man-page") {
        std::cout << manPage(app.get_description()) << std::flush;
        return std::cout ? Exit::Done : Exit::Problem;
    }
    if (words.size() > 1 && words.front() == "--complete") {
        return complete(std::span(words).subspan(1));
    }
    try {
        app.parse(argumentsOf(argc, argv));
    } catch (const CLI::Success& answered) {
        app.exit(answered);
        return Exit::Done;
    } catch (const CLI::ParseError& error) {
        complain(error.what());
        complain("Run with --help for the usage.");
        return Exit::WrongInput;
    }
    if (chosen == nullptr) {
        std::cerr << app.help();
        return Exit::WrongInput;
    }
    std::ranges::for_each(option::extensionFiles(), sql::addExtension);
    return chosen->run();
}

} // namespace
} // namespace redoweave::cli

int main(int argc, char** argv) {
    using namespace redoweave;
    try {
        return static_cast<int>(cli::execute(argc, argv));
    } catch (const std::exception& exception) {
        const Notice notice = noticeOf(exception);
        cli::complain("error: " + cli::worded(notice));
        return static_cast<int>(notice.nature() == Nature::Input ? cli::Exit::WrongInput : cli::Exit::Problem);
    }
}
