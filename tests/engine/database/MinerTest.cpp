// The exact LCRs for each thing that a miner can get wrong. Each case is also applied, and compared with SQL's view.

#include "engine/support/File.h"
#include "engine/support/notices/Replication.h"
#include "tests/engine/database/Pipeline.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>
#include <sqlite3.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Without the hashes of long values, which the model checks.
QString shown(const Lines& lcrs) {
    return QString::fromStdString(joined(lcrs, "; ")).remove(QRegularExpression(" #[0-9a-f]+"));
}

/// The database of an application that has a function and a collation of its own.
sql::Database withExtensions(const std::filesystem::path& file) {
    sql::Database database(file, sql::Open::Create);
    sqlite3_create_function(
        database.handle(), "twice", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
        [](sqlite3_context* context, int, sqlite3_value** values) {
            sqlite3_result_int64(context, 2 * sqlite3_value_int64(values[0]));
        },
        nullptr, nullptr);
    sqlite3_create_collation(database.handle(), "by_length", SQLITE_UTF8, nullptr,
                             [](void*, int left, const void*, int right, const void*) { return left - right; });
    database.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
    return database;
}

void addCase(const char* name, const QString& setup, const QString& change, const QString& lcrs) {
    QTest::newRow(name) << setup << change << lcrs;
}

/// Rows 1 to `count` of t, with a number and a text of `size` bytes.
QString fill(int count, int size) {
    return QString("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %1) "
                   "INSERT INTO t SELECT i, printf('%.*c', %2, 'x') FROM n;")
        .arg(count)
        .arg(size);
}

const QString keyed = "CREATE TABLE t(id INTEGER PRIMARY KEY, a);";
const QString oneRow = keyed + "INSERT INTO t VALUES (1, 'x');";

void addPageCases() {
    addCase("a same-size update writes only an overflow page", keyed + fill(2, 2000),
            "UPDATE t SET a = substr(a, 2) || 'y' WHERE id = 2", "update t(2,[2000 bytes]) to (2,[2000 bytes])");
    addCase("a delete without WHERE writes no leaf", keyed + fill(3, 400), "DELETE FROM t",
            "delete t(1,[400 bytes]); delete t(2,[400 bytes]); delete t(3,[400 bytes])");
    addCase("a dropped table's pages go to another", keyed + fill(50, 400),
            "BEGIN; DROP TABLE t; CREATE TABLE u(a); INSERT INTO u VALUES (zeroblob(3000)); COMMIT",
            "drop table t; create table u; insert u(b[3000 bytes])");
    addCase("VACUUM renumbers rowids", "CREATE TABLE t(a, b);" + fill(200, 30) + "DELETE FROM t WHERE a % 2", "VACUUM",
            "");
    addCase("auto_vacuum moves a root",
            "PRAGMA auto_vacuum = FULL; CREATE TABLE s(a); INSERT INTO s VALUES (zeroblob(9000));" + keyed +
                fill(40, 700),
            "DROP TABLE s", "drop table s");
    addCase("a split moves rows", keyed + fill(300, 20), "UPDATE t SET a = zeroblob(450) WHERE id = 150",
            "update t(150,'xxxxxxxxxxxxxxxxxxxx') to (150,b[450 bytes])");
    addCase("rolled-back frames stay in the log", keyed + fill(200, 300),
            "PRAGMA cache_size = 2; BEGIN; SAVEPOINT s; UPDATE t SET a = upper(a); ROLLBACK TO s; "
            "INSERT INTO t VALUES (0, 0); COMMIT; BEGIN; UPDATE t SET a = upper(a); ROLLBACK",
            "insert t(0,0)");
    addCase("the largest page", "PRAGMA page_size = 65536;" + keyed + fill(1, 70000), "DELETE FROM t",
            "delete t(1,[70000 bytes])");
    addCase("WITHOUT ROWID has rows in interior cells", "CREATE TABLE t(a PRIMARY KEY, b) WITHOUT ROWID;" + fill(7, 90),
            "UPDATE t SET b = a",
            "update t(4,[90 bytes]) to (4,4); update t(1,[90 bytes]) to (1,1); update t(2,[90 bytes]) to (2,2); "
            "update t(3,[90 bytes]) to (3,3); update t(5,[90 bytes]) to (5,5); update t(6,[90 bytes]) to (6,6); "
            "update t(7,[90 bytes]) to (7,7)");
    addCase("WITHOUT ROWID stores its key first", "CREATE TABLE t(a, b, c, PRIMARY KEY(c, b, c)) WITHOUT ROWID",
            "INSERT INTO t VALUES (1, 2, 3)", "insert t(1,2,3)");
}

