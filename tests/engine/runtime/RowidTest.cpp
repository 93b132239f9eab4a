#include "tests/engine/runtime/Fixture.h"

#include <QRandomGenerator>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Their rowids begin at 2, so a target that numbers them itself is off by one.
const std::string notes = R"(CREATE TABLE note(id TEXT PRIMARY KEY, body TEXT);
    INSERT INTO note VALUES ('a', 'apple'), ('b', 'banana'), ('c', 'cherry'); DELETE FROM note WHERE id = 'a';)";
const std::string indexed = "CREATE VIRTUAL TABLE found USING fts5(body, content = note);";
const std::string rebuilt = "INSERT INTO found(found) VALUES ('rebuild');";
const std::string numbered = "SELECT rowid, * FROM note ORDER BY 1";

QString search(const Fixture& f, const std::string& node, const std::string& word) {
    return f.rows(node,
                  "SELECT note.id FROM found JOIN note ON note.rowid = found.rowid WHERE found MATCH '" + word + "'");
}

} // namespace

class RowidTest : public QObject {
    Q_OBJECT

private slots:
    void anIndexFindsTheSameRows_data() {
        QTest::addColumn<QString>("index");
        QTest::addColumn<QString>("query");
        const QString match = "SELECT rowid FROM found WHERE found MATCH 'banana'";
        const QString filled = "INSERT INTO found(rowid, body) SELECT rowid, body FROM note";
        QTest::newRow("fts5") << QString::fromStdString(indexed + rebuilt) << match;
        QTest::newRow("fts4") << "CREATE VIRTUAL TABLE found USING fts4(body, content=\"Note\");" + filled << match;
        QTest::newRow("contentless") << "CREATE VIRTUAL TABLE found USING fts5(body, content='');" + filled << match;
        QTest::newRow("own content") << "CREATE VIRTUAL TABLE found USING fts5(body);" + filled << match;
        QTest::newRow("over a view") << "CREATE VIEW v AS SELECT oid AS n, body FROM note; CREATE VIRTUAL TABLE found "
                                        "USING fts5(body, content = v, content_rowid = n);" +
                                            filled
                                     << match;
        QTest::newRow("r-tree")
            << "CREATE VIRTUAL TABLE found USING rtree(id, x0, x1); INSERT INTO found SELECT rowid, "
               "unicode(id), unicode(id) FROM note"
            << "SELECT id FROM found WHERE x0 = unicode('b')";
        QTest::newRow("a trigger's table")
            << "CREATE TABLE seen(n); CREATE TRIGGER noted AFTER UPDATE ON note BEGIN INSERT INTO seen VALUES "
               "(new.rowid); END; UPDATE note SET body = body WHERE id = 'b'"
            << "SELECT n FROM seen";
    }

    void anIndexFindsTheSameRows() {
        QFETCH(QString, index);
        QFETCH(QString, query);
        for (const bool later : {false, true}) {
            Fixture f("a>b", "a", "b", notes + (later ? "" : index.toStdString()));
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            f.sql("a", later ? index.toStdString() : "");
            QCOMPARE(f.mismatch(), "");
            QCOMPARE(f.rows("b", "SELECT id FROM note WHERE rowid IN (" + query.toStdString() + ")"), "'b'");
        }
    }

    void rowidsFollowEveryChange_data() {
        QTest::addColumn<QString>("columns");
        QTest::addColumn<QString>("keys");
        QTest::newRow("a key") << "id TEXT PRIMARY KEY, body TEXT"
                               << "";
        QTest::newRow("unique values") << "id TEXT PRIMARY KEY, body TEXT UNIQUE"
                                       << "";
        QTest::newRow("equal rows") << "id TEXT, body TEXT"
                                    << "";
        QTest::newRow("through rules")
            << "id TEXT PRIMARY KEY, body TEXT"
            << R"(include = [{table = "note", transform = [{rename_column = ["id", "name"]}]}, {table = "found"}])";
    }

    void rowidsFollowEveryChange() {
        QFETCH(QString, columns);
        QFETCH(QString, keys);
        Fixture f("a>b b>c", "a b", "b c", "");
        f.set("b", "forward = \"apply\"");
        f.set("a_capture", R"(on_gap = "catch_up")");
        f.set("a_to_b", keys.toStdString());
        f.sql("a", "CREATE TABLE note(" + columns.toStdString() + ");" + indexed);
        f.start();
        const quint32 seed = qEnvironmentVariable("REDOWEAVE_SEED", "1836800569").toUInt();
        qInfo() << "seed" << seed;
        QRandomGenerator dice(seed);
        const QStringList statements{"REPLACE INTO note VALUES (%1 % 5, %2 % 3);",
                                     "REPLACE INTO note(rowid, id, body) VALUES (%1, %2 % 5, %2 % 3);",
                                     "REPLACE INTO note SELECT * FROM note WHERE rowid % 3 = (%1 + %2) % 3 LIMIT 2;",
                                     "DELETE FROM note WHERE rowid IN (%1, %2);",
                                     "UPDATE OR IGNORE note SET rowid = %1 WHERE rowid % 4 = %2 % 4;",
                                     "UPDATE OR REPLACE note SET body = %1 % 3 WHERE rowid % 4 = %2 % 4;"};
        for (int round = 0; round < 8; ++round) {
            const bool gap = round % 4 == 3;
            f.flip("a_capture", !gap);
            QString script;
            for (int i = 0; i < 24; ++i) {
                script += (i % 6 == 0 ? "BEGIN;" : "") +
                          statements[dice.bounded(statements.size())].arg(dice.bounded(9)).arg(dice.bounded(9)) +
                          (i % 6 == 5 ? "COMMIT;" : "");
            }
            f.sql("a", script.toStdString() + (round % 2 == 1 ? "VACUUM;" : "") +
                           (gap ? "PRAGMA wal_checkpoint(TRUNCATE)" : ""));
            f.flip("a_capture", true);
            QVERIFY2(f.settle() == BarrierOutcome::Reached, qPrintable(f.mismatch()));
            QCOMPARE(f.rows("b", numbered), f.rows("a", numbered));
            QCOMPARE(f.rows("c", numbered), f.rows("a", numbered));
        }
    }

