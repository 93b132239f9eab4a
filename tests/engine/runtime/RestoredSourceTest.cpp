#include "engine/base/Sqlite.h"
#include "engine/platform/FileStatus.h"
#include "tests/engine/runtime/Fixture.h"

#include <sqlite3.h>

using namespace redoweave;
using namespace redoweave::test;
namespace fs = std::filesystem;

namespace {

/// What the shell's `.backup` and `.restore` do.
void copyByApi(const fs::path& from, const fs::path& to) {
    const sql::Database source(from, sql::Open::ReadWrite);
    const sql::Database destination(to, sql::Open::Create);
    sqlite3_backup* backup = sqlite3_backup_init(destination.handle(), "main", source.handle(), "main");
    QCOMPARE(sqlite3_backup_step(backup, -1), SQLITE_DONE);
    QCOMPARE(sqlite3_backup_finish(backup), SQLITE_OK);
}

void putBack(const Fixture& f, const QString& means) {
    const fs::path database = f.database("a");
    if (means == "mv") {
        fs::rename(f / "backup", database);
    } else if (means == "api") {
        copyByApi(f / "backup", database);
    } else {
        if (means == "rm and cp") {
            fs::remove(database);
        }
        fs::copy_file(f / "backup", database, fs::copy_options::overwrite_existing);
    }
}

QString heldArguments(Fixture& f) {
    QStringList arguments;
    const Notice notice = f.snapshot().captures.at("a_capture").condition.notice.value();
    for (const std::string& argument : notice.arguments) {
        arguments << QString::fromStdString(argument);
    }
    return arguments.join(" ");
}

} // namespace

class RestoredSourceTest : public QObject {
    Q_OBJECT

    static void addMeans() {
        QTest::addColumn<QString>("means");
        QTest::addColumn<bool>("running");
        for (const char* means : {"cp", "mv", "rm and cp", "api"}) {
            QTest::addRow("%s, stopped", means) << means << false;
            QTest::addRow("%s, running", means) << means << true;
        }
    }

    /// Saves the source, replicates `later`, and puts the backup back.
    static void goBack(Fixture& f, const std::string& later) {
        QFETCH(QString, means);
        QFETCH(bool, running);
        fs::copy_file(f.database("a"), f / "backup");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", later);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        if (!running) {
            f.stop();
        }
        putBack(f, means);
        if (!running) {
            f.start();
        }
    }

