#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* all = "SELECT id, v FROM t ORDER BY 1";
constexpr const char* plain = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a');";
constexpr const char* stored = "ALTER TABLE t ADD g int GENERATED ALWAYS AS (id * 2) STORED;";
constexpr const char* update = "UPDATE t SET v = 'b' RETURNING v";

} // namespace

/// Generated columns and constraints as version 18 has them.
class PostgresGeneratedTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void updatesWorkBesideGeneratedColumns_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<bool>("later");
        const std::initializer_list<std::pair<const char*, QString>> cases{
            {"stored", stored},
            {"virtual", "ALTER TABLE t ADD g int GENERATED ALWAYS AS (id * 2) VIRTUAL"},
            {"left out by a publication", QString(stored) + "CREATE PUBLICATION theirs FOR TABLE t"},
            {"by one of a schema", QString(stored) + "CREATE PUBLICATION theirs FOR TABLES IN SCHEMA public"},
            {"by one of all tables", QString(stored) + "CREATE PUBLICATION theirs FOR ALL TABLES"}};
        for (const auto& [name, change] : cases) {
            QTest::addRow("%s, from the start", name) << change << false;
            QTest::addRow("%s, later", name) << change << true;
        }
    }

    void updatesWorkBesideGeneratedColumns() {
        QFETCH(QString, change);
        QFETCH(bool, later);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", plain + (later ? "" : change.toStdString()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", later ? change.toStdString() : "SELECT");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("p", update), "b");
        QCOMPARE(f.difference(all, "p", "q b"), "");
        QCOMPARE(f.difference("TABLE t"), "");
    }

    void aTableWithNoKeyAndAVirtualColumnIsLetGo() {
        Mixed f(m_cluster, "p>b", "p", "b", "CREATE TABLE t(id int, v text); INSERT INTO t VALUES (1, 'a')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "ALTER TABLE t ADD g int GENERATED ALWAYS AS (id * 2) VIRTUAL");
        EVENTUALLY(f.condition("p_capture"), "failed full_identity_beside_virtual");
        QCOMPARE(f.rows("p", update), "b");
        f.sql("p", "ALTER TABLE t ADD PRIMARY KEY (id)");
        f.start();
        QCOMPARE(f.difference(all, "p", "b"), "");
    }

    /// pg_upgrade leaves a publication without its generated columns, and from before version 17 it keeps no slot.
    void anUpgradedPublicationIsMendedThoughItsSlotIsLost() {
        Mixed f(m_cluster, "p>b", "p", "b", std::string(plain) + stored);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        m_cluster.dropSlots();
        f.sql("p", f.rows("p", "SELECT format('ALTER PUBLICATION %I SET (publish_generated_columns = none);', pubname) "
                               "FROM pg_publication")
                       .toStdString());
        QVERIFY(f.rows("p", update).contains("cannot update table"));
        QVERIFY(f.findings().contains("error: The server refuses the application's updates"));
        f.start();
        EVENTUALLY(f.condition("p_capture"), "failed slot_lost");
        QCOMPARE(f.rows("p", update), "b");
    }

    void aColumnIsNullableUntilItsConstraintIsValidated() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                std::string(plain) + "INSERT INTO t VALUES (2); ALTER TABLE t ADD CONSTRAINT n NOT NULL v NOT VALID");
        f.start();
        QCOMPARE(f.difference(all, "p", "q b"), "");
        f.sql("p", "UPDATE t SET v = 'b'; ALTER TABLE t VALIDATE CONSTRAINT n");
        QCOMPARE(f.difference(all, "p", "q b"), "");
        QCOMPARE(f.rows("q", "SELECT attnotnull FROM pg_attribute WHERE attrelid = 't'::regclass AND attname = 'v'"),
                 "t");
    }
};

REDOWEAVE_SUITE(PostgresGeneratedTest)
#include "PostgresGeneratedTest.moc"
