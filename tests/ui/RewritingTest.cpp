#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Looks.h"
#include "ui/session/AlarmDetector.h"

#include <QPushButton>
#include <QToolButton>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Rules that are edited while a target holds its copy, in the window, on a real engine.
class RewritingTest : public QObject {
    Q_OBJECT

private slots:
    void aNarrowerRuleShowsEverywhereUntilTheTargetIsRewritten() {
        Watch desk("include = [{ table = 'item', subset = 'id < 9' }]\n");
        const auto shows = [&](const QString& text) { return desk.visibleText().remove(QChar(0x200b)).contains(text); };
        const auto mark = [&] { return lookOf(desk.workspace, *named(desk.topology().nodes, "target")).mark.word; };
        QVERIFY(desk.caughtUp());
        emit desk.workspace.fieldWanted("shop_capture", "include", 0);
        desk.type("shop_capture.include.0.subset", "id = 1");
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QToolButton>("draft").toolTip().contains("Restarts shop_capture"), patience);
        desk.trigger("apply");
        desk.show("target_apply", "switch");
        QVERIFY(eventually([&] { return shows("Table \"item\" may still hold rows from \"shop\""); }));
        QVERIFY(eventually([&] { return mark() == "Needs attention"; }));
        QCOMPARE(AlarmDetector().update(desk.topology(), desk.workspace.snapshot()).size(), 1U);

        desk.willAnswer("Rewrite");
        for (QPushButton* button : desk.window.findChildren<QPushButton*>()) {
            if (button->isVisible() && button->text() == "Rewrite") {
                button->click();
                break;
            }
        }
        QTRY_COMPARE_WITH_TIMEOUT(queryRows(desk.folder / "target.db", "SELECT id FROM item"), QStringList("1"),
                                  patience);
        QVERIFY(eventually([&] { return mark() == "Running" && !shows("may still hold"); }));
    }
};

REDOWEAVE_SUITE(RewritingTest)
#include "RewritingTest.moc"
