#include "engine/base/Sqlite.h"
#include "engine/topology/Routes.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

class FlowTest : public QObject {
    Q_OBJECT

private slots:
    void rowsPassARelayAndTheSourceIsUntouched() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 100));
        const QString schema = f.rows("a", "SELECT * FROM sqlite_schema");
        f.start();
        QCOMPARE(f.mismatch(), "");
        f.sql("a", "UPDATE t SET v = NULL WHERE id < 10; DELETE FROM t WHERE id > 90;" + fill(200, 210));
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", "SELECT * FROM sqlite_schema"), schema);
        QCOMPARE(f.rows("b", "PRAGMA journal_mode"), "'wal'");
    }

    void everyCommitIsMinedAndTheLogIsStillReset() {
        Fixture f("a>b", "a", "b", items + fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const CaptureStatus before = f.snapshot().captures.at("a_capture");
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute("PRAGMA synchronous = NORMAL");
        application.setBusyTimeout(0s);
        for (int i = 0; i < 3000; ++i) {
            application.cached("UPDATE t SET v = ?").with(i).run();
        }
        application.execute("BEGIN; DELETE FROM t; ROLLBACK");
        application.setBusyTimeout(60s);
        QCOMPARE(application.integer("PRAGMA wal_checkpoint(TRUNCATE)"), 0);
        QCOMPARE(std::filesystem::file_size(f / "a.db-wal"), 0U);
        application.execute("UPDATE t SET v = 'last'");
        QCOMPARE(f.mismatch(), "");
        const CaptureStatus after = f.snapshot().captures.at("a_capture");
        QCOMPARE(after.transactions - before.transactions, 3001U);
        QCOMPARE(after.messages - before.messages, 3001U);
    }

    void backlogAndLagBelongToOneDestination() {
        Fixture f("a>hub hub>b hub>c", "a", "b c");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("hub_to_c", false);
        f.sql("a", fill(1, 700));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        f.clock.advance(1h);
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        QCOMPARE(f.condition("hub_to_c"), "disabled");
        EVENTUALLY(f.snapshot().queues.at("hub").heldBy, std::vector<std::string>{"hub_to_c"});
        const Snapshot held = f.snapshot();
        QCOMPARE(held.propagations.at("hub_to_b").backlog.messages, 0U);
        QCOMPARE(held.propagations.at("hub_to_b").backlog.lagSeconds, 0.0);
        QCOMPARE(held.propagations.at("hub_to_c").backlog.messages, 700U);
        QVERIFY(held.propagations.at("hub_to_c").backlog.lagSeconds >= 3600);
        QCOMPARE(held.queues.at("a").messages, 700U); // Ensured delivery: the relay's copy does not count.
        QVERIFY(held.applies.at("c_apply").origins.at("a").stalenessSeconds >= 3600);
        EVENTUALLY(f.snapshot().applies.at("b_apply").origins.at("a").stalenessSeconds.value() < 3600, true);
        QCOMPARE(f.rows("c", "SELECT count(*) FROM t"), "0");

        f.flip("hub_to_c", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
        EVENTUALLY(f.snapshot().queues.at("a").messages, 0U);
        EVENTUALLY(f.snapshot().propagations.at("hub_to_c").messages, 701U);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(f.snapshot().propagations.at("hub_to_c").messages, 701U);
        QCOMPARE(f.snapshot().applies.at("c_apply").messages, 701U);
    }

    void aWireThatStartsOffGetsItsCopyLater() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        f.topology.propagations[0].enabled = false;
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        f.sql("a", "DELETE FROM t WHERE id = 1");
        f.flip("a_to_b", true);
        QCOMPARE(f.mismatch(), "");
        f.start();
        QCOMPARE(f.condition("a_to_b"), "running");
    }

    void oneOriginsErrorStopsOnlyThatOrigin() {
        Fixture f("a>hub b>hub hub>c", "a b", "c");
        f.sql("a", fill(1, 3));
        f.sql("b", fill(11, 13));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DROP TABLE t");
        f.sql("b", fill(14, 14));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t table_shared");
        QCOMPARE(f.rows("c", "SELECT id FROM t"), "1 2 3 11 12 13 14");
        QCOMPARE(f.snapshot().applies.at("c_apply").origins.at("a").condition.state, State::Failed);
        QCOMPARE(f.snapshot().applies.at("c_apply").origins.at("b").condition.state, State::Running);
    }

    void aSecondRouteIsFoundBehindDeadEnds() {
        const Fixture f("a>b b>x b>y y>x a>x x>b", "a", "b");
        QCOMPARE(routesOf(f.topology).size(), 2U);
    }

    void aTargetPassesChangesOn() {
        Fixture f("a>b b>c", "a", "b c", items + fill(1, 5));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("b_apply", false);
        f.sql("a", fill(6, 9));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t") + f.rows("c", "SELECT count(*) FROM t"), "59");
        f.flip("b_apply", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void aLargeTransactionSpillsAndIsNeverSeenInPart() {
        Fixture f("a>hub hub>b", "a", "b");
        for (NodeSpec& node : f.topology.nodes) {
            node.queue = {256 << 10, 1 << 20};
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("hub_to_b", false);
        f.sql("a", fill(1, 20'000, "randomblob(1000)"));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        EVENTUALLY(f.snapshot().queues.at("hub").messages, 20'000U);
        QVERIFY(f.snapshot().queues.at("hub").spilled > 19'000);
        QVERIFY(f.snapshot().queues.at("a").spilled > 19'000);
        f.flip("hub_to_b", true);
        QString count;
        QVERIFY(QTest::qWaitFor([&] { return (count = f.rows("b", "SELECT count(*) FROM t")) != "0"; }, 60'000));
        QCOMPARE(count, "20000");
        QCOMPARE(f.mismatch(), "");
        // The archive gives way to max_size, and the file shrinks again.
        EVENTUALLY(f.snapshot().queues.at("a").bytes, 0U);
        EVENTUALLY(f.engine().ask(command::ReadLog{"a_capture"}).entries.size(), 0U);
    }

    void aFullQueuePausesCaptureWhichThenLetsGoOfTheLog() {
        Fixture f("a>b", "a", "b");
        f.topology.nodes[0].queue.maxSize = 100'000;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.sql("a", fill(1, 200, "randomblob(1000)"));
        EVENTUALLY(f.condition("a_capture"), "paused queue_full");
        f.sql("a", fill(201, 300) + "DELETE FROM t WHERE id < 50");
        // The last connection to close removes the log, so it goes only once capture has none.
        EVENTUALLY(f.rows("a", "SELECT count(*) FROM t") == "251" && !std::filesystem::exists(f / "a.db-wal"), true);
        QCOMPARE(f.snapshot().queues.at("a").messages, 200U);
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("a_to_b", true);
        QCOMPARE(f.mismatch(), "");
    }

    void aFailedTransactionGoesWholeToTheErrorQueue() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET v = 'local' WHERE id = 2");
        f.flip("a_to_b", false);
        f.sql("a", fill(3, 3) + "BEGIN;" + fill(10, 3000, "randomblob(300)") +
                       "UPDATE t SET v = 'new' WHERE id < 3; COMMIT;" + fill(4, 4));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("a_to_b", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("b_apply"), "failed row_differs");
        QCOMPARE(f.rows("b", "SELECT v FROM t"), "'row 1' 'local' 'row 3'");
        EVENTUALLY(f.snapshot().applies.at("b_apply").backlog.messages, 1U);

        f.start(Engine::Mode::Stopped);
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 1U);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "3");
        f.sql("b", "UPDATE t SET v = 'row 2' WHERE id = 2");
        QCOMPARE(f.engine().ask(command::SettleErrors{"b_apply:1"}).size(), 0U);
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void withContinueLaterTransactionsPassAnError() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        f.topology.applies[0].onError = OnError::Continue;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t WHERE id = 1");
        f.sql("a", "UPDATE t SET v = 0;" + fill(3, 3) + "DELETE FROM t WHERE id = 1;" + fill(4, 4));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.errors(), "t row_missing, t row_missing");
        QCOMPARE(f.rows("b", "SELECT v FROM t"), "'row 2' 'row 3' 'row 4'");
        f.engine().ask(command::SettleErrors{"b_apply:1", false});
        QCOMPARE(f.engine().ask(command::ListErrors{}).at(0).id, "b_apply:2");
    }
};

REDOWEAVE_SUITE(FlowTest)
#include "FlowTest.moc"
