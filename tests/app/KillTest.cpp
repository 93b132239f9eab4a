#include "tests/app/Load.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <csignal>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

/// A process's state, its parent's id, and the rest.
QList<QByteArray> statusOfProcess(pid_t process) {
    QFile file(QString("/proc/%1/stat").arg(process));
    const QByteArray line = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    return line.mid(line.lastIndexOf(')') + 2).split(' ');
}

pid_t childOf(const Cli& parent) {
    for (const QString& name : QDir("/proc").entryList({"[0-9]*"})) {
        if (statusOfProcess(name.toInt()).value(1).toInt() == parent.process()) {
            return name.toInt();
        }
    }
    return 0;
}

} // namespace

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
        QTest::addColumn<QString>("lastWork");
        QTest::newRow("copied over") << false << "";
        QTest::newRow("moved over") << true << "";
        QTest::newRow("copied after a checkpoint") << false << "PRAGMA wal_checkpoint";
        QTest::newRow("copied after a checkpoint and a commit")
            << false << "PRAGMA wal_checkpoint; CREATE TABLE third AS SELECT 10";
    }

    /// The watchdog is held up too, as on a busy machine, so that it looks only when the backup is in place.
    void theWatchdogKeepsAnOldLogOutOfARestoredBackup() {
        namespace fs = std::filesystem;
        QFETCH(bool, moved);
        QFETCH(QString, lastWork);
        const Rig rig;
        createDatabase(rig / "backup.db", "CREATE TABLE kept AS SELECT 7");
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        const pid_t watchdog = childOf(engine);
        QVERIFY(watchdog > 0);
        {
            sql::Database application(rig / "a.db", sql::Open::ReadWrite);
            application.execute("CREATE TABLE first AS SELECT 8");
            QCOMPARE(rig.wait(), 0);
            engine.suspend();
            QCOMPARE(::kill(watchdog, SIGSTOP), 0);
            QVERIFY(QTest::qWaitFor([&] { return statusOfProcess(watchdog).value(0) == "T"; }, patience));
            application.execute("CREATE TABLE second AS SELECT 9;" + lastWork.toStdString());
        }
        std::this_thread::sleep_for(50ms); // File times are coarse.
        if (moved) {
            fs::rename(rig / "backup.db", rig / "a.db");
        } else {
            fs::copy_file(rig / "backup.db", rig / "a.db", fs::copy_options::overwrite_existing);
        }
        QCOMPARE(::kill(watchdog, SIGCONT), 0);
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
