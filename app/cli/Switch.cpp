#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/runtime/Session.h"
#include "engine/support/notices/Replication.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {
namespace {

Exit setEnabled(const Arguments& arguments, bool enabled) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    std::vector<std::string> names;
    for (const auto& more : {namesOf(topology->captures), namesOf(topology->propagations), namesOf(topology->schedules),
                             namesOf(topology->applies), namesOf(topology->clients)}) {
        names.insert(names.end(), more.begin(), more.end());
    }
    requireOneOf(arguments.element, names, notices::noSuchSwitch);
    reachTopology(*topology)->ask(command::SetEnabled{arguments.element, enabled});
    return Exit::Done;
}

} // namespace

Exit enable(const Arguments& arguments) {
    return setEnabled(arguments, true);
}

Exit disable(const Arguments& arguments) {
    return setEnabled(arguments, false);
}

} // namespace redoweave::cli
