#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/charts/Plot.h"
#include "ui/features/trace/KeyText.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/TableView.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>
#include <QTabWidget>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// The Trace pane and the forecast, on a real engine.
class TracePaneTest : public QObject {
    Q_OBJECT

    static int pixelsIn(const Desk& desk, Tone tone) {
        const QImage image = desk.canvas().viewport()->grab().toImage();
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                count += image.pixel(x, y) == (colors().*tone).rgb() ? 1 : 0;
            }
        }
        return count;
    }

private slots:
    void aTypedKeyShowsTheStepsAndLightsTheStop() {
        Watch desk("include = [{ subset = 'id = 1', transform = [{ set_column = 'name', value = 'upper(name)' }] }]\n",
                   false);
        QVERIFY(eventually([&] {
            const ApplyStatus* apply = desk.workspace.statusOf(&Snapshot::applies, "target_apply");
            return apply != nullptr && apply->messages > 0 && apply->condition.state == State::Running;
        }));
        desk.trigger("trace");
        SOON(desk.find<QComboBox>("traceTable").currentText(), "item");
        const int unlit = pixelsIn(desk, &Colors::warning);
        desk.type("traceKey", "2");
        SOON(desk.cells("traceSteps"),
             "row, as it is now|shop_capture|Discarded|No change that is kept mentions this row. This is what the "
             "present rules would do with it. The row is outside the subset: id = 1");
        QVERIFY(desk.label("traceWords").contains("Positive rule 1: { subset = \"id = 1\""));
        QVERIFY(pixelsIn(desk, &Colors::warning) > unlit + 200);
        desk.trigger("charts");
        QCOMPARE(pixelsIn(desk, &Colors::warning), unlit);

        QVERIFY(desk.stop());
        desk.trigger("trace");
        desk.type("traceKey", "name = ANVIL");
        SOON(desk.cells("traceSteps", 2), "Passed;Passed;Passed;Applied");
        QCOMPARE(desk.cells("traceValues"), "id|1|1;name|'ANVIL'|'ANVIL'");
        desk.type("traceKey", "1, 2");
        QVERIFY(eventually([&] { return desk.table("traceSteps").accessibleDescription().contains("found by id"); }));
    }

    void aRowOfTheLogOrOfAnErrorIsTraced() {
        Watch desk;
        QVERIFY(desk.caughtUp());
        desk.atTarget("INSERT INTO item VALUES (7, 'ours')");
        desk.atShop("INSERT INTO item VALUES (7, 'theirs'); INSERT INTO item VALUES (8, 'later')");
        desk.trigger("errors");
        desk.tap("errorTrace");
        SOON(desk.cells("traceSteps", 2), "Passed;Passed;Passed;Failed");
        QCOMPARE(desk.find<QLineEdit>("traceKey").text(), "id = 7");

        desk.trigger("log");
        SOON(desk.cells("log", 2), "item;item");
        desk.clickCell("log", 1, 0);
        desk.tap("logTrace");
        SOON(desk.cells("traceSteps", 2), "Passed;Passed;Passed;Waiting");
    }

    void allTabsFitASmallWindowWithTheirCounts() {
        Watch desk;
        desk.window.resize(1280, 720);
        SOON(desk.window.width(), 1280);
        auto& panes = desk.find<QTabWidget>("panes");
        for (const int tab : {1, 2, 3, 5, 6}) {
            panes.setTabText(tab, panes.tabText(tab).section(" (", 0, 0) + " (200)");
            panes.setTabIcon(tab, tab < 3 ? themedIcon("failed") : QIcon());
        }
        QCOMPARE_LE(panes.tabBar()->sizeHint().width() + panes.cornerWidget()->width(), panes.width());
    }

    void everyKeyCanBeTyped() {
        for (const char* value : {"7", "", " a ", "it's", "a,b", "a = b", "x'00ff'", "\"q\"", "名", "'"}) {
            for (const RowQuery& row : {RowQuery{"t", {value, value}}, RowQuery{"t", {value, "1"}, {value, "n"}}}) {
                QVERIFY2(parseKey("t", keyText(row)) == row, qPrintable(keyText(row)));
            }
        }
        QVERIFY(parseKey("t", " van Dam ,2").value().key == (std::vector<std::string>{"van Dam", "2"}));
        for (const char* wrong : {"", "'open", "1,", "a = 1, 2", "a = "}) {
            QVERIFY2(!parseKey("t", wrong), wrong);
        }
    }

    void theForecastShowsOnTheSwitchAndInTheChart() {
        Watch desk;
        QVERIFY(desk.caughtUp());
        const auto tip = [&] { return desk.canvas().mirror().badge(Watch::lastWire)->look().tip; };
        const auto expected = [&] { return desk.window.findChild<Plot*>()->content().lines.back().expected; };
        QTimer load;
        load.callOnTimeout([&] { desk.atShop("INSERT INTO item(name) VALUES ('more')"); });
        load.start(100);
        QVERIFY(!tip().contains("fills"));
        QVERIFY(eventually([&] { return tip().contains("If paused, "); }));
        desk.workspace.setSwitch(Watch::lastWire, false);
        QVERIFY(eventually([&] { return tip().contains("As it stands, ") && expected().size() == 2; }));
        QVERIFY(expected().back().value > expected().front().value);
        desk.show(Watch::lastWire, "status");
        QVERIFY(eventually([&] { return desk.visibleText().contains("As it stands, "); }));
    }
};

REDOWEAVE_SUITE(TracePaneTest)
#include "TracePaneTest.moc"
