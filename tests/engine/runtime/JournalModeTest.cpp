#include "engine/base/Sqlite.h"
#include "engine/features/check/Check.h"
#include "tests/engine/runtime/Fixture.h"

#include <sqlite3.h>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// Sources that share no write-ahead log.
class JournalModeTest : public QObject {
    Q_OBJECT

    struct Defaults : Fixture {
        Defaults(const QString& links, const QString& sources, const QString& targets,
                 const std::string& schema = items)
            : Fixture(links, sources, targets, schema) {
            for (CaptureSpec& capture : topology.captures) {
                capture.switchToWal = false;
            }
        }
    };

    static constexpr const char* count = "SELECT count(*) FROM t";

    static void startWithJournal(Fixture& f) {
        f.sql("a", "PRAGMA journal_mode = DELETE");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
    }

    static sql::Database connect(const Fixture& f, const std::string& pragmas, Duration timeout = 0s) {
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.setBusyTimeout(timeout);
        application.execute(pragmas);
        return application;
    }

private slots:
    void everyModeIsFollowedAndKept_data() {
        QTest::addColumn<QString>("mode");
        QTest::addColumn<bool>("exclusive");
        for (const char* mode : {"delete", "truncate", "persist", "wal"}) {
            QTest::addRow("%s", mode) << mode << false;
            QTest::addRow("%s, exclusive", mode) << mode << true;
        }
        QTest::newRow("memory") << "memory" << false;
    }

