#include "app/cli/Subcommand.h"
#include "app/cli/output/Changes.h"
#include "app/cli/output/Json.h"

#include <cstdio>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    bool json = false;
    bool clear = false;

    std::vector<Option> options{option::json(json), {"--clear", &clear, "Then delete the records that were listed"}};
};

void show(const ResolvedConflict& conflict) {
    say(fmt::format("{}  {}, from {}, SCN {}: {}", stampOf(conflict.time), conflict.apply, conflict.origin,
                    conflict.scn, headingOf(conflict.change)));
    const std::string outcome = conflict.winner == "both"       ? "both were added"
                                : conflict.winner == "incoming" ? "the incoming change won"
                                                                : "the target's row won";
    say(fmt::format("    {} conflict, resolved by {}: {}.", wordFor(conflict.kind), wordFor(conflict.method), outcome));
    if (!conflict.lost.empty()) {
        say("    Lost: " + assignmentsOf(conflict.lost));
    }
}

/// Lists one apply's resolved conflicts, newest first. Returns the number of the newest, if there is any.
std::optional<std::uint64_t> list(const Topology& topology, const std::string& apply, bool json) {
    std::optional<std::uint64_t> newest;
    for (command::ListConflicts request{apply};;) {
        // A client for each page, so that a slow reader does not keep an engine from starting.
        const std::vector<ResolvedConflict> page = attachOrOpenState(topology)->ask(request);
        if (page.empty()) {
            return newest;
        }
        newest = newest.value_or(page.front().number);
        request.before = page.back().number;
        for (const ResolvedConflict& conflict : page) {
            json ? say(jsonOf(conflict)) : show(conflict);
        }
    }
}

Exit conflicts(const Arguments& arguments, const Topology& topology) {
    std::vector<command::ClearConflicts> listed;
    for (const ApplySpec& apply : topology.applies) {
        if (const std::optional<std::uint64_t> newest = list(topology, apply.name, arguments.json)) {
            listed.push_back({apply.name, *newest});
        }
    }
    if (listed.empty() && !arguments.json) {
        say("No resolved conflict is on record.");
    }
    if (!arguments.clear) {
        return Exit::Done;
    }
    // The list may be the last copy of the values that lost.
    if (std::ferror(stdout) != 0) {
        complain("error: The list could not be written, so nothing was cleared.");
        return Exit::Problem;
    }
    for (const command::ClearConflicts& request : listed) {
        attachOrOpenState(topology)->ask(request);
    }
    return Exit::Done;
}

const Subcommand
    subcommand({100, "conflicts", "List resolved conflicts with the values that lost", "shop.toml --clear"}, conflicts);

} // namespace
} // namespace redoweave::cli
