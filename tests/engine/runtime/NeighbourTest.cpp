#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/FileAccess.h"
#include "engine/platform/LockableFile.h"
#include "engine/runtime/Session.h"
#include "tests/engine/runtime/Fixture.h"

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <array>
#include <set>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace fs = std::filesystem;

namespace {

/// A condition that costs a few milliseconds for each row.
constexpr const char* slowCheck = "CHECK (length(replace(hex(zeroblob(150000 + id)), '0', 'ab')) > 0)";

bool hasLog(const Fixture& f) {
    return fs::exists(f / "b.db-wal") || fs::exists(f / "b.db-shm");
}

QString modeOf(const fs::path& file) {
    return QString::number(static_cast<unsigned>(fs::status(file).permissions()), 8);
}

void setMode(const fs::path& file, unsigned mode) {
    fs::permissions(file, static_cast<fs::perms>(mode));
}

/// Writes to node b, with an ordinary busy timeout, until its table t has all `rows`. Returns how often it got its
/// turn while only some were there.
int turnsBefore(const Fixture& f, int rows) {
    // A connection in this process shows no lock of its own, as one of another process would.
    LockableFile connected(f.database("b"), File::Mode::Read);
    if (f.rows("b", "PRAGMA journal_mode") == "'wal'") {
        connected.tryLock(sqlite::locks::sharedByConnections, Lock::Shared);
    }
    sql::Database application(f.database("b"), sql::Open::ReadWrite);
    application.setBusyTimeout(60s);
    std::set<std::int64_t> counts;
    for (const auto end = std::chrono::steady_clock::now() + 60s;
         !counts.contains(rows) && std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(20ms)) {
        const sql::Transaction turn(application);
        counts.insert(application.integer("SELECT count(*) FROM t"));
    }
    counts.erase(0);
    return counts.erase(rows) > 0 ? static_cast<int>(counts.size()) : -1;
}

} // namespace

class NeighbourTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ::umask(022); }

    void aBacklogLeavesTheApplicationItsTurns_data() {
        QTest::addColumn<QString>("journal");
        QTest::addColumn<bool>("twoApplies");
        QTest::newRow("WAL") << "WAL" << false;
        QTest::newRow("rollback journal") << "DELETE" << false;
        QTest::newRow("two applies") << "WAL" << true;
    }

    /// Each source's backlog is a single chunk.
    void aBacklogLeavesTheApplicationItsTurns() {
        QFETCH(QString, journal);
        QFETCH(bool, twoApplies);
        Fixture f("a>b c>b", "a c", "b");
        if (twoApplies) {
            f.topology.queues.push_back({"second", "b"});
            f.topology.applies.push_back({"second_apply", "b", "second"});
            f.topology.propagations.back().to = "second";
        }
        createDatabase(f.database("b"), fmt::format("CREATE TABLE t(id INTEGER PRIMARY KEY, v, {})", slowCheck));
        f.sql("b", "PRAGMA journal_mode = " + journal.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString applies = twoApplies ? "b_apply second_apply" : "b_apply";
        f.flipAll(applies, false);
        std::array<std::string, 2> scripts;
        for (std::size_t id = 1; id <= 500; ++id) {
            scripts.at(id % 2) += fmt::format("INSERT INTO t VALUES ({}, 0);", id);
        }
        f.sql("a", scripts[0]);
        f.sql("c", scripts[1]);
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flipAll(applies, true);
        QCOMPARE_GE(turnsBefore(f, 500), 3);
    }

    void aRepairLeavesTheApplicationItsTurns() {
        Fixture f("a>b", "a", "b", items + fill(1, 500));
        f.set("b_apply", "instantiate = 'none'");
        createDatabase(f.database("b"), fmt::format("CREATE TABLE t(id INTEGER PRIMARY KEY, v, {})", slowCheck));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.engine().ask(command::Compare{.apply = "b_apply", .repair = true});
        QCOMPARE_GE(turnsBefore(f, 500), 2);
        QCOMPARE(f.mismatch(), "");
    }

    void anIdleTargetIsWholeInItsFileAndCanBePutBack() {
        Fixture f("a>b", "a", "b", items + fill(1, 500));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        EVENTUALLY(hasLog(f), false);
        fs::copy_file(f.database("b"), f.database("backup"));
        QCOMPARE(f.rows("backup", "SELECT count(*) FROM t"), "500");

        f.sql("a", fill(501, 3000) + "UPDATE t SET v = 'x' WHERE id % 70 = 0");
        QCOMPARE(f.mismatch(), "");
        EVENTUALLY(hasLog(f), false);
        fs::copy_file(f.database("backup"), f.database("b"), fs::copy_options::overwrite_existing);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "PRAGMA integrity_check"), "'ok'");
    }

    void aTargetIsWholeInItsFileOnceABarrierHasPassed() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 10));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        std::filesystem::copy_file(f.database("b"), f / "copy.db");
        QCOMPARE(f.rows("copy", "SELECT count(*) FROM t"), "10");
    }

    void aReaderThatClosesLastLeavesNoLog() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        {
            const sql::Database keeper(f.database("b"), sql::Open::ReadWrite);
            sqlite3_db_config(keeper.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
            sqlite3_exec(keeper.handle(), "SELECT * FROM t", nullptr, nullptr, nullptr);
            f.sql("a", fill(1, 10));
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
            f.engine().ask(command::SetEnabled{"b_apply", false});
            f.engine().ask(command::SetEnabled{"b_apply", true});
        }
        EVENTUALLY(hasLog(f), false);
    }

    void aStoppedEngineLeavesNoLog() {
        Fixture f("a>b c>b b>d", "a b c", "b d");
        f.set("b", "forward = 'apply'");
        f.topology.queues.push_back({"second", "b"});
        f.topology.applies.push_back({"second_apply", "b", "second"});
        f.topology.propagations[1].to = "second";
        for (int round = 1; round <= 3; ++round) {
            f.start();
            f.sql("a", fill(round, round));
            f.sql("c", fill(round + 10, round + 10));
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
            f.stop();
            QVERIFY(!hasLog(f));
        }
    }

    void aNewTargetIsNoMoreOpenThanItsSources_data() {
        QTest::addColumn<unsigned>("first");
        QTest::addColumn<unsigned>("second");
        QTest::addColumn<QString>("target");
        QTest::newRow("open") << 0666U << 0644U << "644";
        QTest::newRow("one for its group") << 0644U << 0660U << "640";
        QTest::newRow("one private") << 0600U << 0644U << "600";
    }

    void aNewTargetIsNoMoreOpenThanItsSources() {
        QFETCH(unsigned, first);
        QFETCH(unsigned, second);
        Fixture f("a>hub hub>b c>b", "a c", "b");
        setMode(f.database("a"), first);
        setMode(f.database("c"), second);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database reader(f.database("b"), sql::Open::ReadWrite);
        reader.integer("SELECT count(*) FROM t");
        for (const char* name : {"b.db", "b.db-wal", "b.db-shm"}) {
            QTEST(modeOf(f / name), "target");
        }
    }

    void aPrivateFolderOrAnUnknownSourceGivesAPrivateFile() {
        const Scratch scratch;
        fs::create_directory(scratch / "home");
        createDatabase(scratch / "home/a.db", items);
        setMode(scratch / "home", 0700);
        createNoMoreOpenThan(scratch / "outside", {scratch / "home/a.db"});
        createNoMoreOpenThan(scratch / "home/inside", {scratch / "home/a.db"});
        createNoMoreOpenThan(scratch / "of nothing", {});
        createNoMoreOpenThan(scratch / "of a missing file", {scratch / "missing.db"});
        QCOMPARE(modeOf(scratch / "outside"), "600");
        QCOMPARE(modeOf(scratch / "home/inside"), "644");
        QCOMPARE(modeOf(scratch / "of nothing"), "600");
        QCOMPARE(modeOf(scratch / "of a missing file"), "600");
    }

    void stateIsPrivateInAnOpenFolder() {
        Fixture f("a>b", "a", "b");
        fs::create_directories(f.state("a"));
        attachOrOpenState(f.topology);
        QCOMPARE(modeOf(f.state()), "700");
    }

    void errorsAreKnownFromTheFirstInstant() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", fill(1, 1, "'in the way'"));
        f.sql("a", fill(1, 1));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        for (int round = 0; round < 5; ++round) {
            f.start();
            QCOMPARE(f.errors(), "t row_duplicate");
        }
        f.stop();
        f.sql("b", "DELETE FROM t");
        f.start();
        QCOMPARE(f.engine().ask(command::SettleErrors{std::nullopt, true}).size(), 0U);
        QCOMPARE(f.mismatch(), "");
    }
};

REDOWEAVE_SUITE(NeighbourTest)
#include "NeighbourTest.moc"