    void everyModeIsFollowedAndKept() {
        QFETCH(QString, mode);
        QFETCH(bool, exclusive);
        Defaults f("a>b", "a", "b", items + fill(1, 500));
        f.set("a_capture", "on_gap = 'hold'");
        f.sql("a", "PRAGMA journal_mode = DELETE");
        sql::Database application =
            connect(f, std::string(exclusive ? "PRAGMA locking_mode = EXCLUSIVE;" : "") +
                           "PRAGMA journal_mode = " + mode.toStdString() + ";" + fill(501, 501));
        QCOMPARE(checkDatabases(f.topology).size(), 0U);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const std::string& step :
             {fill(502, 3000), std::string("DELETE FROM t WHERE id > 100"), std::string("VACUUM"),
              std::string("ALTER TABLE t ADD w DEFAULT 7"), std::string("DELETE FROM t WHERE id > 50")}) {
            application.execute(step);
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
            QCOMPARE(f.rows("b", count).toInt(), application.integer(count));
        }
        QCOMPARE(f.rows("b", "SELECT sum(w) FROM t"), "350");
        QCOMPARE(application.text("PRAGMA journal_mode"), mode.toStdString());
        QCOMPARE(f.remarks(), "");
    }

    void anApplicationGetsTheFileForItself_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<bool>("usedFirst");
        QTest::newRow("at its start") << "" << false;
        QTest::newRow("later") << "" << true;
        QTest::newRow("at its start, from a lock") << "switch_to_wal = true" << false;
    }

    void anApplicationGetsTheFileForItself() {
        QFETCH(QString, keys);
        QFETCH(bool, usedFirst);
        Defaults f("a>b", "a", "b");
        f.set("a_capture", keys.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database application = connect(f, usedFirst ? fill(1, 1) + fill(2, 2) + fill(3, 3) : "", 20s);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        application.execute("PRAGMA locking_mode = EXCLUSIVE");
        for (int id = 4; id <= 20; ++id) {
            application.execute(fill(id, id));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", count), usedFirst ? "20" : "17");
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, usedFirst ? 20U : 17U);
    }

    void theModeMayChangeBothWays() {
        Defaults f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        int id = 0;
        for (const std::string mode : {"delete", "wal", "truncate", "wal", "memory", "wal", "delete"}) {
            {
                sql::Database application = connect(f, "", 20s);
                QCOMPARE(application.text("PRAGMA journal_mode = " + mode), mode);
                application.execute(fill(id + 1, id + 5) + fill(id + 6, id + 10) + "DELETE FROM t WHERE id % 7 = 0");
                id += 10;
            }
            QCOMPARE(f.mismatch(), "");
        }
    }

    void withNoJournalOnDiskItWaitsAndSaysWhy() {
        Defaults f("a>b", "a", "b");
        startWithJournal(f);
        {
            const sql::Database application =
                connect(f, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY;" + fill(1, 10));
            EVENTUALLY(f.condition("a_capture"), "waiting no_journal_on_disk");
            QCOMPARE(f.rows("b", count), "0");
        }
        EVENTUALLY(f.condition("a_capture"), "running");
        QCOMPARE(f.mismatch(), "");
    }

    void aHotJournalIsLeftToTheApplication() {
        Defaults f("a>b", "a", "b", items + fill(1, 2000));
        startWithJournal(f);
        f.stop();
        {
            const sql::Database application =
                connect(f, "PRAGMA cache_size = 2; BEGIN; UPDATE t SET v = 'uncommitted'");
            fs::copy_file(f / "a.db", f / "torn");
            fs::copy_file(f / "a.db-journal", f / "hot");
        }
        fs::copy_file(f / "torn", f / "a.db", fs::copy_options::overwrite_existing);
        fs::rename(f / "hot", f / "a.db-journal");
        f.start();
        EVENTUALLY(f.condition("a_capture"), "waiting journal_hot");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QVERIFY(fs::exists(f / "a.db-journal"));
        f.sql("a", fill(2001, 2001));
        EVENTUALLY(f.condition("a_capture"), "running");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t WHERE v = 'uncommitted'"), "0");
    }

    void aJournalThatWasLeftUnsyncedSaysNothingOfLaterWrites() {
        Defaults f("a>b", "a", "b", items + fill(1, 2000));
        startWithJournal(f);
        {
            const sql::Database application = connect(f, "BEGIN; UPDATE t SET v = 0 WHERE id = 1");
            fs::copy_file(f / "a.db-journal", f / "left");
        }
        fs::rename(f / "left", f / "a.db-journal");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("a", "PRAGMA journal_mode = MEMORY; UPDATE t SET v = 0 WHERE id = 2000");
        QCOMPARE(f.mismatch(), "");
    }

    void aRestoreIsHeld_data() {
        QTest::addColumn<QString>("way");
        for (const char* way : {"copy", "move", "backup API", "copy, and go on"}) {
            QTest::newRow(way) << way;
        }
    }

    void aRestoreIsHeld() {
        QFETCH(QString, way);
        Defaults f("a>b", "a", "b", items + fill(1, 500));
        startWithJournal(f);
        fs::copy_file(f.database("a"), f / "backup");
        f.sql("a", fill(501, 900));
        QCOMPARE(f.mismatch(), "");
        if (way.startsWith("copy")) {
            fs::copy_file(f / "backup", f.database("a"), fs::copy_options::overwrite_existing);
            f.sql("a", way == "copy" ? "" : "UPDATE t SET v = 1 WHERE id = 1; UPDATE t SET v = 2 WHERE id = 2");
        } else if (way == "move") {
            fs::rename(f / "backup", f.database("a"));
        } else {
            const sql::Database from(f / "backup", sql::Open::ReadWrite);
            const sql::Database to = connect(f, "");
            sqlite3_backup* copy = sqlite3_backup_init(to.handle(), "main", from.handle(), "main");
            sqlite3_backup_step(copy, -1);
            QCOMPARE(sqlite3_backup_finish(copy), SQLITE_OK);
        }
        EVENTUALLY(f.condition("a_capture").left(12), "failed gap_r");
        QCOMPARE(f.rows("b", count), "900");
    }

    void aRestartBesideAnApplicationThatHasJustShrunkItsFileGoesOn() {
        Defaults f("a>b", "a", "b", items + fill(1, 5000));
        startWithJournal(f);
        sql::Database application = connect(f, "PRAGMA locking_mode = EXCLUSIVE; DELETE FROM t WHERE id > 10");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        application.execute("VACUUM");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        fs::last_write_time(f / "a.db-journal", fs::last_write_time(f / "a.db") - 10ms);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
    }

    void anEmptyFileIsADatabase() {
        Defaults f("a>b", "a", "b");
        fs::resize_file(f.database("a"), 0);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", items + fill(1, 3));
        QCOMPARE(f.mismatch(), "");
    }

    void mergedCommitsThatMayHideATagAreHeld() {
        Defaults f("a>b", "a", "b", items + fill(1, 10) + "CREATE TABLE _redoweave_tag(tag)");
        f.set("b_apply", "exclude = [{ tag = 'purge' }]");
        startWithJournal(f);
        // With no journal to read, nothing says how many commits there were.
        f.sql(
            "a",
            "PRAGMA journal_mode = MEMORY; BEGIN; INSERT INTO _redoweave_tag VALUES ('purge'); DELETE FROM t; COMMIT");
        EVENTUALLY(f.condition("a_capture"), "failed gap_tagged");
        QCOMPARE(f.rows("b", count), "10");
    }

    void twoNodesWithJournalsFeedEachOther() {
        Defaults f("a>b b>a", "a b", "a b");
        f.sql("b", "PRAGMA journal_mode = DELETE");
        startWithJournal(f);
        for (int id = 1; id < 40; id += 2) {
            f.sql("a", fill(id, id));
            f.sql("b", fill(id + 1, id + 1));
        }
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", count) + f.errors(), "40");
        QCOMPARE(f.rows("b", "PRAGMA journal_mode"), "'delete'");
    }
};

REDOWEAVE_SUITE(JournalModeTest)
#include "JournalModeTest.moc"
