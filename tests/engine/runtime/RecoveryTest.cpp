#include "engine/base/Sqlite.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    void commitsStillInTheLogAreMinedOneByOne() {
        Fixture f("a>b", "a", "b");
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute(fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        application.execute(fill(2, 2) + fill(3, 3) + "DELETE FROM t WHERE id = 2");
        f.start();
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, 3U);
        QCOMPARE(f.remarks(), "");
    }

    void downtimeEndsInOneNetTransactionThatIsAnnounced() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("a", fill(6, 9) + "UPDATE t SET v = 0 WHERE id IN (1, 2, 6); DELETE FROM t WHERE id IN (5, 9)");
        f.start();
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, 1U);
        QCOMPARE(f.remarks(), "caught_up 3 2 1");
    }

    void aGapThatDeletesIsHeldUntilResumed_data() {
        QTest::addColumn<bool>("withoutDeletes");
        QTest::addColumn<QString>("ids");
        QTest::newRow("whole") << false << "2 3";
        QTest::newRow("without deletes") << true << "1 2 3";
    }

    void aGapThatDeletesIsHeldUntilResumed() {
        QFETCH(bool, withoutDeletes);
        Fixture f("a>b", "a", "b", items + fill(1, 2) + "CREATE TABLE gone AS SELECT * FROM t");
        f.topology.captures[0].onGap = OnGap::Hold;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QVERIFY_THROWS_EXCEPTION(Error, f.engine().ask(command::Resume{"a_capture"}));
        f.stop();
        f.sql("a", fill(3, 3) + "DELETE FROM t WHERE id = 1; DROP TABLE gone");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.snapshot().captures.at("a_capture").condition.notice->arguments,
                 (std::vector<std::string>{"1", "0", "3", "gone, t"}));
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 2");
        f.start(Engine::Mode::Stopped);
        f.engine().ask(command::Resume{"a_capture", withoutDeletes});
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QTEST(f.rows("b", "SELECT id FROM t"), "ids");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM gone") == "2", withoutDeletes);
        f.sql("a", "DELETE FROM t WHERE id = 3");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT max(id) FROM t"), "2");
    }

    void aRelayThatIsLostOrDamagedIsRefilled_data() {
        QTest::addColumn<int>("damageAt");
        QTest::newRow("lost") << -1;
        QTest::newRow("header") << 0;
        QTest::newRow("chunk") << 100'000;
    }

    void aRelayThatIsLostOrDamagedIsRefilled() {
        QFETCH(int, damageAt);
        Fixture f("a>hub hub>far far>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("hub_to_far", false);
        f.sql("a", fill(1, 2000, "randomblob(300)"));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        if (damageAt < 0) {
            fs::remove_all(f.state("hub"));
        } else {
            damage(f.state("hub/hub.a_capture.transit"), static_cast<std::uint64_t>(damageAt), 100);
        }
        f.start();
        f.flip("hub_to_far", true);
        QCOMPARE(f.mismatch(), "");
    }

    void aBacklogSurvivesRewiring() {
        Fixture f("a>hub hub>b", "a", "b");
        f.topology.captures[0].retention = 0s;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("hub_to_b", false);
        f.sql("a", fill(1, 50));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        f.wire("a>other other>b", "a", "b");
        f.start();
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().applies.at("b_apply").messages, 51U);
    }

    void anOriginsLostOrOldStateIsNeverTakenForProgress_data() {
        QTest::addColumn<int>("commitsAfter");
        QTest::addColumn<QString>("condition");
        QTest::newRow("lost") << -1 << "failed stream_replaced";
        QTest::newRow("old, and behind") << 0 << "failed stream_went_back";
        QTest::newRow("old, and level") << 2 << "failed stream_went_back";
        QTest::newRow("old, and ahead") << 5 << "failed stream_went_back";
    }

    void anOriginsLostOrOldStateIsNeverTakenForProgress() {
        QFETCH(int, commitsAfter);
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3));
        f.topology.applies[0].instantiate = Instantiate::Replace;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        fs::copy(f.state("a"), f / "old", fs::copy_options::recursive);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(4, 4) + fill(5, 5) + fill(6, 6));
        QCOMPARE(f.mismatch(), "");
        f.flip("a_to_hub", false);
        f.stop();
        fs::remove_all(f.state("a"));
        if (commitsAfter >= 0) {
            fs::rename(f / "old", f.state("a"));
        }
        f.sql("a", "DELETE FROM t WHERE id = 1");
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        for (int i = 0; i < commitsAfter; ++i) {
            f.sql("a", fill(10 + i, 10 + i));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("a_to_hub", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QTEST(f.condition("b_apply"), "condition");
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 2 3 4 5 6");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.mismatch(), "");
    }

    void aTargetFromABackupIsRefilledOrNamed() {
        for (const bool kept : {true, false}) {
            Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3));
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            backUp(f, "b");
            f.sql("a", fill(4, 6) + "DELETE FROM t WHERE id = 4");
            QCOMPARE(f.mismatch(), "");
            f.clock.advance(kept ? 23h : 25h);
            EVENTUALLY(f.engine().ask(command::ReadLog{"a_capture"}).entries.empty(), !kept);
            f.stop();
            restore(f, "b");
            f.start();
            if (!kept) {
                QCOMPARE(f.settle(), BarrierOutcome::Blocked);
                QCOMPARE(f.condition("b_apply"), "failed target_behind");
                f.engine().ask(command::RequestCopy{"b_apply"});
            }
            QCOMPARE(f.mismatch(), "");
        }
    }

    void aDeletedTargetIsMadeAgain() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* name : {"b.db-wal", "b.db-shm", "b.db"}) {
            fs::remove(f / name);
        }
        f.sql("a", fill(4, 4));
        QCOMPARE(f.mismatch(), "");
    }

    void aLockedTargetWaitsAndStopsNothingElse() {
        Fixture f("a>b a>c", "a", "b c");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        sql::Database other(f.database("b"), sql::Open::ReadWrite);
        other.execute("BEGIN IMMEDIATE");
        f.sql("a", fill(1, 3));
        EVENTUALLY(f.condition("b_apply"), "retrying database_locked");
        EVENTUALLY(f.rows("c", "SELECT count(*) FROM t"), "3");
        other.execute("COMMIT");
        QCOMPARE(f.mismatch("a", "b c"), "");
        EVENTUALLY(f.condition("b_apply"), "running");
    }

    void aDamagedStateFileIsNamedAndFailsOnlyItsCapture_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<int>("offset");
        QTest::newRow("a value in the shadow") << "a_capture.source/shadow" << 3 * 4096 - 50;
        QTest::newRow("a page header in the shadow") << "a_capture.source/shadow" << 4096;
        QTest::newRow("the journal") << "a_capture.source/journal.1" << 12;
        QTest::newRow("the lane's header") << "a.a_capture.origin" << 0;
        QTest::newRow("the lane's state") << "a.a_capture.origin" << 3 * 8192 - 30;
    }

    void aDamagedStateFileIsNamedAndFailsOnlyItsCapture() {
        QFETCH(QString, file);
        QFETCH(int, offset);
        Fixture f("a>b z>y", "a z", "b y", items + fill(1, 1000));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 'changed!' WHERE id = 999");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.stop();
        damage(f.state("a/" + file.toStdString()), static_cast<std::uint64_t>(offset), 8);
        f.sql("z", fill(2000, 2001));
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("a_capture"), "failed data_damaged");
        QCOMPARE(f.snapshot().captures.at("a_capture").condition.notice->arguments.at(0),
                 f.state("a/" + file.toStdString()).string());
        QCOMPARE(contents(f.database("y")), contents(f.database("z")));
    }

    void aDamagedSourcePageIsNamedAndCaptureRecoversWithTheFile() {
        Fixture f("a>b", "a", "b", items + fill(1, 1000));
        backUp(f, "a");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        damage(f.database("a"), 2 * 4096, 8);
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("a_capture"), "failed page_damaged");
        QCOMPARE(f.snapshot().captures.at("a_capture").condition.notice->arguments.at(1), "3");
        restore(f, "a");
        EVENTUALLY(f.condition("a_capture"), "running");
        QCOMPARE(f.mismatch(), "");
    }
};

REDOWEAVE_SUITE(RecoveryTest)
#include "RecoveryTest.moc"
