// Needs PostgreSQL 17 or later.

#include "tests/engine/backends/postgres/Failover.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1);";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";

} // namespace

class PostgresFailoverSlotTest : public QObject {
    Q_OBJECT

private slots:
    void theSlotOutlivesAFailover() {
        Cluster primary;
        Application(primary.address()).run("SELECT pg_create_physical_replication_slot('standby')");
        Cluster standby(primary, "primary_slot_name = standby\nhot_standby_feedback = on");
        Mixed f(primary, "p>b", "p", "b", table);
        const std::string onPrimary = f.address("p");
        f.topology.nodes.front().address = {"postgres", withHosts(f.address("p"), standby.port(), primary.port())};
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        // The standby keeps its copy once the slot has moved past the log and catalog rows that the standby lacks.
        const auto synced = [&] {
            Application(onPrimary).run("SELECT pg_log_standby_snapshot()");
            f.settle();
            try {
                return Application(standby.address())
                    .run("SELECT pg_sync_replication_slots(); SELECT count(*) FROM pg_replication_slots WHERE synced "
                         "AND NOT temporary")
                    .first();
            } catch (const std::runtime_error& error) { // The standby has yet to receive that much.
                return QString(error.what());
            }
        };
        EVENTUALLY(synced(), "1");
        Application(onPrimary).run("INSERT INTO t VALUES (2)");
        QCOMPARE(f.trouble(), "");
        primary.stop();
        standby.promote();
        f.sql("p", "INSERT INTO t VALUES (3)");
        EVENTUALLY(f.rows("b", all), "1 2 3");
        f.stop();
        primary.start();
    }

    void anOlderSlotBecomesAFailoverSlot() {
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        EVENTUALLY(f.rows("p", "SELECT active, failover FROM pg_replication_slots"), "f,t");
        Application(f.address("p") + " replication=database")
            .run("ALTER_REPLICATION_SLOT " + f.rows("p", "SELECT slot_name FROM pg_replication_slots").toStdString() +
                 " (FAILOVER false)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("p", "SELECT failover FROM pg_replication_slots"), "t");
    }

    void aWaitForSynchronizedStandbysIsShown() {
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "SELECT pg_create_physical_replication_slot('absent', true)");
        cluster.set("synchronized_standby_slots", "absent");
        f.start();
        EVENTUALLY(f.condition("p_capture"), "retrying standby_awaited");
        f.sql("p", "INSERT INTO t VALUES (2)");
        cluster.set("synchronized_standby_slots", "");
        EVENTUALLY(f.rows("b", all), "1 2");
    }
};

REDOWEAVE_SUITE(PostgresFailoverSlotTest)
#include "PostgresFailoverSlotTest.moc"
