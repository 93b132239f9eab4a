#include "engine/base/Sqlite.h"
#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/widgets/TableView.h"

#include <QLineEdit>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// The Compare pane on a real engine.
class ComparePaneTest : public QObject {
    Q_OBJECT

private slots:
    void showsRowsSideBySideAndRepairsThem() {
        Watch desk;
        QVERIFY(desk.caughtUp());
        desk.atTarget("UPDATE item SET name = '<b>x</b>' WHERE id = 1; DELETE FROM item WHERE id = 2");
        desk.workspace.document().select({"target"});
        Desk::settle();
        desk.trigger("compare");
        QVERIFY(eventually([&] { return desk.cells("differences") == "different|item|id = 1;missing|item|id = 2"; }));
        QCOMPARE(desk.cells("differingValues"), "id|1|1;name|'anvil'|'<b>x</b>'");
        desk.clickCell("differences", 1, 0);
        QCOMPARE(desk.cells("differingValues"), "id|2|no such row;name|'bolt'|—");

        desk.willAnswer("Repair");
        desk.tap("repair");
        QVERIFY(eventually([&] { return desk.cells("differences", 0) == "different, repaired;missing, repaired"; }));
        QCOMPARE(desk.targetRows(), "1,'anvil' 2,'bolt'");

        QVERIFY(desk.stop());
        desk.tap("startCompare");
        QVERIFY(eventually([&] { return desk.label("compareStatus") == "Differences: 0 · rows: 2 · tables: 1"; }));
    }

    void oneFindingIsRepairedAloneOrTraced() {
        Watch desk;
        desk.atTarget("UPDATE item SET name = 'x'");
        desk.trigger("comparisons");
        desk.tap("startCompare");
        QVERIFY(eventually([&] { return desk.cells("differences", 0) == "different;different"; }));
        desk.clickCell("differences", 1, 0);
        desk.willAnswer("Repair");
        desk.tap("repairOne");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("differences", 0), "different;different, repaired", patience);
        QCOMPARE(desk.targetRows(), "1,'x' 2,'bolt'");
        desk.tap("traceDifference");
        QVERIFY(eventually([&] { return desk.cells("traceSteps").contains("target_apply"); }));
        QCOMPARE(desk.find<QLineEdit>("traceKey").text(), "id = 1");
    }

    void aRepairCanBeCancelled() {
        Watch desk;
        QVERIFY(desk.caughtUp());
        desk.atTarget("DELETE FROM item");
        desk.trigger("comparisons");
        desk.tap("startCompare");
        QVERIFY(eventually([&] { return desk.cells("differences", 0) == "missing;missing"; }));
        sql::Database application(desk.folder / "target.db", sql::Open::ReadWrite);
        application.execute("BEGIN IMMEDIATE");
        desk.willAnswer("Repair");
        desk.tap("repair");
        desk.tap("cancelCompare");
        QVERIFY(desk.label("compareStatus").startsWith("Cancelled"));
        desk.tap("startCompare");
        QVERIFY(eventually([&] { return desk.cells("differences", 0) == "missing;missing"; }));
    }
};

REDOWEAVE_SUITE(ComparePaneTest)
#include "ComparePaneTest.moc"
