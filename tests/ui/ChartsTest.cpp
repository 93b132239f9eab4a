#include "ui/charts/Charts.h"
#include "engine/features/history/MetricsHistory.h"
#include "engine/platform/File.h"
#include "engine/topology/StateFolder.h"
#include "tests/support/Suite.h"
#include "tests/ui/DrawnValues.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/charts/TimeRange.h"
#include "ui/widgets/TableView.h"

#include <QLineEdit>
#include <QSettings>

#include <cmath>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

class ChartsTest : public QObject {
    Q_OBJECT

    static Plot& plot(const Desk& desk, int place) { return *desk.window.findChildren<Plot*>().at(place); }

    static double peak(const Desk& desk, int place, const QString& name) {
        double highest = -1;
        for (const double value : drawnValues(plot(desk, place), name)) {
            highest = std::fmax(highest, value);
        }
        return highest;
    }

    /// The last wire's backlog at the end of its line. Its peak may be that of the first copy.
    static double backlog(const Desk& desk) {
        const std::vector<double> values = drawnValues(plot(desk, 0), Watch::lastWire);
        return values.empty() ? -1 : values.back();
    }

    /// Two deletes wait at the last wire.
    static bool holdBack(Watch& desk) {
        desk.tap("viewPropagations");
        desk.workspace.setSwitch(Watch::lastWire, false);
        eventually([&] { return !desk.workspace.switchOf(Watch::lastWire).pending; });
        desk.atShop("DELETE FROM item");
        return eventually([&] { return desk.cells("legend", 1) == "0;2" && backlog(desk) == 2; });
    }

private slots:
    void cleanup() { QSettings().clear(); }

