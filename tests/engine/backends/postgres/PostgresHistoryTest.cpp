// A source that goes back in time is noticed, and one that only restarts or fails over needs no one.

#include "engine/backends/postgres/source/Checkpoint.h"
#include "tests/engine/backends/postgres/Failover.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one');";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";
/// Takes the log far past any position that a test has captured.
constexpr const char* noise = "SELECT pg_logical_emit_message(true, 'noise', repeat('x', 500000))";

void saveSnapshot(Cluster& cluster) {
    cluster.stop();
    cluster.saveSnapshot();
    cluster.start();
}

void restoreSnapshot(Cluster& cluster) {
    cluster.stop();
    cluster.restoreSnapshot();
    cluster.start();
}

} // namespace

class PostgresHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void aRestoredServerIsNoticed_data() {
        QTest::addColumn<QString>("lost");
        QTest::addColumn<QString>("afterwards");
        QTest::newRow("other rows") << "INSERT INTO t VALUES (2, 'lost')"
                                    << "INSERT INTO t VALUES (3, 'new')";
        QTest::newRow("rows of the same size") << "INSERT INTO t VALUES (2, 'old')"
                                               << "INSERT INTO t VALUES (2, 'new')";
        QTest::newRow("only a new table") << "CREATE TABLE u AS SELECT 1 AS n"
                                          << "SELECT";
    }

    void aRestoredServerIsNoticed() {
        QFETCH(QString, lost);
        QFETCH(QString, afterwards);
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        saveSnapshot(cluster);
        f.sql("p", lost.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString before = f.rows("b", all);
        f.stop();
        restoreSnapshot(cluster);
        f.sql("p", afterwards.toStdString());
        f.sql("p", noise);
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("p_capture"), "failed history_lost");
        QCOMPARE(f.rows("b", all), before);
    }

    void aLossIsRememberedUntilSomeoneAcceptsIt() {
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        f.set("b_apply", "instantiate = 'replace'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        saveSnapshot(cluster);
        f.sql("p", "INSERT INTO t VALUES (2, 'lost')");
        EVENTUALLY(f.rows("b", all), "1,one 2,lost");
        f.sql("p", noise);
        QCOMPARE(f.trouble(), "");
        restoreSnapshot(cluster);
        EVENTUALLY(f.condition("p_capture"), "failed history_lost");
        f.stop();
        // With the slot past the witness and short of the checkpoint, the server shows no more sign of the loss.
        f.sql("p", "SELECT pg_logical_emit_message(true, 'noise', repeat('x', 200000))");
        f.sql("p", "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) FROM pg_replication_slots");
        f.sql("p", noise);
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("p_capture"), "failed history_lost");

        f.engine().ask(command::RequestCopy{"b_apply"});
        EVENTUALLY(f.rows("b", all), "1,one");
        f.sql("p", "INSERT INTO t VALUES (3, 'three')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", all), "1,one 3,three");
    }

    void aRestoreThatLostNothingOfOursSkipsNothing() {
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        saveSnapshot(cluster);
        Application(cluster.address()).run(noise);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        restoreSnapshot(cluster);
        f.sql("p", "INSERT INTO t VALUES (2, 'before the stored position')");
        Application(cluster.address()).run(noise);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.difference(all, "p", "b"), "");
    }

    void anotherClusterIsNoticed() {
        Cluster cluster;
        Cluster other;
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::string own = f.address("p");
        f.topology.nodes.front().address = {"postgres", other.create(table)};
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("p_capture"), "failed history_lost");
        f.topology.nodes.front().address = {"postgres", own};
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
    }

    void aFailoverNeedsSomeoneOnlyIfTheStandbyWasBehind_data() {
        QTest::addColumn<bool>("behind");
        QTest::newRow("clean") << false;
        QTest::newRow("behind") << true;
    }

    void aFailoverNeedsSomeoneOnlyIfTheStandbyWasBehind() {
        QFETCH(bool, behind);
        Cluster primary;
        Mixed f(primary, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        Cluster standby(primary, "");
        f.topology.nodes.front().address = {"postgres", withHosts(f.address("p"), primary.port(), standby.port())};
        f.sql("p", "INSERT INTO t VALUES (2, 'two')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        EVENTUALLY(f.rows("p", "SELECT replay_lsn >= pg_current_wal_flush_lsn() FROM pg_stat_replication WHERE "
                               "application_name = 'standby'"),
                   "t");
        if (behind) {
            standby.stop();
            f.sql("p", "INSERT INTO t VALUES (3, 'lost')");
            QCOMPARE(f.trouble(), "");
        }
        primary.stop();
        if (behind) {
            standby.start();
        }
        EVENTUALLY(f.condition("p_capture"), "retrying server_unreachable");
        standby.promote();
        f.sql("p", "INSERT INTO t VALUES (4, 'four')");
        f.sql("p", noise);
        EVENTUALLY(f.condition("p_capture"), behind ? "failed history_lost" : "running");
        EVENTUALLY(f.rows("b", all), behind ? "1,one 2,two 3,lost" : "1,one 2,two 4,four");
        f.stop();
        primary.start();
    }

    void aCheckpointWithoutATimelineStillOpens() {
        ByteWriter first = beginSealed(1);
        first.number(1);
        first.number(0x1234567);
        first.fixed(42);
        first.number(1);
        first.fixed(7);
        first.text("q_capture");
        first.number(9);
        const postgres::Checkpoint checkpoint =
            postgres::decodeCheckpoint({{}, seal(std::move(first)), Clock::system()}).value();
        QCOMPARE(checkpoint.position, 0x1234567U);
        QCOMPARE(checkpoint.delivered, checkpoint.position);
        QCOMPARE(checkpoint.appliedScns.at(7).scn, 9U);
        QVERIFY(checkpoint.timeline.system.empty() && !checkpoint.lastDelivered);
    }
};

REDOWEAVE_SUITE(PostgresHistoryTest)
#include "PostgresHistoryTest.moc"
