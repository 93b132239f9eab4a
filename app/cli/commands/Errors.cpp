#include "app/cli/Subcommand.h"
#include "app/cli/output/Changes.h"
#include "app/cli/output/Json.h"
#include "engine/base/notices/Replication.h"

#include <algorithm>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::optional<std::string> retry;
    std::optional<std::string> remove;
    std::optional<std::string> show;
    std::string method;
    bool json = false;

    std::vector<Option> options{option::json(json),
                                {"--retry", &retry, "Apply it again", "ID|all"},
                                {.name = "--method",
                                 .value = &method,
                                 .purpose = "Decide its conflicts for the change, or for the target",
                                 .placeholder = "overwrite|discard",
                                 .allowed = std::vector<std::string>{"overwrite", "discard"},
                                 .needs = "--retry"},
                                {.name = "--delete",
                                 .value = &remove,
                                 .purpose = "Pass over it for good",
                                 .placeholder = "ID|all",
                                 .excludes = {"--retry"}},
                                {.name = "--show",
                                 .value = &show,
                                 .purpose = "Show its changes beside the target's rows",
                                 .placeholder = "ID",
                                 .excludes = {"--retry", "--delete"}},
                                option::extensions()};
};

void list(const std::vector<QueuedError>& queued, bool json) {
    for (const QueuedError& error : queued) {
        if (json) {
            say(jsonOf(error));
        } else {
            say(fmt::format("{}  from {}, SCN {}{}", error.id, error.origin, error.scn,
                            error.table.empty() ? "" : ", table " + error.table));
            say("    " + describe(error.notice));
        }
    }
}

/// Reads a page at a time, each with a client of its own, so that a slow reader does not keep an engine from starting.
void show(const Topology& topology, const QueuedError& error, bool json) {
    if (!json) {
        list({error}, false);
    }
    command::DescribeError request{error.id};
    for (std::uint64_t total = 1; request.from < total; request.from += request.count) {
        const ErrorDetail detail = attachOrOpenState(topology)->ask(request);
        total = detail.total;
        for (const ChangeDetail& change : detail.changes) {
            if (change.index < request.from || change.index >= request.from + request.count) {
                continue; // The failing change comes with every page.
            }
            if (json) {
                say(jsonOf(change));
                continue;
            }
            say("");
            say(fmt::format("{}. {}{}", change.index + 1, headingOf(change), change.fails ? "  <- fails" : ""));
            sayValues(change);
        }
    }
}

Exit errors(const Arguments& arguments, const Topology& topology) {
    auto client = attachOrOpenState(topology);
    std::vector<QueuedError> queued = client->ask(command::ListErrors{});
    const std::optional<std::string>& chosen = arguments.retry ? arguments.retry : arguments.remove;
    const std::optional<std::string> id = chosen == "all" ? std::nullopt : chosen;
    if (const std::optional<std::string>& wanted = arguments.show ? arguments.show : id) {
        const auto found = std::ranges::find(queued, *wanted, &QueuedError::id);
        if (found == queued.end()) {
            throw Error(notices::noSuchError(*wanted));
        }
        if (arguments.show) {
            client.reset();
            show(topology, *found, arguments.json);
            return Exit::Done;
        }
    }
    if (queued.empty() && !arguments.json) {
        say("The error queue is empty.");
    }
    if (chosen && !queued.empty()) {
        command::SettleErrors request{id, arguments.retry.has_value()};
        if (!arguments.method.empty()) {
            request.method = arguments.method == "overwrite" ? ConflictMethod::Overwrite : ConflictMethod::Discard;
        }
        queued = client->ask(request);
        if (arguments.remove && !arguments.json) {
            say("Deleted. `compare` shows the rows in which the target now differs, and can repair them.");
        }
    }
    client.reset(); // A slow reader of the list must not keep an engine from starting.
    list(queued, arguments.json);
    if (chosen && !queued.empty()) {
        complain(fmt::format("error: {} failed again.", queued.size()));
        return Exit::Problem;
    }
    return Exit::Done;
}

const Subcommand subcommand({90, "errors", "List, show, retry or delete failed transactions", "shop.toml --retry all"},
                            errors);

} // namespace
} // namespace redoweave::cli
