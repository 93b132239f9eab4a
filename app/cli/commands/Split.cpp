#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "engine/base/notices/Messages.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"

namespace redoweave::cli {
namespace {

Exit setSplit(const Arguments& arguments, bool split) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(instancesOf(topology->groups, arguments.element).front(), namesOf(topology->propagations),
                 notices::noSuchPropagation);
    attachOrOpenState(*topology)->ask(command::SetSplit{arguments.element, split});
    return Exit::Done;
}

} // namespace

Exit split(const Arguments& arguments) {
    return setSplit(arguments, true);
}

Exit merge(const Arguments& arguments) {
    return setSplit(arguments, false);
}

} // namespace redoweave::cli
