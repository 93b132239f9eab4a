#include "app/cli/commands/CutOver.h"

#include "app/cli/output/Output.h"
#include "app/cli/output/Report.h"
#include "engine/base/notices/Moves.h"
#include "engine/base/notices/Replication.h"
#include "engine/platform/Signals.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/move/CatchUp.h"
#include "engine/runtime/move/Reversal.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    CutOverRequest request;

    std::vector<Option> options{
        option::element("APPLY", request.apply),
        {"--prepare", &request.prepare, "Do only the slow work, while the application still runs"},
        {"--accept", &request.accept, "Go on whatever is found"},
        {"--reverse", &request.reverse, "Then have the old database follow the new one"},
        option::timeout(request.timeout, "Give up waiting for changes after this long"),
        option::extensions()};
};

void sayOutcome(const Arguments& arguments, const std::string& node, const CutOverReport& report) {
    if (arguments.request.prepare) {
        say("Prepared. Stop the application, and run: " +
            commandLine({"cutover", arguments.file, arguments.request.apply}));
        return;
    }
    std::vector<std::vector<std::string>> rows{{"SEQUENCE", "LAST VALUE"}};
    for (const AdvancedSequence& sequence : report.sequences) {
        rows.push_back({sequence.name, std::to_string(sequence.value)});
    }
    if (rows.size() > 1) {
        sayTable(rows, 1);
    }
    say(fmt::format("Cut over. Start the application on {}.", node));
    if (!report.wayBack.empty()) {
        say("The old database follows it while an engine runs. To go back, stop the application and run: " +
            commandLine({"cutover", arguments.file, report.wayBack}));
    }
}

Exit resumeReversal(const Arguments& arguments, const Topology& written, const ApplySpec& back) {
    const std::unique_ptr<Client> engine = runningEngine(arguments.file, true);
    engine->ask(command::Reload{.discard = true, .sweeps = true});
    if (const std::optional<Notice> obstacle = catchUp(*engine, written, back.name, [](const auto& /*awaited*/) {})) {
        throw Error(*obstacle);
    }
    sayOutcome(arguments, written.captures.back().node, {.wayBack = back.name});
    return Exit::Done;
}

Exit cutOver(const Arguments& arguments, const Topology& topology) {
    if (arguments.request.reverse && named(topology.applies, arguments.request.apply) == nullptr) {
        const Topology written = readTopology(topology.file).topology;
        if (const ApplySpec* back = unfinishedWayBack(written)) {
            return resumeReversal(arguments, written, *back);
        }
    }
    requireOneOf(arguments.request.apply, namesOf(topology.applies), notices::noSuchApply);
    interruptOnSignal();
    const std::unique_ptr<Client> engine = runningEngine(arguments.file);
    if (!engine) {
        return Exit::WrongInput;
    }
    const CutOverReport report = runCutOver(*engine, readTopology(topology.file).topology, arguments.request);
    if (report.done) {
        sayOutcome(arguments, named(topology.applies, arguments.request.apply)->node, report);
    } else {
        const bool mayAccept = !notices::notCopied.matches(report.findings.back());
        complain(fmt::format("{} Mend the errors above{}.",
                             arguments.request.prepare ? "Not prepared." : "Not cut over.",
                             mayAccept ? ", or add --accept to go on without" : ""));
    }
    return report.done ? Exit::Done : Exit::Problem;
}

const Subcommand subcommand({240, "cutover", "Make a target fit for the application to run on, and list what is not",
                             "shop.toml new_apply --prepare"},
                            cutOver);

} // namespace

std::unique_ptr<Client> runningEngine(const std::string& file, bool regardless) {
    if (std::unique_ptr<Client> engine = attachToEngine(readTopology(file).topology.file)) {
        return engine;
    }
    const std::optional<Topology> topology = regardless ? readTopology(file).topology : loadRunnable(file);
    if (topology) {
        say("No engine is running, so one runs until this is done.");
    }
    return topology ? hostEngine(*topology, {.discard = regardless}) : nullptr;
}

CutOverReport runCutOver(Client& engine, const Topology& written, const CutOverRequest& request) {
    constexpr std::array words{
        "Catching up", "Completing the schema", "Comparing the rows",    "Checking the foreign keys",
        "Analysing",   "Setting the sequences", "Turning the wire round"};
    std::optional<CutOverStep> shown;
    Steady::time_point since;
    const CutOverReport report =
        redoweave::cutOver(engine, written, request, [&](CutOverStep step, const std::vector<std::string>& awaited) {
            if (stopRequested()) {
                throw Error(notices::interrupted());
            }
            if (std::exchange(shown, step) != step) {
                say(words.at(static_cast<std::size_t>(step)) + std::string("…"));
                since = Steady::now();
            } else if (!awaited.empty() && Steady::now() - since > 3s) {
                showProgressLine("Waiting for " + joined(awaited));
            }
        });
    for (const Notice& finding : report.findings) {
        complain((finding.nature() == Nature::Remark ? "warning: "
                  : request.accept && report.done    ? "accepted: "
                                                     : "error: ") +
                 worded(finding));
    }
    if (std::ranges::any_of(report.findings,
                            [](const Notice& finding) { return notices::changesHeldUp.matches(finding); })) {
        for (const auto& [name, capture] : engine.snapshot().captures) {
            if (capture.condition.notice) {
                const std::string cause = worded(*capture.condition.notice);
                complain(cause.starts_with(name + ": ") ? cause : fmt::format("{}: {}", name, cause));
            }
        }
    }
    if (report.comparedTables > 0) {
        say(fmt::format("Compared: {} rows of {} tables.", report.comparedRows, report.comparedTables));
    }
    return report;
}

std::string commandLine(const std::vector<std::string>& words) {
    std::string line = "redoweave-cli";
    for (const std::string& word : words) {
        std::string quoted;
        for (const char c : word) {
            quoted += c == '\'' ? "'\\''" : std::string{c};
        }
        const bool plain = std::ranges::all_of(
            word, [](unsigned char c) { return std::isalnum(c) != 0 || contains(std::string_view("_-./@"), c); });
        line += plain ? " " + word : " '" + quoted + "'";
    }
    return line;
}

} // namespace redoweave::cli
