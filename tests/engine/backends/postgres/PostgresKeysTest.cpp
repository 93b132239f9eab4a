#include "engine/features/check/Check.h"
#include "tests/engine/backends/postgres/Mixed.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <array>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* all = "SELECT * FROM t ORDER BY 1, 2";
constexpr const char* plain = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'same');";
constexpr const char* generatedKey = R"(
    CREATE TABLE t(shop int, name text, n int, folded text GENERATED ALWAYS AS (lower(name)) STORED,
                   PRIMARY KEY (shop, folded));
    INSERT INTO t VALUES (1, 'A', 0), (1, 'B', 0), (1, 'C', 0))";

void forbidIdentities(Mixed& f) {
    for (CaptureSpec& capture : f.topology.captures) {
        capture.setReplicaIdentity = false;
    }
}

} // namespace

/// What tells a PostgreSQL table's rows apart, and the old values by which conflicts are seen.
class PostgresKeysTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aTriggerThatIsEnabledLaterSeesEachChangeInOrder_data() {
        QTest::addColumn<QString>("table");
        QTest::newRow("plain") << "t";
        QTest::newRow("on a partition") << "part";
    }

    void aTriggerThatIsEnabledLaterSeesEachChangeInOrder() {
        QFETCH(QString, table);
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT)");
        f.sql("q", std::string("CREATE TABLE t(id bigint PRIMARY KEY, v text)") +
                       (table == "t" ? "" : " PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF t DEFAULT"));
        f.sql("q", R"(CREATE TABLE seen(n serial, v text);
            CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                'BEGIN INSERT INTO public.seen(v) VALUES (NEW.v); RETURN NEW; END';
            CREATE TRIGGER note AFTER UPDATE ON )" +
                       table.toStdString() + " FOR EACH ROW EXECUTE FUNCTION note()");
        f.sql("a", fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 'unseen'");
        QCOMPARE(f.trouble(), "");
        f.sql("q", "ALTER TABLE " + table.toStdString() + " ENABLE ALWAYS TRIGGER note");
        f.sql("a", "UPDATE t SET v = 'x'; UPDATE t SET v = 'y'; UPDATE t SET v = 'z' WHERE id = 1");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT v FROM seen ORDER BY n"), "x x y y z");
    }

    void aPartitionsOwnUniqueValueIsFreedBeforeItIsTaken() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT);" + fill(1, 2));
        f.sql("q", "CREATE TABLE t(id bigint PRIMARY KEY, v text) PARTITION BY RANGE (id);"
                   "CREATE TABLE part PARTITION OF t DEFAULT; CREATE UNIQUE INDEX ON part(v)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET v = 'row 1'; INSERT INTO t VALUES (3, 'row 2')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", all), "2,row 1 3,row 2");
    }

    void aRepeatedClearSparesNewerConflicts() {
        Mixed f(m_cluster, "a>b a>q", "a", "b q", "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT);" + fill(1, 2));
        for (const char* apply : {"b_apply", "q_apply"}) {
            f.set(apply, "conflicts = [{ table = 't', method = 'overwrite' }]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const std::uint64_t round : {0U, 1U, 2U}) {
            f.sql("b", "UPDATE t SET v = 'mine'");
            f.sql("q", "UPDATE t SET v = 'mine'");
            f.sql("a", "UPDATE t SET v = v || '.'");
            QCOMPARE(f.trouble(), "");
            for (const std::string node : {"b", "q"}) {
                f.engine().ask(command::ClearConflicts{node + "_apply", 2 * round});
                QCOMPARE(f.snapshot().applies.at(node + "_apply").conflicts, 2U);
                f.engine().ask(command::ClearConflicts{node + "_apply", 2 * round + 2});
                QCOMPARE(f.snapshot().applies.at(node + "_apply").conflicts, 0U);
                QCOMPARE(f.rows(node, "SELECT count(*), sum(length(record)) FROM _redoweave_conflict"), "1,0");
            }
        }
    }

    void aDoubledKeyMovesTheRightRow_data() {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("settings");
        const char* deferred = "CREATE TABLE t(id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, v text)";
        QTest::newRow("primary key") << deferred << "";
        QTest::newRow("logging only keys") << deferred << "supplemental_logging = 'key'";
        QTest::newRow("unique constraint")
            << "CREATE TABLE t(id int NOT NULL UNIQUE DEFERRABLE INITIALLY DEFERRED, v text)"
            << "";
        QTest::newRow("beside an immediate key")
            << "CREATE TABLE t(id int UNIQUE DEFERRABLE INITIALLY DEFERRED, v text PRIMARY KEY)"
            << "set_replica_identity = false";
    }

    void aDoubledKeyMovesTheRightRow() {
        QFETCH(QString, table);
        QFETCH(QString, settings);
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                table.toStdString() + "; INSERT INTO t VALUES (1, 'old'); CREATE TABLE u(n int PRIMARY KEY)");
        f.set("p_capture", settings.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* transaction :
             {"INSERT INTO t VALUES (1, 'new'); UPDATE t SET id = 2 WHERE v = 'new'",
              "INSERT INTO t VALUES (1, 'gone'); DELETE FROM t WHERE v = 'gone'",
              "UPDATE t SET id = 1; UPDATE t SET v = 'newer' WHERE v = 'new'; UPDATE t SET id = 2 WHERE v = 'old'",
              "UPDATE t SET id = id + 1", "INSERT INTO t VALUES (2, 'heir'); DELETE FROM t WHERE v = 'newer'",
              "INSERT INTO t VALUES (2, 'late'); TRUNCATE u; UPDATE t SET id = 9 WHERE v = 'late'",
              "UPDATE t SET id = -id; SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE t ADD n int; UPDATE t SET n = id",
              "UPDATE t SET id = -id; SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE t; INSERT INTO t VALUES (2, 'last')"}) {
            f.sql("p", transaction);
            QCOMPARE(f.difference(all, "p", "q b") + transaction, transaction);
        }
    }

    void randomTransactionsOnADeferredKeyArrive() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, v int); INSERT INTO t VALUES (0, 0)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::uint32_t seed = qEnvironmentVariable("REDOWEAVE_SEED", "1").toUInt();
        qInfo("Seed %u", seed);
        std::mt19937 random(seed);
        for (int round = 0; round < 6; ++round) {
            std::string script;
            for (int i = 1; i <= 60; ++i) {
                constexpr std::array steps{"INSERT INTO t VALUES ({}, {} % 2);", "UPDATE t SET id = {} WHERE id = {};",
                                           "UPDATE t SET v = 1 - v WHERE id IN ({}, {});",
                                           "DELETE FROM t WHERE id = {} AND v = {};"};
                script += fmt::format(fmt::runtime(steps.at(random() % steps.size())), random() % 4, random() % 4);
                if (i % 10 == 0) {
                    script += "INSERT INTO t VALUES (0, 0); "
                              "DELETE FROM t USING t o WHERE o.id = t.id AND o.ctid < t.ctid; COMMIT;";
                }
            }
            f.sql("p", script);
            QCOMPARE(f.difference(all, "p", "q b"), "");
        }
    }

    void aKeyWithAGeneratedColumnDoesNotShrink() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", generatedKey);
        const char* rows = "SELECT shop, name, n FROM t ORDER BY 2";
        forbidIdentities(f);
        QVERIFY(f.findings().contains(QRegularExpression("error: .*generated column.*set_replica_identity")));
        f.start();
        EVENTUALLY(f.condition("p_capture"), "failed identity_generated");

        f.set("p_capture", "set_replica_identity = true\nsupplemental_logging = 'key'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "UPDATE t SET n = 1 WHERE name = 'B'; UPDATE t SET name = 'D' WHERE name = 'C'; "
                   "DELETE FROM t WHERE name = 'A'");
        QCOMPARE(f.difference(rows, "p", "q b"), "");

        f.stop();
        f.sql("p", "ALTER TABLE t REPLICA IDENTITY DEFAULT; UPDATE t SET n = 2 WHERE name = 'D'");
        f.start();
        QCOMPARE(f.difference(rows, "p", "q b"), "");
    }

    void aCycleWithoutOldValuesIsAnErrorOfCheck() {
        Mixed f(m_cluster, "p>b b>p", "p b", "p b", plain);
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        forbidIdentities(f);
        QVERIFY(f.findings().contains(QRegularExpression("error: .*old values.*set_replica_identity")));
        f.sql("p", "ALTER TABLE t REPLICA IDENTITY FULL");
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
    }

    void aCycleThatLogsOnlyKeysStillSeesConflicts() {
        Mixed f(m_cluster, "p>q q>p", "p q", "p q", plain);
        f.set("p_capture", "supplemental_logging = 'key'");
        f.set("q_capture", "supplemental_logging = 'key'");
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "UPDATE t SET v = 'p'");
        f.sql("q", "UPDATE t SET v = 'q'");
        f.start();
        EVENTUALLY(f.errors(), "t row_differs, t row_differs");
    }

    void anUpdateWithoutOldValuesNeverOverwritesOnACycle() {
        Mixed f(m_cluster, "p>q q>p", "p q", "p q", plain);
        forbidIdentities(f);
        const Problems problems = checkDatabases(f.topology);
        QVERIFY(hasErrors(problems) && !anyPreventsStart(problems));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "UPDATE t SET v = 'p'");
        f.sql("q", "UPDATE t SET v = 'q'");
        f.start();
        EVENTUALLY(f.errors(), "t update_without_old_values, t update_without_old_values");
        QCOMPARE(f.rows("p", all) + " " + f.rows("q", all), "1,p 1,q");
    }
};

REDOWEAVE_SUITE(PostgresKeysTest)
#include "PostgresKeysTest.moc"
