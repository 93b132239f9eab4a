#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/document/Pieces.h"
#include "ui/window/DraftList.h"

#include <QLineEdit>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

namespace {

/// Switches the last wire off, and has two messages wait for it.
bool holdTwo(Watch& desk) {
    const auto wire = [&] { return desk.workspace.snapshot().propagations.at(Watch::lastWire); };
    desk.workspace.setSwitch(Watch::lastWire, false);
    if (!eventually([&] { return !wire().enabled; })) {
        return false;
    }
    desk.atShop("INSERT INTO item(name) VALUES ('c'), ('d')");
    return eventually([&] { return wire().backlog.messages == 2; });
}

} // namespace

class RetiringTest : public QObject {
    Q_OBJECT

private slots:
    void aRenamedElementKeepsItsBacklogAndItsSwitch() {
        Watch desk;
        QVERIFY(holdTwo(desk));
        desk.show(Watch::lastWire, "name");
        desk.type("relay_to_target.name", "out");
        desk.show("shop", "name");
        desk.type("shop.name", "first");
        desk.type("first.name", "till");
        QCOMPARE(desk.find<QLineEdit>("till.stored_as").text(), "shop");
        QTRY_COMPARE(DraftList(desk.workspace).lines(3), QStringList("Renames out, till"));
        desk.trigger("apply");
        QVERIFY(eventually([&] { return desk.workspace.snapshot().queues.contains("till"); }));
        QCOMPARE(desk.asked(), QStringList());
        const PropagationStatus wire = desk.workspace.snapshot().propagations.at("out");
        QVERIFY(!wire.enabled && wire.backlog.messages == 2);
        desk.workspace.setSwitch("out", true);
        QVERIFY(desk.caughtUp());
    }

    void aNewElementDoesNotTakeOverTheStateOfARenamedOne() {
        Watch desk;
        desk.show("relay", "name");
        desk.type("relay.name", "depot");
        Document& document = desk.workspace.document();
        document.edit("paste", [](Topology& draft) { insertPiece(draft, pieceOf(draft, {"depot"}), std::nullopt); });
        QCOMPARE(named(desk.topology().nodes, "depot2")->storedAs, "");
        desk.show("depot2", "name");
        desk.type("depot2.name", "relay");
        QCOMPARE(named(desk.topology().nodes, "relay")->storedAs, "relay2");
    }

    void anEditThatWasSavedWhileStoppedAsksBeforeItDiscards() {
        Watch desk;
        QVERIFY(holdTwo(desk));
        QVERIFY(desk.stop());
        desk.workspace.document().select({"target"});
        desk.trigger("delete");
        desk.trigger("save");
        QVERIFY(eventually([&] { return !desk.workspace.monitor().topology().hasName("target"); }));
        desk.willAnswer("Discard");
        desk.trigger("start");
        QVERIFY(eventually([&] { return desk.workspace.monitor().isRunning(); }));
        QVERIFY(desk.asked().value(0).contains("shop_capture → target_apply: 2"));
    }

    void aNodeIsRetiredOnceItHasDrained() {
        Watch desk;
        QVERIFY(holdTwo(desk));
        desk.workspace.document().select({"target"});
        desk.trigger("retire");
        desk.press("Retire");
        QVERIFY(eventually([&] { return desk.cells("undelivered") == "shop_capture|target_apply|2|0"; }));
        desk.workspace.setSwitch(Watch::lastWire, true);
        QVERIFY(eventually([&] { return desk.label("retireResult") == "target has been retired."; }));
        QVERIFY(desk.caughtUp());
        QVERIFY(eventually([&] { return !desk.topology().hasName("target"); }));
        QVERIFY(!desk.workspace.document().isModified());
    }

    void whatDoesNotDrainCanBeDiscarded() {
        Watch desk;
        QVERIFY(holdTwo(desk));
        desk.workspace.document().select({"shop"});
        desk.trigger("retire");
        desk.press("Retire");
        desk.press("Discard the rest");
        QVERIFY(eventually([&] { return desk.label("retireResult").contains("these were discarded"); }));
        QCOMPARE(desk.cells("undelivered", 2), "2");
        QVERIFY(!readTopology(desk.topology().file).topology.hasName("shop"));
    }
};

REDOWEAVE_SUITE(RetiringTest)
#include "RetiringTest.moc"