void addValueCases() {
    addCase("a whole REAL is stored as an integer", "CREATE TABLE t(a REAL, b, c FLOATING POINT)",
            "INSERT INTO t VALUES (2, 2.0, 2.0)", "insert t(2r,2r,2)");
    addCase("integers of each width", "CREATE TABLE t(a, b, c, d, e, f, g, h)",
            "INSERT INTO t VALUES (0, 1, -1, -129, 32768, -8388609, 2147483648, -9223372036854775808)",
            "insert t(0,1,-1,-129,32768,-8388609,2147483648,-9223372036854775808)");
    addCase("only a type or a sign changes", keyed + "INSERT INTO t VALUES (1, 1), (2, 0.0), (3, 'a')",
            "UPDATE t SET a = CASE id WHEN 1 THEN 1.0 WHEN 2 THEN -0.0 ELSE x'61' END",
            "update t(1,1) to (1,1r); update t(2,0r) to (2,-0r); update t(3,'a') to (3,b'a')");
    addCase("a rowid alias is stored as NULL", keyed, "INSERT INTO t VALUES (-5, NULL)", "insert t(-5,NULL)");
    addCase("INTEGER PRIMARY KEY DESC is no alias", "CREATE TABLE t(id INTEGER PRIMARY KEY DESC)",
            "INSERT INTO t VALUES (9), (NULL), ('a')", "insert t(9); insert t(NULL); insert t('a')");
    addCase("generated columns are left out", "CREATE TABLE t(v AS (a + 1), a, s AS (a + 2) STORED, b)",
            "INSERT INTO t VALUES (1, 7); UPDATE t SET a = 2", "insert t(1,7); update t(1,7) to (2,7)");
    addCase("text is invalid or holds NUL", "CREATE TABLE t(a, b)",
            "INSERT INTO t VALUES (CAST(x'61ff' AS TEXT), 'a' || char(0) || 'b')", R"(insert t('a\ff','a\00b'))");
    addCase("UTF-16 becomes UTF-8", "PRAGMA encoding = 'UTF-16be'; CREATE TABLE t(a)", "INSERT INTO t VALUES ('é表😀')",
            R"(insert t('\c3\a9\e8\a1\a8\f0\9f\98\80'))");
    addCase("columns are named as the rowid is", "CREATE TABLE t(rowid, oid, _rowid_); INSERT INTO t VALUES (7, 8, 9)",
            "UPDATE t SET rowid = 6", "update t(7,8,9) to (6,8,9)");
}

void addIdentityCases() {
    addCase("only the net effect shows", oneRow,
            "BEGIN; INSERT INTO t VALUES (2, 2); UPDATE t SET a = 'y'; DELETE FROM t WHERE id = 2; "
            "UPDATE t SET a = 'z'; COMMIT",
            "update t(1,'x') to (1,'z')");
    addCase("a key change is a delete and an insert", oneRow, "UPDATE t SET id = 2",
            "delete t(1,'x'); insert t(2,'x')");
    addCase("REPLACE renumbers rows", "CREATE TABLE t(k TEXT PRIMARY KEY, a); INSERT INTO t VALUES ('a', 1), ('b', 1)",
            "REPLACE INTO t VALUES ('a', 1), ('b', 2)", "update t('b',1) to ('b',2)");
    addCase("a unique key with no NULL identifies", "CREATE TABLE t(k NOT NULL UNIQUE, a); INSERT INTO t VALUES (1, 1)",
            "UPDATE t SET k = 2", "delete t(1,1); insert t(2,1)");
    addCase("a key with a NULL does not", "CREATE TABLE t(k PRIMARY KEY, a); INSERT INTO t VALUES (NULL, 1), (NULL, 2)",
            "UPDATE t SET a = 3 WHERE a = 2", "update t(NULL,2) to (NULL,3)");
    addCase("with no key, equal rows cancel", "CREATE TABLE t(a); INSERT INTO t VALUES (1), (2), (3)",
            "UPDATE t SET a = a + 1", "delete t(1); insert t(4)");
    addCase("swapped unique values fit in no order",
            "CREATE TABLE t(id INTEGER PRIMARY KEY, a UNIQUE); INSERT INTO t VALUES (1, 1), (2, 2)",
            "BEGIN; UPDATE t SET a = -a; UPDATE t SET a = 3 + a; COMMIT",
            "update t(1,1) to (1,2); update t(2,2) to (2,1)");
    addCase("counters", "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT)",
            "BEGIN; INSERT INTO t VALUES (8); DELETE FROM t; PRAGMA user_version = -3; COMMIT",
            "sequence of t 0 to 8; user version 0 to -3");
}

