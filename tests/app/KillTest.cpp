#include "tests/app/Load.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <csignal>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

class KillTest : public QObject {
    Q_OBJECT

private slots:
    /// REDOWEAVE_KILLS sets how many.
    void nothingIsLostDoubledOrPartlyVisible() {
        const Rig rig;
        Bank bank(rig / "a.db");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        Load load(bank, rig / "b.db");
        std::mt19937 random(1);
        const int kills = qEnvironmentVariable("REDOWEAVE_KILLS", "40").toInt();
        for (int kill = 0; kill < kills && !load.failed(); ++kill) {
            Cli engine = rig.start("run");
            // Half die while they recover, and half while changes flow.
            if (const std::int64_t before = load.arrived(); kill % 2 == 0) {
                QVERIFY(QTest::qWaitFor([&] { return load.arrived() != before || load.failed(); }, patience));
            }
            std::this_thread::sleep_for(1us * (random() % 100'000));
            engine.signal(SIGKILL);
            QCOMPARE(engine.finish().status, -1);
        }
        QCOMPARE(load.finish(), "");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        qInfo("%d kills, %lld transfers", kills, static_cast<long long>(bank.transfers()));
    }

    void aCopyGoesOnAfterEachKill() {
        const Rig rig;
        runSql(rig / "a.db", "CREATE TABLE big AS WITH RECURSIVE s(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM s "
                             "WHERE i < 300000) SELECT i, randomblob(200) FROM s");
        const auto copied = [&] { return queryRows(rig / "b.db", "SELECT max(rowid) FROM big").value(0).toInt(); };
        for (int kill = 0, before = 0; kill < 3; ++kill, before = copied()) {
            const Cli engine = rig.start("run");
            QVERIFY(QTest::qWaitFor([&] { return copied() > std::min(before, 299'999); }, patience));
        }
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(queryRows(rig / "b.db", "SELECT count(*), count(DISTINCT i) FROM big"), QStringList{"300000,300000"});
        QCOMPARE(rig.status("captures", "mine")["messages"].toInt(), 300'005); // One copy, of two tables.
    }

    void theWatchdogCleansUpForASuspendedEngine() {
        const Rig rig;
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        engine.suspend();
        runSql(rig / "a.db", "CREATE TABLE later AS SELECT 7");
        QVERIFY(QTest::qWaitFor([&] { return !std::filesystem::exists(rig / "a.db-wal"); }, patience));
        QCOMPARE(queryRows(rig / "a.db", "SELECT * FROM later"), QStringList{"7"});
        engine.signal(SIGCONT);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QVERIFY(engine.says("suspended or stalled"));
    }

    void theWatchdogKeepsAnOldLogOutOfARestoredBackup_data() {
        QTest::addColumn<bool>("moved");
        QTest::newRow("copied over") << false;
        QTest::newRow("moved over") << true;
    }

    void theWatchdogKeepsAnOldLogOutOfARestoredBackup() {
        namespace fs = std::filesystem;
        QFETCH(bool, moved);
        const Rig rig;
        createDatabase(rig / "backup.db", "CREATE TABLE kept AS SELECT 7");
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        engine.suspend();
        runSql(rig / "a.db", "CREATE TABLE later AS SELECT 8");
        std::this_thread::sleep_for(50ms); // File times are coarse.
        if (moved) {
            fs::rename(rig / "backup.db", rig / "a.db");
        } else {
            fs::copy_file(rig / "backup.db", rig / "a.db", fs::copy_options::overwrite_existing);
        }
        const auto logIsGone = [&] {
            std::error_code missing;
            return fs::file_size(rig / "a.db-wal", missing) == 0 || missing;
        };
        QVERIFY(QTest::qWaitFor(logIsGone, patience));
        QCOMPARE(queryRows(rig / "a.db", "SELECT name FROM sqlite_schema"), QStringList{"'kept'"});
        QCOMPARE(queryRows(rig / "a.db", "PRAGMA integrity_check"), QStringList{"'ok'"});
    }

    void theWatchdogFreesTheLogOfASuspendedEngine() {
        const Rig rig;
        Bank bank(rig / "a.db");
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        engine.suspend();
        const auto logCanBeReset = [&] {
            bank.transfer();
            return bank.database().integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
        };
        for (int resets = 0; resets < 3; ++resets) {
            QVERIFY(QTest::qWaitFor(logCanBeReset, patience));
        }
        bank.transfer();
        engine.signal(SIGCONT);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QVERIFY(engine.says("sent as one transaction"));
    }
};

REDOWEAVE_SUITE(KillTest)
#include "KillTest.moc"
