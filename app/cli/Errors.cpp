#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Loading.h"
#include "app/cli/Output.h"
#include "engine/runtime/Session.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Replication.h"

#include <algorithm>
#include <fmt/core.h>

namespace redoweave::cli {
namespace {

void list(const std::vector<QueuedError>& queued, bool json) {
    for (const QueuedError& error : queued) {
        if (json) {
            say(jsonOf(error));
        } else {
            say(fmt::format("{}  from {}, SCN {}, table {}", error.id, error.origin, error.scn, error.table));
            say("    " + describe(error.notice));
        }
    }
}

} // namespace

Exit errors(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    auto client = reachTopology(*topology);
    std::vector<QueuedError> queued = client->ask(command::ListErrors{});
    const std::optional<std::string>& chosen = arguments.retry ? arguments.retry : arguments.remove;
    const std::optional<std::string> id = chosen == "all" ? std::nullopt : chosen;
    if (id && std::none_of(queued.begin(), queued.end(), [&](const QueuedError& error) { return error.id == *id; })) {
        throw Error(notices::noSuchError(*id));
    }
    if (queued.empty() && !arguments.json) {
        say("The error queue is empty.");
    }
    if (chosen && !queued.empty()) {
        queued = client->ask(command::SettleErrors{id, arguments.retry.has_value()});
    }
    client.reset(); // A slow reader of the list must not keep an engine from starting.
    list(queued, arguments.json);
    if (chosen && !queued.empty()) {
        complain(fmt::format("error: {} failed again.", queued.size()));
        return Exit::Problem;
    }
    return Exit::Done;
}

} // namespace redoweave::cli
