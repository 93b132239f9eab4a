#include "engine/runtime/move/Move.h"

#include "app/cli/commands/CutOver.h"
#include "app/cli/output/Output.h"
#include "app/cli/output/Report.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Moves.h"
#include "engine/base/notices/Replication.h"
#include "engine/platform/Signals.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/commands/ElementCommands.h"
#include "engine/runtime/move/CatchUp.h"
#include "engine/runtime/move/MoveRecord.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/Target.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"

#include <thread>

namespace redoweave::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    std::string source;
    std::string target;
    std::string file = "move.toml";
    bool alterSource = false;
    bool replace = false;
    bool once = false;

    std::vector<Option> options{
        {.name = "SOURCE",
         .value = &source,
         .purpose = "The application's database: a file, or a server's address",
         .required = true},
        {.name = "TARGET", .value = &target, .purpose = "The database to move to", .required = true},
        {"--file", &file, "The topology to write, or to go on with (move.toml)", "FILE"},
        {"--alter-source", &alterSource, "Allow WAL mode, or a replica identity for tables with no key"},
        {"--replace", &replace, "Remove the rows that the target's tables have already"},
        {"--once", &once, "End when the target is prepared, and do not keep it up to date"}};
};

/// Throws where the address could not be used, or holds a password that the file must not.
Address addressFor(const std::string& text, const fs::path& file) {
    Address address = addressIn(text);
    if (address.isFile() && !fs::exists(text) && text.find_first_of("./") == std::string::npos) {
        throw Error(notices::addressUnclear(text));
    }
    if (const std::optional<Notice> fault = backendOf(address).validate({}, text)) {
        throw Error(*fault);
    }
    address.text = address.isFile()
                       ? fs::absolute(text).lexically_normal().lexically_proximate(file.parent_path()).string()
                       : text;
    return address;
}

/// Writes the topology, or adds the options to the one of an earlier run.
void writeTopology(const Arguments& arguments) {
    const fs::path file = fs::absolute(arguments.file).lexically_normal();
    Topology topology = moveBetween(addressFor(arguments.source, file), addressFor(arguments.target, file));
    topology.file = file;
    if (fs::exists(file)) {
        const TopologyFile earlier = readTopology(file);
        const bool same =
            std::ranges::equal(earlier.topology.nodes, topology.nodes, {}, &NodeSpec::address, &NodeSpec::address);
        if (same && hasErrors(earlier.problems)) {
            return; // The check names them.
        }
        // One that has never run holds nothing to lose but a mistyped address.
        const bool untried = !fs::exists(stateFolderOf(file)) && earlier.topology.nodes.size() == 2 &&
                             named(earlier.topology.applies, "new_apply") != nullptr;
        if (!(same || untried) || !isMove(earlier.topology) || earlier.topology.applies.empty() ||
            earlier.topology.captures.empty()) {
            throw Error(notices::moveFileTaken(arguments.file));
        }
        const std::vector<NodeSpec> nodes = std::exchange(topology, earlier.topology).nodes;
        topology.nodes.front().address = nodes.front().address;
        topology.nodes.back().address = nodes.back().address;
    }
    CaptureSpec& capture = topology.captures.front();
    if (arguments.alterSource) {
        for (const auto& flag : backendOf(named(topology.nodes, capture.node)->address).form.captureFlags) {
            capture.*flag.member = capture.*flag.member || flag.isConsent;
        }
        capture.supplementalLogging =
            capture.setReplicaIdentity ? SupplementalLogging::Key : capture.supplementalLogging;
    }
    if (ApplySpec& apply = topology.applies.front(); arguments.replace && apply.instantiate == Instantiate::Copy) {
        apply.instantiate = Instantiate::Replace;
    }
    saveTopology(topology);
}

void sayPlan(const Arguments& arguments, const Topology& topology) {
    const auto tablesAt = [&](const NodeSpec& node) {
        return node.address.isFile() && !fs::exists(topology.databaseOf(node))
                   ? std::vector<std::string>()
                   : mapEach(tablesOf(topology, node.name), &SchemaObject::name);
    };
    const NodeSpec& source = *named(topology.nodes, topology.captures.front().node);
    const NodeSpec& target = *named(topology.nodes, topology.applies.front().node);
    const std::vector<std::string> tables = tablesAt(source);
    const std::vector<std::string> held = tablesAt(target);
    const auto existing =
        std::ranges::count_if(tables, [&](const std::string& table) { return sql::isAmong(table, held); });
    say(fmt::format("Moving from {} to {}, as {} describes it. The plan:", backendOf(source.address).label,
                    backendOf(target.address).label, arguments.file));
    say(fmt::format("  1. Copy the tables: {}, of which the target has {} already.", tables.size(), existing));
    say("  2. Prepare the target: complete its schema, compare the rows and check the foreign keys.");
    say("  3. Keep it up to date, until you stop the application and cut over.");
}

