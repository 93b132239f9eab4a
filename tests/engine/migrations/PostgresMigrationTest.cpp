#include "engine/backends/postgres/Widening.h"
#include "tests/engine/migrations/Migrating.h"

#include <future>

using namespace redoweave;
using namespace redoweave::test;

/// PostgreSQL's everyday migrations need no one.
class PostgresMigrationTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void widening() {
        for (const auto& [from, to] : {std::pair("integer", "bigint"),
                                       {"character varying(10)", "character varying(11)"},
                                       {"character varying(10)", "text"},
                                       {"numeric(5,2)", "numeric(7,3)"},
                                       {"integer", "numeric(12,2)"},
                                       {"timestamp(3) with time zone", "timestamp with time zone"}}) {
            QVERIFY2(postgres::widens(from, to), from);
            QVERIFY2(!postgres::widens(to, from), to);
        }
        QVERIFY(!postgres::widens("numeric(5,2)", "numeric(5,3)"));
        QVERIFY(!postgres::widens("integer[]", "bigint"));
    }

    void theTargetsKeepTheirOwnRowsAndColumns_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<bool>("copies");
        QTest::addColumn<bool>("setsAside");
        QTest::newRow("a longer varchar") << "ALTER v TYPE varchar(50)" << false << false;
        QTest::newRow("bigint") << "ALTER id TYPE bigint, ALTER n TYPE bigint USING n * 2" << true << false;
        QTest::newRow("to text") << "ALTER n TYPE text" << true << false;
        QTest::newRow("a computed default") << "ADD stamp uuid NOT NULL DEFAULT gen_random_uuid()" << true << false;
        QTest::newRow("a narrower type") << "ALTER v TYPE int USING length(v)" << true << true;
        QTest::newRow("another key") << "DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (n)" << true << true;
    }
    void theTargetsKeepTheirOwnRowsAndColumns() {
        QFETCH(QString, change);
        QFETCH(bool, copies);
        QFETCH(bool, setsAside);
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(id int PRIMARY KEY, v varchar(10), n int); INSERT INTO t VALUES (1, 'one', 10), (2, "
                "'two', 20), (3, 'three', 30)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* target : {"q", "b"}) {
            f.sql(target, "ALTER TABLE t ADD mine int; UPDATE t SET mine = id; INSERT INTO t VALUES (9, 'own', 90, 9)");
        }
        const std::uint64_t before = f.snapshot().captures.at("p_capture").messages;
        f.sql("p", "ALTER TABLE t " + change.toStdString());
        f.sql("p", "DELETE FROM t WHERE id = 3");
        QCOMPARE(f.difference("SELECT id, v, n FROM t WHERE id < 9 ORDER BY id", "p", "q b"), "");
        QCOMPARE(f.snapshot().captures.at("p_capture").messages - before > 2, copies);
        for (const char* target : {"q", "b"}) {
            QCOMPARE(f.rows(target, "SELECT mine FROM t ORDER BY id"), setsAside ? "1 2" : "1 2 9");
            QCOMPARE(f.rows(target, "SELECT v FROM t_set_aside_1 WHERE id = 9") == "own", setsAside);
        }
        QCOMPARE(f.difference("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = "
                              "'t'::regclass AND attnum > 0 AND attname <> 'mine' ORDER BY 1"),
                 "");
    }

    void aWideningLosesNothingOfATableWithNoKey() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(v text, n int); INSERT INTO t VALUES (NULL, 1), ('two', 2)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* target : {"q", "b"}) {
            f.sql(target, "ALTER TABLE t ADD mine int; UPDATE t SET mine = n; INSERT INTO t VALUES ('own', 9, 9)");
        }
        f.sql("q", "ALTER TABLE t ADD serial int GENERATED ALWAYS AS IDENTITY");
        f.sql("p", "ALTER TABLE t ALTER n TYPE bigint");
        QCOMPARE(f.trouble(), "");
        for (const char* target : {"q", "b"}) {
            QCOMPARE(f.rows(target, "SELECT n, mine FROM t ORDER BY n"), "1,1 2,2");
            QCOMPARE(f.rows(target, "SELECT v FROM t_set_aside_1"), "own");
        }
    }

    void aMaterialisedViewAndAPolicyOutlastAWidening() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v varchar(3)); INSERT INTO t VALUES (1, 'one')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "CREATE MATERIALIZED VIEW kept AS SELECT v FROM t; CREATE INDEX by_v ON kept(v);"
                   "CREATE POLICY shown ON t AS RESTRICTIVE FOR SELECT USING (v IS NOT NULL)");
        f.sql("p", "ALTER TABLE t ALTER v TYPE varchar(9)");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(
            f.rows("q",
                   "SELECT v, to_regclass('by_v')::text, permissive, cmd, qual, roles::text FROM kept, pg_policies"),
            "one,by_v,RESTRICTIVE,SELECT,(v IS NOT NULL),{public}");
    }

    void whatRefersToATableFollowsItsSuccessor() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "CREATE VIEW whole AS SELECT * FROM t; CREATE TABLE notes(t int REFERENCES t); INSERT INTO notes "
                   "VALUES (1)");
        f.sql("p", "CREATE TABLE next(id int PRIMARY KEY); INSERT INTO next VALUES (1)");
        QCOMPARE(f.trouble(), "");
        f.sql("p", "DROP TABLE t; ALTER TABLE next RENAME TO t; INSERT INTO t VALUES (2)");
        QCOMPARE(f.trouble(), "");
        f.sql("q", "INSERT INTO notes VALUES (2)");
        QCOMPARE(f.rows("q", "SELECT id FROM whole ORDER BY 1"), "1 2");
    }

    void anArchivesKeptRowsFollowARenamedLabel() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TYPE state AS ENUM ('done'); CREATE TABLE t(id int PRIMARY KEY, value state); INSERT INTO t "
                "VALUES (1, 'done')");
        f.set("p_capture", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "DELETE FROM t; ALTER TYPE state RENAME VALUE 'done' TO 'filed'; ALTER TYPE state ADD VALUE 'done'");
        f.sql("p", "INSERT INTO t VALUES (2, 'done')");
        QCOMPARE(f.trouble(), "");
        for (const char* target : {"q", "b"}) {
            QCOMPARE(f.rows(target, "SELECT * FROM t ORDER BY id"), "1,filed 2,done");
        }
    }

    void aNarrowingThatEndsAGapNeedsNoOne() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id bigint PRIMARY KEY, v varchar(4)); INSERT INTO t VALUES (1, 'one')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        for (const char* step : {"ALTER TABLE t ALTER v TYPE varchar(8)", "INSERT INTO t VALUES (2, 'second')",
                                 "ALTER TABLE t ALTER id TYPE int"}) {
            f.sql("p", step);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("q", "SELECT pg_typeof(id), v FROM t ORDER BY id"), "integer,one integer,second");
    }

    void aViewOfTheTargetsOwnOutlastsAWidening() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY, v varchar(3))");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(
            "q",
            "CREATE VIEW inner_ WITH (security_barrier) AS SELECT v FROM t; CREATE VIEW outer_ AS SELECT * FROM inner_;"
            "GRANT SELECT ON outer_ TO PUBLIC; COMMENT ON VIEW inner_ IS 'mine'");
        const std::string views =
            "SELECT relname, reloptions, relacl, obj_description(oid) FROM pg_class WHERE relname ~ 'er_$' ORDER BY 1";
        const QString before = f.rows("q", views);
        f.sql("p", "ALTER TABLE t ALTER v TYPE varchar(9); INSERT INTO t VALUES (1, 'longer')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT * FROM outer_"), "longer");
        QCOMPARE(f.rows("q", views), before);
    }

    void keysThatAWideningComputesAnewLeaveNoOldRows() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", "CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "ALTER TABLE t ALTER id TYPE bigint USING id * 2");
        QCOMPARE(f.difference("SELECT id FROM t ORDER BY id", "p", "q b"), "");
    }

    void readersNeverSeeAnEmptyTable_data() {
        QTest::addColumn<bool>("replace");
        QTest::newRow("after a migration") << false;
        QTest::newRow("after a request") << true;
    }
    void readersNeverSeeAnEmptyTable() {
        QFETCH(bool, replace);
        constexpr int count = 60'000;
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t SELECT g, repeat('x', 50) FROM "
                "generate_series(1, " +
                    std::to_string(count) + ") g");
        for (ApplySpec& apply : f.topology.applies) {
            apply.instantiate = replace ? Instantiate::Replace : Instantiate::Copy;
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application dump(f.address("q"));
        dump.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        if (replace) {
            f.sql("q", "UPDATE t SET v = 'drifted' WHERE id = 1");
            f.sql("b", "UPDATE t SET v = 'drifted' WHERE id = 1");
            f.engine().ask(command::RequestCopy{"q_apply"});
            f.engine().ask(command::RequestCopy{"b_apply"});
        } else {
            f.sql("p", "ALTER TABLE t ALTER v TYPE int USING length(v)");
        }
        std::atomic<bool> done = false;
        auto counts = std::async(std::launch::async, [&] {
            QSet<QString> seen;
            while (!done) {
                seen << f.rows("q", "SELECT count(*) FROM t") << f.rows("b", "SELECT count(*) FROM t");
            }
            return seen;
        });
        const QString difference = f.difference("SELECT count(*), min(v), max(v) FROM t", "p", "q b");
        done = true;
        QCOMPARE(counts.get(), QSet{QString::number(count)});
        QCOMPARE(dump.run("SELECT count(*) FROM t").join(""), QString::number(count));
        QCOMPARE(difference, "");
    }

    void anOlderSnapshotSeesARewrittenTable_data() {
        QTest::addColumn<QString>("migration");
        QTest::addColumn<QString>("rows");
        QTest::newRow("another type") << "ALTER v TYPE int USING length(v)"
                                      << "4000,50";
        QTest::newRow("a wider type") << "ALTER id TYPE bigint"
                                      << "4000," + QString(50, 'x');
        QTest::newRow("a computed default") << "ADD r float DEFAULT random()"
                                            << "4000," + QString(50, 'x');
    }
    void anOlderSnapshotSeesARewrittenTable() {
        QFETCH(QString, migration);
        QFETCH(QString, rows);
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t SELECT g, repeat('x', 50) FROM "
                "generate_series(1, 4000) g");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        if (migration.contains("bigint")) { // This rules TRUNCATE out.
            f.sql("q", "CREATE TABLE mine(id int REFERENCES t)");
        }
        f.flip("p_to_q", false);
        f.sql("p", "ALTER TABLE t " + migration.toStdString());
        Application reader(f.address("q"));
        reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        f.flip("p_to_q", true);
        QCOMPARE(f.trouble(), "");
        QCOMPARE(reader.run("SELECT count(*), min(v) FROM t").join(""), rows);
    }

    void aTableThatOthersPublishIsNotWrittenTwice() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "CREATE PUBLICATION theirs FOR ALL TABLES WITH (publish = 'insert')");
        f.sql("q", "SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        f.sql("p", "ALTER TABLE t ALTER v TYPE int USING length(v)");
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(f.rows("q", R"(SELECT count(*) FROM pg_logical_slot_get_binary_changes('theirs', NULL, NULL,
            'proto_version', '1', 'publication_names', 'theirs')
            WHERE substr(data, 1, 5) = 'I'::bytea || oidsend('t'::regclass))"),
                 "1");
    }

    void aRowThatWouldNowFailACheckStopsNoWidening() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "INSERT INTO t VALUES (9, 'mine'); ALTER TABLE t ADD CHECK (v <> 'mine') NOT VALID");
        f.sql("p", "ALTER TABLE t ALTER id TYPE bigint; INSERT INTO t VALUES (5000000000, 'two')");
        QCOMPARE(f.difference("SELECT * FROM t WHERE id <> 9 ORDER BY id"), "");
    }

    void aTableThatWaitsForItsCopyMakesWayForAnother() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "ALTER TABLE t ALTER v TYPE int USING length(v); ALTER TABLE t RENAME TO u; CREATE INDEX ON u(v); "
                   "CREATE TABLE t(k int PRIMARY KEY); INSERT INTO t VALUES (7)");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM t, u", "p", "q b"), "");
    }

    void aDroppedTableIsLeftAndReplicationGoesOn() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", "CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "DROP TABLE t");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.remarks(), "table_left t table_left t");
        f.sql("p", "CREATE TABLE t(name text PRIMARY KEY); INSERT INTO t VALUES ('new')");
        QCOMPARE(f.difference("SELECT * FROM t", "p", "q b"), "");
        QCOMPARE(f.rows("q", "SELECT * FROM t_set_aside_1") + f.rows("b", "SELECT * FROM t_set_aside_1"), "11");
    }

    void aLabelIsKnownByItsId() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TYPE stage AS ENUM ('done', 'new'); CREATE TABLE t(id int PRIMARY KEY, s stage); INSERT INTO t "
                "VALUES (1, 'done')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "ALTER TYPE stage RENAME VALUE 'done' TO 'filed'; ALTER TYPE stage ADD VALUE 'done'");
        f.sql("p", "INSERT INTO t VALUES (2, 'done')");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", "p", "q b"), "");
        QCOMPARE(f.difference("SELECT enum_range(NULL::stage)"), "");
    }

    void aGeneratedColumnGetsAnotherExpression() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, net int, gross int GENERATED ALWAYS AS (net * 2) STORED); INSERT "
                "INTO t VALUES (1, 10); CREATE INDEX by_gross ON t(gross)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "ALTER TABLE t DROP gross, ADD gross int GENERATED ALWAYS AS (net * 3) STORED; CREATE INDEX "
                   "by_gross ON t(gross); INSERT INTO t VALUES (2, 20)");
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(f.difference("SELECT indexdef FROM pg_indexes WHERE indexname = 'by_gross'"), "");
    }

    void aCopySaysThatItWaitsForATransaction() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application writer(f.address("p"));
        writer.run("BEGIN; INSERT INTO t VALUES (1)");
        f.engine().ask(command::RequestCopy{"q_apply"});
        EVENTUALLY(f.condition("p_capture"), "waiting copy_awaits_transaction");
        QCOMPARE(f.snapshot().captures.at("p_capture").condition.notice->arguments.at(1),
                 writer.run("SELECT pg_backend_pid()").front().toStdString());
        writer.run("COMMIT");
        QCOMPARE(f.differenceIn("t"), "");
    }
};

REDOWEAVE_SUITE(PostgresMigrationTest)
#include "PostgresMigrationTest.moc"
