#include "app/cli/Subcommand.h"
#include "app/cli/output/Report.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/retire/Retirement.h"
#include "engine/runtime/enroll/Enrollment.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"

#include <algorithm>
#include <thread>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string node;
    std::optional<double> timeout;
    bool discard = false;

    std::vector<Option> options{option::element("NODE", node), option::discard(discard),
                                option::timeout(timeout, "How long to let it drain (60)")};
};

std::string lineOf(const Undelivered& held) {
    if (held.errors > 0) {
        return fmt::format("  {} transactions from {} in the error queue of {}", held.errors, held.from, held.to);
    }
    if (held.from.empty() || held.to.empty()) {
        return fmt::format("  {} messages that wait {} {}", held.messages, held.to.empty() ? "on" : "for",
                           held.from + held.to);
    }
    return fmt::format("  {} messages from {} to {}{}", held.messages, held.from, held.to,
                       held.current ? "" : ", and all that is yet to be captured or copied");
}

void list(const Retirement::RetireReport& report, void (*print)(std::string_view)) {
    for (const Undelivered& held : report.left) {
        print(lineOf(held));
    }
    for (const auto& [site, notice] : report.sites) {
        print(fmt::format("  all that site {} holds: {}", site, causeOf(notice)));
    }
}

/// Waits for the node to drain. Returns what is still undelivered after `seconds`, or nothing once drained.
std::optional<Retirement::RetireReport> drain(Retirement& retirement, Client& engine, double seconds) {
    const auto start = Steady::now();
    for (bool explained = false;; std::this_thread::sleep_for(50ms)) {
        std::optional<Retirement::RetireReport> undrained = retirement.undrained(engine);
        const std::chrono::duration<double> waited = Steady::now() - start;
        if (!undrained || waited.count() >= seconds) {
            return undrained;
        }
        if (!explained && waited > 3s) {
            complain("Waiting for:");
            list(*undrained, complain);
            explained = true;
        }
    }
}

Exit release(const Arguments& arguments, const Topology& before, const Retirement& retirement, Client& engine) {
    const Time start = Clock::system().now();
    const Retirement::RetireReport report = retirement.release(engine);
    say(fmt::format("Retired {}.", arguments.node));
    for (const Event& event : engine.snapshot().events) {
        if (event.time >= start && event.notice &&
            (notices::slotLeft.matches(*event.notice) || notices::busStreamLeft.matches(*event.notice))) {
            complain("warning: " + worded(*event.notice));
        }
    }
    if (!report.left.empty()) {
        say("Discarded:");
        list({report.left}, say);
    }
    for (const auto& [capture, applies] : retirement.routesThrough()) {
        say(fmt::format("{} no longer reaches {}.", capture, joined({applies.begin(), applies.end()})));
    }
    for (const Notice& notice : revokeRetiredSites(before)) {
        notices::siteRevoked.matches(notice) ? say(worded(notice)) : complain("warning: " + worded(notice));
    }
    Exit exit = Exit::Done;
    for (const auto& [site, notice] : report.sites) {
        const bool matters = retirement.concerns(site) && !arguments.discard;
        complain(fmt::format("{}: Site {} still has {}. {} Run the same command there, or deploy this file.",
                             matters ? "error" : "warning", site, arguments.node, causeOf(notice)));
        exit = matters ? Exit::Problem : exit;
    }
    return exit;
}

Exit retire(const Arguments& arguments, const Topology& /*expanded*/) {
    const Topology topology = readTopology(arguments.file).topology;
    Retirement retirement(topology, arguments.node);
    if (!std::filesystem::exists(stateFolderOf(topology.file))) {
        if (!sitesOf(topology).empty()) {
            throw Error(notices::noSiteRunning());
        }
        saveTopology(withoutNode(topology, arguments.node));
        say(fmt::format("Retired {}, which has never run.", arguments.node));
        return Exit::Done;
    }
    std::unique_ptr<Client> engine = attachToEngine(topology.file);
    if (!engine) {
        // Runs the topology that ran last, unchecked, since the retiring node's database may be gone.
        const Topology last = readUneditedFile(RunningTopology().of(topology.file).value_or(topology));
        say("No engine is running, so one runs until this is done.");
        engine = hostEngine(last);
    }
    const double seconds = arguments.timeout.value_or(60);
    if (const std::optional<Retirement::RetireReport> undrained = drain(retirement, *engine, seconds)) {
        complain(fmt::format("{}: After {} s, {} has not drained of:", arguments.discard ? "warning" : "error", seconds,
                             arguments.node));
        list(*undrained, complain);
        if (!arguments.discard) {
            std::ranges::for_each(troublesIn(engine->snapshot()), complain);
            complain("Nothing was changed. Stop what writes to it, and switch on or mend what stands in the way. To "
                     "lose the rest, add --discard.");
            return Exit::Problem;
        }
    }
    return release(arguments, topology, retirement, *engine);
}

const Subcommand subcommand({170, "retire", "Drain a node, take it out of the file, and release what is held for it",
                             "shop.toml report --timeout 300"},
                            retire);

} // namespace
} // namespace redoweave::cli