void addSchemaCases() {
    addCase("short records take the default, with affinity", oneRow,
            "ALTER TABLE t ADD b REAL DEFAULT '2'; ALTER TABLE t ADD c TEXT DEFAULT 3; DELETE FROM t",
            "alter t to t(id,a,+b); alter t to t(id,a,b,+c); delete t(1,'x',2r,'3')");
    addCase("a column is added and filled", oneRow, "BEGIN; ALTER TABLE t ADD b DEFAULT 1; UPDATE t SET b = 2; COMMIT",
            "alter t to t(id,a,+b); update t(1,'x',1) to (1,'x',2)");
    addCase("a dropped column rewrites each record", oneRow, "ALTER TABLE t DROP a", "alter t to t(id)");
    addCase("renames", oneRow + "CREATE INDEX i ON t(a)", "ALTER TABLE t RENAME a TO b; ALTER TABLE t RENAME TO u",
            "drop index i; alter t to t(id,a>b); create index i; drop index i; alter t to u(id,b); create index i");
    const QString migration = "CREATE TABLE n(id INTEGER PRIMARY KEY, a TEXT NOT NULL); INSERT INTO n SELECT * FROM t; "
                              "DROP TABLE t; ALTER TABLE n RENAME TO t;";
    addCase("a migration in one commit", oneRow, "BEGIN;" + migration + "COMMIT", "alter t to t(id,a)");
    addCase("a migration in four", oneRow, migration,
            "create table n; insert n(1,'x'); drop table n; alter t to t(id,a)");
    addCase("a rebuild that changes nothing", oneRow,
            "BEGIN; CREATE TABLE n(id INTEGER PRIMARY KEY, a); INSERT INTO n SELECT * FROM t; DROP TABLE t; "
            "ALTER TABLE n RENAME TO t; COMMIT",
            "");
    addCase("a unique index follows the rows that make room for it", keyed + "INSERT INTO t VALUES (1, 1), (2, 1)",
            "BEGIN; DELETE FROM t WHERE id = 2; CREATE UNIQUE INDEX i ON t(a); COMMIT",
            "delete t(2,1); create index i");
    addCase("a view keeps a name that was renamed away", oneRow + "CREATE VIEW v AS SELECT a FROM t",
            "PRAGMA legacy_alter_table = ON; ALTER TABLE t RENAME TO u",
            "drop view v; alter t to u(id,a); create view v");
    addCase("a counter follows its table's new name",
            "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO t VALUES (8)",
            "ALTER TABLE t RENAME TO u", "alter t to u(id)");
    addCase("statistics stay behind", oneRow + "CREATE INDEX i ON t(a)", "ANALYZE", "");
    addCase("an R-tree shows as its own tables", "CREATE VIRTUAL TABLE r USING rtree(id, low, high)",
            "INSERT INTO r VALUES (7, 1, 2)", "update r_node(1,b[448 bytes]) to (1,b[448 bytes]); insert r_rowid(7,1)");
}

} // namespace

class MinerTest : public QObject {
    Q_OBJECT

private slots:
    void reportsExactly_data() {
        QTest::addColumn<QString>("setup");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("lcrs");
        addPageCases();
        addValueCases();
        addIdentityCases();
        addSchemaCases();
    }

    void reportsExactly() {
        QFETCH(QString, setup);
        QFETCH(QString, change);
        const Scratch scratch;
        createDatabase(scratch / "source.db", "PRAGMA page_size = 512;" + setup.toStdString());
        Pipeline pipeline(scratch.path(), {});
        QVERIFY(!pipeline.start().conflict);
        runSql(scratch / "source.db", change.toStdString());
        const Pipeline::Outcome outcome = pipeline.mine();
        QTEST(shown(outcome.lcrs), "lcrs");
        QCOMPARE(pipeline.minedDifference().c_str(), "");
        QCOMPARE(pipeline.appliedDifference().c_str(), "");
    }

    void seesAnIncrementalBlobWrite() {
        const Scratch scratch;
        createDatabase(scratch / "source.db", "CREATE TABLE t(a); INSERT INTO t VALUES (zeroblob(20000))");
        Pipeline pipeline(scratch.path(), {});
        pipeline.start();
        const sql::Database application(scratch / "source.db", sql::Open::ReadWrite);
        sqlite3_blob* blob = nullptr;
        QCOMPARE(sqlite3_blob_open(application.handle(), "main", "t", "a", 1, 1, &blob), SQLITE_OK);
        sqlite3_blob_write(blob, "y", 1, 12000);
        sqlite3_blob_close(blob);
        QCOMPARE(shown(pipeline.mine().lcrs), "update t(b[20000 bytes]) to (b[20000 bytes])");
        QCOMPARE(pipeline.appliedDifference().c_str(), "");
    }

