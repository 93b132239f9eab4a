#include "app/cli/Usage.h"
#include "engine/topology/Sites.h"
#include "engine/topology/file/TopologyFile.h"

#include <algorithm>
#include <iostream>
#include <sstream>

namespace redoweave::cli {
namespace {

using Names = std::vector<std::string>;

/// The position of a word on a subcommand's line.
struct WordPosition {
    const Option* parameter = nullptr; ///< The parameter that the word would be a value of, or null.
    bool afterOption = false;
    std::string file;
};

WordPosition placeAfter(const std::vector<Option>& options, std::span<const std::string> words) {
    const auto end = options.end();
    auto argument = std::ranges::find_if(options, &Option::isPositional);
    const Option* option = nullptr;
    std::string file;
    for (const std::string& word : words) {
        if (option != nullptr) {
            option = nullptr;
        } else if (word.starts_with('-')) {
            option = named(options, word);
            option = option != nullptr && option->isFlag() ? nullptr : option;
        } else if (argument != end && !argument->repeats()) {
            file = argument->name == "FILE" ? word : file;
            argument = std::ranges::find_if(argument + 1, end, &Option::isPositional);
        }
    }
    if (option != nullptr) {
        return {option, true, file};
    }
    return {argument == end ? nullptr : &*argument, false, file};
}

/// A parameter's name says which kind of element it takes.
Names elementsFor(const Option& parameter, const Topology& topology) {
    const std::map<std::string, Names> kinds{{"APPLY", namesOf(topology.applies)},
                                             {"CAPTURE", namesOf(topology.captures)},
                                             {"CLIENT", namesOf(topology.clients)},
                                             {"NAME", switchesOf(topology)},
                                             {"NODE", namesOf(topology.nodes)},
                                             {"OLD", elementsOf(topology)},
                                             {"PROPAGATION", namesOf(topology.propagations)},
                                             {"QUEUE", namesOf(topology.allQueues())},
                                             {"SITE", sitesOf(topology)},
                                             {"--site", sitesOf(topology)}};
    return entryOrDefault(kinds, parameter.name);
}

/// Elements, and the lower-case words of a value such as "ID|all".
Names valuesAt(const WordPosition& place) {
    std::error_code ignored; // Reading a pipe would hang the shell.
    Names values = std::filesystem::is_regular_file(place.file, ignored)
                       ? elementsFor(*place.parameter, readTopology(place.file).topology)
                       : Names();
    std::istringstream choices(place.parameter->valueName());
    for (std::string choice; std::getline(choices, choice, '|');) {
        if (choice[0] >= 'a' && choice[0] <= 'z') {
            values.push_back(choice);
        }
    }
    return values;
}

void offer(const std::string& typed, const std::string& word, const std::string& purpose = {}) {
    if (word.starts_with(typed) && printable(word) == word) {
        std::cout << word << (purpose.empty() ? "" : "\t") << purpose << '\n';
    }
}

/// The parser adds --help to the program and to each subcommand.
void offerOptions(const std::string& typed, const std::vector<Option>& options) {
    offer(typed, "--help", "Print this help message and exit");
    for (const Option& option : options) {
        if (!option.isPositional()) {
            offer(typed, option.name, option.purpose);
        }
    }
}

} // namespace

Exit complete(std::span<const std::string> words) {
    const std::string& typed = words.back();
    const Subcommand* chosen = nullptr;
    for (const auto& [rank, command] : Subcommand::all()) {
        if (words.size() == 1) {
            offer(typed, command->help.name, command->help.purpose);
        } else if (command->help.name == words.front()) {
            chosen = command;
        }
    }
    if (words.size() == 1 && typed.starts_with('-')) {
        offerOptions(typed, {{.name = "--version", .purpose = "Display program version information and exit"}});
    }
    if (chosen == nullptr) {
        return Exit::Done;
    }
    const WordPosition place = placeAfter(chosen->options, words.subspan(1, words.size() - 2));
    if (!place.afterOption && (place.parameter == nullptr || typed.starts_with('-'))) {
        offerOptions(typed, chosen->options);
    } else if (place.parameter->valueName() == "FILE") {
        return Exit::Problem;
    } else {
        for (const std::string& value : valuesAt(place)) {
            offer(typed, value);
        }
    }
    return Exit::Done;
}

} // namespace redoweave::cli
