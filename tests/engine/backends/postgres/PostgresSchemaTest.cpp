#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table =
    "CREATE TABLE t(id int PRIMARY KEY, v text NOT NULL); INSERT INTO t VALUES (1, 'one'), (2, 'two');";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* parts = R"(
    CREATE TABLE t(id int, k int, v text, PRIMARY KEY (id, k)) PARTITION BY LIST (k);
    CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
    CREATE TABLE t2(v text, k int NOT NULL, id int NOT NULL); ALTER TABLE t ATTACH PARTITION t2 FOR VALUES IN (2);
    INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b');)";

constexpr const char* definitions = R"(
    SELECT concat_ws(' ', attrelid::regclass, attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
        attgenerated, attcollation, (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum))
    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    WHERE attnum > 0 AND NOT attisdropped AND c.oid >= 16384 AND relkind IN ('r', 'p', 'c') AND relname NOT LIKE '\_red%'
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname NOT LIKE 'pg%' AND tablename NOT LIKE '\_red%'
    UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
        WHERE oid >= 16384 AND conname NOT LIKE '\_red%' AND contype <> 'n'
    UNION ALL SELECT string_agg(enumlabel, ' ' ORDER BY enumsortorder) FROM pg_enum ORDER BY 1)";

} // namespace

class PostgresSchemaTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void missingTablesAreCreatedWithAllThatTheyNeed() {
        Mixed f(m_cluster, "p>q", "p", "q", R"(
            CREATE SCHEMA "Odd. one"; CREATE EXTENSION citext;
            CREATE TYPE "Odd. one".mood AS ENUM ('sad', 'it''s fine');
            CREATE DOMAIN price AS numeric(8, 2) CHECK (VALUE >= 0);
            CREATE TYPE pair AS (m "Odd. one".mood, p price);
            CREATE TABLE "Odd. one"."a ""b"" 表"("the id" int GENERATED ALWAYS AS IDENTITY (START 5) PRIMARY KEY, n serial,
                twice int GENERATED ALWAYS AS (n * 2) STORED, m "Odd. one".mood[] DEFAULT '{sad}', p price, both_ pair,
                mail citext UNIQUE, "v" text COLLATE "C" CHECK (v <> ''), "V" json, during int4range, EXCLUDE USING gist (during WITH &&));
            CREATE INDEX by_case ON "Odd. one"."a ""b"" 表"(lower(v) DESC) WHERE n > 0;
            CREATE TABLE "a.b"(id citext PRIMARY KEY); INSERT INTO "a.b" VALUES ('Key');
            INSERT INTO "Odd. one"."a ""b"" 表"(p, both_, mail, v, "V") VALUES (1.5, '(sad,2)', 'A@b', 'x', '{"a":  1}'))");
        f.start();
        QCOMPARE(f.difference(definitions), "");
        f.sql("p", R"(ALTER TYPE "Odd. one".mood ADD VALUE 'new' BEFORE 'sad')");
        f.sql(
            "p",
            R"(UPDATE "Odd. one"."a ""b"" 表" SET m = '{new}', "V" = '[]', "the id" = DEFAULT, n = 7; UPDATE "a.b" SET id = 'KEY')");
        QCOMPARE(f.differenceIn(R"("Odd. one"."a ""b"" 表";"a.b")"), "");
        QCOMPARE(f.difference(definitions), "");
    }

    void changesFollow_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<bool>("running");
        const std::initializer_list<std::pair<const char*, const char*>> cases{
            {"columns", "ALTER TABLE t ADD n numeric NOT NULL DEFAULT 1.50|INSERT INTO t VALUES (3, 'x', 2)|"
                        "ALTER TABLE t RENAME v TO w|UPDATE t SET w = 'y', n = 3 WHERE id = 1|ALTER TABLE t DROP w|"
                        "INSERT INTO t VALUES (4, 4)|ALTER TABLE t ADD idle text DEFAULT 'a \\ b'"},
            {"one name for two columns",
             "INSERT INTO t VALUES (3, 'old')|ALTER TABLE t DROP v, ADD v text|INSERT INTO t VALUES (4, 'new')"},
            {"a column that came and went", "ALTER TABLE t ADD x int DEFAULT 7|UPDATE t SET x = 8, v = 'z'|ALTER TABLE "
                                            "t DROP x|DELETE FROM t WHERE id = 1"},
            {"swapped columns", "ALTER TABLE t ADD w text DEFAULT 'w'|ALTER TABLE t RENAME v TO x; ALTER TABLE t "
                                "RENAME w TO v; ALTER TABLE t RENAME x TO w; INSERT INTO t VALUES (3, 'a', 'b')"},
            {"swapped tables", "CREATE TABLE u(id int PRIMARY KEY)|ALTER TABLE t RENAME TO z; ALTER TABLE u RENAME TO "
                               "t; ALTER TABLE z RENAME TO u; INSERT INTO t VALUES (7)"},
            {"values converted in place",
             "ALTER TABLE t ALTER v TYPE text USING upper(v); ALTER TABLE t RENAME v TO w"},
            {"a computed default", "ALTER TABLE t ADD n serial|UPDATE t SET v = 'z' WHERE id = 1"},
            {"constraints", "CREATE UNIQUE INDEX one ON t(v)|DROP INDEX one; ALTER TABLE t ALTER v DROP NOT NULL; "
                            "INSERT INTO t VALUES (3, 'one'), (4, NULL)|CREATE INDEX two ON t(v)"},
            {"a table in the place of another",
             "CREATE TABLE u(id int PRIMARY KEY, n int); INSERT INTO u VALUES (1, 1)|"
             "UPDATE u SET n = 2|ALTER TABLE t RENAME TO old; ALTER TABLE u RENAME TO t|INSERT INTO t VALUES (2, 2)"},
        };
        for (const auto& [name, steps] : cases) {
            QTest::addRow("%s, step by step", name) << steps << true;
            QTest::addRow("%s, in a backlog", name) << steps << false;
        }
    }

    void changesFollow() {
        QFETCH(QString, steps);
        QFETCH(bool, running);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("p_capture", running);
        for (const QString& step : steps.split('|')) {
            f.sql("p", step.toStdString());
            QCOMPARE(running ? f.trouble() : "", "");
        }
        f.flip("p_capture", true);
        QCOMPARE(f.difference(all, "p", "q b"), "");
        QCOMPARE(f.difference(definitions), "");
    }

    void anotherTypeOrKeyOrTableIsFollowed_data() {
        QTest::addColumn<QString>("change");
        QTest::newRow("type") << "ALTER TABLE t ALTER v TYPE int USING length(v) + id";
        QTest::newRow("key") << "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (v)";
        QTest::newRow("drop") << "DROP TABLE t; CREATE TABLE t(id int PRIMARY KEY, v int)";
    }

    void anotherTypeOrKeyOrTableIsFollowed() {
        QFETCH(QString, change);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", change.toStdString() + "; INSERT INTO t VALUES (3, '9')");
        QCOMPARE(f.difference(all, "p", "q b"), "");
        f.sql("q", "DROP TABLE IF EXISTS t_set_aside_1");
        QCOMPARE(f.difference(definitions), "");
    }

    void partitionsFollow() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", parts);
        f.start();
        const char* attach = "CREATE TABLE t4(LIKE t); INSERT INTO t4 VALUES (4, 4, 'd'); ALTER TABLE t ATTACH "
                             "PARTITION t4 FOR VALUES IN (4)";
        for (const char* step :
             {"SELECT", "UPDATE t SET k = 3 - k, v = v || '!'",
              "CREATE TABLE t3 PARTITION OF t FOR VALUES IN (3); INSERT INTO t VALUES (3, 3, 'c')",
              "ALTER TABLE t ADD n int DEFAULT 4; UPDATE t SET n = 5 WHERE k = 2", "TRUNCATE t2",
              "ALTER TABLE t1 RENAME TO first", "DROP TABLE t3", attach, "TRUNCATE t; INSERT INTO t VALUES (9, 2)"}) {
            f.sql("p", step);
            QCOMPARE(f.difference(all, "p", "q b") + step, step);
            QCOMPARE(f.difference("SELECT tableoid::regclass, id FROM t ORDER BY 2") + step, step);
        }
    }

    void aNewPartitionWithNoKeyStaysWritable() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(k int) PARTITION BY LIST (k); CREATE TABLE t1 PARTITION OF t DEFAULT");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2); INSERT INTO t VALUES (1), (2), (3); UPDATE t SET "
                   "k = k - 1");
        f.start();
        QCOMPARE(f.difference(all), "");
    }

    void rulesRenameSchemasAndReshapeDefinitions() {
        Mixed f(m_cluster, "p>q", "p", "q", R"(
            CREATE SCHEMA s; CREATE TABLE s.t(id int PRIMARY KEY, price numeric, secret text, twice numeric GENERATED ALWAYS AS (price * 2) STORED);
            CREATE INDEX cheap ON s.t(abs(price)); CREATE INDEX hidden ON s.t(lower(secret)); CREATE TABLE t(id int PRIMARY KEY);
            INSERT INTO s.t VALUES (1, 9.5, 'x'), (2, 100, 'y'))");
        f.set(
            "q_apply",
            R"(include = [{ schema = "s", subset = "price > 10", transform = [{ drop_column = "secret" }, { rename_column = ["price", "cost"] }, { rename_schema = "z" }] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "UPDATE s.t SET price = 110 - price");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT * FROM z.t"), "1,100.5,201.0");
        QCOMPARE(f.rows("q", "SELECT to_regclass('t'), count(*) FROM pg_indexes WHERE schemaname = 'z'"), "NULL,2");
        f.sql("p", "TRUNCATE s.t");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM z.t"), "0");
    }

    void aTableThatRulesSplitBetweenSchemasIsMadeAndChangedInEach() {
        Mixed f(m_cluster, "a>q a>b", "a", "q b",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v INT); CREATE INDEX i ON t(v);"
                "INSERT INTO t VALUES (1, 1), (2, 2)");
        f.set("a_capture", "include = [{ subset = 'id = 1', transform = [{ rename_schema = 'east' }] }, "
                           "{ transform = [{ rename_schema = 'west' }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE t ADD w INT DEFAULT 5; ALTER TABLE t RENAME v TO x; INSERT INTO t VALUES (3, 3, 3)");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT id, x, w FROM east.t"), "1,1,5");
        QCOMPARE(f.rows("q", "SELECT id, x, w FROM west.t ORDER BY 1"), "2,2,5 3,3,3");
        QCOMPARE(f.rows("b", "SELECT id, x, w FROM t"), "1,1,5 2,2,5 3,3,3");
        f.sql("a", "DROP TABLE t");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT to_regclass('east.t'), to_regclass('west.t')"), "NULL,NULL");
    }

    void originsShareATableAndChangeItOneByOne() {
        Mixed f(m_cluster, "p>r q>r p>b q>b", "p q", "r b", table);
        f.set("r_apply", R"(origin_column = "o")");
        f.set("b_apply", R"(origin_column = "o")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "ALTER TABLE t RENAME v TO w; TRUNCATE t; INSERT INTO t VALUES (1, 'new')");
        QCOMPARE(f.trouble(), "");
        f.sql("q", "UPDATE t SET v = 'late' WHERE id = 2");
        QCOMPARE(f.difference("SELECT o, id, w FROM t ORDER BY 1, 2", "r", "b"), "");
        QCOMPARE(f.rows("r", "SELECT o, id, w FROM t ORDER BY 1, 2"), "p,1,new q,1,one q,2,late");
    }

    void anOriginNeverEmptiesATableThatOthersFill() {
        Mixed f(m_cluster, "p>r q>r p>b q>b", "p q", "r b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "TRUNCATE t");
        f.settle();
        QCOMPARE(f.errors(), "t table_shared, t table_shared");
        QCOMPARE(f.rows("r", all) + " " + f.rows("b", all), "1,one 2,two 1,one 2,two");
    }

    void sqliteDefinitionsAndTheirChangesArrive() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE T(Id INTEGER PRIMARY KEY AUTOINCREMENT, code VARCHAR(2) UNIQUE, n INT DEFAULT -1, g AS (n + 1));
            CREATE INDEX byN ON T(n DESC); CREATE INDEX byG ON T(g); CREATE VIEW v AS SELECT 1; CREATE VIRTUAL TABLE f USING fts5(x);
            INSERT INTO T(code) VALUES ('too long'))");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE T ADD r REAL NOT NULL DEFAULT 0.5; ALTER TABLE T RENAME code TO c; ALTER TABLE T "
                   "RENAME TO U; INSERT INTO f VALUES ('x')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", R"(INSERT INTO "U"(c) VALUES ('mine'); SELECT * FROM "U")"),
                 "1,too long,-1,0.5 2,mine,-1,0.5");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM pg_indexes WHERE tablename = 'U'"), "3");
    }

    void namesThatTheTargetCannotTellApartAreErrors() {
        Mixed f(
            m_cluster, "p>b", "p", "b",
            R"(CREATE TABLE t(id int PRIMARY KEY); CREATE TABLE "T"(id int PRIMARY KEY); INSERT INTO "T" VALUES (1))");
        f.restart();
        QCOMPARE(f.errors(), "T names_collide");
        const std::string stem(63, 'x');
        Mixed g(m_cluster, "a>q", "a", "q",
                "CREATE TABLE " + stem + "1(id INT PRIMARY KEY); CREATE TABLE " + stem + "2(id INT PRIMARY KEY)");
        QVERIFY(g.findings().contains("error: The names"));
        f.stop();
    }
};

REDOWEAVE_SUITE(PostgresSchemaTest)
#include "PostgresSchemaTest.moc"