private slots:
    void newerRowsAreKeptUntilTheUserAgrees_data() { addMeans(); }

    void newerRowsAreKeptUntilTheUserAgrees() {
        Fixture f("a>b", "a", "b", items + fill(1, 10));
        goBack(f, fill(11, 2000) + "UPDATE t SET v = 'newer' WHERE id = 1");
        QTRY_VERIFY_WITH_TIMEOUT(f.condition("a_capture").startsWith("failed gap_re"), 20'000);
        QCOMPARE(heldArguments(f), "0 1 1990 t");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "2000");
        QCOMPARE(f.rows("a", "PRAGMA integrity_check"), "'ok'");

        f.engine().ask(command::Resume{"a_capture"});
        QCOMPARE(f.mismatch(), "");
        QVERIFY2(f.remarks().startsWith("caught_up_after_re"), qPrintable(f.remarks()));
    }

    void aBackupThatOnlyRevertsOneValueIsHeld_data() { addMeans(); }

    void aBackupThatOnlyRevertsOneValueIsHeld() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        goBack(f, "UPDATE t SET v = 'new 500' WHERE id = 500");
        QTRY_VERIFY_WITH_TIMEOUT(f.condition("a_capture").startsWith("failed gap_re"), 20'000);
        QCOMPARE(f.rows("b", "SELECT v FROM t WHERE id = 500"), "'new 500'");
    }

    void aBackupFromBeforeAMigrationIsHeld_data() { addMeans(); }

    void aBackupFromBeforeAMigrationIsHeld() {
        Fixture f("a>b", "a", "b", items + fill(1, 10));
        goBack(f, "CREATE TABLE later AS SELECT * FROM t");
        QTRY_VERIFY_WITH_TIMEOUT(f.condition("a_capture").startsWith("failed gap_re"), 20'000);
        QCOMPARE(heldArguments(f), "0 0 10 later");
    }

    void anEqualFileNeedsNoOne_data() { addMeans(); }

    void anEqualFileNeedsNoOne() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        goBack(f, "");
        QCOMPARE(f.mismatch(), "");
        f.stop();
        f.sql("a", "DELETE FROM t WHERE id % 2 = 0");
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void anExplicitCatchUpFollowsTheBackup_data() { addMeans(); }

    void anExplicitCatchUpFollowsTheBackup() {
        Fixture f("a>b", "a", "b", items + fill(1, 10));
        f.set("a_capture", "on_gap = 'catch_up'");
        goBack(f, fill(11, 2000));
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "10");
    }

    void aRestoreIsNoticedAfterTheApplicationHasGoneOn_data() {
        QTest::addColumn<QString>("means");
        QTest::newRow("cp") << "cp";
        QTest::newRow("api") << "api";
    }

    void aRestoreIsNoticedAfterTheApplicationHasGoneOn() {
        QFETCH(QString, means);
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        fs::copy_file(f.database("a"), f / "backup");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1001, 1010) + "UPDATE t SET v = 'paid' WHERE id IN (7, 8)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        putBack(f, means);
        for (int first = 5000; first < 9000; first += 1000) {
            f.sql("a", fill(first, first + 999));
        }
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QVERIFY(f.condition("a_capture").startsWith("failed gap_re"));
    }

    void aRestoreIsNoticedAfterTheLostRowsKeysWereUsedAgain_data() {
        QTest::addColumn<int>("lost");
        QTest::newRow("one") << 1;
        QTest::newRow("three") << 3;
    }

    void aRestoreIsNoticedAfterTheLostRowsKeysWereUsedAgain() {
        QFETCH(int, lost);
        Fixture f("a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, who, total)");
        const auto order = [&](const std::string& who, int count) {
            for (int i = 0; i < count; ++i) {
                f.sql("a", "INSERT INTO t(who, total) VALUES ('" + who + "', random())");
            }
        };
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        order("saved", 5);
        copyByApi(f.database("a"), f / "backup");
        order("lost", lost);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        putBack(f, "api");
        order("later", 5);
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t WHERE who = 'lost'"), QString::number(lost));
    }

    void withNoPlaceOnADiskReusedKeysAreKnownByTheApplicationsHabits_data() {
        QTest::addColumn<bool>("restored");
        QTest::newRow("restored") << true;
        QTest::newRow("ordinary") << false;
    }

    void withNoPlaceOnADiskReusedKeysAreKnownByTheApplicationsHabits() {
        QFETCH(bool, restored);
        Fixture f("a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY, who, total, state, changed)");
        const QTemporaryDir memory("/dev/shm/redoweave-XXXXXX");
        const fs::path file = memory.filePath("a.db").toStdString();
        fs::copy_file(f.database("a"), file);
        fs::remove(f.database("a"));
        fs::create_symlink(file, f.database("a"));
        const auto order = [](const std::string& who) {
            return "INSERT INTO t(who, total, state, changed) VALUES ('" + who + "', random(), 'open', random());";
        };
        const std::string pay = "UPDATE t SET state = 'paid', changed = random() WHERE state = 'open';";
        f.sql("a", order("saved"));
        fs::copy_file(file, f / "backup");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", pay + order("lost") + order("lost"));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        if (restored) {
            putBack(f, "cp");
        }
        f.sql("a", order("later") + order("later") + order("later") + pay);
        QCOMPARE(f.restart(), restored ? BarrierOutcome::Blocked : BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t WHERE who = 'lost'"), "2");
        f.stop();
    }

    void fillingInTheNewestRowAndVacuumingNeedsNoOne() {
        Fixture f("a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY, who, total, state, paid)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a",
              "INSERT INTO t VALUES (1, 'one', 5, 'open', NULL); INSERT INTO t VALUES (2, 'two', 6, 'open', NULL)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", "UPDATE t SET state = 'paid', paid = total; INSERT INTO t(who) VALUES ('three'); VACUUM");
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    /// Only the file system can tell, so the result depends on the one that the test runs on.
    void aBackupThatWasCopiedAndThenOutgrewTheOriginalIsKnownByItsPlaceOnTheDisk() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        fs::copy_file(f.database("a"), f / "backup");
        f.sql("a", "UPDATE t SET v = 'newer' WHERE id = 1");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        const auto address = [&] { return diskAddressOf(File(f.database("a"), File::Mode::Read)); };
        const std::uint64_t before = address();
        putBack(f, "cp");
        f.sql("a", fill(1001, 2000));
        const bool moved = address() != before;
        qInfo("The file has %s on its disk.", moved ? "moved" : "not been seen to move");
        QCOMPARE(f.restart(), moved ? BarrierOutcome::Blocked : BarrierOutcome::Reached);
    }

    void aBackupFromManyCommitsAgoIsKnown() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 0 WHERE id = 1");
        copyByApi(f.database("a"), f / "backup");
        std::string updates;
        for (int i = 0; i < 60; ++i) {
            updates += "UPDATE t SET v = v + 1 WHERE id = 1;";
        }
        f.sql("a", updates);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", fill(1001, 2000));
        putBack(f, "api");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(heldArguments(f), "0 1 0 t");
    }

    void consentDoesNotCoverAGreaterLoss() {
        Fixture f("a>b", "a", "b", items + fill(1, 100));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto makeAnew = [&](const std::string& rows) {
            f.stop();
            fs::remove(f.database("a"));
            createDatabase(f.database("a"), items + rows);
        };
        makeAnew(fill(1, 90));
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        f.start(Engine::Mode::Stopped);
        f.engine().ask(command::Resume{"a_capture"});
        makeAnew("");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(heldArguments(f), "0 0 100 t");
    }

    void aLinkThatIsPointedElsewhereIsAReplacement() {
        Fixture f("a>b", "a", "b", items + fill(1, 100));
        fs::rename(f.database("a"), f / "first.db");
        fs::create_symlink("first.db", f.database("a"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        createDatabase(f / "second.db", items + fill(1, 10));
        fs::create_symlink("second.db", f / "link");
        fs::rename(f / "link", f.database("a"));
        EVENTUALLY(f.condition("a_capture"), "failed gap_replaced");
    }

    void aSourceMadeAnewEmptiesNothing() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        fs::remove(f.database("a"));
        createDatabase(f.database("a"), items + fill(3, 4));
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("a_capture"), "failed gap_replaced");
        f.engine().ask(command::Resume{"a_capture", true});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 2 3 4");
    }

    void ordinaryDowntimeNeedsNoOne_data() {
        QTest::addColumn<QStringList>("connections");
        const auto row = [](const QStringList& scripts) { QTest::newRow(qPrintable(scripts.join(" | "))) << scripts; };
        row({"DELETE FROM t"});
        row({"DELETE FROM t WHERE id > 1000"});
        row({"DELETE FROM t WHERE id > 100; ANALYZE"});
        row({"DELETE FROM t WHERE id < 900; UPDATE t SET v = 0; VACUUM"});
        row({"DELETE FROM t WHERE id % 2 = 1", "VACUUM"});
        row({"DELETE FROM counted; VACUUM"});
        row({"DROP TABLE t; VACUUM"});
        row({"UPDATE t SET v = 'row 1' WHERE id = 1; DELETE FROM t WHERE id = 2"});
        row({"ALTER TABLE t DROP COLUMN v; DELETE FROM t WHERE id > 5"});
        row({"CREATE TABLE scratch(x); DROP TABLE scratch; UPDATE t SET v = 'idle' WHERE id = 1; DELETE FROM counted; "
             "DELETE FROM t WHERE id > 1495"});
    }

    void ordinaryDowntimeNeedsNoOne() {
        QFETCH(QStringList, connections);
        Fixture f("a>b", "a", "b",
                  items + fill(1, 1000) + "CREATE TABLE counted(id INTEGER PRIMARY KEY AUTOINCREMENT)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1001, 1500) + "UPDATE t SET v = 'busy' WHERE id = 1; INSERT INTO counted DEFAULT VALUES");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        for (const QString& script : connections) {
            f.sql("a", script.toStdString());
        }
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void droppingTheNewestTableIsNoRestore() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "CREATE TABLE t_2026 AS SELECT * FROM t");
        QCOMPARE(f.mismatch(), "");
        f.stop();
        f.sql("a", "DROP TABLE t_2026");
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void aBackupFromBeforeATableThatTookFreePagesIsHeld() {
        Fixture f("a>b", "a", "b", items + fill(1, 2000) + "DELETE FROM t WHERE id > 5");
        fs::copy_file(f.database("a"), f / "backup");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "CREATE TABLE newer AS SELECT * FROM t");
        QCOMPARE(f.mismatch(), "");
        f.stop();
        putBack(f, "api");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM newer"), "5");
    }

    void aMigrationThatWritesEveryPageIsNoRestore() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN; ALTER TABLE t ADD COLUMN w; UPDATE t SET w = 1; DELETE FROM t WHERE id = 5; COMMIT;"
                   "VACUUM; ALTER TABLE t DROP COLUMN v");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.remarks(), "");
    }
};

REDOWEAVE_SUITE(RestoredSourceTest)
#include "RestoredSourceTest.moc"
