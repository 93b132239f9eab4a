#pragma once

#include "app/cli/Loading.h"
#include "app/cli/output/Output.h"
#include "engine/base/Error.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Spelling.h"

#include <functional>
#include <map>
#include <memory>
#include <variant>

#include <fmt/core.h>

/// How a file in commands/ describes and registers a subcommand of redoweave-cli. main.cpp builds the parser from these
/// descriptions, so that no subcommand's file has to compile CLI11. This header includes what most subcommands use.
namespace redoweave::cli {

enum class Exit {
    Done = 0,
    Problem = 1,    ///< The command ran and met a problem.
    WrongInput = 2, ///< The usage, topology or input is wrong. Nothing was changed.
};

/// An option or a positional argument, and the variable that receives its value. A bool makes it a flag.
struct Option {
    std::string name; ///< Such as "--timeout" or "TABLE".
    std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*, double*,
                 std::optional<double>*, std::uint64_t*, std::optional<std::uint64_t>*>
        value;
    std::string purpose;
    std::string placeholder;
    /// The value's bounds, or else the words that it may be.
    std::variant<std::monostate, std::pair<int, int>, std::pair<double, double>, std::vector<std::string>> allowed;
    bool required = false;
    bool commaSeparated = false;
    std::string needs;                 ///< An earlier option that must be given too.
    std::vector<std::string> excludes; ///< Earlier options that may not be given too.

    [[nodiscard]] bool isPositional() const { return !name.starts_with('-'); }
    [[nodiscard]] bool isFlag() const { return std::holds_alternative<bool*>(value); }
    [[nodiscard]] bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(value); }
    /// What stands for the value in a synopsis, such as "FILE", "SECONDS" or "ID|all". Empty for a flag.
    [[nodiscard]] const std::string& valueName() const { return isPositional() ? name : placeholder; }
};

/// The options that several subcommands have.
namespace option {
inline Option element(const char* kind, std::string& name) {
    return {.name = kind, .value = &name, .purpose = "Its name in the topology", .required = true};
}
inline Option site(std::string& name) {
    return {"--site", &name, "Open only this site's databases", "NAME"};
}
/// main() loads them before the subcommand runs.
inline std::vector<std::string>& extensionFiles() {
    static std::vector<std::string> files;
    return files;
}
inline Option extensions() {
    return {"--extension", &extensionFiles(), "Load a SQLite extension for targets and rules", "PATH"};
}
inline Option discard(bool& flag) {
    return {"--discard", &flag, "Lose the messages that would be left with no way on"};
}
inline Option json(bool& flag) {
    return {"--json", &flag, "Print a JSON object on each line"};
}
inline Option timeout(std::optional<double>& seconds, const char* purpose) {
    return {"--timeout", &seconds, purpose, "SECONDS", std::pair(0.0, 1e9)};
}
} // namespace option

/// The base of the arguments of a subcommand that takes a topology file first.
struct FileArgument {
    std::string file;
};

/// Defining one at namespace scope registers the subcommand. It runs on the main thread, and may throw Error.
struct Subcommand {
    struct Help {
        int rank = 0; ///< Orders the subcommands in --help and the man page.
        std::string name;
        std::string purpose;
        std::string example;          ///< What follows the name. HelpTest runs it.
        bool literalBrackets = false; ///< An argument such as "[a,b]" is one value, and not a list.
    };

    /// `Arguments::options` lists options that point at its other members. Where `action` also takes a Topology, it is
    /// called only if loadStructure() accepts the file.
    template <typename Arguments, typename... Loaded>
    Subcommand(Help described, Exit (*action)(const Arguments&, const Loaded&...)) : help(std::move(described)) {
        const auto arguments = std::make_shared<Arguments>();
        options = arguments->options;
        if constexpr (std::is_base_of_v<FileArgument, Arguments>) {
            options.insert(
                options.begin(),
                Option{.name = "FILE", .value = &arguments->file, .purpose = "The topology file", .required = true});
        }
        run = [arguments, action] {
            if constexpr (sizeof...(Loaded) == 0) {
                return action(*arguments);
            } else {
                const std::optional<Topology> topology = loadStructure(arguments->file);
                return topology ? action(*arguments, *topology) : Exit::WrongInput;
            }
        };
        all().emplace(help.rank, this);
    }

    [[nodiscard]] std::string exampleLine() const {
        return "redoweave-cli " + help.name + (help.example.empty() ? "" : " ") + help.example;
    }

    /// The registered subcommands, by rank.
    static std::multimap<int, const Subcommand*>& all() {
        static std::multimap<int, const Subcommand*> registered;
        return registered;
    }

    Help help;
    std::vector<Option> options;
    std::function<Exit()> run;
};

} // namespace redoweave::cli
