#include "app/cli/Subcommand.h"
#include "engine/base/notices/Replication.h"
#include "engine/topology/Groups.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string element;

    std::vector<Option> options{option::element("NAME", element)};
};

template <bool On>
Exit setEnabled(const Arguments& arguments, const Topology& topology) {
    requireOneOf(instancesOf(topology.groups, arguments.element).front(), switchesOf(topology), notices::noSuchSwitch);
    attachOrOpenState(topology)->ask(command::SetEnabled{arguments.element, On});
    return Exit::Done;
}

const Subcommand enable({50, "enable", "Switch a capture, propagation, schedule, apply or client on",
                         "shop.toml hub_to_report"},
                        setEnabled<true>);
const Subcommand disable({60, "disable", "Switch a capture, propagation, schedule, apply or client off",
                          "shop.toml hub_to_report"},
                         setEnabled<false>);

} // namespace
} // namespace redoweave::cli