    void aDisplacedRowIsNotTakenForItsEqual() {
        Fixture f("a>b", "a", "b", "CREATE TABLE note(id TEXT, body TEXT);" + std::string(indexed));
        f.sql("a", "INSERT INTO note VALUES ('y', 'other'), ('x', 'same'), ('x', 'same')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN; UPDATE note SET rowid = rowid + 7 WHERE id = 'x'; UPDATE note SET rowid = 3 WHERE id = 'y'; "
                   "COMMIT");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", numbered), f.rows("a", numbered));
    }

    void aTargetOfTheFirstReleaseIsRenumbered_data() {
        QTest::addColumn<QString>("table");
        QTest::newRow("a key") << QString::fromStdString(notes);
        QTest::newRow("equal rows")
            << "CREATE TABLE note(id, body); INSERT INTO note(rowid, id, body) VALUES "
               "(2, 'b', 'banana'), (5, 'c', 'cherry'), (7, 'c', 'cherry'), (9, 'c', 'cherry');";
    }

    void aTargetOfTheFirstReleaseIsRenumbered() {
        QFETCH(QString, table);
        Fixture f("a>b", "a", "b", table.toStdString() + indexed + rebuilt);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("b", R"(DROP TABLE _redoweave_rowids; DROP TABLE _redoweave_created;
            CREATE TEMP TABLE old AS SELECT * FROM note; DELETE FROM note; INSERT INTO note SELECT * FROM old)");
        QCOMPARE(search(f, "b", "banana"), "'c'");
        f.start();
        EVENTUALLY(f.rows("b", numbered), f.rows("a", numbered));
        QCOMPARE(f.mismatch(), "");
    }

    void aRowThatOnlyTheTargetKeepsMakesWay() {
        Fixture f("a>b", "a", "b", notes + indexed + rebuilt);
        f.set("a_to_b", R"(exclude = [{table = "note", operations = ["delete"]}])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DELETE FROM note WHERE id = 'c'; INSERT INTO note VALUES ('d', 'date');" + rebuilt);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(search(f, "b", "date"), "'d'");
        QCOMPARE(f.rows("b", "SELECT id FROM note ORDER BY id"), "'b' 'c' 'd'");
    }

    void aSubsetFindsOnlyItsOwnRows() {
        Fixture f("a>b", "a", "b", notes + indexed + rebuilt);
        f.set("a_to_b", R"(include = [{table = "note", subset = "id > 'b'"}, {table = "found"}])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(search(f, "b", "banana") + "/" + search(f, "b", "cherry"), "/'c'");
    }

    void aTargetsOwnIndexKeepsItsRowids() {
        Fixture f("a>b", "a", "b", notes + indexed + rebuilt);
        f.set("a_to_b", R"(exclude = [{table = "found"}])");
        createDatabase(f.database("b"),
                       "CREATE TABLE note(id TEXT PRIMARY KEY, body TEXT); INSERT INTO note(rowid, id, "
                       "body) VALUES (2, 'mine', 'melon');" +
                           indexed + rebuilt);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(search(f, "b", "melon"), "'mine'");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM note"), "3");
    }

    void twoWritersAgreeOrStop() {
        Fixture f("a>b b>a", "a b", "a b", notes + indexed + rebuilt);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const std::string node : {"a", "b"}) {
            f.sql(node, "BEGIN; REPLACE INTO note VALUES ('b', hex(randomblob(8)));" + rebuilt + "COMMIT");
            QCOMPARE(f.mismatch(), "");
            QCOMPARE(f.rows("b", numbered), f.rows("a", numbered));
        }
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", "INSERT INTO note VALUES ('x', 'one')");
        f.sql("b", "INSERT INTO note VALUES ('y', 'other')");
        f.flipAll("a_to_b b_to_a", true);
        EVENTUALLY(f.errors(), "note rowid_taken, note rowid_taken");
    }

    void aTableThatNothingRefersToSendsNoMove() {
        Fixture f("a>b", "a", "b", notes + R"(CREATE TRIGGER own AFTER INSERT ON note BEGIN
            UPDATE note SET body = lower(body) WHERE rowid = new.rowid; END)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE note SET rowid = rowid + 10");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT max(rowid) FROM note"), "2");
    }
};

REDOWEAVE_SUITE(RowidTest)
#include "RowidTest.moc"
