#include "app/cli/commands/Wait.h"
#include "app/cli/output/Output.h"
#include "engine/base/notices/Replication.h"
#include "engine/runtime/Session.h"
#include "engine/spi/Backend.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string apply;
    std::optional<double> timeout;

    std::vector<Option> options{option::element("APPLY", apply),
                                option::timeout(timeout, "Give up waiting after this long")};
};

Exit cutOver(const Arguments& arguments, const Topology& topology) {
    requireOneOf(arguments.apply, namesOf(topology.applies), notices::noSuchApply);
    const bool running = attachToEngine(topology.file) != nullptr;
    if (const Exit waited = running ? waitUntilApplied(topology, arguments.timeout) : Exit::Done;
        waited != Exit::Done) {
        return waited;
    }
    std::vector<std::vector<std::string>> rows{{"SEQUENCE", "LAST VALUE"}};
    for (const AdvancedSequence& sequence : advanceSequences(topology, *named(topology.applies, arguments.apply))) {
        rows.push_back({sequence.name, std::to_string(sequence.value)});
    }
    if (rows.size() > 1) {
        sayTable(rows, 1);
    }
    say(running ? "Caught up, and the sequences are up to date."
                : "The sequences are up to date. No engine is running, so rows may still be on their way.");
    return Exit::Done;
}

const Subcommand subcommand({240, "cutover",
                             "Wait until caught up, then bring a " +
                                 joined(backendLabels(&Capabilities::hasSequences), " or ") +
                                 " target's sequences up to date",
                             "shop.toml new_apply"},
                            cutOver);

} // namespace
} // namespace redoweave::cli
