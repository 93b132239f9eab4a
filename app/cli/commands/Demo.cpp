#include "app/demo/Demo.h"
#include "app/cli/Subcommand.h"
#include "app/cli/output/Report.h"
#include "app/demo/ShopDiff.h"
#include "engine/platform/Signals.h"
#include "engine/platform/TemporaryFolder.h"
#include "engine/topology/file/TopologyFile.h"

#include <algorithm>
#include <array>

namespace redoweave::cli {
namespace {

struct Arguments {
    double seconds = 15;

    std::vector<Option> options{
        {"--seconds", &seconds, "How long the shop trades (15)", "SECONDS", std::pair(1.0, 86400.0)}};
};

constexpr std::array targets{"reporting", "warehouse"};
constexpr const char* switched = "hub_to_warehouse";

/// Whether all that the shop has committed has been applied. If not, says why.
bool catchUp(Client& engine) {
    const std::uint64_t barrier = engine.ask(command::PlaceBarrier{});
    const auto deadline = Steady::now() + 2min;
    BarrierOutcome passage = BarrierOutcome::Pending;
    while (passage == BarrierOutcome::Pending && !stopRequested() && Steady::now() < deadline) {
        std::this_thread::sleep_for(15ms);
        passage = engine.ask(command::CheckBarrier{barrier}).passage;
    }
    if (passage != BarrierOutcome::Reached && !stopRequested()) {
        complain("error: The targets did not catch up.");
        std::ranges::for_each(troublesIn(engine.snapshot()), complain);
    }
    return passage == BarrierOutcome::Reached;
}

/// What waits for one target, on its wire and at its apply.
std::string columnsOf(const Snapshot& snapshot, const std::string& target) {
    const Backlog& wire = snapshot.propagations.at("hub_to_" + target).backlog;
    const Backlog& apply = snapshot.applies.at(target + "_apply").backlog;
    const std::uint64_t backlog = wire.messages + apply.messages;
    return fmt::format("{:>9} {:>7} {:<12}", backlog, roughTime(std::max(wire.lagSeconds, apply.lagSeconds)),
                       std::string(std::min<std::uint64_t>(backlog / 200, 12), '#'));
}

/// A line a second, with one wire off for the middle third of the time.
void watch(Client& engine, double seconds) {
    say(fmt::format("{:>7} {:>9}  {:>9} {:<20}{:>9}", "", "shop", targets[0], "", targets[1]));
    say(fmt::format("{0:>7} {1:>9}  {2:>9} {3:>7} {4:<12}{2:>9} {3:>7}", "time", "changes", "backlog", "lag", ""));
    const int steps = std::max(3, static_cast<int>(seconds));
    const std::chrono::duration<double> stride(seconds / steps);
    const auto start = Steady::now();
    for (int step = 1; step <= steps; ++step) {
        for (; Steady::now() < start + step * stride; std::this_thread::sleep_for(20ms)) {
            if (stopRequested()) {
                return;
            }
        }
        const Snapshot snapshot = engine.snapshot();
        const std::string line = fmt::format("{:>7} {:>9}  {}{}", roughTime(step * stride.count()),
                                             snapshot.captures.at("shop_capture").messages,
                                             columnsOf(snapshot, targets[0]), columnsOf(snapshot, targets[1]));
        say(line.substr(0, line.find_last_not_of(' ') + 1));
        if (const bool on = step == 2 * steps / 3; on || step == steps / 3) {
            engine.ask(command::SetEnabled{switched, on});
            say(fmt::format("        -- {} switched {} --", switched, on ? "on" : "off"));
        }
    }
}

Exit compareTargets(const Topology& topology) {
    const auto fileOf = [&](const char* node) { return topology.databaseOf(*named(topology.nodes, node)); };
    Exit exit = Exit::Done;
    for (const char* target : targets) {
        const shop::ShopDiff result = shop::compare(fileOf("shop"), fileOf(target));
        if (result.differingTables.empty()) {
            say(fmt::format("{}: all {} rows equal the shop's.", target, result.rows));
        }
        for (const std::string& table : result.differingTables) {
            complain(fmt::format("error: {}: the table {} differs from the shop's.", target, table));
            exit = Exit::Problem;
        }
    }
    return exit;
}

Exit demo(const Arguments& arguments) {
    requestStopOnSignal(); // So that the folder is removed.
    const TemporaryFolder folder(std::filesystem::temp_directory_path(), "redoweave-demo-");
    Demo trading(folder.path());
    const Topology topology = readTopology(trading.topologyFile()).topology;
    say("A shop takes orders in " + (folder.path() / "shop.db").string() + ".");
    say("Its changes go through the relay \"hub\" to the targets \"reporting\" and \"warehouse\".");
    auto engine = hostEngine(topology);
    bool caughtUp = catchUp(*engine);
    if (caughtUp) {
        say("The first copy has arrived.");
        say("");
        watch(*engine, arguments.seconds);
        trading.stopWriting();
        caughtUp = catchUp(*engine);
    }
    if (!caughtUp) {
        return stopRequested() ? Exit::Done : Exit::Problem;
    }
    engine.reset();
    say("");
    say("The shop has closed. Comparing every row:");
    return compareTargets(topology);
}

const Subcommand subcommand({250, "demo", "Replicate a generated shop under load, and compare the results", ""}, demo);

} // namespace
} // namespace redoweave::cli
