// What the capture's stream may not do to a server, and what on a server may not stop it.

#include "engine/backends/postgres/source/LogReader.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/support/Patience.h"

#include <QScopeGuard>

#include <future>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

constexpr const char* table = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one');";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";

std::string slotHasPassed(const Mixed& f) {
    return "SELECT confirmed_flush_lsn >= '" + f.rows("p", "SELECT pg_current_wal_flush_lsn()").toStdString() +
           "' FROM pg_replication_slots";
}

} // namespace

class PostgresStreamTest : public QObject {
    Q_OBJECT

private slots:
    void weNeverStandInForASynchronousStandby_data() {
        QTest::addColumn<QString>("names");
        QTest::newRow("anyone") << "*";
        QTest::newRow("a quorum that names us") << "ANY 1 (standby, \"Redoweave\")";
    }

    void weNeverStandInForASynchronousStandby() {
        QFETCH(QString, names);
        Cluster cluster("synchronous_commit = local");
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (2, 'two')");
        QCOMPARE(f.trouble(), "");
        cluster.set("synchronous_standby_names", names.toStdString());
        // A commit in another database is not in our stream, so the slot passes it while it waits.
        const std::string waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        const auto commitUnconfirmed = [&] {
            Application(cluster.address()).run("SET synchronous_commit = on; CREATE TABLE u(); DROP TABLE u");
        };
        std::future<void> writer;
        const auto release = qScopeGuard([&] { f.sql("p", "SELECT pg_cancel_backend(pid)" + waiting); });
        // The server's checkpointer takes up the setting a moment later.
        const auto waits = [&] {
            if (!writer.valid() || writer.wait_for(0s) == std::future_status::ready) {
                writer = std::async(std::launch::async, commitUnconfirmed);
            }
            return f.rows("p", "SELECT count(*)" + waiting);
        };
        SOON(waits(), "1");
        const std::string passed = slotHasPassed(f);
        SOON(f.rows("p", passed), "t");
        f.sql("p", "INSERT INTO t VALUES (3, 'three')");
        QCOMPARE(f.difference(all, "p", "b"), "");
        SOON(f.rows("p", "SELECT sync_state FROM pg_stat_replication"), "async");
        QCOMPARE(f.rows("p", "SELECT count(*)" + waiting), "1");
    }

    void publishingDoesNotWaitForAnAbsentStandby() {
        Cluster cluster;
        Mixed f(cluster, "p>b", "p", "b", table);
        cluster.set("synchronous_standby_names", "absent");
        f.start();
        SOON(f.rows("b", all), "1,one");
    }

    void aStreamThatIsLeftAloneLetsTheServerStop() {
        Cluster cluster("wal_sender_timeout = 1s");
        const postgres::SlotResources resources{cluster.create(table), "idle"};
        postgres::Connection control(resources.address, nullptr);
        const postgres::Lsn start =
            control.run("SELECT lsn FROM pg_create_logical_replication_slot('idle', 'pgoutput')").first().lsn(0);
        postgres::LogReader log(control, resources, start, nullptr, std::make_shared<Signal>());
        log.wakeOnNews(0s);
        QCOMPARE(Application(resources.address).run("SELECT active FROM pg_replication_slots"), QStringList{"t"});
        cluster.stop();
    }

    void anIdleStreamOutlastsTheSendersTimeout() {
        Cluster cluster("wal_sender_timeout = 1s");
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        SOON(f.rows("p", "SELECT reply_time > backend_start + interval '5s' FROM pg_stat_replication"), "t");
    }

    void aTransactionAboveTheLimitOnTemporaryFilesIsCaptured() {
        Cluster cluster("temp_file_limit = 100kB\nwork_mem = 64kB");
        Mixed f(cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "INSERT INTO t SELECT n, repeat('x', 1000) FROM generate_series(2, 3000) n");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "3000");
    }
};

REDOWEAVE_SUITE(PostgresStreamTest)
#include "PostgresStreamTest.moc"
