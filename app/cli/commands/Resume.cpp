#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/base/notices/Replication.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {

Exit resume(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(arguments.element, namesOf(topology->captures), notices::noSuchCapture);
    attachOrOpenState(*topology)->ask(command::Resume{arguments.element, arguments.withoutDeletes});
    return Exit::Done;
}

} // namespace redoweave::cli
