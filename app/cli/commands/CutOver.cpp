#include "engine/spi/Inspector.h"

#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "app/cli/output/Output.h"
#include "engine/base/notices/Replication.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {

Exit cutOver(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(arguments.element, namesOf(topology->applies), notices::noSuchApply);
    const bool running = attachToEngine(topology->file) != nullptr;
    if (const Exit waited = running ? wait(arguments) : Exit::Done; waited != Exit::Done) {
        return waited;
    }
    std::vector<std::vector<std::string>> rows{{"SEQUENCE", "LAST VALUE"}};
    for (const AdvancedSequence& sequence : advanceSequences(*topology, *named(topology->applies, arguments.element))) {
        rows.push_back({sequence.name, std::to_string(sequence.value)});
    }
    if (rows.size() > 1) {
        sayTable(rows, 1);
    }
    say(running ? "Caught up, and the sequences are up to date."
                : "The sequences are up to date. No engine is running, so rows may still be on their way.");
    return Exit::Done;
}

} // namespace redoweave::cli
