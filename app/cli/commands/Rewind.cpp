#include "app/cli/Subcommand.h"
#include "engine/base/notices/Messages.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string stream;
    Scn scn = 0;

    std::vector<Option> options{
        option::element("CAPTURE", stream),
        {"--scn", &scn, "Send what follows this SCN", "N", std::pair(0.0, 1e18), /*required*/ true}};
};

Exit rewind(const Arguments& arguments, const Topology& topology) {
    const auto streams = concatenated(namesOf(topology.captures), namesOf(topology.allQueues()));
    requireOneOf(arguments.stream, streams, notices::noSuchStream);
    attachOrOpenState(topology)->ask(command::Rewind{arguments.stream, arguments.scn});
    return Exit::Done;
}

const Subcommand subcommand({210, "rewind", "Send changes again from the archive", "shop.toml shop_capture --scn 800"},
                            rewind);

} // namespace
} // namespace redoweave::cli
