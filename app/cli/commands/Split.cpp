#include "app/cli/Subcommand.h"
#include "engine/base/notices/Messages.h"
#include "engine/topology/Groups.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string propagation;

    std::vector<Option> options{option::element("PROPAGATION", propagation)};
};

template <bool On>
Exit setSplit(const Arguments& arguments, const Topology& topology) {
    requireOneOf(instancesOf(topology.groups, arguments.propagation).front(), namesOf(topology.propagations),
                 notices::noSuchPropagation);
    attachOrOpenState(topology)->ask(command::SetSplit{arguments.propagation, On});
    return Exit::Done;
}

const Subcommand split({220, "split", "Give a slow destination's backlog a queue of its own",
                        "shop.toml hub_to_report"},
                       setSplit<true>);
const Subcommand merge({230, "merge", "Undo a split", "shop.toml hub_to_report"}, setSplit<false>);

} // namespace
} // namespace redoweave::cli
