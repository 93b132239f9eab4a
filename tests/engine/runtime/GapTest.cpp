#include "engine/base/Sqlite.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;

class GapTest : public QObject {
    Q_OBJECT

    static constexpr const char* tagTable = "CREATE TABLE _redoweave_tag(tag TEXT);";

    static std::string purge(int upTo) {
        return "BEGIN; INSERT INTO _redoweave_tag VALUES ('purge'); DELETE FROM t WHERE id <= " + std::to_string(upTo) +
               "; COMMIT;";
    }

private slots:
    void aTaggedPurgeInAGapIsHeld_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("gap");
        const QString first = QString::fromStdString(purge(1));
        const QString second = QString::fromStdString(purge(5));
        const QString clear = "DELETE FROM _redoweave_tag;";
        QTest::newRow("its tag is kept") << first << second;
        QTest::newRow("its tag is deleted") << "" << second + clear;
        QTest::newRow("its tag is erased") << ""
                                           << "PRAGMA secure_delete = ON;" + second + clear;
        QTest::newRow("its tag is as the last") << first + clear + first << clear + second;
    }

    void aTaggedPurgeInAGapIsHeld() {
        QFETCH(QString, before);
        QFETCH(QString, gap);
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 100) + tagTable);
        f.set("hub_to_b", "exclude = [{ tag = 'purge' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", before.toStdString());
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", gap.toStdString() + fill(101, 101));
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("a_capture"), "failed gap_tagged");
        f.engine().ask(command::Resume{"a_capture", true});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "101");
    }

    void untaggedDeletesInAGapPassATagRule_data() {
        QTest::addColumn<int>("purged");
        QTest::addColumn<int>("from");
        QTest::newRow("some") << 0 << 995;
        QTest::newRow("most") << 0 << 10;
        QTest::newRow("after a purge") << 1 << 995;
    }

    void untaggedDeletesInAGapPassATagRule() {
        QFETCH(int, purged);
        QFETCH(int, from);
        Fixture f("a>b", "a", "b", items + fill(1, 1000) + tagTable);
        f.set("a_to_b", "exclude = [{ tag = 'purge' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", purged > 0 ? purge(purged) : "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", "DELETE FROM t WHERE id > " + std::to_string(from));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t").toInt(), from);
    }

    void aLostTagThatNoRuleTestsHoldsNothing() {
        Fixture f("a>b", "a", "b", items + fill(1, 100) + tagTable);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", purge(5));
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void aLogThatBeganDuringDowntimeKeepsItsCommitsAndTags() {
        Fixture f("a>b", "a", "b", items + fill(1, 100) + tagTable);
        f.set("a_to_b", "exclude = [{ tag = 'purge' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute(purge(5) + fill(101, 101));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "101");
        QCOMPARE(f.remarks(), "");
    }

    void aRefusedResumeKeepsTheLog() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (int i = 1; i <= 20; i += 2) {
            QVERIFY_THROWS_EXCEPTION(Error, f.engine().ask(command::Resume{"a_capture"}));
            f.sql("a",
                  "PRAGMA busy_timeout = 20000;" + fill(i, i) + fill(i + 1, i + 1) + "PRAGMA wal_checkpoint(TRUNCATE)");
        }
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, 20U);
        QCOMPARE(f.remarks(), "");
    }

    void aCatchUpAfterASwitchSaysSo() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_capture", false);
        f.sql("a", fill(1, 3));
        f.flip("a_capture", true);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.remarks(), "caught_up_after_switch 3 0 0");
    }

    void aCatchUpAfterAFullQueueSaysSo() {
        Fixture f("a>b", "a", "b");
        f.topology.nodes[0].queue.maxSize = 10'000;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.sql("a", fill(1, 100, "randomblob(1000)"));
        EVENTUALLY(f.condition("a_capture"), "paused queue_full");
        EVENTUALLY(std::filesystem::exists(f / "a.db-wal"), false); // It has let go of the log.
        f.sql("a", fill(101, 103));
        f.flip("a_to_b", true);
        EVENTUALLY(f.remarks(), "caught_up_after_full_queue 3 0 0");
    }

    void aCatchUpAfterAFailureNamesIt() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 3) + "BEGIN; PRAGMA writable_schema = ON;"
                                "INSERT INTO sqlite_schema VALUES ('table', 'u', 'u', 2, 'CREATE TABLE u(a)'); COMMIT");
        EVENTUALLY(f.condition("a_capture"), "failed page_damaged");
        f.sql("a", "PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'u';" + fill(4, 4) +
                       "PRAGMA wal_checkpoint(TRUNCATE)");
        QTRY_VERIFY_WITH_TIMEOUT(
            f.remarks().startsWith("caught_up_after_failure") && f.remarks().endsWith("page_damaged"), 40'000);
    }
};

REDOWEAVE_SUITE(GapTest)
#include "GapTest.moc"
