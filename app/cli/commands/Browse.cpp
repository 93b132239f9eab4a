#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "app/cli/output/Json.h"
#include "app/cli/output/Output.h"
#include "engine/base/notices/Messages.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

namespace redoweave::cli {

Exit browse(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    requireOneOf(arguments.element, namesOf(topology->allQueues()), notices::noSuchQueue);
    const QueuePage page =
        attachOrOpenState(*topology)->ask(command::BrowseQueue{arguments.element, 0, arguments.most.value_or(100)});
    for (const QueuedMessage& message : page.messages) {
        if (arguments.json) {
            say(jsonOf(message));
            continue;
        }
        say(fmt::format("{}  {}, SCN {}, held for {}", stampOf(message.time), message.stream, message.scn,
                        message.heldFor.empty() ? "a first subscriber" : joined(message.heldFor)));
        say("    " + message.line + (message.cut ? "…" : ""));
    }
    if (!arguments.json && (page.more || page.messages.empty())) {
        say(page.more ? "More follow. To list them, raise --max." : "The queue is empty.");
    }
    return Exit::Done;
}

} // namespace redoweave::cli
