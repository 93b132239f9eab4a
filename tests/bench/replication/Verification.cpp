#include "engine/platform/File.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <thread>

namespace redoweave::bench {
namespace {

using namespace std::chrono_literals;

/// Long enough for several slices with their rests.
constexpr std::chrono::seconds span = 15s;

struct Costs {
    std::vector<double> percentOfCore;
    std::vector<double> commitsPerSecond;
};

void measure(Replicated& replicated, const std::string& interval, Costs& costs) {
    std::string topology = relayed("sqlite = 'source.db'", "sqlite = 'target.db'");
    const std::string section = "[apply.apply]\n";
    topology.insert(topology.find(section) + section.size(), "verify_every = '" + interval + "'\n");
    replaceFile(replicated.replica.file().toStdString(), topology);
    replicated.replica.command("reload");

    const double before = processorSeconds(replicated.replica.process());
    std::this_thread::sleep_for(span);
    costs.percentOfCore.push_back((processorSeconds(replicated.replica.process()) - before) / seconds(span) * 100);

    const Stopwatch watch;
    double commits = 0;
    for (; watch.seconds() < seconds(span); ++commits) {
        replicated.writer.transact(1);
    }
    costs.commitsPerSecond.push_back(commits / watch.seconds());
    replicated.replica.command("wait", {"--timeout", "100"});
    replicated.replica.command("status", {"--check"});
}

} // namespace

void verification(Session& session) {
    Replicated replicated({.mixed = true, .preloaded = 1'000'000});
    replicated.replica.start();
    settleDisk(replicated.folder.path());
    Costs off;
    Costs on;
    session.interleave({[&] { measure(replicated, "never", off); }, [&] { measure(replicated, "1ms", on); }});
    const std::string name = "1,000,000 rows";
    session.report("Idle, percent of a core", name, off.percentOfCore);
    session.report("  while verifying", name, on.percentOfCore, {.most = 5});
    session.report("Application, verified to not", name, on.commitsPerSecond / off.commitsPerSecond, {.least = 0.95});
}

} // namespace redoweave::bench
