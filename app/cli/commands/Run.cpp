#include "app/cli/Subcommand.h"
#include "app/cli/output/Metrics.h"
#include "app/cli/output/Report.h"
#include "engine/platform/Signals.h"

#include <algorithm>
#include <thread>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string site;
    std::string metrics;
    bool once = false;
    bool discard = false;
    bool acceptDeploy = false;

    std::vector<Option> options{
        option::site(site),
        {"--once", &once, "End when caught up, or when an error blocks the rest"},
        option::discard(discard),
        {"--accept-deploy", &acceptDeploy, "Let operators replace the file over the bus"},
        {"--metrics", &metrics, "Serve Prometheus metrics, on loopback unless an address is given", "[ADDRESS:]PORT"},
        option::extensions()};
};

/// Says how `--once` has ended.
Exit conclude(const Arguments& arguments, const BarrierState& end, const Snapshot& snapshot) {
    std::uint64_t queued = 0;
    for (const auto& [name, apply] : snapshot.applies) {
        queued += apply.errors;
    }
    if (end.passage == BarrierOutcome::Blocked) {
        complain("error: Not caught up. The rest waits for: " + awaitedIn(end, snapshot) + ".");
        std::ranges::for_each(troublesIn(snapshot), complain);
    } else if (end.passage == BarrierOutcome::Held) {
        say("Caught up as far as the switches and schedules allow. The rest waits for: " + awaitedIn(end, snapshot) +
            ".");
    } else {
        say("Caught up.");
    }
    if (queued > 0) {
        complain(fmt::format("error: Transactions in the error queue: {}. To list them: redoweave-cli errors {}",
                             queued, arguments.file));
    }
    return end.passage == BarrierOutcome::Blocked || queued > 0 ? Exit::Problem : Exit::Done;
}

Exit runOnce(const Arguments& arguments, Client& engine, EventPrinter& printer) {
    const std::uint64_t barrier = engine.ask(command::PlaceBarrier{});
    for (; !stopRequested(); std::this_thread::sleep_for(15ms)) {
        const BarrierState state = engine.ask(command::CheckBarrier{barrier});
        const Snapshot snapshot = engine.snapshot();
        printer.follow(snapshot);
        if (state.passage != BarrierOutcome::Pending) {
            // Other sites may be waiting for this one's last acknowledgement.
            std::this_thread::sleep_for(snapshot.sites.empty() ? 0ms : 1500ms);
            return conclude(arguments, state, snapshot);
        }
    }
    return Exit::Done;
}

Exit run(const Arguments& arguments) {
    exitOnSignal();
    const auto topology = loadRunnable(arguments.file, arguments.site);
    if (!topology) {
        return Exit::WrongInput;
    }
    std::optional<MetricsServer> metrics;
    if (!arguments.metrics.empty()) {
        metrics.emplace(arguments.metrics, topology->file);
    }
    const SnapshotScope scope = arguments.once ? SnapshotScope::AllSites : SnapshotScope::OwnSite;
    auto engine = hostEngine(*topology, {arguments.site, arguments.acceptDeploy, arguments.discard, scope});
    requestStopOnSignal();
    EventPrinter printer;
    if (arguments.once) {
        return runOnce(arguments, *engine, printer);
    }
    say("Running " + arguments.file + ". Press Ctrl+C to stop.");
    // A centre's snapshot takes long, so it is taken less often.
    for (Steady::time_point due; !stopRequested(); std::this_thread::sleep_for(100ms)) {
        if (const Steady::time_point start = Steady::now(); start >= due) {
            printer.follow(engine->snapshot());
            due = start + std::min<Steady::duration>(200 * (Steady::now() - start), 1s);
        }
    }
    printer.follow(engine->snapshot());
    engine.reset();
    say("Stopped.");
    return Exit::Done;
}

const Subcommand subcommand({20, "run", "Run the engine until SIGINT or SIGTERM", "shop.toml --once"}, run);

} // namespace
} // namespace redoweave::cli
