#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* plain = "CREATE TABLE t(id int PRIMARY KEY, v text, w text); INSERT INTO t VALUES (1, 'a', '');";
constexpr const char* partitioned = R"(
    CREATE TABLE t(id int PRIMARY KEY, v text, w text) PARTITION BY LIST (id); CREATE TABLE t1 PARTITION OF t DEFAULT;
    INSERT INTO t VALUES (1, 'a', '');)";
constexpr const char* listing = "CREATE PUBLICATION theirs FOR TABLE t(id, v) WITH (publish_via_partition_root);";
constexpr const char* update = "UPDATE t SET v = 'b' RETURNING v";
constexpr const char* identity = "SELECT relreplident FROM pg_class WHERE relname IN ('t', 't1') AND relkind = 'r'";

} // namespace

/// Other people's publications with column lists and row filters, which came with version 15.
class ColumnListTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aFullIdentityComesAndGoesWithAColumnList_data() {
        QTest::addColumn<QString>("table");
        QTest::newRow("plain") << plain;
        QTest::newRow("partitioned") << partitioned;
    }

    void aFullIdentityComesAndGoesWithAColumnList() {
        QFETCH(QString, table);
        Mixed f(m_cluster, "p>b", "p", "b", table.toStdString() + listing);
        QVERIFY(f.findings().contains("warning: Table \"t\" keeps its replica identity"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("p", update), "b");

        f.sql("p", "DROP PUBLICATION theirs");
        QCOMPARE(f.difference(all, "p", "b"), "");
        QCOMPARE(f.rows("p", identity), "f");

        f.flip("p_capture", false);
        f.sql("p", listing);
        EVENTUALLY(f.rows("p", "UPDATE t SET w = 'c' RETURNING w"), "c");
        f.flip("p_capture", true);
        QCOMPARE(f.difference(all, "p", "b"), "");
        QCOMPARE(f.rows("p", identity), "d");
    }

    void aFormerIdentityIndexComesBackIfItStillCan_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("expected");
        QTest::newRow("unchanged") << ""
                                   << "i";
        QTest::newRow("dropped") << "DROP INDEX by_v;"
                                 << "d";
        QTest::newRow("nullable") << "ALTER TABLE t ALTER v DROP NOT NULL;"
                                  << "d";
    }

    void aFormerIdentityIndexComesBackIfItStillCan() {
        QFETCH(QString, change);
        QFETCH(QString, expected);
        Mixed f(m_cluster, "p>b", "p", "b", plain);
        f.sql("p", "ALTER TABLE t ALTER v SET NOT NULL; CREATE UNIQUE INDEX by_v ON t(v); "
                   "ALTER TABLE t REPLICA IDENTITY USING INDEX by_v");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", change.toStdString() + listing);
        EVENTUALLY(f.rows("p", update), "b");
        QCOMPARE(f.rows("p", identity), expected);
        QCOMPARE(f.difference(all, "p", "b"), "");
    }

    void aTableThatAnApplyMadeGivesWayToo() {
        Mixed f(m_cluster, "a>p p>b", "a p", "p b", "");
        f.sql("a", plain);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("p", identity), "f");
        f.sql("p", listing);
        EVENTUALLY(f.rows("p", update), "b");
    }

    void aCycleCannotDoWithoutAFullIdentity() {
        Mixed f(m_cluster, "p>q q>p", "p q", "p q", plain);
        f.sql("p", listing);
        QVERIFY(f.findings().contains("error: Table \"t\" needs REPLICA IDENTITY FULL, and with that publication"));
    }

    void removingACaptureKeepsTheIdentityThatARowFilterNeeds() {
        Mixed f(m_cluster, "p>b", "p", "b", partitioned);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "CREATE PUBLICATION theirs FOR TABLE t WHERE (v <> '') WITH (publish_via_partition_root)");
        f.topology.captures.clear();
        f.start();
        EVENTUALLY(f.rows("p", "SELECT pubname FROM pg_publication"), "theirs");
        QCOMPARE(f.rows("p", update), "b");
    }
};

REDOWEAVE_SUITE(ColumnListTest)
#include "ColumnListTest.moc"
