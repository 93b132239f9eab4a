#include "app/cli/Subcommand.h"
#include "engine/base/notices/Replication.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string capture;
    bool withoutDeletes = false;

    std::vector<Option> options{option::element("CAPTURE", capture),
                                {"--without-deletes", &withoutDeletes, "Send its inserts and updates alone"}};
};

Exit resume(const Arguments& arguments, const Topology& topology) {
    requireOneOf(arguments.capture, namesOf(topology.captures), notices::noSuchCapture);
    attachOrOpenState(topology)->ask(command::Resume{arguments.capture, arguments.withoutDeletes});
    return Exit::Done;
}

const Subcommand subcommand({140, "resume", "Let a held catch-up go", "shop.toml shop_capture --without-deletes"},
                            resume);

} // namespace
} // namespace redoweave::cli
