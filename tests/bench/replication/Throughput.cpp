#include "tests/bench/replication/Peers.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <QCoreApplication>
#include <QScopeGuard>

namespace redoweave::bench {
namespace {

/// Four of them look at each row's values.
constexpr const char* tenRules = R"toml(
exclude = [
  { table = "audit_*" },
  { table = "session", operations = ["delete"] },
  { tag = "archive" },
  { table = "t", when = "new.amount < 0" },
  { table = "t", operations = ["insert"], when = "new.code LIKE '-%'" },
]
include = [
  { table = "invoice*" },
  { table = "t", operations = ["insert"], when = "new.kind > 100" },
  { table = "customer", subset = "country = 'Brazil'" },
  { table = "t", subset = "kind < 100", transform = [{ set_column = "name", value = "upper(name)" }] },
  { table = "done" },
]
)toml";

std::vector<Workload> workloads(const Session& session, std::initializer_list<int> sizes,
                                std::initializer_list<bool> indexes = {false, true}) {
    std::vector<Workload> all;
    for (const bool indexed : indexes) {
        for (const bool mixed : {false, true}) {
            for (const int size : sizes) {
                all.push_back(workload(mixed, size, indexed));
            }
        }
    }
    std::erase_if(all, [&](const Workload& work) { return !session.wants(work.name()); });
    return all;
}

Replicated::Times replicate(const Workload& work) {
    Replicated replicated(work);
    replicated.replica.start();
    return replicated.run();
}

void stop(QProcess& process) {
    process.terminate();
    if (!process.waitForFinished(2000)) {
        process.kill();
        process.waitForFinished();
    }
}

double replicateInWindow(const Workload& work, const QString& display) {
    Replicated replicated(work);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("DISPLAY", display);
    environment.insert("QT_QPA_PLATFORM", "xcb");
    environment.insert("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    for (const char* home : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
        environment.insert(home, replicated.folder.path().c_str());
    }
    QProcess window;
    window.setProcessEnvironment(environment);
    window.start(QCoreApplication::applicationDirPath() + "/../../bin/redoweave",
                 {replicated.replica.file(), "--start"});
    const auto stopping = qScopeGuard([&] { stop(window); });
    replicated.replica.command("wait", {"--timeout", "100"});
    return replicated.run().endToEnd;
}

} // namespace

void live(Session& session) {
    for (const Workload& work : workloads(session, {1, 100, 10'000})) {
        std::vector<double> alone;
        std::vector<double> captured;
        std::vector<double> ours;
        std::vector<double> triggers;
        const auto runAlone = [&] {
            const test::Scratch folder;
            Writer writer(folder / "source.db", work);
            settleDisk(folder.path());
            alone.push_back(writer.run());
        };
        const auto runOurs = [&] {
            const Replicated::Times times = replicate(work);
            captured.push_back(times.writing);
            ours.push_back(times.endToEnd);
        };
        session.interleave({runAlone, runOurs, [&] { triggers.push_back(replicateByTriggers(work)); }});
        const bool single = work.rowsPerTransaction == 1;
        session.report("Application alone, rows a second", work.name(), work.rows / alone);
        session.report("  under capture, to alone", work.name(), alone / captured, {0.9});
        session.report("  end to end, to alone", work.name(), alone / ours, {single ? 0.85 : 0.7});
        session.report("  end to end, to triggers", work.name(), triggers / ours, {single || !work.mixed ? 1.5 : 1});
    }
}

void apply(Session& session) {
    for (const Workload& work : workloads(session, {100, 10'000})) {
        std::vector<double> ours;
        std::vector<double> peer;
        const auto runOurs = [&] {
            Replicated replicated(work);
            replicated.replica.start();
            ours.push_back(replicated.drain("apply"));
        };
        session.interleave({runOurs, [&] { peer.push_back(applyChangesets(work)); }});
        session.report("Apply, rows a second", work.name(), work.rows / ours);
        session.report("  to sqlite3changeset_apply", work.name(), peer / ours, {2});
    }
}

void firstCopy(Session& session) {
    for (const bool indexed : {false, true}) {
        const Workload work{.indexed = indexed, .preloaded = 1'000'000};
        const std::string name = indexed ? "1,000,000 indexed" : "1,000,000";
        if (!session.wants(name)) {
            continue;
        }
        const Replicated replicated(work);
        const std::uint64_t expected = digest(replicated.source);
        const auto timed = [&](std::vector<double>& times, const std::function<void()>& copy) {
            settleDisk(replicated.folder.path());
            const Stopwatch watch;
            copy();
            times.push_back(watch.seconds());
            require(digest(replicated.target) == expected, "a copy that equals its source");
            for (const char* made : {"target.db", "target.db-wal", "target.db-shm", "bench.state"}) {
                std::filesystem::remove_all(replicated.folder / made);
            }
        };
        const auto once = [&] { replicated.replica.command("run", {"--once"}); };
        const auto dump = [&] {
            runProgram("sh", {"-c", R"(sqlite3 "$0" .dump | sqlite3 "$1")", replicated.source.c_str(),
                              replicated.target.c_str()});
        };
        std::vector<double> ours;
        std::vector<double> peer;
        session.interleave({[&] { timed(ours, once); }, [&] { timed(peer, dump); }});
        session.report("First copy, rows a second", name, work.preloaded / ours);
        session.report("  to .dump piped into sqlite3", name, peer / ours, {2});
    }
}

void compare(Session& session) {
    Replicated replicated({.preloaded = 1'000'000});
    replicated.replica.start();
    settleDisk(replicated.folder.path());
    std::vector<double> ours;
    std::vector<double> peer;
    const auto runOurs = [&] {
        const Stopwatch watch;
        replicated.replica.command("compare", {"apply"});
        ours.push_back(watch.seconds());
    };
    const QStringList arguments{"--table", "t", replicated.source.c_str(), replicated.target.c_str()};
    session.interleave({runOurs, [&] { peer.push_back(runProgram("sqldiff", arguments)); }});
    session.report("Compare, rows a second", "1,000,000 equal", 1'000'000 / ours);
    session.report("  to sqldiff", "1,000,000 equal", peer / ours, {1});
}

void rules(Session& session) {
    for (const Workload& work : workloads(session, {1, 100}, {false})) {
        std::vector<double> none;
        std::vector<double> ten;
        const auto runRuled = [&] {
            Replicated replicated(work, tenRules);
            replicated.replica.start();
            const char* expected =
                "SELECT id, customer, kind, amount, stamp, price, weight, code, upper(name), note FROM t";
            ten.push_back(replicated.run(expected).endToEnd);
        };
        session.interleave({[&] { none.push_back(replicate(work).endToEnd); }, runRuled});
        session.report("Ten rules and a transformation, to none", work.name(), none / ten, {0.8});
    }
}

void window(Session& session) {
    QProcess server;
    server.start("Xvfb", {"-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x900x24"});
    const auto stopping = qScopeGuard([&] { stop(server); });
    require(server.waitForReadyRead(), "Xvfb to start");
    const QString display = ":" + server.readAll().trimmed();
    for (const Workload& work : workloads(session, {100}, {false})) {
        std::vector<double> headless;
        std::vector<double> shown;
        session.interleave({[&] { headless.push_back(replicate(work).endToEnd); },
                            [&] { shown.push_back(replicateInWindow(work, display)); }});
        session.report("With the window open, to headless", work.name(), headless / shown, {0.9});
    }
}

} // namespace redoweave::bench