void sayNextSteps(const Arguments& arguments, const std::string& apply, bool prepared) {
    say("");
    say(prepared ? "The target is ready. Next, in another terminal:"
                 : "The target is not ready. Mend the errors above, or add --accept to `cutover`:");
    const std::vector<std::vector<std::string>> steps{
        {"  Prepare it again:", commandLine({"cutover", arguments.file, apply, "--prepare"})},
        {"  Stop the application, and cut over:", commandLine({"cutover", arguments.file, apply})},
        {"  Or do that, and keep a way back:", commandLine({"cutover", arguments.file, apply, "--reverse"})},
        {"  When you are sure, clean up:", commandLine({"finish", arguments.file})}};
    sayTable({steps.begin() + (prepared ? 1 : 0), steps.end()}, 2);
}

/// What has stopped an earlier run may have been mended since. A new copy also has what was mended at the source.
void tryAgain(Client& engine, const Topology& topology, const ApplySpec& apply) {
    if (targetOf(topology, apply).peek().errors.empty()) {
        return;
    }
    if (apply.instantiate == Instantiate::Replace) {
        engine.ask(command::RequestCopy{apply.name});
    } else {
        engine.ask(command::SettleErrors{std::nullopt, true});
    }
}

/// Returns whether the target is prepared.
bool copyAndPrepare(const Arguments& arguments, Client& engine, const Topology& topology, EventPrinter& printer) {
    const ApplySpec& apply = topology.applies.front();
    Steady::time_point due;
    const auto showProgress = [&](const std::vector<std::string>& /*awaited*/) {
        if (stopRequested()) {
            throw Error(notices::interrupted());
        }
        if (Steady::now() >= due) {
            printer.follow(engine.snapshot());
            due = Steady::now() + 200ms;
        }
    };
    tryAgain(engine, topology, apply);
    catchUp(engine, topology, apply.name, showProgress);
    for (const Notice& fault : faultsOfApply(engine.snapshot(), apply.name)) {
        if (notices::holdsOldTypes.matches(fault)) {
            engine.ask(command::RequestCopy{apply.name, {fault.arguments.at(2)}});
            catchUp(engine, topology, apply.name, showProgress);
        }
    }
    printer.follow(engine.snapshot());
    const bool prepared = runCutOver(engine, topology, {.apply = apply.name, .prepare = true}).done;
    sayNextSteps(arguments, apply.name, prepared);
    if (entryOrDefault(engine.snapshot().applies, apply.name).errors > 0) {
        say("After an edit of the file, run `move` again. After mending rows at the source, run it with --replace.");
    }
    return prepared;
}

Exit move(const Arguments& arguments) {
    exitOnSignal();
    writeTopology(arguments);
    const std::optional<Topology> checked = loadChecked(arguments.file);
    if (!checked) {
        complain(std::string("Mend that, and run the same command again.") +
                 (arguments.alterSource ? "" : " Where it asks for a key on the capture, --alter-source sets that."));
        return Exit::WrongInput;
    }
    const Topology topology = readTopology(arguments.file).topology;
    const ApplySpec& apply = topology.applies.front();
    const MoveRecord record = MoveRecord::of(topology, apply);
    const bool begins = !record.cutOver && !record.wayBack;
    if (begins) {
        sayPlan(arguments, topology);
    }
    if (begins && targetOf(topology, apply).peek().progress.empty()) {
        loadSchema(topology, apply.name, nullptr);
    }
    const std::unique_ptr<Client> engine = hostEngine(topology);
    requestStopOnSignal();
    EventPrinter printer;
    const bool prepared = !begins || copyAndPrepare(arguments, *engine, topology, printer);
    if (arguments.once) {
        return prepared ? Exit::Done : Exit::Problem;
    }
    say("Following the changes. Ctrl+C pauses the move, and the same command resumes it.");
    for (Snapshot snapshot = engine->snapshot(); !stopRequested() && !snapshot.applies.empty();
         snapshot = engine->snapshot()) {
        printer.follow(snapshot);
        std::this_thread::sleep_for(200ms);
    }
    say(stopRequested() ? "Stopped." : "The move is over.");
    return Exit::Done;
}

const Subcommand subcommand({235, "move", "Begin to move a running application's data to another database",
                             "shop.db \"host=127.0.0.1 dbname=shop\" --file shop.toml"},
                            move);

} // namespace
} // namespace redoweave::cli
