#include "engine/features/compare/CompareRunner.h"
#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

class PostgresFromSqliteTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    static QString typesOf(const Mixed& f) {
        return f
            .rows("q", "SELECT atttypid::regtype FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 1 ORDER "
                       "BY attnum")
            .replace(" without time zone", "")
            .replace(" with time zone", "tz");
    }

    static std::uint64_t differences(Mixed& f) {
        std::uint64_t total = 0;
        runComparison(f.engine(), {.apply = "q_apply"}, [&](const ComparisonReport& report) {
            total = report.total + report.notices.size();
            return true;
        });
        return total;
    }

private slots:
    void declaredTypesAreNativeWhereEveryValueFits() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, a DATE, b TIME, c DATETIME, d TIMESTAMP, e JSON, f UUID, g UUID, h DATETIME,
                i DATE, j DATETIME, k JSON, l DATETIME DEFAULT '', m DATETIME UNIQUE, n DATETIME);
            INSERT INTO t VALUES (1, '2024-02-29', '07:08', '2024-05-06T07:08:09.5', '2024-05-06 07:08:09.120 +02:00', '{"b": 1.0,"a": []}',
                    'A0EEBC999C0B4EF8BB6D6BB9BD380A11', randomblob(16), NULL, '2024-02-29', '2024-05-06T07:08', '[]', NULL, '2024-05-06 07:08', 1714979289),
                (2, NULL, NULL, '2024-05-06', '2024-05-06T07:08:09Z', 5, NULL, NULL, NULL, '2023-02-29', '2024-05-06 07:08:09.123456789', '{"a": 1, "a": 2}', NULL, '2024-05-06T07:08', NULL))");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(typesOf(f),
                 "date time timestamp timestamptz jsonb uuid uuid timestamp text text text text text bigint");
        QCOMPARE(f.difference("SELECT i, j, k, m FROM t ORDER BY id", "a"), "");
        f.sql("a", "UPDATE t SET b = '09:00', c = NULL, d = NULL, e = '{}', f = NULL, g = NULL WHERE id = 1; DELETE "
                   "FROM t WHERE id = 2; ALTER TABLE t ADD o DATE");
        QCOMPARE(f.trouble(), "");
        QVERIFY(typesOf(f).endsWith("date"));
        QCOMPARE(differences(f), 0U);
        f.sql("q", "UPDATE t SET a = a + 1");
        QCOMPARE(differences(f), 1U);
    }

    void aLaterValueThatDoesNotFitBringsBackTheOriginsText() {
        Mixed f(m_cluster, "a>q", "a", "q",
                R"(CREATE TABLE t(id INTEGER PRIMARY KEY, at DATETIME, doc JSON, zoned DATETIME, n INT);
            INSERT INTO t VALUES (1, '2024-05-06T07:08', '{ "a":1 }', '2024-05-06 07:08', 1), (2, '2024-05-06T07:09', '[1,2]', NULL, 2))");
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql("a", "INSERT INTO t VALUES (3, 'soon', '{', '2024-05-06 07:08+02:00', 'many'); UPDATE t SET at = "
                   "'2025-01-01T00:00' WHERE id = 1");
        QCOMPARE(f.difference("SELECT id, at, doc, n FROM t ORDER BY id", "a"), "");
        QCOMPARE(typesOf(f), "text text timestamptz text");
        QCOMPARE(differences(f), 0U);
    }

    void onACycleDeclaredTypesStayText() {
        Mixed f(m_cluster, "a>q q>a", "a q", "a q", "");
        f.sql("a", "CREATE TABLE t(id INTEGER PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, '2024-05-06T07:08')");
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql("a", "ALTER TABLE t ADD doc JSON");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(typesOf(f), "text text");
    }

    void aCreatedTableTakesNullKeysAndLongIndexedValues_data() {
        QTest::addColumn<bool>("copied");
        QTest::newRow("in the copy") << true;
        QTest::newRow("later") << false;
    }

    void aCreatedTableTakesNullKeysAndLongIndexedValues() {
        QFETCH(bool, copied);
        Mixed f(m_cluster, "a>q", "a", "q",
                R"(CREATE TABLE t(scope TEXT, name TEXT, url TEXT, token BLOB UNIQUE, PRIMARY KEY (scope, name));
            CREATE INDEX by_url ON t(url, name); CREATE TABLE k(key TEXT PRIMARY KEY, n INT); CREATE UNIQUE INDEX both ON k(n, key))");
        if (!copied) {
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
        }
        f.sql(
            "a",
            R"(INSERT INTO t VALUES ('x', 'n', hex(randomblob(3000)), randomblob(9000)), (NULL, 'n', 'a', NULL), (NULL, 'n', 'b', NULL);
            INSERT INTO k VALUES (hex(randomblob(3000)), 1), ('short', 1), (NULL, 1))");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET url = 'c' WHERE url = 'a'; DELETE FROM t WHERE url = 'b'; UPDATE k SET n = 2");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(differences(f), 0U);
        QVERIFY(f.rows("q", "INSERT INTO k VALUES ('short', 5)").contains("duplicate key"));
    }

    void namesMeetTablesAndColumnsAsUnquotedSqlWould() {
        const std::string schema = "CREATE TABLE TaskList(Id INTEGER PRIMARY KEY, Title TEXT, Old TEXT);";
        Mixed f(m_cluster, "a>q", "a", "q",
                schema + "INSERT INTO TaskList VALUES (1, 'one', ''); CREATE TABLE KeptCase(Id INTEGER PRIMARY KEY)");
        f.sql("q", schema);
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql(
            "a",
            R"(ALTER TABLE TaskList ADD DueBy TEXT DEFAULT 'x'; ALTER TABLE TaskList RENAME Title TO FullTitle; ALTER TABLE TaskList DROP Old;
            CREATE INDEX ByDue ON TaskList(DueBy); ALTER TABLE TaskList RENAME TO JobList; INSERT INTO JobList VALUES (2, 'two', 'y'))");
        QCOMPARE(f.difference("SELECT Id, FullTitle, DueBy FROM JobList ORDER BY Id", "a"), "");
        QCOMPARE(f.rows("q", "SELECT relname FROM pg_class WHERE relname ~* '^(joblist|tasklist|keptcase|bydue)$' "
                             "ORDER BY lower(relname)"),
                 "bydue joblist KeptCase");
        QCOMPARE(differences(f), 0U);
    }

    void oldRowsReadAnAddedColumnAsAtTheSource() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)");
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql("a", "ALTER TABLE t ADD price TEXT DEFAULT 1.50; INSERT INTO t(id) VALUES (2)");
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", "a"), "");
    }

    void aRowThatOnlyGetsAnotherRowidIsLeftAlone() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(CREATE TABLE t(id TEXT PRIMARY KEY, body TEXT);
            CREATE VIRTUAL TABLE found USING fts5(body, content = t); INSERT INTO t VALUES ('a', 'x'), ('b', 'y'))");
        f.start();
        QCOMPARE(f.trouble(), "");
        const QString versions = f.rows("q", "SELECT ctid FROM t");
        f.sql("a", "REPLACE INTO t VALUES ('a', 'x')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT ctid FROM t"), versions);
    }
};

REDOWEAVE_SUITE(PostgresFromSqliteTest)
#include "PostgresFromSqliteTest.moc"
#include "engine/features/compare/CompareRunner.h"
