#include "engine/base/Sqlite.h"
#include "engine/features/check/Check.h"
#include "engine/platform/File.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Gives an object a definition that only a newer SQLite could have written.
std::string planted(const std::string& name, const std::string& definition) {
    return "; PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = '" +
           QString::fromStdString(definition).replace("'", "''").toStdString() + "' WHERE name = '" + name +
           "'; PRAGMA writable_schema = OFF;";
}

/// Says in the header of a database that nothing has open that SQLite 4.0.0 wrote it.
void stampAsNewer(const Fixture& f) {
    File(f.database("a"), File::Mode::ReadWrite).write(96, std::string("\x00\x3d\x09\x00", 4));
}

QString remarkedCodes(Fixture& f) {
    QStringList codes;
    for (const Event& event : f.snapshot().events) {
        codes << (event.state || event.notice->code == "copy_ended" ? "" : QString::fromStdString(event.notice->code));
    }
    return codes.join(" ").simplified();
}

QString objectsAt(const Fixture& f) {
    return f.rows("b", "SELECT name FROM sqlite_schema WHERE name NOT GLOB '*_redoweave*' AND sql NOTNULL ORDER BY 1");
}

/// A number that our SQLite may round otherwise than a newer one. Debian 13's is right about 2.675.
std::string hardToRound() {
    return sql::Database().text("SELECT iif(round(2.675, 2) = 2.68, '2.675', '1e20')");
}

const std::string newerView =
    "CREATE VIEW listed AS SELECT 1" + planted("listed", "CREATE VIEW listed AS SELECT * FROM t FUTURE SYNTAX");

} // namespace

