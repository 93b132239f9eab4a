#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/base/notices/Messages.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {

Exit rewind(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    std::vector<std::string> streams = namesOf(topology->captures);
    for (const QueueSpec& queue : topology->allQueues()) {
        streams.push_back(queue.name);
    }
    requireOneOf(arguments.element, streams, notices::noSuchStream);
    attachOrOpenState(*topology)->ask(command::Rewind{arguments.element, arguments.scn});
    return Exit::Done;
}

} // namespace redoweave::cli
