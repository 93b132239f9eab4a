#include "app/cli/commands/CutOver.h"
#include "app/cli/output/Output.h"
#include "engine/base/notices/Moves.h"
#include "engine/runtime/move/Move.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    bool discard = false;

    std::vector<Option> options{option::discard(discard)};
};

Exit finish(const Arguments& arguments, const Topology& topology) {
    const Topology written = readTopology(topology.file).topology;
    if (!isMove(written)) {
        throw Error(notices::notAMove());
    }
    const std::unique_ptr<Client> engine = runningEngine(arguments.file, arguments.discard);
    if (!engine) {
        return Exit::WrongInput;
    }
    for (const Notice& notice : finishMove(*engine, written, arguments.discard, [](const auto& /*awaited*/) {})) {
        if (notice.nature() != Nature::Remark) {
            complain("error: " + worded(notice));
            complain(
                "Nothing was changed. To give the move up, with any changes that have not arrived, add --discard.");
            return Exit::Problem;
        }
        complain("warning: " + worded(notice));
    }
    say("The move is over, and what was added to its databases has been removed.");
    return Exit::Done;
}

const Subcommand
    subcommand({245, "finish", "End a move, and remove all that was added to its two databases", "shop.toml"}, finish);

} // namespace
} // namespace redoweave::cli
