#include "engine/backends/postgres/Address.h"
#include "engine/features/check/Check.h"
#include "engine/platform/File.h"
#include "engine/spi/Inspector.h"
#include "tests/engine/backends/postgres/Mixed.h"

#include <QRegularExpression>
#include <QScopeGuard>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one');";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* traces =
    "SELECT (SELECT count(*) FROM pg_replication_slots), (SELECT count(*) FROM pg_publication), "
    "string_agg(relreplident::text, '' ORDER BY relname) FROM pg_class WHERE relname IN ('t', 'u')";

/// Runs the SQL that each error gives. Returns how many did.
int mend(const Topology& topology, const std::map<std::string, std::string>& superuser) {
    int count = 0;
    for (const Problem& problem : checkDatabases(topology)) {
        if (problem.severity == Severity::Error) {
            Application(superuser.at(problem.notice.element)).run(problem.notice.arguments.back());
            ++count;
        }
    }
    return count;
}

} // namespace

class PostgresServerTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void checkNamesWhatMendsAServerAndARole() {
        Cluster cluster("wal_level = replica\nmax_replication_slots = 1");
        const std::string certificate = cluster.requireTls();
        Mixed f(cluster, "p>q", "p", "q",
                "CREATE SCHEMA s; CREATE TABLE s.u(id serial PRIMARY KEY); INSERT INTO s.u DEFAULT VALUES;" +
                    std::string(table));
        f.sql("p", "CREATE ROLE copier LOGIN PASSWORD 'very secret'; CREATE ROLE shop; ALTER TABLE t OWNER TO shop; "
                   "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
        f.sql("q", "CREATE TABLE t(id int PRIMARY KEY, v text)");
        const std::map<std::string, std::string> superuser{{"p_capture", f.address("p")}, {"q_apply", f.address("q")}};
        cluster.stop();
        cluster.start();
        for (NodeSpec& node : f.topology.nodes) {
            node.address.text += " user=copier sslmode=verify-full passfile=/nonexistent sslrootcert=" + certificate;
        }
        QVERIFY2(f.findings().contains("refused the connection"), qPrintable(f.findings()));
        QVERIFY(anyPreventsStart(checkDatabases(f.topology)));

        const auto forget = qScopeGuard([] { setPasswordSource(nullptr); });
        setPasswordSource(
            [](const std::string& identity) { return identity.starts_with("copier@127.0.0.1:") ? "very secret" : ""; });
        const ConnectionTest test = testConnection(f.topology, f.topology.nodes.front());
        QVERIFY(test.encrypted && test.tables == 2 && hasErrors(test.problems));
        QVERIFY(mend(f.topology, superuser) >= 8);
        cluster.stop();
        cluster.start();
        mend(f.topology, superuser); // Row security shows only once the role may read the table.
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));

        f.start();
        QCOMPARE(f.trouble(), "");
        Application(superuser.at("p_capture"))
            .run("UPDATE t SET v = 'two'; TRUNCATE t; INSERT INTO t VALUES (3, 'three')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(Application(superuser.at("q_apply")).run("SELECT * FROM t, s.u"), QStringList{"3,three,1"});
        f.stop();
        for (const auto& entry : std::filesystem::recursive_directory_iterator(f.state())) {
            QVERIFY(!entry.is_regular_file() || readFile(entry.path()).find("very secret") == std::string::npos);
        }
    }

    void aPasswordInTheTopologyIsRefusedUnseen() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        for (const std::string& address :
             {f.address("p") + " password=hunter2", std::string("postgresql://me:hunter2@127.0.0.1:1/x"),
              std::string("hunter2 host")}) {
            f.topology.nodes.front().address = {"postgres", address};
            QVERIFY(f.findings().startsWith("error: ") && !f.findings().contains("hunter2"));
        }
    }

    void checkFindsTwoNodesOnOneDatabaseAndRulesThatNeedOldValues() {
        Mixed f(m_cluster, "p>q", "p", "q", table);
        f.topology.captures.front().setReplicaIdentity = false;
        f.set("q_apply", R"(include = [{ when = "new.v = 'x'" }])");
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        f.set("q_apply", R"(include = [{ subset = "v = 'x'" }])");
        QVERIFY(f.findings().contains(QRegularExpression("error: .*\"v\".*set_replica_identity")));
        f.topology.nodes.back().address = {"postgres", f.address("p") + " application_name=other"};
        QVERIFY(f.findings().contains("are the same database"));
    }

    void aTableWithNoIdentityIsNeverPublished() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        f.topology.captures.front().setReplicaIdentity = false;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "CREATE TABLE u(n int); INSERT INTO u VALUES (1); ALTER TABLE t DROP CONSTRAINT t_pkey");
        EVENTUALLY(f.condition("p_capture"), "failed no_replica_identity");
        f.sql("p", "UPDATE u SET n = 2; UPDATE t SET v = 'unseen'; ALTER TABLE t ADD PRIMARY KEY (id); ALTER TABLE u "
                   "ADD PRIMARY KEY (n)");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM t, u", "p", "b"), "");
    }

    void aCaptureLeavesAloneWhatItsRulesExclude() {
        Mixed f(m_cluster, "p>b", "p", "b", table + std::string("CREATE TABLE u(n int); INSERT INTO u VALUES (1)"));
        f.set("p_capture", "exclude = [{ table = 'u' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("p", traces), "1,2,fd");
        f.set("p_capture", "exclude = []");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM t, u", "p", "b"), "");
    }

    void itGoesOnAfterEitherServerRestarts() {
        Cluster other;
        Mixed f(m_cluster, "p>q", "p", "q", table);
        f.topology.nodes.back().address = {"postgres", other.create()};
        other.stop();
        QVERIFY(hasErrors(checkDatabases(f.topology)) && !anyPreventsStart(checkDatabases(f.topology)));
        f.start();
        EVENTUALLY(f.condition("q_apply"), "retrying server_unreachable");
        other.start();
        for (int round = 0; round < 4; ++round) {
            Cluster& server = round % 2 == 0 ? m_cluster : other;
            f.sql("p", "UPDATE t SET v = v || 'a'");
            round < 2 ? server.stop() : server.crash();
            server.start();
            f.sql("p", "UPDATE t SET v = v || 'b'");
            EVENTUALLY(f.rows("q", all), f.rows("p", all));
        }
        QCOMPARE(f.errors(), "");
    }

    void theLogThatASlotHoldsIsShownAndGivenBack() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("p_capture", false);
        QCOMPARE(f.condition("p_capture"), "disabled holds_log");
        m_cluster.create("CREATE TABLE noise AS SELECT repeat('x', 500) FROM generate_series(1, 4000)");
        EVENTUALLY(f.snapshot().captures.at("p_capture").heldLogBytes > 2'000'000U, true);
        const std::string passed = "SELECT confirmed_flush_lsn >= '" +
                                   f.rows("p", "SELECT pg_current_wal_flush_lsn()").toStdString() +
                                   "' FROM pg_replication_slots";
        f.flip("p_capture", true);
        EVENTUALLY(f.rows("p", passed), "t");
    }

    void aLostSlotIsReportedAtEveryTarget_data() {
        QTest::addColumn<QString>("loss");
        QTest::newRow("dropped") << "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots";
        QTest::newRow("moved on")
            << "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) FROM pg_replication_slots";
    }

    void aLostSlotIsReportedAtEveryTarget() {
        QFETCH(QString, loss);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "INSERT INTO t VALUES (2, 'lost')");
        EVENTUALLY(f.rows("p", "SELECT active FROM pg_replication_slots"), "f");
        f.sql("p", loss.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("p_capture"), "failed slot_lost");
        f.engine().ask(command::RequestCopy{"q_apply"});
        EVENTUALLY(f.rows("q", all), "1,one 2,lost");
        EVENTUALLY(f.condition("b_apply"), "failed changes_lost");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.difference(all, "p", "q b"), "");
    }

    void removingACaptureRemovesWhatItMade() {
        Mixed f(m_cluster, "p>b", "p", "b",
                table + std::string("CREATE TABLE u(n int NOT NULL CONSTRAINT n UNIQUE); ALTER TABLE u REPLICA "
                                    "IDENTITY USING INDEX n"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.topology.captures.push_back({.name = "second", .node = "p", .setReplicaIdentity = true});
        f.start();
        EVENTUALLY(f.rows("p", traces), "2,4,ff");
        f.topology.captures.erase(f.topology.captures.begin());
        f.start();
        EVENTUALLY(f.rows("p", traces), "1,2,ff");
        f.topology.captures.clear();
        f.stop();
        m_cluster.stop();
        f.start();
        QVERIFY(f.remarks().contains("slot_left"));
        m_cluster.start();
        EVENTUALLY(f.rows("p", traces), "0,0,di");
    }

    void lostStateTakesItsOldSlotOver() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        std::filesystem::remove_all(f.state("p"));
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("b_apply"), "failed stream_replaced");
        QCOMPARE(f.rows("p", traces), "1,2,f");
    }

    void aTargetThatIsPutBackGetsItsChangesAgain() {
        Mixed f(m_cluster, "p>q", "p", "q", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "CREATE TABLE saved AS TABLE _redoweave_progress");
        f.sql("p", "INSERT INTO t VALUES (2, 'two')");
        QCOMPARE(f.trouble(), "");
        f.sql(
            "q",
            "DELETE FROM t WHERE id = 2; DELETE FROM _redoweave_progress; INSERT INTO _redoweave_progress TABLE saved");
        f.sql("p", "INSERT INTO t VALUES (3, 'three')");
        EVENTUALLY(f.rows("q", all), "1,one 2,two 3,three");
    }

    void aWaitForAnOpenWriterCanBeGivenUp() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        f.topology.captures.front().setReplicaIdentity = false;
        Application writer(f.address("p"));
        writer.run("BEGIN; INSERT INTO t VALUES (2, 'open')");
        f.start();
        EVENTUALLY(f.rows("p", "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'transactionid'"), "1");
        f.start();
        writer.run("COMMIT");
        EVENTUALLY(f.rows("b", all), "1,one 2,open");
    }

    void aWaitCoversCommitsThatAreNotYetFlushed() {
        Mixed f(m_cluster, "p>b", "p", "b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (int i = 0; i < 5; ++i) {
            f.sql("p", "SET synchronous_commit = off; UPDATE t SET v = v || 'x'");
            QCOMPARE(f.difference(all, "p", "b"), "");
        }
    }

    void aCommitIsReadOnlyOnceTheCatalogShowsIt() {
        Cluster cluster("synchronous_standby_names = absent\nsynchronous_commit = local");
        Mixed f(cluster, "p>b", "p", "b",
                "CREATE TABLE t(id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE t1 PARTITION OF t FOR VALUES "
                "IN (1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        // It is in the log, and invisible while it waits for a standby.
        const std::jthread writer([&] {
            f.sql("p", "SET synchronous_commit = on; CREATE TABLE t2 PARTITION OF t DEFAULT; INSERT INTO t VALUES (2)");
        });
        const std::string waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        const auto release = [&] { f.sql("p", "SELECT pg_cancel_backend(pid)" + waiting); };
        const auto atLast = qScopeGuard(release);
        EVENTUALLY(f.rows("p", "SELECT count(*)" + waiting), "1");
        // Version 13 begins to send it, and then waits for its lock. A capture that peeks at the log has no sender.
        EVENTUALLY(
            f.rows(
                "p",
                "SELECT count(*) = 0 OR bool_and(sent_lsn >= pg_current_wal_flush_lsn() OR wait_event_type = 'Lock') "
                "FROM pg_stat_replication JOIN pg_stat_activity USING (pid)"),
            "t");
        release();
        EVENTUALLY(f.rows("b", all), "2");
    }

    void anIdThatSqliteHasGivenIsNotGivenAgain() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT)");
        f.sql("a", "INSERT INTO t VALUES (1), (90); DELETE FROM t WHERE id = 90");
        f.sql("q", "CREATE TABLE t(gone int, own serial, id serial PRIMARY KEY); ALTER TABLE t DROP gone");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("q", "INSERT INTO t DEFAULT VALUES RETURNING id, own"), "91,2");
    }
};

REDOWEAVE_SUITE(PostgresServerTest)
#include "PostgresServerTest.moc"
