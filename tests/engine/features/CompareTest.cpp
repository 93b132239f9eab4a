#include "engine/base/Sqlite.h"
#include "tests/engine/features/Compared.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// a > hub > b, caught up with rows 1 to 5 of t, or with what `schema` makes.
struct Chain : Fixture {
    explicit Chain(const std::string& schema = items + fill(1, 5), const std::string& element = {},
                   const std::string& keys = {})
        : Fixture("a>hub hub>b", "a", "b", schema) {
        if (!element.empty()) {
            set(element, keys);
        }
        restart();
    }
};

constexpr const char* harm = "UPDATE t SET v = 'x' WHERE id = 1; UPDATE t SET id = 9 WHERE id = 2";
constexpr const char* harmFound = "different t 1 v; extra t 9; missing t 2";

} // namespace

/// Comparing and repairing one origin's SQLite target.
class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void findsAndMendsEachKindOfDifference() {
        Chain f;
        QCOMPARE(compared(f), "");
        f.sql("b", harm);
        QCOMPARE(compared(f), harmFound);
        QCOMPARE(repaired(f), harmFound);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(compared(f), "");
    }

    void tellsValuesApartThatSqlTakesForEqual() {
        Chain f("CREATE TABLE t(id TEXT PRIMARY KEY COLLATE NOCASE, v COLLATE NOCASE) WITHOUT ROWID;"
                "INSERT INTO t VALUES ('a', 1), ('b', 'x'), ('c', ''), ('d', 'x'), ('e', 0)");
        f.sql("b", "UPDATE t SET v = CASE id WHEN 'a' THEN 1.0 WHEN 'b' THEN 'X' WHEN 'c' THEN x'' WHEN 'd' THEN v END;"
                   "UPDATE t SET id = 'D' WHERE id = 'd'");
        QCOMPARE(repaired(f),
                 "different t a v; different t b v; different t c v; different t e v; extra t D; missing t d");
        QCOMPARE(f.mismatch(), "");
    }

    void takesValuesAsTheTargetsColumnsKeepThem() {
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE t(id PRIMARY KEY, n, r, s);"
                  "INSERT INTO t VALUES ('1', ' 2.0', 3, 4.5), (2.0, '2024-01-02', '1e3', 7)");
        createDatabase(f.database("b"), "CREATE TABLE t(own DEFAULT 1, s TEXT, r REAL, n NUMERIC, id INT PRIMARY KEY)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(compared(f), "");
        f.sql("b", "UPDATE t SET r = 0, own = 5 WHERE id = 1");
        QCOMPARE(repaired(f), "different t 1 r");
        QCOMPARE(f.rows("b", "SELECT own, r = 3 FROM t WHERE id = 1"), "5,1");
    }

    void whatIsOnItsWayIsNoDifferenceAndStillFitsAfterARepair_data() {
        QTest::addColumn<QString>("off");
        for (const char* element : {"a_capture", "a_to_hub", "hub_to_b", "b_apply"}) {
            QTest::newRow(element) << element;
        }
    }
    void whatIsOnItsWayIsNoDifferenceAndStillFitsAfterARepair() {
        QFETCH(QString, off);
        Chain f;
        f.flipAll(off, false);
        f.sql("a",
              "UPDATE t SET v = 'new'; DELETE FROM t WHERE id = 2; UPDATE t SET id = 7 WHERE id = 3;" + fill(9, 10));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QCOMPARE(compared(f), "");
        f.sql("b", harm);
        QCOMPARE(repaired(f), harmFound);
        QCOMPARE(f.rows("b", "SELECT * FROM t WHERE id < 3"), "1,'row 1' 2,'row 2'");
        f.flipAll(off, true);
        QCOMPARE(f.mismatch(), "");
    }

    void worksWithNoEngineRunningAndMinesNothing() {
        Chain f;
        f.stop();
        f.sql("a", "UPDATE t SET v = 'new'; CREATE TABLE later(n)");
        f.sql("b", harm);
        f.start(Engine::Mode::Stopped);
        const Scn before = f.snapshot().captures["a_capture"].scn;
        QCOMPARE(repaired(f), QString("compared_unsettled; ") + harmFound);
        QCOMPARE(f.snapshot().captures["a_capture"].scn, before);
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void leavesOutRowsOnTheirWayWhoseOldValuesWereNotLogged() {
        Chain f("CREATE TABLE t(id INTEGER PRIMARY KEY, v, w); INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3)",
                "a_capture", "supplemental_logging = 'key'");
        f.flip("hub_to_b", false);
        f.sql("a", "UPDATE t SET v = 0 WHERE id = 1; DELETE FROM t WHERE id = 2");
        f.sql("b", "UPDATE t SET w = 0 WHERE id = 3");
        f.settle();
        QCOMPARE(repaired(f), "different t 3 w; left 2");
        f.flip("hub_to_b", true);
        QCOMPARE(f.mismatch(), "");
    }

    void aTableWhoseDefinitionIsOnItsWayIsNamed() {
        Chain f;
        f.flip("hub_to_b", false);
        f.sql("a", "ALTER TABLE t ADD w DEFAULT 1; CREATE TABLE u(n); INSERT INTO u VALUES (1)");
        f.settle();
        QCOMPARE(repaired(f), "compared_unsettled; compared_unsettled");
        f.flip("hub_to_b", true);
        QCOMPARE(f.mismatch(), "");
        f.sql("b", "ALTER TABLE t DROP w");
        QCOMPARE(repaired(f), "column_missing");
    }

    void aDefinitionThatTheCaptureHasYetToSeeIsNoDifference() {
        Chain f(items + fill(1, 2) +
                    ";CREATE TABLE t2(id INTEGER PRIMARY KEY, v); INSERT INTO t2 VALUES (3, 3);"
                    "CREATE TABLE none(n)",
                "hub_to_b", "include = [{ table = 't*', transform = [{ rename_table = 'u' }] }, {}]");
        f.start(Engine::Mode::Stopped);
        f.sql("a", "DROP TABLE t2; ALTER TABLE none ADD m");
        QCOMPARE(repaired(f), "compared_unsettled");
    }

    void followsSubsetsRenamesAndMasks() {
        Chain f(
            items + fill(1, 6) + ";CREATE TABLE private(n)", "hub_to_b",
            "include = [{ table = 't', subset = 'id % 2 = 1', transform = [{ set_column = 'v', value = 'upper(v)' }, "
            "{ rename_column = ['v', 'w'] }, { add_column = 'luck', type = 'INT', value = 'random()' }, "
            "{ rename_table = 'u' }] }]");
        f.flip("hub_to_b", false);
        f.sql("a", "UPDATE t SET id = id + 11 WHERE id > 4");
        f.settle();
        f.sql("b", "UPDATE u SET w = lower(w), luck = 7 WHERE id = 1; UPDATE u SET id = 2 WHERE id = 3");
        QCOMPARE(repaired(f), "compared_column_varies; different u 1 w; extra u 2; left 1; missing u 3");
        f.flip("hub_to_b", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT id, w, luck = 7 FROM u"), "1,'ROW 1',1 3,'ROW 3',0 17,'ROW 6',0");
        QCOMPARE(compared(f, "b_apply", {"U"}), "compared_column_varies");
        QCOMPARE(compared(f, "b_apply", {"t"}), "no_such_compared_table");
    }

    void saysWhichTablesRulesMakeUnderivable_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("found");
        const QString refused = "compared_by_change";
        QTest::newRow("when") << "exclude = [{ when = 'new.v IS NULL' }]" << refused;
        QTest::newRow("tag") << "exclude = [{ tag = 'purge' }]" << refused;
        QTest::newRow("updates") << "exclude = [{ operations = ['update'] }]" << refused;
        QTest::newRow("the date") << "include = [{ table = 't', subset = \"date('now') > id\" }]" << refused;
        QTest::newRow("handler") << "include = [{ operations = ['update'], handler = 'SELECT 1' }, {}]" << refused;
        QTest::newRow("deletes") << "exclude = [{ operations = ['delete'] }]"
                                 << "compared_keeps_deleted; different t 1 v; missing t 2";
        QTest::newRow("another table") << "exclude = [{ table = 'u', tag = 'purge' }]" << harmFound;
    }
    void saysWhichTablesRulesMakeUnderivable() {
        QFETCH(QString, keys);
        Chain f(items + fill(1, 5), "b_apply", keys.toStdString());
        f.sql("b", harm);
        QTEST(repaired(f), "found");
    }

    void countsEqualRowsThatHaveNoKey() {
        Chain f(std::string(items) + "INSERT INTO t(v) VALUES (1), (1), (1), (2), (NULL)", "a_to_hub",
                "include = [{ transform = [{ drop_column = 'id' }] }]");
        f.sql("b", "UPDATE t SET v = 2 WHERE rowid < 3; INSERT INTO t VALUES (NULL)");
        QCOMPARE(repaired(f), "extra t 2; extra t 2; extra t NULL; missing t 1; missing t 1");
        QCOMPARE(f.rows("b", "SELECT v FROM t ORDER BY 1"), "NULL 1 1 1 2");
    }

    void pairsRowsByASubstituteKey() {
        Chain f("CREATE TABLE t(k, v); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd')", "b_apply",
                "keys = { t = ['k'] }");
        f.sql("b", "UPDATE t SET v = 'x' WHERE v <> 'b'");
        QCOMPARE(repaired(f), "different t 1 v; extra t 2; extra t NULL x; missing t 2; missing t NULL d");
        QCOMPARE(f.mismatch(), "");
    }

    void aRepairSwapsUniqueValuesAndWakesNoTriggerOrHandler() {
        Chain f("CREATE TABLE t(id INTEGER PRIMARY KEY, v UNIQUE); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)",
                "b_apply", "conflicts = [{ table = 't', method = 'discard' }]");
        f.sql("b", "UPDATE t SET v = -v; UPDATE t SET v = -v % 3 + 1; CREATE TABLE seen(n);"
                   "CREATE TRIGGER spy AFTER UPDATE ON t BEGIN INSERT INTO seen VALUES (1); END");
        QCOMPARE(repaired(f), "different t 1 v; different t 2 v; different t 3 v");
        QCOMPARE(f.rows("b", "SELECT * FROM t") + f.rows("b", "SELECT * FROM seen") + f.conflicts("b_apply"),
                 "1,1 2,2 3,3");
    }

    void aRowThatTheTargetRefusesIsLeftAndTheRestRepaired() {
        Chain f;
        f.sql("b", "DROP TABLE t; CREATE TABLE t(id INTEGER PRIMARY KEY CHECK (id <> 4), v);" + fill(1, 2));
        QCOMPARE(repaired(f), "change_refused; missing t 3; missing t 4 unrepaired; missing t 5; repair_refused");
        QCOMPARE(compared(f), "missing t 4");
    }

    void aMissingTableIsMadeAgainWithItsIndexes() {
        Chain f(items + fill(1, 2) + ";CREATE INDEX by_v ON t(v); CREATE TABLE none(n)");
        f.sql("b", "DROP TABLE t; DROP TABLE none");
        QCOMPARE(compared(f), "compared_table_absent; compared_table_absent; missing t 1; missing t 2");
        QCOMPARE(repaired(f), "missing t 1; missing t 2");
        QCOMPARE(f.rows("b", "SELECT name FROM sqlite_schema WHERE name IN ('by_v', 'none') ORDER BY 1"),
                 "'by_v' 'none'");
        f.sql("a", fill(3, 3));
        QCOMPARE(f.mismatch(), "");
    }

    void aMissingVirtualTableIsMadeAgain() {
        Chain f("CREATE VIRTUAL TABLE f USING fts5(body); INSERT INTO f VALUES ('red fox'), ('blue whale')");
        f.sql("b", "DROP TABLE f");
        QVERIFY(compared(f, "b_apply", {"f"}).contains("missing f_content 2"));
        QVERIFY(!repaired(f).contains("unrepaired"));
        QCOMPARE(f.rows("b", "SELECT body FROM f('whale')"), "'blue whale'");
    }

    void aRepairLetsTheChangesBehindAnErrorThrough() {
        Chain f;
        f.sql("b", "DELETE FROM t WHERE id = 1");
        f.sql("a", "UPDATE t SET v = 'first' WHERE id = 1");
        f.sql("a", "UPDATE t SET v = 'second' WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(repaired(f), "compared_with_errors; missing t 1");
        f.engine().ask(command::SettleErrors{std::nullopt, false});
        QCOMPARE(f.mismatch(), "");
    }

    void descendsIntoALargeTableAndPagesManyDifferences() {
        Chain f(items + fill(1, 30'000));
        f.sql("b", "UPDATE t SET v = zeroblob(2000000) WHERE id = 12345");
        QCOMPARE(repaired(f), "different t 12345 v");
        f.sql("b", "DELETE FROM t WHERE id % 10 = 0");
        QCOMPARE(repaired(f).count("missing"), 3000);
        QCOMPARE(f.mismatch(), "");
    }

    void aCancelledRepairLetsTheApplyGoOn() {
        using Phase = ComparisonReport::Phase;
        Chain f;
        f.sql("b", "UPDATE t SET v = 'x' WHERE id = 1");
        sql::Database application(f.database("b"), sql::Open::ReadWrite);
        application.execute("BEGIN IMMEDIATE");
        QString second;
        runComparison(f.engine(), {.apply = "b_apply", .repair = true}, [&](const ComparisonReport& report) {
            second = report.phase == Phase::Repairing ? repaired(f) : "";
            return report.phase < Phase::Repairing;
        });
        QCOMPARE(second, "repair_under_way");
        application.execute("ROLLBACK");
        f.sql("a", fill(6, 6));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(compared(f), "different t 1 v");
    }

    void saysSoWhereNothingHasArrived() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        f.start(Engine::Mode::Stopped);
        QCOMPARE(compared(f), "nothing_to_compare");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.engine().ask(command::RequestCopy{"b_apply", {"t"}});
        QCOMPARE(compared(f), "compared_copying");
        QCOMPARE(compared(f, "nobody"), "no_such_apply");
    }
};

REDOWEAVE_SUITE(CompareTest)
#include "CompareTest.moc"
