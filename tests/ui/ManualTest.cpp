#include "ui/window/Manual.h"

#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"

#include <QLineEdit>
#include <QTextBlock>
#include <QTextBrowser>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void f1OpensThePageOfWhatHasTheFocus() {
        Desk desk;
        desk.openChain();
        desk.trigger("errors");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_F1);
        const auto& text = desk.find<QTextBrowser>("manualText");
        QCOMPARE(text.source().fileName(), "monitoring.md");
        QCOMPARE(text.textCursor().block().text(), "Errors");
        QVERIFY(text.viewport()->rect().contains(text.cursorRect()));
    }

    void everyPartOfTheWindowHasAPageThatExists() {
        Desk desk;
        desk.openChain();
        desk.show("shop_to_relay", "include");
        desk.trigger("mapping");
        Manual manual(nullptr);
        const QStringList pages = distinct(toQtList(desk.window.findChildren<QWidget*>(), Manual::pageFor));
        QVERIFY(pages.size() >= 13 && pages.contains("rules.md"));
        for (const QString& page : pages + QStringList{"../README.md", "mapping.md#rehearsal", "rules.md#schedules",
                                                       "conflicts.md#handlers"}) {
            QVERIFY2(manual.turnTo(page), qPrintable(page));
        }
        QVERIFY(!manual.turnTo("window.md#no-such-heading"));
    }

    void f2Renames() {
        Desk desk;
        desk.openChain();
        desk.click(desk.pointOf("relay"));
        Desk::settle();
        QTest::keyClick(&desk.canvas(), Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), "hub");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QCOMPARE(desk.topology().nodes.at(1).name, "hub");
    }
};

REDOWEAVE_SUITE(ManualTest)
#include "ManualTest.moc"
