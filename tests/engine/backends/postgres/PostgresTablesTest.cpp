#include "engine/features/check/Check.h"
#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* plain = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a');";
constexpr const char* identity = "SELECT relreplident FROM pg_class WHERE relname = 't'";
constexpr const char* moods =
    "CREATE TYPE mood AS ENUM ('sad', 'fine'); CREATE TABLE t(id int PRIMARY KEY, m mood, ms mood[]);"
    "INSERT INTO t VALUES (1, 'sad', '{sad}')";

std::string partitioned(const std::string& type) {
    return "CREATE TABLE t(id int PRIMARY KEY, v " + type + R"() PARTITION BY RANGE (id);
        CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10); INSERT INTO t VALUES (1, '1'), (2, '2');)";
}

} // namespace

/// Tables that a capture must not harm, and those of which the log does not tell everything.
class PostgresTablesTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aTableThatLosesItsKeyStaysWritableWhileItsCaptureIsOff() {
        Mixed f(m_cluster, "p>b", "p", "b", plain);
        f.topology.captures.front().setReplicaIdentity = false;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("p_capture", false);
        f.stop();
        f.sql("p", "ALTER TABLE t DROP CONSTRAINT t_pkey");
        QVERIFY(f.findings().contains("error: The server refuses the application's updates"));
        QVERIFY(!anyPreventsStart(checkDatabases(f.topology)));
        f.start();
        EVENTUALLY(f.rows("p", "UPDATE t SET v = 'b' RETURNING v"), "b");
        f.sql("p", "ALTER TABLE t ADD PRIMARY KEY (id)");
        f.flip("p_capture", true);
        QCOMPARE(f.difference(all, "p", "b"), "");
    }

    void theApplicationNeverQueuesBehindAChangeOfIdentity() {
        Mixed f(m_cluster, "p>b", "p", "b", plain);
        Application report(f.address("p"));
        report.run("BEGIN; SELECT FROM t");
        f.start();
        Application writer(f.address("p"));
        const auto writesUnhindered = [&] {
            writer.run("BEGIN; LOCK t IN ROW EXCLUSIVE MODE NOWAIT; UPDATE t SET v = 'b'; COMMIT");
            return f.condition("p_capture").endsWith("table_in_use");
        };
        EVENTUALLY(writesUnhindered(), true);
        report.run("COMMIT");
        EVENTUALLY(f.rows("b", all), "1,b");
        QCOMPARE(f.rows("p", identity), "f");
    }

    void aCommittedSerializableReaderDoesNotDelayAnIdentity() {
        Mixed f(m_cluster, "p>b", "p", "b", "CREATE TABLE t(id int PRIMARY KEY)");
        // The reader's predicate lock stays for as long as a transaction that overlapped it is open.
        Application overlapping(f.address("p"));
        overlapping.run("BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT 1");
        f.sql("p", "BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT * FROM t; INSERT INTO t VALUES (1); COMMIT");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("p", "SELECT relreplident, mode FROM pg_class JOIN pg_locks ON relation = oid "
                             "WHERE relname = 't' AND mode = 'SIReadLock'"),
                 "f,SIReadLock");
    }

    void aPartitionOutsideTheLogStopsTheCapture_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("created unlogged")
            << "CREATE UNLOGGED TABLE t2 PARTITION OF t DEFAULT; INSERT INTO t VALUES (11)"
            << "partition_unlogged"
            << "ALTER TABLE t2 SET LOGGED";
        QTest::newRow("set unlogged") << "ALTER TABLE t1 SET UNLOGGED; DELETE FROM t WHERE id = 1"
                                      << "partition_unlogged"
                                      << "ALTER TABLE t1 SET LOGGED";
        QTest::newRow("foreign") << "CREATE TABLE u(id int) PARTITION BY LIST (id); CREATE FOREIGN DATA WRAPPER w; "
                                    "CREATE SERVER s FOREIGN DATA WRAPPER w; "
                                    "CREATE FOREIGN TABLE u1 PARTITION OF u DEFAULT SERVER s"
                                 << "partition_foreign"
                                 << "DROP FOREIGN TABLE u1";
    }

    void aPartitionOutsideTheLogStopsTheCapture() {
        QFETCH(QString, change);
        QFETCH(QString, code);
        QFETCH(QString, remedy);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", partitioned("int"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", change.toStdString());
        EVENTUALLY(f.condition("p_capture"), "failed " + code);
        QVERIFY2(f.findings().contains("error: Partition"), qPrintable(f.findings()));
        f.sql("p", remedy.toStdString());
        f.start();
        QCOMPARE(f.difference(all, "p", "q b"), "");
    }

    void aPartitionThatWasUnloggedForAWhileIsCopiedAgain_data() {
        QTest::addColumn<QString>("type");
        QTest::newRow("with a TOAST table") << "text";
        QTest::newRow("without") << "int";
    }

    void aPartitionThatWasUnloggedForAWhileIsCopiedAgain() {
        QFETCH(QString, type);
        Mixed f(m_cluster, "p>b", "p", "b", partitioned(type.toStdString()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* unseen :
             {"ALTER TABLE t1 SET UNLOGGED; COMMIT; UPDATE t SET v = '7'; COMMIT; ALTER TABLE t1 SET LOGGED",
              "CREATE UNLOGGED TABLE t2 PARTITION OF t DEFAULT; INSERT INTO t VALUES (11); ALTER TABLE t2 SET "
              "LOGGED"}) {
            f.stop();
            f.sql("p", unseen);
            f.start();
            QCOMPARE(f.difference(all, "p", "b") + unseen, unseen);
        }
        // A copy would take this row away.
        f.sql("b", "INSERT INTO t VALUES (99, 0)");
        f.sql("p", "VACUUM FULL t1");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT id FROM t ORDER BY 1"), "1 2 11 99");
    }

    void aRenamedLabelIsKnownThoughItsNameIsAddedAgain() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", moods);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'; ALTER TYPE mood ADD VALUE 'sad' AFTER 'blue'");
        f.start();
        QCOMPARE(f.difference(all, "p", "q b"), "");
    }

    void aLabelThatWasUsedUnderAPassingNameArrivesUnderItsLast() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", moods);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "ALTER TYPE mood ADD VALUE 'hapy'");
        f.sql("p", "INSERT INTO t VALUES (2, 'hapy')");
        f.sql("p", "ALTER TYPE mood RENAME VALUE 'hapy' TO 'happy'");
        f.start();
        QCOMPARE(f.difference(all, "p", "q b"), "");
    }
};

REDOWEAVE_SUITE(PostgresTablesTest)
#include "PostgresTablesTest.moc"
