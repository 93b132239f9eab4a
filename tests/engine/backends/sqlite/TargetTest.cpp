// What apply makes of mined changes where the target has triggers, constraints or rows of its own.

#include "tests/engine/backends/sqlite/Pipeline.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

struct Case {
    std::string setup;
    std::string atTarget; ///< Run after the copy.
    std::string change;
    const char* conflict = ""; ///< Its code.
    const char* rows = "";     ///< Of t at the target afterwards.
    Pipeline::Options options;
};

const std::string unique = "CREATE TABLE t(id INTEGER PRIMARY KEY, a UNIQUE); INSERT INTO t VALUES (1, 1), (2, 2);";
const std::string swapped = "BEGIN; UPDATE t SET a = -a; UPDATE t SET a = 3 + a; COMMIT";
const std::string twins = "CREATE TABLE t(a, b); INSERT INTO t VALUES (1, 1), (1, 1), (2, 2);";
const Pipeline::Options duplicates{.apply = {.allowDuplicateRows = true}};
const Pipeline::Options byA{.apply = {.keys = {{"T", {"A"}}}}};

std::string withClause(const std::string& clause) {
    return "CREATE TABLE t(id INTEGER PRIMARY KEY, a UNIQUE ON CONFLICT " + clause +
           "); INSERT INTO t VALUES (1, 1), (2, 2)";
}

std::map<std::string, Case> cases() {
    std::map<std::string, Case> all{
        {"a trigger does not fire again",
         {"CREATE TABLE t(a); CREATE TRIGGER r AFTER INSERT ON t WHEN new.a = 1 BEGIN INSERT INTO t VALUES (2); END",
          "", "INSERT INTO t VALUES (1)", "", "1 2"}},
        {"a cascade does not run again",
         {"CREATE TABLE p(id INTEGER PRIMARY KEY); CREATE TABLE t(a REFERENCES p ON DELETE CASCADE); "
          "INSERT INTO p VALUES (1), (2); INSERT INTO t VALUES (1), (2)",
          "", "PRAGMA foreign_keys = ON; DELETE FROM p WHERE id = 1", "", "2"}},
        {"generated columns are computed",
         {"CREATE TABLE t(a, g AS (a + 1) STORED UNIQUE); INSERT INTO t VALUES (1)", "", "UPDATE t SET a = 5", "",
          "5,6"}},
        {"a row set aside keeps the target's own column",
         {unique, "ALTER TABLE t ADD own; UPDATE t SET own = id * 10", swapped, "", "1,2,10 2,1,20"}},
        {"a swap fits with only keys logged", {unique, "", swapped, "", "1,2 2,1", {.keepAllOldValues = false}}},
        {"a missing row", {unique, "DELETE FROM t WHERE id = 1", "UPDATE t SET a = a + 5", "row_missing", "2,2"}},
        {"a row that differs", {unique, "UPDATE t SET a = 9 WHERE id = 2", "DELETE FROM t", "row_differs", "1,1 2,9"}},
        {"a taken key",
         {unique, "INSERT INTO t VALUES (3, 9)", "INSERT INTO t VALUES (3, 3)", "row_duplicate", "1,1 2,2 3,9"}},
        {"a missing table",
         {unique + "CREATE TABLE u(a)", "DROP TABLE u", "INSERT INTO u VALUES (1)", "table_missing", "1,1 2,2"}},
        {"equal rows are ambiguous", {twins, "", "DELETE FROM t WHERE rowid = 1", "row_ambiguous", "1,1 1,1 2,2"}},
        {"one of equal rows is deleted", {twins, "", "DELETE FROM t WHERE rowid = 1", "", "1,1 2,2", duplicates}},
        {"one of equal rows is updated",
         {twins, "", "UPDATE t SET b = 7 WHERE rowid = 2", "", "1,1 1,7 2,2", duplicates}},
        {"one of equal rows, with columns named as the rowid is",
         {"CREATE TABLE t(rowid, oid); INSERT INTO t VALUES (1, 1), (1, 1), (1, 2)", "",
          "DELETE FROM t WHERE _rowid_ = 1", "", "1,1 1,2", duplicates}},
        {"rows that only SQL takes for equal",
         {"CREATE TABLE t(a COLLATE NOCASE); INSERT INTO t VALUES (2), (2.0), ('a'), ('A')", "",
          "DELETE FROM t WHERE rowid IN (2, 4)", "", "'a' 2"}},
        {"a substitute key finds a row whose other columns differ",
         {"CREATE TABLE t(a, b, c); INSERT INTO t VALUES (1, 1, 1)", "UPDATE t SET c = 9", "UPDATE t SET b = 2", "",
          "1,2,9", byA}},
        {"a substitute key changes", {twins, "", "UPDATE t SET a = 3 WHERE a = 2", "", "1,1 1,1 3,2", byA}},
        {"a substitute key is not unique",
         {twins, "", "UPDATE t SET b = 7 WHERE rowid = 1", "row_ambiguous", "1,1 1,1 2,2", byA}},
        {"substitute keys are swapped",
         {"CREATE TABLE t(id INTEGER PRIMARY KEY, a); INSERT INTO t VALUES (1, 1), (2, 2)", "", swapped, "", "1,2 2,1",
          byA}},
        {"a substitute key is not logged",
         {unique, "", "DELETE FROM t", "key_not_logged", "1,1 2,2", {byA.apply, false}}},
    };
    for (const std::string clause : {"REPLACE", "IGNORE", "ROLLBACK", "FAIL"}) {
        all["a swap under ON CONFLICT " + clause] = {withClause(clause), "", swapped, "", "1,2 2,1"};
        all["a taken value under ON CONFLICT " + clause] = {withClause(clause), "INSERT INTO t VALUES (9, 3)",
                                                            "INSERT INTO t VALUES (3, 3)", "row_duplicate",
                                                            "1,1 2,2 9,3"};
    }
    return all;
}