/// Debian's SQLite stands in for a newer one here. tests/engine/versions/ has the real one write its own novelties.
class NewerSqliteTest : public QObject {
    Q_OBJECT

private slots:
    void tablesFlowBesideWhatIsLeftOut_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("definition");
        QTest::addColumn<QString>("remark");
        const auto row = [](const char* name, const char* definition, const char* remark) {
            QTest::newRow(definition) << name << definition << remark;
        };
        row("w", "CREATE VIEW w AS SELECT group_concat(v FUTURE id) FROM t", "object_left_out");
        row("w", "CREATE VIEW w AS SELECT 1_000", "");
        row("g", "CREATE TRIGGER g AFTER DELETE ON t BEGIN FUTURE t; END", "object_left_out");
        row("i", "CREATE INDEX i ON t(v FUTURE 1)", "index_left_out");
        row("i", "CREATE INDEX i ON t(future(v))", "index_left_out");
        row("i", "CREATE INDEX i ON t(strftime('%Q', v))", "index_left_out");
        row("i", "CREATE INDEX i ON t(id) WHERE date(v, 'future') > 0", "index_left_out");
        row("i", "CREATE INDEX i ON t(v ->> -1)", "index_left_out");
        row("i", "CREATE INDEX i ON t(v) WHERE id < 1_000", "");
        row("t", "CREATE TABLE t(id INTEGER PRIMARY KEY, v CHECK (v FUTURE 1))", "clause_left_out");
        row("t", "CREATE TABLE t(id INTEGER PRIMARY KEY, v DEFAULT (1 FUTURE 1))", "clause_left_out");
        row("t", "CREATE TABLE t(id INTEGER PRIMARY KEY, x AS (id FUTURE 1), v)", "clause_left_out");
        row("t", "CREATE TABLE t(id INTEGER PRIMARY KEY, v, CHECK (future(v) AND id < 1_000))", "");
        row("t", "CREATE TABLE t(id INTEGER PRIMARY KEY, v, x AS (iif(id, v, 1, 2, 3, future())) NOT NULL)", "");
    }

    void tablesFlowBesideWhatIsLeftOut() {
        QFETCH(QString, name);
        QFETCH(QString, definition);
        QFETCH(QString, remark);
        Fixture f("a>b", "a", "b", items + fill(1, 2) + R"(CREATE INDEX i ON t(v); CREATE VIEW w AS SELECT 1;
                      CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT 1; END)");
        // This connection goes on with the definitions that it has read, and so can write as the application would.
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute(planted(name.toStdString(), definition.toStdString()));
        QVERIFY(checkDatabases(f.topology).empty());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        application.execute(fill(3, 3) + "; UPDATE t SET v = 'new' WHERE id = 1; DELETE FROM t WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT id, v FROM t"), "1,'new' 3,'row 3'");
        QCOMPARE(remarkedCodes(f), remark);
        QCOMPARE(objectsAt(f).contains("'" + name + "'"), name == "t" || remark.isEmpty());
        QCOMPARE(f.rows("b", "SELECT name FROM _redoweave_created WHERE replace(name, 'trigger ', '') NOT IN "
                             "(SELECT name FROM sqlite_schema)"),
                 "");
    }

    void aVirtualTableWithItsDataElsewhereIsNamed() {
        Fixture f("a>b", "a", "b", R"(CREATE VIRTUAL TABLE found USING fts5(v);
            CREATE VIRTUAL TABLE words USING fts5vocab(found, row); PRAGMA writable_schema = ON;
            INSERT INTO sqlite_schema VALUES ('table', 'sheet', 'sheet', 0, 'CREATE VIRTUAL TABLE sheet USING csv(x)'))");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.remarks(), "data_elsewhere sheet");
    }

    void aStoredColumnIsLeftToItsReader() {
        const std::string column = "day AS (strftime('%Q', v)) ";
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, " + column + "STORED, v, n AS (id + 1) STORED);");
        f.sql("a", "INSERT INTO t(v) VALUES ('2026-03-04')");
        f.start();
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.remarks().section(' ', 0, 2), "column_made_virtual t day");
        QCOMPARE(f.rows("b", "SELECT name, hidden FROM pragma_table_xinfo('t') WHERE hidden"), "'day',2 'n',3");
    }

    void anIndexStaysUntilARowIsInDoubt_data() {
        QTest::addColumn<QString>("term");
        QTest::addColumn<QString>("ordinary");
        QTest::addColumn<QString>("doubtful");
        QTest::newRow("a newer JSON") << "v ->> 'a'"
                                      << R"('{"a": 1.5}')"
                                      << "'{a: future}'";
        QTest::newRow("jsonb") << "json_extract(v, '$')"
                               << "'[1]'"
                               << "x'31'";
        QTest::newRow("a modifier") << "date('2026-01-31', v)"
                                    << "'+1 day'"
                                    << "'a future modifier'";
        QTest::newRow("an overflowing day") << "date(v)"
                                            << "'no date'"
                                            << "'2026-02-31'";
        QTest::newRow("rounding") << "round(v, 2)"
                                  << "0.125" << QString::fromStdString(hardToRound());
        QTest::newRow("digits") << "v || ''"
                                << "0.3"
                                << "0.1 + 0.2";
    }

    void anIndexStaysUntilARowIsInDoubt() {
        QFETCH(QString, term);
        QFETCH(QString, ordinary);
        QFETCH(QString, doubtful);
        Fixture f("a>b", "a", "b", items + fill(1, 1, ordinary.toStdString()) + "; CREATE INDEX i ON t(id)");
        std::optional<sql::Database> application(std::in_place, f.database("a"), sql::Open::ReadWrite);
        const std::string index = planted("i", "CREATE INDEX i ON t(" + term.toStdString() + ")");
        application->execute(index);
        application.reset();
        stampAsNewer(f);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(objectsAt(f), "'i' 't'");
        f.sql("a", "BEGIN" + planted("i", "CREATE INDEX i ON t(id)") +
                       "PRAGMA writable_schema = RESET; UPDATE t SET v = " + doubtful.toStdString() + index + "COMMIT");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(objectsAt(f), "'t'");
        QCOMPARE(remarkedCodes(f), "index_left_out");
    }

    void aRebuildMakesNoIndexOfRowsInDoubt() {
        const std::string index = "; CREATE INDEX i ON t(round(v, 2));";
        Fixture f("a>b", "a", "b", items + fill(1, 1, hardToRound()) + index);
        File(f.database("a"), File::Mode::ReadWrite).write(96, std::string(4, '\0')); // No release is named yet.
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(objectsAt(f), "'i' 't'");
        f.stop();
        f.sql("a", "BEGIN; CREATE TABLE x(v, id INTEGER PRIMARY KEY); INSERT INTO x SELECT v, id FROM t; DROP TABLE t;"
                   "ALTER TABLE x RENAME TO t" +
                       index + "COMMIT");
        stampAsNewer(f);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(objectsAt(f), "'t'");
        QVERIFY(remarkedCodes(f).contains("index_left_out"));
    }

    void aTargetsOwnNewerObjectsAreKept() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        createDatabase(f.database("b"), items + std::string("CREATE INDEX i ON t(v);") + newerView +
                                            planted("i", "CREATE INDEX i ON t(v) WHERE id > 0_0"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a",
              "CREATE TABLE u(a, b); INSERT INTO u VALUES (1, 2); ALTER TABLE u DROP b; ALTER TABLE u RENAME TO x;" +
                  fill(3, 3));
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT sql FROM sqlite_schema WHERE name = 'i'"),
                 "'CREATE INDEX i ON t(v) WHERE id > 0_0'");
        f.stop();
        f.sql("b", planted("i", "CREATE INDEX i ON t(v) WHERE id > 0") +
                       planted("listed", "CREATE VIEW listed AS SELECT 1"));
        QCOMPARE(f.rows("b", "PRAGMA integrity_check"), "'ok'");
    }

    void whatATargetStoresItselfIsNeverComputedOtherwise_data() {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("error");
        QTest::newRow("a column") << "CREATE TABLE t(id INTEGER PRIMARY KEY, v, day AS (strftime('%Q', v)) STORED)"
                                  << "t not_computable";
        QTest::newRow("an index") << items + QString("CREATE INDEX i ON t(date(v, 'future'))") << "t not_computable";
        QTest::newRow("an index that does not parse")
            << QString::fromStdString(items +
                                      ("CREATE INDEX i ON t(v)" + planted("i", "CREATE INDEX i ON t(v) FUTURE")))
            << "t not_computable";
    }

    void whatATargetStoresItselfIsNeverComputedOtherwise() {
        QFETCH(QString, schema);
        QFETCH(QString, error);
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        createDatabase(f.database("b"), schema.toStdString());
        f.start();
        EVENTUALLY(f.errors(), error);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "0");
    }

    void oldRowsReadAnAddedColumnAsAtTheSource_data() {
        QTest::addColumn<QString>("apply");
        QTest::newRow("plain") << "";
        QTest::newRow("origin column") << "origin_column = \"shop\"";
    }

    void oldRowsReadAnAddedColumnAsAtTheSource() {
        QFETCH(QString, apply);
        const auto added = [](const std::string& table) {
            const std::string add = "ALTER TABLE " + table + " ADD ";
            return add + "r DEFAULT 1.0;" + add + "h INT DEFAULT 0xFFFFFFFF;" + add + "p TEXT DEFAULT 1.50;" + add +
                   "y TEXT DEFAULT TRUE;";
        };
        Fixture f("a>b", "a", "b", items + fill(1, 2) + "; CREATE TABLE early AS SELECT 1 AS id;" + added("early"));
        f.set("b_apply", apply.toStdString());
        stampAsNewer(f);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", added("t") + "DELETE FROM t WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        for (const std::string table : {"early", "t"}) {
            QCOMPARE(f.rows("b", "SELECT r, h, p, y FROM " + table), "1r,4294967295,'1.50','1'");
        }
    }
};

REDOWEAVE_SUITE(NewerSqliteTest)
#include "NewerSqliteTest.moc"
