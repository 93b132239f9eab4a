#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/widgets/ChangeDiffView.h"
#include "ui/widgets/TableView.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// The Errors and Conflicts panes on a real engine.
class ErrorsPaneTest : public QObject {
    Q_OBJECT

    static constexpr const char* clash = "id|1|1|1;name|'anvil'|'theirs'|'<b>ours</b>'";

    /// Both sides rename item 1, in a transaction that also adds item 3.
    static bool causeConflict(Watch& desk) {
        desk.atTarget("UPDATE item SET name = '<b>ours</b>' WHERE id = 1");
        desk.atShop("BEGIN; INSERT INTO item VALUES (3, 'cog'); UPDATE item SET name = 'theirs' WHERE id = 1; COMMIT");
        desk.trigger("errors");
        return eventually([&] { return desk.cells("errorValues") == clash; });
    }

    static void editValue(const Watch& desk, int column, const QString& text) {
        TableView& values = desk.table("errorValues");
        values.edit(values.model()->index(1, column));
        auto* editor = values.findChild<QLineEdit*>();
        editor->setText(text);
        QTest::keyClick(editor, Qt::Key_Return);
        Desk::settle();
    }

    static void chooseHandler(const Watch& desk, const QString& text) {
        desk.press("Always…");
        auto& menu = desk.find<QMenu>("handlers");
        for (QAction* action : menu.actions()) {
            if (action->text() == text) {
                action->trigger();
            }
        }
        menu.close();
        Desk::settle();
    }

private slots:
    void anErrorShowsItsValuesAndWaitsUntilItIsMended() {
        Watch desk;
        QVERIFY(causeConflict(desk));
        QVERIFY(desk.tabTitles().contains("Errors (1)"));
        const QAbstractItemModel& values = *desk.table("errorValues").model();
        QVERIFY(values.index(1, 3).data(Qt::BackgroundRole).isValid());
        QVERIFY(!values.index(0, 3).data(Qt::BackgroundRole).isValid());
        QVERIFY(values.index(1, 3).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;ours"));
        auto& changes = desk.find<QComboBox>("errorChanges");
        QCOMPARE(changes.count(), 2);
        QTest::keyClick(&changes, changes.currentIndex() == 0 ? Qt::Key_Down : Qt::Key_Up);
        QCOMPARE(desk.cells("errorValues", 2), "3;'cog'");

        desk.press("Retry");
        QVERIFY(eventually([&] { return desk.label("errorMessage").startsWith("It failed again."); }));
        desk.atTarget("UPDATE item SET name = 'anvil' WHERE id = 1");
        desk.press("Retry");
        QVERIFY(desk.caughtUp());
        QVERIFY(eventually([&] { return desk.cells("errors").isEmpty() && !desk.tabTitles().contains("Errors ("); }));
    }

    void eitherSideCanWinAndTheLoserIsOnRecord_data() {
        QTest::addColumn<QString>("button");
        QTest::addColumn<QString>("kept");
        QTest::addColumn<QString>("record");
        QTest::newRow("theirs") << "Take the source's"
                                << "'theirs'"
                                << "|item|id = 1|source|name = '<b>ours</b>'";
        QTest::newRow("ours") << "Keep the target's"
                              << "'<b>ours</b>'"
                              << "|item|id = 1|target|name = 'theirs'";
    }

    void eitherSideCanWinAndTheLoserIsOnRecord() {
        QFETCH(QString, button);
        QFETCH(QString, kept);
        QFETCH(QString, record);
        Watch desk;
        QVERIFY(causeConflict(desk));
        desk.press(button);
        QTRY_COMPARE_WITH_TIMEOUT(desk.targetRows(), "1," + kept + " 2,'bolt' 3,'cog'", patience);
        desk.trigger("conflicts");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("conflicts").right(record.size()), record, patience);
        QCOMPARE(desk.cells("conflictValues"), clash);
        QVERIFY(desk.tabTitles().contains("Conflicts (1)"));
        desk.willAnswer("Clear");
        desk.tap("clearConflicts");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("conflicts"), "", patience);
    }

    void valuesAreEditedAndRetried() {
        Watch desk;
        QVERIFY(causeConflict(desk));
        editValue(desk, 2, "'unclosed");
        QVERIFY(desk.label("errorCause").startsWith("That is not a value."));
        QCOMPARE(desk.cells("errorValues"), clash);
        editValue(desk, 1, "'<b>ours</b>'");
        editValue(desk, 2, "both");
        desk.press("Retry with edits");
        QTRY_COMPARE_WITH_TIMEOUT(desk.targetRows(), "1,'both' 2,'bolt' 3,'cog'", patience);
    }

    void deletingAsksFirstAndWorksWithNoEngine() {
        Watch desk;
        QVERIFY(causeConflict(desk));
        QVERIFY(desk.stop());
        desk.willAnswer("Cancel");
        desk.press("Delete…");
        desk.willAnswer("Delete");
        desk.press("Delete…");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("errors"), "", patience);
        QCOMPARE(desk.asked().size(), 2);
        QCOMPARE(desk.targetRows(), "1,'<b>ours</b>' 2,'bolt'");
    }

    void aDecisionBecomesAHandler_data() {
        QTest::addColumn<bool>("running");
        QTest::newRow("running") << true;
        QTest::newRow("stopped") << false;
    }

    void aDecisionBecomesAHandler() {
        QFETCH(bool, running);
        Watch desk;
        QVERIFY(causeConflict(desk));
        QVERIFY(running || desk.stop());
        chooseHandler(desk, "Always keep the target's in item");
        QVERIFY(desk.label("errorMessage").contains("in the draft"));
        desk.trigger("undo");
        QVERIFY(desk.topology().applies.front().conflicts.empty());
        QCOMPARE(desk.label("errorMessage"), "");

        chooseHandler(desk, "Always take the source's in item");
        QVERIFY((desk.topology().applies.front().conflicts == std::vector{ConflictHandler{"item"}}));
        desk.press(running ? "Apply and retry" : "Save and retry");
        QVERIFY(desk.caughtUp());
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("errors"), "", patience);
    }

    void aLiteralReadsBackAsItsValue() {
        using enum LoggedValue::Form;
        for (const LoggedValue& value : std::vector<LoggedValue>{{"c", Null, ""},
                                                                 {"c", Integer, "-9223372036854775808"},
                                                                 {"c", Real, "1e+300"},
                                                                 {"c", Real, "2.0"},
                                                                 {"c", Text, "NULL"},
                                                                 {"c", Text, ""},
                                                                 {"c", Text, std::string(" it's\n'' \0中", 13)},
                                                                 {"c", Blob, "00ff"},
                                                                 {"c", RawText, "c3"}}) {
            const LoggedValue back = parseLiteral("c", QString::fromStdString(literalOf(value))).value();
            QCOMPARE(back.form, value.form);
            QCOMPARE(back.text, value.text);
        }
        for (const char* bad : {"9223372036854775808", "1e999", "'", "'a'b'", "x'0'", "x'zz'"}) {
            QVERIFY2(!parseLiteral("c", bad), bad);
        }
    }
};

REDOWEAVE_SUITE(ErrorsPaneTest)
#include "ErrorsPaneTest.moc"
