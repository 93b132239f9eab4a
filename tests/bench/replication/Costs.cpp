#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

#include <future>
#include <thread>

namespace redoweave::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t pacedCommits = 600;

/// Makes 200 commits a second. Returns when each began and when it had returned.
std::vector<std::pair<double, double>> commitSteadily(Writer& writer, const Stopwatch& watch) {
    std::vector<std::pair<double, double>> times;
    for (auto next = std::chrono::steady_clock::now(); times.size() < pacedCommits; next += 5ms) {
        std::this_thread::sleep_until(next);
        const double began = watch.seconds();
        writer.transact(1);
        times.emplace_back(began, watch.seconds());
    }
    return times;
}

std::vector<double> millisecondsToVisible() {
    const Workload work;
    Replicated replicated(work);
    replicated.replica.start();
    settleDisk(replicated.folder.path());
    const Stopwatch watch;
    auto commits = std::async(std::launch::async, [&] { return commitSteadily(replicated.writer, watch); });
    sql::Database target(replicated.target, sql::Open::ReadWrite);
    sql::Statement newest = target.prepare(fmt::format("SELECT max(id) - {} FROM t", work.preloaded));
    std::vector<double> seen;
    for (; seen.size() < pacedCommits; std::this_thread::sleep_for(50us)) {
        require(watch.seconds() < 60 && newest.step(), "every commit at the target");
        seen.resize(newest.count(0), watch.seconds());
        newest.reset();
    }
    const std::vector<std::pair<double, double>> times = commits.get();
    for (std::size_t i = 0; i < seen.size(); ++i) {
        seen[i] = (seen[i] - times[i].second) * 1000;
    }
    require(digest(replicated.source) == digest(replicated.target), "a target that equals its source");
    return seen;
}

double millisecondsOfSyncedCommit() {
    const test::Scratch folder;
    Writer writer(folder / "source.db", {});
    writer.database().execute("PRAGMA synchronous = FULL");
    settleDisk(folder.path());
    std::vector<double> milliseconds;
    for (const auto& [began, ended] : commitSteadily(writer, {})) {
        milliseconds.push_back((ended - began) * 1000);
    }
    return percentile(milliseconds, 0.5);
}

/// Compares the engine's processor time for one row of two workloads.
void compareCosts(Session& session, const std::string& name, const Workload& small, const Workload& large,
                  const std::function<void(Replicated&)>& run) {
    if (!session.wants(name)) {
        return;
    }
    std::vector<double> smallCosts;
    std::vector<double> largeCosts;
    std::vector<double> megabytes;
    const auto measure = [&](const Workload& work, std::vector<double>& costs) {
        Replicated replicated(work);
        replicated.replica.start();
        const double before = processorSeconds(replicated.replica.process());
        run(replicated);
        costs.push_back((processorSeconds(replicated.replica.process()) - before) / work.rows);
        return peakMegabytes(replicated.replica.process());
    };
    session.interleave({[&] { measure(small, smallCosts); }, [&] { megabytes.push_back(measure(large, largeCosts)); }});
    session.report("Cost at ten times the size", name, largeCosts / smallCosts, {.most = 1.3});
    session.report("  peak resident, MB", name, megabytes, {.most = 400});
}

} // namespace

void latency(Session& session) {
    std::vector<double> medians;
    std::vector<double> tails;
    std::vector<double> syncs;
    const auto runOurs = [&] {
        const std::vector<double> milliseconds = millisecondsToVisible();
        medians.push_back(percentile(milliseconds, 0.5));
        tails.push_back(percentile(milliseconds, 0.99));
    };
    session.interleave({runOurs, [&] { syncs.push_back(millisecondsOfSyncedCommit()); }});
    const std::string name = "200 commits a second";
    session.report("One synced commit, ms", name, syncs);
    session.report("Commit to visible, median, ms", name, medians, {.most = std::max(5.0, 5 * percentile(syncs, 0.5))});
    session.report("Commit to visible, p99, ms", name, tails);
}

void scale(Session& session) {
    const auto run = [](Replicated& replicated) { replicated.run(); };
    compareCosts(session, "database", {true, 1, false, 60'000, 100'000}, {true, 1, false, 60'000, 1'000'000}, run);
    compareCosts(session, "transaction", {false, 200'000, false, 200'000}, {false, 2'000'000, false, 2'000'000}, run);
    compareCosts(session, "backlog", {false, 100, false, 300'000}, {false, 100, false, 3'000'000},
                 [](Replicated& replicated) { replicated.drain("second"); });
}

void idle(Session& session) {
    const test::Scratch folder;
    std::vector<std::unique_ptr<Writer>> applications;
    std::string topology = "[node.relay]\n[node.target]\nsqlite = 'target.db'\n"
                           "[propagation.last]\nfrom = 'relay'\nto = 'target'\n"
                           "[apply.apply]\nnode = 'target'\norigin_column = 'origin'\n";
    for (int i = 0; i < 20; ++i) {
        applications.push_back(std::make_unique<Writer>(folder / fmt::format("{}.db", i), Workload{.preloaded = 1000}));
        topology += fmt::format("[node.source{0}]\nsqlite = '{0}.db'\n[capture.capture{0}]\nnode = 'source{0}'\n"
                                "[propagation.wire{0}]\nfrom = 'source{0}'\nto = 'relay'\n",
                                i);
    }
    Replica replica(folder.path(), topology);
    replica.start();
    std::this_thread::sleep_for(3s);
    std::vector<double> shares;
    session.interleave({[&] {
        const double before = processorSeconds(replica.process());
        const Stopwatch watch;
        std::this_thread::sleep_for(3s);
        shares.push_back((processorSeconds(replica.process()) - before) / watch.seconds() * 100);
    }});
    session.report("Idle, percent of a core", "20 sources", shares, {.most = 2});
}

} // namespace redoweave::bench
