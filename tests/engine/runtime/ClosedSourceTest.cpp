#include "engine/base/Sqlite.h"
#include "tests/engine/runtime/Fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <random>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

class ClosedSourceTest : public QObject {
    Q_OBJECT

    static QString rowsInFileAlone(const Fixture& f, const std::string& name = "a.db") {
        fs::copy_file(f / name, f / "copy.db", fs::copy_options::overwrite_existing);
        return f.rows("copy", "SELECT count(*) FROM t");
    }

    static void addSecondCapture(Fixture& f) {
        f.topology.queues.push_back({"second", "a"});
        f.topology.captures.push_back({"second_capture", "a", "second"});
    }

private slots:
    void theFileIsWholeAndNoLogIsLeft_data() {
        QTest::addColumn<bool>("twoCaptures");
        QTest::newRow("one capture") << false;
        QTest::newRow("two captures") << true;
    }

    void theFileIsWholeAndNoLogIsLeft() {
        QFETCH(bool, twoCaptures);
        Fixture f("a>b", "a", "b");
        if (twoCaptures) {
            addSecondCapture(f);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 1000));
        EVENTUALLY(fs::file_size(f / "a.db-wal"), 0U);
        QCOMPARE(rowsInFileAlone(f), "1000");

        f.sql("a", fill(1001, 1100));
        f.stop();
        QVERIFY(!fs::exists(f / "a.db-wal") && !fs::exists(f / "a.db-shm"));
        QCOMPARE(rowsInFileAlone(f), "1100");
    }

    void theLogOfAnOpenApplicationIsLeftAlone() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute(fill(1, 10));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        QVERIFY(fs::file_size(f / "a.db-wal") > 0);
        QCOMPARE(application.integer("SELECT count(*) FROM t"), 10);
    }

    void anApplicationThatHasLostItsLockKeepsItsSnapshotAndItsLog() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000, "1"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database reader(f.database("a"), sql::Open::ReadWrite);
        sql::Database writer(f.database("a"), sql::Open::ReadWrite);
        writer.execute(fill(1001, 1001, "1"));
        reader.execute("BEGIN; SELECT v FROM t WHERE id = 1");
        writer.execute("UPDATE t SET v = 2");
        fs::copy_file(f.database("a"), f / "copy.db"); // Closing the file drops this process's locks on it.
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        QCOMPARE(reader.integer("SELECT sum(v) FROM t"), 1001);
        QVERIFY(fs::exists(f / "a.db-wal"));
    }

    void aLargerBackupCanBeCopiedOverAnIdleSource() {
        Fixture f("a>b", "a", "b", items + fill(1, 5000));
        fs::copy_file(f.database("a"), f / "backup");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DELETE FROM t WHERE id > 5; VACUUM");
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "5");
        EVENTUALLY(fs::file_size(f / "a.db-wal"), 0U);
        fs::copy_file(f / "backup", f.database("a"), fs::copy_options::overwrite_existing);
        QCOMPARE(f.rows("a", "PRAGMA integrity_check"), "'ok'");
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "5000");
    }

    void aFileThatIsMovedAsideGetsItsLastCommits() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        {
            sql::Database application(f.database("a"), sql::Open::ReadWrite);
            application.execute(fill(1, 10));
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
        }
        fs::rename(f.database("a"), f / "old.db");
        EVENTUALLY(rowsInFileAlone(f, "old.db"), "10");
    }

    void aTouchRightAfterTheCloseLosesNoCommit() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (int id = 1; id <= 5; ++id) {
            f.sql("a", fill(id, id));
            QCOMPARE(::utimensat(AT_FDCWD, f.database("a").c_str(), nullptr, 0), 0);
            QCOMPARE(f.mismatch(), "");
        }
        QCOMPARE(f.rows("a", "SELECT count(*) FROM t"), "5");
    }

    void touchingTheFileCostsNothing() {
        Fixture f("a>b", "a", "b", items + fill(1, 10));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        for (int id = 1; id <= 3; ++id) {
            application.execute("DELETE FROM t WHERE id = " + std::to_string(id));
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
            fs::last_write_time(f.database("a"), fs::file_time_type::clock::now() + 1s * id);
        }
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", "SELECT count(*) FROM t"), "7");
        QCOMPARE(f.remarks(), "");
    }

    /// The pauses straddle the moment of the clean-up.
    void anApplicationThatComesAndGoesWithNoTimeoutNeverMeetsCapture() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        std::mt19937 random(1);
        constexpr int visits = 100;
        for (int visit = 0; visit < visits; ++visit) {
            std::this_thread::sleep_for(28ms + 1us * (random() % 8000));
            sql::Database application(f.database("a"), sql::Open::ReadWrite);
            application.setBusyTimeout(0s);
            application.execute("PRAGMA synchronous = OFF;" + fill(visit * 50, visit * 50 + 49));
        }
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", "PRAGMA integrity_check"), "'ok'");
        QCOMPARE(f.rows("a", "SELECT count(*) FROM t").toInt(), visits * 50);
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, std::uint64_t{visits});
    }
};

REDOWEAVE_SUITE(ClosedSourceTest)
#include "ClosedSourceTest.moc"
