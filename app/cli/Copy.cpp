#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/runtime/Session.h"
#include "engine/support/notices/Replication.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {

Exit copy(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(arguments.element, namesOf(topology->applies), notices::noSuchApply);
    reachTopology(*topology)->ask(command::RequestCopy{arguments.element, arguments.tables});
    return Exit::Done;
}

} // namespace redoweave::cli