/// SQLite's limit. Its columns c0 to c1999 have the given first definition.
std::string widestTable(const std::string& first, const std::string& options) {
    std::string text = "CREATE TABLE t(c0 " + first;
    for (int column = 1; column < 2000; ++column) {
        text += ", c" + std::to_string(column);
    }
    return text + " UNIQUE)" + options;
}

} // namespace

class TargetTest : public QObject {
    Q_OBJECT

private slots:
    void appliesOrNamesTheConflict_data() {
        QTest::addColumn<QString>("name");
        for (const auto& entry : cases()) {
            QTest::newRow(entry.first.c_str()) << QString::fromStdString(entry.first);
        }
    }

    void appliesOrNamesTheConflict() {
        QFETCH(QString, name);
        const Case given = cases().at(name.toStdString());
        const Scratch scratch;
        createDatabase(scratch / "source.db", given.setup);
        Pipeline pipeline(scratch.path(), given.options);
        QVERIFY(!pipeline.start().conflict);
        runSql(scratch / "target.db", given.atTarget);
        runSql(scratch / "source.db", given.change);
        QCOMPARE(pipeline.mine().conflict.value_or(Notice()).code.c_str(), given.conflict);
        QStringList rows = queryRows(scratch / "target.db", "SELECT * FROM t");
        rows.sort();
        QCOMPARE(rows.join(" "), given.rows);
    }

    void appliesToTheWidestTable_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("options");
        QTest::newRow("no key") << ""
                                << "";
        QTest::newRow("without rowid") << "PRIMARY KEY"
                                       << " WITHOUT ROWID";
    }

    void appliesToTheWidestTable() {
        QFETCH(QString, first);
        QFETCH(QString, options);
        const Scratch scratch;
        createDatabase(scratch / "source.db", widestTable(first.toStdString(), options.toStdString()));
        Pipeline pipeline(scratch.path(), duplicates);
        pipeline.start();
        runSql(scratch / "source.db",
               "INSERT INTO t(c0, c1999) VALUES (1, 1), (2, 2), (3, 3); DELETE FROM t WHERE c0 = 3; "
               "BEGIN; UPDATE t SET c1999 = -c1999; UPDATE t SET c1999 = 3 + c1999; COMMIT");
        const Pipeline::Outcome outcome = pipeline.mine();
        QCOMPARE(outcome.conflict ? causeOf(*outcome.conflict).c_str() : "", "");
        QCOMPARE(outcome.lcrs.size(), std::size_t{6});
        QCOMPARE(pipeline.appliedDifference().c_str(), "");
    }

    void leavesATargetThatCanTakeItsSourcesPlace() {
        const Scratch scratch;
        createDatabase(scratch / "source.db", "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, a)");
        Pipeline pipeline(scratch.path(), {});
        pipeline.start();
        runSql(scratch / "source.db",
               "CREATE VIRTUAL TABLE f USING fts5(a); CREATE VIRTUAL TABLE r USING rtree(id, low, high); "
               "CREATE TRIGGER indexing AFTER INSERT ON t BEGIN INSERT INTO f VALUES (new.a); END; "
               "CREATE VIEW found AS SELECT a FROM f('fox'); INSERT INTO r VALUES (1, 0, 5), (2, 6, 9); "
               "INSERT INTO t(a) VALUES ('red fox'); INSERT INTO f VALUES ('dog'); DELETE FROM t");
        QVERIFY(!pipeline.mine().conflict);
        const std::filesystem::path target = scratch / "target.db";
        runSql(target, "INSERT INTO t(a) VALUES ('grey fox'); INSERT INTO f(f) VALUES ('integrity-check')");
        QCOMPARE(queryRows(target, "SELECT id FROM t"), QStringList{"2"});
        QCOMPARE(queryRows(target, "SELECT * FROM found"), (QStringList{"'red fox'", "'grey fox'"}));
        QCOMPARE(queryRows(target, "SELECT id, rtreecheck('r') FROM r WHERE low > 5"), QStringList{"2,'ok'"});
    }
};

REDOWEAVE_SUITE(TargetTest)
#include "TargetTest.moc"