    void theHolderOfAQueueAndTheSlowestWireAreNamed() {
        Watch desk;
        QVERIFY(holdBack(desk));
        QVERIFY(!plot(desk, 0).content().lines.back().disabled.empty());
        QVERIFY(eventually([&] { return desk.label("statusLine").startsWith("relay_to_target is "); }));
        QVERIFY(desk.label("statusLine").endsWith("It is switched off."));
        desk.tap("showHoldup");
        QVERIFY(desk.workspace.document().selection() == Names{Watch::lastWire});
        desk.tap("inBytes");
        QVERIFY(eventually([&] { return backlog(desk) > 2; }));
        desk.tap("viewStaleness");
        QVERIFY(eventually([&] { return peak(desk, 0, "shop → target_apply") >= 1; }));
        desk.tap("viewQueues");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("legend", 2), "relay_to_target;relay_to_target;—", patience);
        QVERIFY(eventually([&] { return peak(desk, 0, "relay") > 0; }));
    }

    void aFailedTargetShowsOnItsWireInTheDefaultChartAndAtTheFoot() {
        Watch desk;
        QVERIFY(eventually([&] { return desk.label("statusLine").contains("The copy from shop has ended"); }));
        QVERIFY(desk.label("statusLine").endsWith("Tables: 1. Rows: 2."));
        desk.atTarget("INSERT INTO item VALUES (3, 'in the way')");
        desk.atShop("INSERT INTO item VALUES (3, 'cog')");
        const auto wire = [&] { return desk.canvas().mirror().badge(Watch::lastWire)->look(); };
        QTRY_COMPARE_WITH_TIMEOUT(wire().holdup.word, "Target: failed", patience);
        QCOMPARE(wire().headline, "1");
        QVERIFY(wire().detail.word.startsWith("lag "));
        desk.atShop("INSERT INTO item(name) VALUES ('d'), ('e'), ('f'), ('g'), ('h')");
        QTRY_COMPARE_WITH_TIMEOUT(wire().headline, "6", patience);

        desk.click(desk.switchOf("shop_to_relay"));
        QVERIFY(eventually([&] { return desk.workspace.conditionOf("shop_to_relay").state == State::Disabled; }));
        desk.atShop("DELETE FROM item WHERE id > 6");
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, "target"), 8.0, patience);
        QVERIFY(eventually([&] {
            return peak(desk, 1, "target") > 1 &&
                   desk.label("statusLine").startsWith("target_apply has failed, and is ");
        }));
        QVERIFY(desk.canvas().mirror().node("target")->look().parts.startsWith("8 waiting · lag "));
        QCOMPARE(desk.cells("legend"), "target|8");
    }

    void aRangeIsDraggedOrTyped() {
        Watch desk;
        const ChartTimeline& timeline = desk.window.findChild<Charts*>()->timeline();
        desk.type("chartsRange", "45m");
        QVERIFY(timeline.isLive() && timeline.length() == 45 * 60);
        Plot& chart = plot(desk, 1);
        QTRY_COMPARE_WITH_TIMEOUT(std::lround(chart.content().span.length()), 45 * 60, patience);
        const TimeSpan wanted{chart.crosshair().timeAt(100), chart.crosshair().timeAt(160)};
        QTest::mousePress(&chart, Qt::LeftButton, {}, {160, 40});
        QMouseEvent move(QEvent::MouseMove, QPoint(100, 40), QPoint(), Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&chart, &move);
        QTest::mouseRelease(&chart, Qt::LeftButton, {}, {100, 40});
        QVERIFY(!timeline.isLive() && timeline.span() == wanted);
        desk.type("chartsRange", "soon");
        QVERIFY(timeline.span() == wanted && desk.find<QLineEdit>("chartsRange").text() == "soon");
        desk.trigger("shorter");
        QCOMPARE(timeline.length(), 60.0);
    }

    void aTypedRangeIsTheLatestThatHasBegun() {
        const auto at = [](const char* text) {
            return static_cast<double>(QDateTime::fromString(text, "yyyy-MM-dd HH:mm").toSecsSinceEpoch());
        };
        const double now = at("2027-01-02 10:00");
        QVERIFY(parseRange("9:00-9:30", now) == TimeSpan({at("2027-01-02 09:00"), at("2027-01-02 09:30")}));
        QVERIFY(parseRange("23：00 – 1:00", now) == TimeSpan({at("2027-01-01 23:00"), at("2027-01-02 01:00")}));
        QVERIFY(parseRange("12-31 to 01-05", now) == TimeSpan({at("2026-12-31 00:00"), now}));
        QVERIFY(parseRange("2 h", now) == TimeSpan({now - 7200, now}));
        for (const char* wrong : {"", "0s", "9:00", "25:00 - 26:00", "2027-02-01 - 2027-02-02", "9:00 - 9:00"}) {
            QVERIFY2(!parseRange(wrong, now), wrong);
        }
    }

    void aForecastDoesNotFlattenThePast() {
        Plot chart;
        chart.setContent(
            {.span = {0, 20}, .lines = {{.points = {{0, 0}, {10, 100}}, .expected = {{10, 100}, {20, 1e6}}}}});
        QVERIFY(drawnTop(chart) > 100 && drawnTop(chart) < 200);
    }

    void theCrosshairIsLinkedAndTheLegendIsolates() {
        Watch desk;
        QVERIFY(holdBack(desk));
        QTest::keyClick(&plot(desk, 1), Qt::Key_Right);
        QVERIFY(eventually([&] { return plot(desk, 0).crosshair().text().contains("relay_to_target: 2"); }));
        QCOMPARE(plot(desk, 2).crosshair().time(), plot(desk, 1).pointedTime());
        desk.clickCell("legend", 0, 0);
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, Watch::lastWire), -1.0, patience);
        QVERIFY(desk.workspace.document().selection() == Names{"shop_to_relay"});
        desk.clickCell("legend", 0, 0);
        QTRY_COMPARE_WITH_TIMEOUT(backlog(desk), 2.0, patience);
    }

    void whatAnEngineStoredLongAgoIsCharted() {
        Desk desk;
        const std::filesystem::path state = stateFolderOf(desk.openChain());
        createPrivateFolder(state);
        {
            redoweave::MetricsHistory history(state);
            for (const int days : {20, 10}) {
                Snapshot snapshot{Clock::system().now() - std::chrono::days(days), true};
                snapshot.propagations[Watch::lastWire].backlog.messages = days;
                history.record(snapshot);
                snapshot.time += std::chrono::seconds(5);
                history.record(snapshot);
            }
        }
        desk.clickOn("viewPropagations");
        ChartTimeline& timeline = desk.window.findChild<Charts*>()->timeline();
        timeline.setLength(ChartTimeline::lengths.back());
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, Watch::lastWire), 20.0, patience);
        const std::vector<double> values = drawnValues(plot(desk, 0), Watch::lastWire);
        QCOMPARE(std::count_if(values.begin(), values.end(), [](double value) { return std::isnan(value); }), 1);
        desk.trigger("shorter");
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, Watch::lastWire), -1.0, patience);
        desk.trigger("earlier");
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, Watch::lastWire), 10.0, patience);
        QVERIFY(!timeline.isLive());
        desk.trigger("live");
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, Watch::lastWire), -1.0, patience);
    }

    void historySurvivesARestartOfTheWindow() {
        Watch desk;
        QVERIFY(holdBack(desk));
        QVERIFY(eventually([&] { return peak(desk, 1, Watch::lastWire) > 3; }));
        QVERIFY(desk.stop());
        Desk later;
        later.clickOn("viewPropagations");
        later.window.open(QString::fromStdString(desk.topology().file), false);
        QTRY_COMPARE_WITH_TIMEOUT(backlog(later), 2.0, patience);
        QVERIFY(!plot(later, 0).content().lines.back().disabled.empty());
    }

    void ofManyWiresTheSelectedAndTheHighestAreDrawn() {
        Desk desk;
        std::string text = "format = 1\n[node.hub]\n";
        for (int i = 0; i < 30; ++i) {
            text += QString("[node.n%1]\n[propagation.w%1]\nfrom = 'hub'\nto = 'n%1'\n").arg(i).toStdString();
        }
        desk.openText(text);
        createPrivateFolder(stateFolderOf(desk.topology().file));
        {
            redoweave::MetricsHistory history(stateFolderOf(desk.topology().file));
            for (const int ago : {125, 120}) {
                Snapshot snapshot{Clock::system().now() - std::chrono::seconds(ago), true};
                for (int i = 0; i < 30; ++i) {
                    snapshot.propagations["w" + std::to_string(i)].backlog.messages = i;
                }
                history.record(snapshot);
            }
        }
        desk.clickOn("viewPropagations");
        desk.trigger("longer");
        desk.workspace.document().select({"w3"});
        QTRY_COMPARE_WITH_TIMEOUT(peak(desk, 0, "w23"), 23.0, patience);
        QCOMPARE(peak(desk, 0, "w22"), -1.0);
        QCOMPARE(peak(desk, 0, "w3"), 3.0);
    }

    void chartsAreExported() {
        Watch desk;
        QVERIFY(holdBack(desk));
        desk.willAnswer(QString::fromStdString(desk.folder / "out.csv"));
        desk.trigger("chartsCsv");
        const QString csv = QString::fromStdString(readFile(desk.folder / "out.csv"));
        QVERIFY(csv.contains("time,element,origin,metric,value\r\n"));
        QVERIFY(csv.contains("Z,\"relay_to_target\",\"\",backlog_messages,2\r\n"));
        desk.willAnswer(QString::fromStdString(desk.folder / "out.png"));
        desk.trigger("chartsPng");
        QVERIFY(QImage(QString::fromStdString(desk.folder / "out.png")).width() > 3 * plot(desk, 0).width());
    }

    void noCellCanBecomeAFormula() {
        for (const char* text : {"=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =1", "＝1"}) {
            QCOMPARE(csvCell(text), "\"'" + QString(text) + '"');
        }
        QCOMPARE(csvCell("a\",=1"), "\"a\"\",=1\"");
        QCOMPARE(csvCell(""), "\"\"");
    }
};

REDOWEAVE_SUITE(ChartsTest)
#include "ChartsTest.moc"
