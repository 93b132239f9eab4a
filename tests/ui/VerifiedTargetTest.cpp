#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Looks.h"
#include "ui/session/AlarmDetector.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// A target's verification in the window, on a real engine.
class VerifiedTargetTest : public QObject {
    Q_OBJECT

private slots:
    void aFindingShowsEverywhereUntilItIsRepaired() {
        Watch desk;
        const auto shows = [&](const QString& text) {
            return eventually([&] { return desk.visibleText().remove(QChar(0x200b)).contains(text); });
        };
        const auto mark = [&] { return lookOf(desk.workspace, *named(desk.topology().nodes, "target")).mark.word; };
        QVERIFY(desk.caughtUp());
        desk.show("target_apply", "switch");
        QVERIFY(shows("Not yet"));

        desk.atTarget("DELETE FROM item WHERE id = 2");
        desk.trigger("comparisons");
        desk.tap("startCompare");
        QVERIFY(shows("Differs, "));
        QVERIFY(shows("Missing: 1 · different: 0 · extra: 0"));
        QVERIFY(shows("Table \"item\" differs from its origin."));
        QCOMPARE(mark(), "Differs");
        QCOMPARE(AlarmDetector().update(desk.topology(), desk.workspace.snapshot()).size(), 1U);

        desk.willAnswer("Repair");
        desk.tap("repair");
        QVERIFY(shows("Equal, "));
        QCOMPARE(mark(), "Running");
    }
};

REDOWEAVE_SUITE(VerifiedTargetTest)
#include "VerifiedTargetTest.moc"
