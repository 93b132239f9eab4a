#include "tests/engine/runtime/Fixture.h"
#include "tests/support/Roles.h"

using namespace redoweave;
using namespace redoweave::test;

/// The newest SQLite writes the source, and then reads and checks the target.
class NewestSqliteTest : public QObject {
    Q_OBJECT

    static void compare(Fixture& f, const std::string& query) {
        QVERIFY2(f.settle() == BarrierOutcome::Reached, qPrintable(f.mismatch()));
        QCOMPARE(queryAsApplication(f.database("b"), "PRAGMA integrity_check"), QStringList{"'ok'"});
        QCOMPARE(queryAsApplication(f.database("b"), query), queryAsApplication(f.database("a"), query));
    }

private slots:
    void initTestCase() { QVERIFY2(applicationHasOwnSqlite(), "Run ./dev test versions."); }

    void expressionsAgree_data() {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("later");
        const auto row = [](const char* expression, const char* first, const char* later) {
            QTest::addRow("%s of %s", expression, later) << expression << first << later;
        };
        for (const char* expression : {"strftime('%F %T', v)", "date(v, '+1 month', 'floor')", "unixepoch(v, 'subsec')",
                                       "date(v, '+0001-02-03')", "timediff(v, '2000-01-01')", "date(v)"}) {
            row(expression, "'2026-01-31 05:06:07.5'", "'2026-02-31'");
        }
        for (const char* expression :
             {"v ->> 'a'", "json_extract(v, '$.a')", "jsonb_extract(v, '$.a')", "json_valid(v, 6)"}) {
            row(expression, R"('{"a": 1}')", "'{a: 0x10}'");
            row(expression, R"('{"a": 1}')", R"(jsonb('{"a": 2}'))");
        }
        for (const char* expression : {"concat(v, 'x')", "octet_length(v)", "iif(v, 1)", "v + 1_000", "v || ''",
                                       "round(v, 2)", "printf('%.2f', v)", "CAST(v / 3 AS TEXT)"}) {
            row(expression, "1", "2.675");
        }
        row("v ->> -1", "'[1, 2]'", "'[3]'");
        row("v ->> '1'", R"('{"1": 2}')", R"('{"1": 3}')");
    }

    void expressionsAgree() {
        QFETCH(QString, expression);
        QFETCH(QString, first);
        QFETCH(QString, later);
        Fixture f("a>b", "a", "b",
                  QString(R"(CREATE TABLE t(id INTEGER PRIMARY KEY, v, s AS (%1) STORED, w TEXT AS (%1) NOT NULL,
                          CHECK ((%1) NOTNULL));
                      CREATE INDEX plain ON t(%1); CREATE INDEX partial ON t(id) WHERE (%1) > 1;
                      CREATE INDEX stored ON t(s); CREATE INDEX virtual ON t(w);
                      CREATE VIEW listed AS SELECT group_concat(v ORDER BY id) FROM t; INSERT INTO t(v) VALUES (%2))")
                      .arg(expression, first)
                      .toStdString());
        f.start();
        compare(f, "SELECT * FROM t");
        f.sql(
            "a",
            QString(R"(INSERT INTO t(v) VALUES (%2), (%3); UPDATE t SET v = %3 WHERE id = 1; DELETE FROM t WHERE id = 3;
            ALTER TABLE t ADD x AS (%1); ALTER TABLE t ADD y CHECK (y ISNULL OR (%1) NOTNULL); ALTER TABLE t RENAME v TO u;
            CREATE INDEX late ON t(x); INSERT INTO t(u) VALUES (%3))")
                .arg(expression, first, later)
                .toStdString());
        compare(f, "SELECT * FROM t");
    }

    void addedColumnsAgree() {
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE early(id INTEGER PRIMARY KEY, v);" + (items + fill(1, 3)) +
                      "; INSERT INTO early SELECT * FROM t");
        QString columns;
        for (int number = 0;
             const char* value : {"1.0", "-1e3", "1.50", "0xFFFFFFFF", "-0xFFFFFFFF", "03000000000", "TRUE", "-0.0",
                                  "1_0.5_0", "'1.0'", "(-'1.0')", "(-(-1.0))", "9223372036854775808"}) {
            for (const char* type : {"", "TEXT", "INTEGER", "REAL", "NUMERIC"}) {
                columns += QString("ALTER TABLE %1 ADD c") + QString::number(++number) + " " + type + " DEFAULT " +
                           value + ";";
            }
        }
        f.sql("a", columns.arg("early").toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN;" + columns.arg("t").toStdString() +
                       "COMMIT; UPDATE t SET v = 0 WHERE id = 1; DELETE FROM t WHERE id = 2");
        compare(f, "SELECT * FROM early UNION ALL SELECT * FROM t");
    }

    void anAlteredColumnWritesNoRow() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE t ADD mine; UPDATE t SET mine = id");
        f.sql("a", "ALTER TABLE t ALTER COLUMN v SET NOT NULL");
        compare(f, "SELECT name, \"notnull\" FROM pragma_table_info('t') WHERE name <> 'mine'");
        f.sql("a", "ALTER TABLE t ALTER COLUMN v DROP NOT NULL; INSERT INTO t VALUES (4, NULL)");
        compare(f, "SELECT id, v FROM t");
        QCOMPARE(f.rows("b", "SELECT sum(mine) FROM t"), "6");
    }

    void aNewerFullTextIndexWorks() {
        Fixture f("a>b", "a", "b", R"(CREATE TABLE note(id TEXT PRIMARY KEY, body);
            CREATE VIRTUAL TABLE found USING fts5(body, content = '', contentless_delete = 1);
            CREATE TRIGGER added AFTER INSERT ON note BEGIN INSERT INTO found(rowid, body) VALUES (new.rowid, new.body); END;
            CREATE TRIGGER gone AFTER DELETE ON note BEGIN DELETE FROM found WHERE rowid = old.rowid; END;
            INSERT INTO note VALUES ('a', 'fruit'), ('b', 'fruit'), ('c', 'stone'); DELETE FROM note WHERE id = 'a')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "PRAGMA recursive_triggers = ON; REPLACE INTO note VALUES ('b', 'fruit'), ('d', 'fruit')");
        compare(f, "SELECT id FROM found JOIN note ON note.rowid = found.rowid WHERE found MATCH 'fruit'");
    }
};

REDOWEAVE_SUITE(NewestSqliteTest)
#include "NewestSqliteTest.moc"
