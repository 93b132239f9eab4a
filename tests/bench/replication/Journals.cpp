#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

#include <future>
#include <thread>

namespace redoweave::bench {
namespace {

using namespace std::chrono_literals;

/// An application with a rollback journal and SQLite's other defaults, and no busy timeout.
struct Journalled {
    Journalled(int megabytes, const std::string& mode) {
        application.execute(fmt::format(R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, n, text); CREATE TABLE last(id INTEGER PRIMARY KEY, n);
            WITH RECURSIVE i(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM i WHERE id < {})
            INSERT INTO t SELECT id, 0, randomblob(1000) FROM i;
            INSERT INTO last VALUES (1, 0); PRAGMA journal_mode = {})",
                                        rows = megabytes * 1000, mode));
        application.setBusyTimeout(0s);
        settleDisk(folder.path());
    }

    void commit() {
        application.execute(fmt::format("BEGIN; UPDATE t SET n = {0} WHERE id = {1}; UPDATE last SET n = {0}; COMMIT",
                                        ++commits, 1 + random() % static_cast<std::uint64_t>(rows)));
    }

    double secondsFor(int count) {
        const Stopwatch watch;
        for (int i = 0; i < count; ++i) {
            commit();
        }
        return watch.seconds();
    }

    /// Makes so many commits at this interval. Returns the seconds that each took to show at the target.
    std::vector<double> secondsToVisible(std::size_t count, Duration interval) {
        const Stopwatch watch;
        const std::int64_t before = commits;
        auto writing = std::async(std::launch::async, [&] {
            std::vector<double> times;
            for (auto next = Steady::now(); times.size() < count; std::this_thread::sleep_until(next += interval)) {
                commit();
                times.push_back(watch.seconds());
            }
            return times;
        });
        sql::Database reader(target, sql::Open::ReadWrite);
        std::vector<double> seen;
        for (; seen.size() < count; std::this_thread::sleep_for(2ms)) {
            require(watch.seconds() < 120, "every commit at the target");
            seen.resize(static_cast<std::size_t>(reader.integer("SELECT n FROM last") - before), watch.seconds());
        }
        std::ranges::transform(seen, writing.get(), seen.begin(), std::minus());
        return seen;
    }

    void requireEqual() const {
        replica.command("wait");
        require(digest(source) == digest(target), "a target that equals its source");
    }

    test::Scratch folder;
    std::filesystem::path source = folder / "source.db";
    std::filesystem::path target = folder / "target.db";
    sql::Database application{source, sql::Open::Create};
    Replica replica{folder.path(), relayed("sqlite = 'source.db'", "sqlite = 'target.db'")};
    std::mt19937_64 random{1};
    std::int64_t commits = 0;
    int rows = 0;
};

void applicationSpeed(Session& session) {
    Journalled site(10, "DELETE");
    site.replica.start();
    std::vector<double> alone;
    std::vector<double> captured;
    const auto timed = [&](std::vector<double>& times, const char* command) {
        site.replica.command(command, {"capture"});
        std::this_thread::sleep_for(500ms);
        settleDisk(site.folder.path());
        times.push_back(site.secondsFor(3000));
    };
    session.interleave({[&] { timed(alone, "disable"); }, [&] { timed(captured, "enable"); }});
    site.replica.command("enable", {"capture"});
    site.requireEqual();
    session.report("Application alone, commits a second", "DELETE", 3000 / alone);
    session.report("  under capture, to alone", "DELETE", alone / captured, {0.95});
}

} // namespace

void journals(Session& session) {
    if (session.wants("speed")) {
        applicationSpeed(session);
    }
    struct Case {
        int megabytes = 0;
        const char* mode = "";
        int perSecond = 0;
        double most = 0;
    };
    for (const Case& each : {Case{100, "DELETE", 1, 0.3}, Case{1000, "DELETE", 1, 2}, Case{100, "DELETE", 100, 5},
                             Case{100, "TRUNCATE", 100, 5}, Case{1000, "DELETE", 100, 5}}) {
        const std::string name = fmt::format("{} MB, {}, {} a second", each.megabytes, each.mode, each.perSecond);
        if (!session.wants(name)) {
            continue;
        }
        Journalled site(each.megabytes, each.mode);
        site.replica.start();
        settleDisk(site.folder.path());
        std::vector<double> worst;
        session.interleave({[&] {
            worst.push_back(percentile(
                site.secondsToVisible(5 * static_cast<std::size_t>(each.perSecond), Duration(1s) / each.perSecond), 1));
        }});
        site.requireEqual();
        session.report("Commit to visible at worst, seconds", name, worst, {.most = each.most});
    }
}

} // namespace redoweave::bench
