#include "app/cli/Subcommand.h"
#include "app/cli/output/Json.h"
#include "engine/base/notices/Messages.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string queue;
    std::optional<std::uint64_t> most;
    bool json = false;

    std::vector<Option> options{option::element("QUEUE", queue),
                                {"--max", &most, "List no more than this many (100)", "N", std::pair(0.0, 1e18)},
                                option::json(json)};
};

Exit browse(const Arguments& arguments, const Topology& topology) {
    requireOneOf(arguments.queue, namesOf(topology.allQueues()), notices::noSuchQueue);
    const QueuePage page =
        attachOrOpenState(topology)->ask(command::BrowseQueue{arguments.queue, 0, arguments.most.value_or(100)});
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

const Subcommand subcommand({200, "browse", "List what a queue holds, and take nothing", "shop.toml shop --max 20"},
                            browse);

} // namespace
} // namespace redoweave::cli
