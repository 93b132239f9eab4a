#include "engine/features/check/Check.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/document/Bypass.h"
#include "ui/session/Diagnosis.h"

#include <QMenu>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Split, merge, rewind and bypass, as a user reaches them.
class ReroutingTest : public QObject {
    Q_OBJECT

    static Topology chain(const std::string& in, const std::string& out) {
        return parseTopology("format = 1\n[node.a]\nsqlite = 'a.db'\n[node.hub]\n[node.b]\nsqlite = 'b.db'\n"
                             "[capture.c]\nnode = 'a'\n[apply.p]\nnode = 'b'\n"
                             "[propagation.in]\nfrom = 'a'\nto = 'hub'\n" +
                                 in + "\n[propagation.out]\nfrom = 'hub'\nto = 'b'\n" + out,
                             "/t.toml")
            .topology;
    }

    static bool holdBack(Watch& desk) {
        desk.workspace.setSwitch(Watch::lastWire, false);
        if (!eventually([&] { return !desk.workspace.switchOf(Watch::lastWire).pending; })) {
            return false;
        }
        desk.atShop("INSERT INTO item VALUES (3, 'cog')");
        return eventually(
            [&] { return desk.workspace.snapshot().propagations.at(Watch::lastWire).backlog.messages == 1; });
    }

private slots:
    void aBypassCombinesWhatItCan_data() {
        QTest::addColumn<QString>("in");
        QTest::addColumn<QString>("out");
        QTest::addColumn<QString>("joined");
        const QString nightly = "schedule = { duration = '1h', every = '1d' }\n";
        const QString subset = "include = [{ table = 't', subset = 'x > 1' }]\n";
        QTest::newRow("rules and a schedule") << subset << nightly << subset + nightly;
        QTest::newRow("negative rules add up")
            << "exclude = [{ table = 'x' }]" << subset + "exclude = [{ table = 'y' }]"
            << subset + "exclude = [{ table = 'x' }, { table = 'y' }]";
        QTest::newRow("rules after a subset") << subset << "exclude = [{ operations = ['delete'] }]"
                                              << "";
        QTest::newRow("two positive sets") << "include = [{ table = 't*' }]" << subset << "";
        QTest::newRow("two schedules") << nightly << "schedule = { latency = '3s' }"
                                       << "";
    }

    void aBypassCombinesWhatItCan() {
        QFETCH(QString, in);
        QFETCH(QString, out);
        QFETCH(QString, joined);
        Topology topology = chain(in.toStdString(), out.toStdString());
        std::vector<PropagationSpec> expected = topology.propagations;
        if (!joined.isEmpty()) {
            expected = {chain(joined.toStdString(), {}).propagations.front()};
        }
        QVERIFY(isIntermediate(topology, "hub") && !isIntermediate(topology, "b"));
        QCOMPARE(bypassNode(topology, "hub").size(), joined.isEmpty() ? 1 : 0);
        QCOMPARE(topology.propagations.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            QVERIFY(topology.propagations[i].rules == expected[i].rules);
            QVERIFY(topology.propagations[i].schedule == expected[i].schedule);
        }
        QCOMPARE(topology.propagations.front().from + topology.propagations.back().to, "ab");
        QVERIFY(!topology.hasName("hub") && !hasErrors(checkStructure(topology)));
    }

    void aBypassIsOneStepAndLosesNothing() {
        Watch desk;
        QVERIFY(holdBack(desk));
        const Topology before = desk.topology();
        const QPoint place = desk.pointOf("relay");
        QTest::mouseClick(desk.canvas().viewport(), Qt::RightButton, {}, place);
        emit desk.canvas().customContextMenuRequested(place);
        auto& menu = desk.find<QMenu>("canvasMenu");
        QVERIFY(menu.actions().contains(&desk.action("bypass")) && !menu.actions().contains(&desk.action("split")));
        menu.close();
        desk.trigger("bypass");
        desk.trigger("undo");
        QVERIFY(desk.topology() == before);
        desk.trigger("redo");
        desk.willAnswer("Go on");
        desk.trigger("apply");
        QVERIFY(desk.caughtUp());
        QVERIFY(desk.asked().back().startsWith("Go on without relay?"));
    }

    void aSlowDestinationIsSplitOffAndMergedBack() {
        Watch desk("[node.fast]\nsqlite = 'fast.db'\n[apply.fast_apply]\nnode = 'fast'\n"
                   "[propagation.relay_to_fast]\nfrom = 'relay'\nto = 'fast'\n");
        QVERIFY(holdBack(desk));
        const auto holders = [&](const std::string& queue) {
            return toQtList(holdersOf(desk.topology(), desk.workspace.snapshot(), queue)).join(' ');
        };
        desk.tap("splitHoldup");
        QVERIFY(eventually([&] { return desk.canvas().mirror().badge(Watch::lastWire)->look().split; }));
        QTRY_COMPARE_WITH_TIMEOUT(holders("shop"), "", patience);
        QTRY_COMPARE_WITH_TIMEOUT(holders("shop/relay_to_target"), Watch::lastWire, patience);
        desk.tap("viewQueues");
        QVERIFY(eventually([&] { return desk.cells("legend", 0).contains("shop/relay_to_target"); }));

        desk.show(Watch::lastWire, "name");
        desk.press("Merge back");
        QTRY_COMPARE_WITH_TIMEOUT(holders("shop"), Watch::lastWire, patience);
        desk.trigger("flip");
        QVERIFY(desk.caughtUp());
    }

    void aRowOfTheLogRewindsItsCapture() {
        Watch desk;
        desk.atShop("INSERT INTO item VALUES (3, 'cog')");
        desk.atShop("INSERT INTO item VALUES (4, 'nut')");
        QVERIFY(desk.caughtUp());
        desk.trigger("log");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("log", 2), "item;item", patience);
        const std::string before = std::to_string(desk.cells("log", 0).section(';', 0, 0).toULongLong() - 1);
        desk.clickCell("log", 0, 0);
        desk.willAnswer("Rewind");
        desk.tap("logRewind");
        QVERIFY(eventually([&] {
            const std::vector<Event>& events = desk.workspace.snapshot().events;
            return std::any_of(events.begin(), events.end(), [&](const Event& event) {
                return event.notice && event.notice->code == "rewound" && event.notice->arguments.at(0) == before;
            });
        }));
        desk.workspace.document().select({"shop"});
        desk.willAnswer("Rewind");
        desk.trigger("rewind");
        desk.atShop("DELETE FROM item WHERE id = 3");
        QVERIFY(desk.caughtUp());
        QCOMPARE(desk.asked().size(), 2);
    }
};

REDOWEAVE_SUITE(ReroutingTest)
#include "ReroutingTest.moc"