    void carriesLoneSurrogates_data() {
        QTest::addColumn<QString>("encoding");
        QTest::addColumn<QString>("hex");
        QTest::newRow("little-endian") << "UTF-16le"
                                       << "00D86100";
        QTest::newRow("big-endian") << "UTF-16be"
                                    << "D8000061";
    }

    void carriesLoneSurrogates() {
        QFETCH(QString, encoding);
        QFETCH(QString, hex);
        const Scratch scratch;
        createDatabase(scratch / "source.db",
                       "PRAGMA encoding = '" + encoding.toStdString() + "'; CREATE TABLE t(a, b)");
        Pipeline pipeline(scratch.path(), {});
        pipeline.start();
        // Straight from bytes, since CAST would convert them.
        const QByteArray text = QByteArray::fromHex("fffe00d86100");
        sql::Database(scratch / "source.db", sql::Open::ReadWrite)
            .prepare("INSERT INTO t VALUES (?, 1)")
            .with(Value{ValueType::Text16, 0, 0, {text.data(), 6}})
            .run();
        QCOMPARE(shown(pipeline.mine().lcrs), R"(insert t(u'\ff\fe\00\d8a\00',1))");
        runSql(scratch / "source.db", "UPDATE t SET b = 2");
        QVERIFY(!pipeline.mine().conflict);
        QCOMPARE(queryRows(scratch / "target.db", "SELECT hex(a), b FROM t"), QStringList{"'" + hex + "',2"});
    }

    void capturesWhatOnlyTheApplicationCanEvaluate_data() {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("lacking");
        QTest::newRow("check") << "CREATE TABLE t(a CHECK (twice(a) > 0), b)"
                               << "";
        QTest::newRow("generated") << "CREATE TABLE t(a, g AS (twice(a)) STORED, b)"
                                   << "";
        QTest::newRow("index") << "CREATE TABLE t(a, b); CREATE UNIQUE INDEX i ON t(twice(a))"
                               << "";
        QTest::newRow("key") << "CREATE TABLE t(a, b COLLATE by_length PRIMARY KEY) WITHOUT ROWID"
                             << "by_length";
        QTest::newRow("default") << "CREATE TABLE t(a DEFAULT (twice(1)), b)"
                                 << "";
        QTest::newRow("view and trigger") << "CREATE TABLE t(a, b); CREATE VIEW v AS SELECT twice(a) FROM t; "
                                             "CREATE TRIGGER r AFTER INSERT ON t BEGIN SELECT twice(1); END"
                                          << "";
    }

    void capturesWhatOnlyTheApplicationCanEvaluate() {
        QFETCH(QString, schema);
        QFETCH(QString, lacking);
        const Scratch scratch;
        sql::Database application = withExtensions(scratch / "source.db");
        application.execute(schema.toStdString());
        Pipeline pipeline(scratch.path(), {});
        const std::optional<Notice> conflict = pipeline.start().conflict;
        QCOMPARE(conflict.has_value(), !lacking.isEmpty());
        QVERIFY(!conflict || QString::fromStdString(causeOf(*conflict)).contains(lacking));
        application.execute(
            "INSERT INTO t VALUES (1, 'x'); ALTER TABLE t ADD c DEFAULT 5; ALTER TABLE t RENAME c TO d; "
            "UPDATE t SET a = 2");
        const Pipeline::Outcome outcome = pipeline.mine();
        QCOMPARE(shown(outcome.lcrs).remove(",g"),
                 "insert t(1,'x'); alter t to t(a,b,+c); alter t to t(a,b,c>d); update t(1,'x',5) to (2,'x',5)");
        QCOMPARE(outcome.conflict.has_value(), !lacking.isEmpty());
    }

    void namesADamagedPage() {
        const Scratch scratch;
        createDatabase(scratch / "source.db", "PRAGMA page_size = 512;" + (keyed + fill(3, 400)).toStdString());
        Pipeline pipeline(scratch.path(), {});
        pipeline.start();
        pipeline.close();
        File(scratch / "source.db", File::Mode::ReadWrite).write(3 * 512, "no kind of page");
        try {
            pipeline.mine();
            QFAIL("The damage was mined");
        } catch (const Error& error) {
            QVERIFY2(error.notice() == notices::pageDamaged(scratch / "source.db", 4), error.what());
        }
    }
};

REDOWEAVE_SUITE(MinerTest)
#include "MinerTest.moc"
