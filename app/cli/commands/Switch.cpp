#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/base/notices/Replication.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Groups.h"

namespace redoweave::cli {
namespace {

Exit setEnabled(const Arguments& arguments, bool enabled) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(instancesOf(topology->groups, arguments.element).front(), switchesOf(*topology),
                 notices::noSuchSwitch);
    attachOrOpenState(*topology)->ask(command::SetEnabled{arguments.element, enabled});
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
