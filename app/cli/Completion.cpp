#include "app/cli/Loading.h"
#include "app/cli/Usage.h"
#include "app/cli/output/Output.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyFile.h"
#include "engine/topology/file/TopologyKeys.h"

#include <iostream>
#include <sstream>

namespace redoweave::cli {
namespace {

using Names = std::vector<std::string>;

/// The position of a word on a subcommand's line.
struct WordPosition {
    const Parameter* parameter = nullptr; ///< The parameter that the word would be a value of, or null.
    bool afterOption = false;
    std::string file;
};

WordPosition placeAfter(const Usage& command, std::span<const std::string> words) {
    const auto isArgument = [](const Parameter& parameter) { return !parameter.isOption(); };
    const auto end = command.parameters.end();
    auto argument = std::find_if(command.parameters.begin(), end, isArgument);
    const Parameter* option = nullptr;
    std::string file;
    for (const std::string& word : words) {
        if (option != nullptr) {
            option = nullptr;
        } else if (word.starts_with('-')) {
            option = named(command.parameters, word);
            option = option != nullptr && option->value.empty() ? nullptr : option;
        } else if (argument != end && !argument->repeats) {
            file = argument->name == "FILE" ? word : file;
            argument = std::find_if(argument + 1, end, isArgument);
        }
    }
    if (option != nullptr) {
        return {option, true, file};
    }
    return {argument == end ? nullptr : &*argument, false, file};
}

/// A parameter's name says which kind of element it takes.
Names elementsFor(const Parameter& parameter, Topology topology) {
    Names all;
    keys::eachSection(topology, [&](const char* /*kind*/, const auto& elements) {
        const Names more = namesOf(elements);
        all.insert(all.end(), more.begin(), more.end());
    });
    const std::map<std::string, Names> kinds{{"APPLY", namesOf(topology.applies)},
                                             {"CAPTURE", namesOf(topology.captures)},
                                             {"CLIENT", namesOf(topology.clients)},
                                             {"NAME", switchesOf(topology)},
                                             {"NODE", namesOf(topology.nodes)},
                                             {"OLD", all},
                                             {"PROPAGATION", namesOf(topology.propagations)},
                                             {"QUEUE", namesOf(topology.allQueues())},
                                             {"SITE", sitesOf(topology)},
                                             {"--site", sitesOf(topology)}};
    const auto kind = kinds.find(parameter.name);
    return kind == kinds.end() ? Names() : kind->second;
}

/// Elements, and the lower-case words of a value such as "ID|all".
Names valuesAt(const WordPosition& place) {
    std::error_code ignored; // Reading a pipe would hang the shell.
    Names values = std::filesystem::is_regular_file(place.file, ignored)
                       ? elementsFor(*place.parameter, readTopology(place.file).topology)
                       : Names();
    std::istringstream choices(place.parameter->value);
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

void offerOptions(const std::string& typed, const Usage& usage) {
    for (const Parameter& parameter : usage.parameters) {
        if (parameter.isOption()) {
            offer(typed, parameter.name, parameter.purpose);
        }
    }
}

} // namespace

Exit complete(const Usage& program, std::span<const std::string> words) {
    const std::string& typed = words.back();
    if (words.size() == 1) {
        for (const Usage& command : program.commands) {
            offer(typed, command.name, command.purpose);
        }
        if (typed.starts_with('-')) {
            offerOptions(typed, program);
        }
        return Exit::Done;
    }
    const Usage* command = named(program.commands, words.front());
    if (command == nullptr) {
        return Exit::Done;
    }
    const WordPosition place = placeAfter(*command, words.subspan(1, words.size() - 2));
    if (!place.afterOption && (place.parameter == nullptr || typed.starts_with('-'))) {
        offerOptions(typed, *command);
    } else if (place.parameter->value == "FILE") {
        return Exit::Problem;
    } else {
        for (const std::string& value : valuesAt(place)) {
            offer(typed, value);
        }
    }
    return Exit::Done;
}

} // namespace redoweave::cli
