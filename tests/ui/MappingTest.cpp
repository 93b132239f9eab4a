#include "engine/platform/File.h"
#include "engine/rules/KeyedHash.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/document/MappingEdits.h"
#include "ui/widgets/TableView.h"
#include "ui/window/Welcome.h"

#include <QDialog>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

class MappingTest : public QObject {
    Q_OBJECT

    static QString textOf(const Desk& desk, const char* table) {
        const QAbstractItemModel& model = *desk.find<TableView>(table).model();
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            QStringList cells;
            for (int place = 0; place < model.columnCount(); ++place) {
                cells << model.index(row, place).data().toString();
            }
            rows << cells.join(',');
        }
        return rows.join(' ');
    }

    /// With `onTick`, on the box at the cell's left.
    static void click(const Desk& desk, const char* table, int row, bool onTick = false) {
        const auto& view = desk.find<TableView>(table);
        const QRect cell = view.visualRect(view.model()->index(row, 0));
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          onTick ? QPoint(cell.left() + 13, cell.center().y()) : cell.center());
        Desk::settle();
    }

    static void doubleClick(const Desk& desk, QPoint place) {
        desk.click(place);
        QTest::mouseDClick(desk.canvas().viewport(), Qt::LeftButton, {}, place);
        Desk::settle();
    }

    static Topology withRules(const std::string& include) {
        return parseTopology("format = 1\n[propagation.w]\nfrom = 'a'\nto = 'b'\n" + include, {}).topology;
    }

private slots:
    void whatIsShownIsWhatArrives() {
        Desk desk;
        runSql(desk.folder / "shop.db", R"(CREATE TABLE buyer(id INTEGER PRIMARY KEY, land TEXT, card TEXT, fax TEXT);
            CREATE TABLE sale(id INTEGER PRIMARY KEY, buyer INT REFERENCES buyer); INSERT INTO sale VALUES (1, 1), (2, 2);
            INSERT INTO buyer VALUES (1, 'BR', '4111222233334444', 'f'), (2, 'DE', '123', 'g'))");
        desk.openChain();
        doubleClick(desk, desk.pointOf("target"));
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "mappedTables"), "buyer,2 item,2 sale,2", patience);
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "rowsAfter"), "1,BR,4111222233334444,f 2,DE,123,g", patience);

        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QLineEdit>("mappingSubset").isEnabled(), patience);
        click(desk, "mappedColumns", 2);
        desk.press("Keep the last four");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "rowsAfter"), "1,BR,****4444,f 2,DE,****,g", patience);
        click(desk, "mappedColumns", 3);
        desk.press("Hide");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "rowsAfter"), "1,BR,****4444 2,DE,****", patience);
        QAbstractItemModel& grid = *desk.find<TableView>("mappedColumns").model();
        grid.setData(grid.index(1, 3), "country");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(desk, "mappedColumns").contains("land,TEXT,,country,TEXT"), patience);

        const Topology untyped = desk.topology();
        QTest::keyClicks(&desk.find<QLineEdit>("mappingSubset"), "land = 'BR'");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "rowsBefore"), "1,BR,4111222233334444,f", patience);
        QVERIFY(desk.topology() == untyped);
        QTest::keyClick(&desk.find<QLineEdit>("mappingSubset"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(desk.visibleText().contains("refer by buyer to one that does not: 1."), patience);
        click(desk, "mappedTables", 2, true);
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "mappedTables"), "buyer,1 of 2 item,2 sale,", patience);

        desk.press("Close");
        desk.trigger("start");
        QTRY_COMPARE_WITH_TIMEOUT(
            queryRows(desk.folder / "target.db", "SELECT country, *, (SELECT count(*) FROM item) FROM buyer"),
            QStringList{"'BR',1,'BR','****4444',2"}, patience);
    }

    /// From the start page, with a file that is not yet in WAL mode.
    void threeTablesOneCountryAndAHashTakeElevenGestures() {
        Desk desk;
        runSql(desk.folder / "shop.db",
               R"(PRAGMA journal_mode = DELETE; CREATE TABLE buyer(id INTEGER PRIMARY KEY, land TEXT, mail TEXT UNIQUE);
            CREATE TABLE sale(id INTEGER PRIMARY KEY, mail TEXT REFERENCES buyer(MAIL)); CREATE TABLE staff(id INTEGER PRIMARY KEY);
            INSERT INTO buyer VALUES (1, 'BR', 'ana@example.com'), (2, 'DE', 'uwe@example.com'); INSERT INTO sale VALUES (1, 'ana@example.com'))");
        QMimeData file;
        file.setUrls({QUrl::fromLocalFile(toQt(desk.folder / "shop.db"))});
        const auto shows = [&](const char* table, const QString& text) {
            return eventually([&] { return textOf(desk, table).contains(text); });
        };
        const auto tick = [&](int row, const QString& then) {
            return click(desk, "mappedTables", row, true), shows("mappedTables", then);
        };
        const std::array<std::function<bool()>, 11> gestures{
            [&] {
                QDragEnterEvent enter({}, Qt::CopyAction, &file, Qt::LeftButton, Qt::NoModifier);
                QDropEvent drop({}, Qt::CopyAction, &file, Qt::LeftButton, Qt::NoModifier);
                QCoreApplication::sendEvent(desk.window.findChild<Welcome*>(), &enter);
                QCoreApplication::sendEvent(desk.window.findChild<Welcome*>(), &drop);
                return eventually([&] { return desk.topology().hasName("shop"); });
            },
            [&] { return doubleClick(desk, desk.pointOf("target")), shows("mappedTables", "staff,0"); },
            [&] { return desk.clickOn("mappingNone"), shows("mappedTables", "buyer, item, sale, staff,"); },
            [&] { return tick(1, "item,2"); },
            [&] { return tick(2, "sale,1"); },
            [&] {
                return tick(0, "buyer,2") && eventually([&] {
                           return desk.find<QLineEdit>("mappingSubset").isEnabled() &&
                                  textOf(desk, "rowsAfter").contains("DE");
                       });
            },
            [&] { return desk.type("mappingSubset", "land = 'BR'"), shows("mappedTables", "1 of 2"); },
            [&] { return click(desk, "mappedColumns", 2), true; },
            [&] {
                return desk.press("Hash"),
                       shows("mappedColumns", "mail,TEXT,Hash") && !textOf(desk, "rowsAfter").contains('@');
            },
            [&] { return desk.willAnswer(toQt(desk.folder / "drawn.toml")), desk.clickOn("mappingStart"), true; },
            [&] { return eventually([&] { return desk.workspace.monitor().isRunning(); }); }}; // The file's name.
        for (const std::function<bool()>& gesture : gestures) {
            QVERIFY2(gesture(), qPrintable(QString::number(&gesture - gestures.data() + 1)));
        }
        QTRY_COMPARE_WITH_TIMEOUT(
            queryRows(desk.folder / "target.db",
                      "SELECT land, length(mail), (SELECT count(*) FROM item) FROM buyer JOIN sale USING (mail)"),
            QStringList{"'BR',32,2"}, patience);
        const PropagationSpec& wire = desk.topology().propagations.front();
        const std::string secret = readFile(HashKey::fileOf(hashKeysIn(desk.topology(), wire.name, wire.rules).at(0)));
        QCOMPARE(readFile(desk.folder / "drawn.toml").find(secret.substr(0, 16)), std::string::npos);
    }

    void anEditIsRehearsedBeforeItIsActive() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        runSql(desk.folder / "shop.db", "INSERT INTO item VALUES (3, 'cog')");
        QTRY_COMPARE_WITH_TIMEOUT(contents(desk.folder / "target.db"), contents(desk.folder / "shop.db"), patience);
        doubleClick(desk, desk.pointOf("target"));
        QTRY_VERIFY_WITH_TIMEOUT(
            desk.find<QLineEdit>("mappingSubset").isEnabled() && textOf(desk, "rowsAfter").contains("cog"), patience);
        click(desk, "mappedColumns", 1);
        desk.press("Blank");
        QVERIFY(eventually([&] {
            return desk.visibleText().contains("Of the last hour's 1 changes, 1 would arrive with other values. Of the "
                                               "rows at the target, 3 would be rewritten.");
        }));
        desk.clickOn("showRehearsal");
        QCOMPARE(textOf(desk, "rehearsedTables"), "shop → target_apply,item,Column \"name\" is set to NULL.,0,0,3");
        desk.clickOn("mappingStart");
        QVERIFY(eventually(
            [&] { return desk.workspace.draftChanges() == 0 && !desk.visibleText().contains("Rehearsal for"); }));
    }

    void aGroupIsShownByItsFirstMember() {
        Desk desk;
        desk.openText(
            "format = 1\n[node.till]\nsqlite = '{member}.db'\nmembers = ['shop', 'other']\n[capture.c]\nnode = 'till'\n"
            "[node.all]\nsqlite = 'all.db'\n[apply.a]\nnode = 'all'\norigin_column = 'at'\n[propagation.w]\nfrom = "
            "'till'\nto = 'all'\n");
        doubleClick(desk, desk.pointOf("all"));
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QLineEdit>("mappingSubset").isEnabled(), patience);
        desk.type("mappingSubset", "id = 2");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "mappedTables"), "item,1 of 2", patience);
    }

    void aWiresViewEditsThatWireAndNamesAMistake() {
        Desk desk;
        desk.openChain();
        doubleClick(desk, desk.switchOf("shop_to_relay") + QPoint(40, 0));
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "mappedTables"), "item,2", patience);
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QLineEdit>("mappingSubset").isEnabled(), patience);
        desk.type("mappingSubset", "nmae = 'bolt'");
        QTRY_VERIFY_WITH_TIMEOUT(desk.visibleText().contains("uses \"nmae\""), patience);
        desk.type("mappingSubset", "name = 'bolt'");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(desk, "rowsAfter"), "2,bolt", patience);
        QVERIFY(named(desk.topology().propagations, "shop_to_relay")->rules.include.has_value());
    }

    void anEditKeepsAllElseThatTheRulesDo_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after"); // Empty where it is refused.
        const auto add = [](const char* name, const char* before, const char* after) {
            QTest::newRow(name) << before << after;
        };
        add("no rules", "", "include = [{ table = 't', subset = 'x' }, { table = 'u' }]");
        add("its own rule", "include = [{ table = 't', transform = [{ drop_column = 'c' }] }]",
            "include = [{ table = 't', subset = 'x', transform = [{ drop_column = 'c' }] }]");
        add("a pattern that would take the other rows",
            "include = [{ table = '*', transform = [{ drop_column = 'c' }] }]", "");
        add("a rule for some changes", "include = [{ table = 't', operations = ['insert'] }]", "");
    }
    void anEditKeepsAllElseThatTheRulesDo() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        Topology topology = withRules(before.toStdString());
        QCOMPARE(editRuleOf(topology, {"w", "a", "t", {"t", "u"}}, [](Rule& rule) { rule.subset = "x"; }),
                 !after.isEmpty());
        QCOMPARE(formatTopology(topology), formatTopology(withRules((after.isEmpty() ? before : after).toStdString())));
    }

    void aMaskThatATableSharedStaysWithItsOwnRule() {
        Topology topology =
            withRules("include = [{ transform = [{ rename_column = ['c', 'd'] }, { set_column = 'd' }] }]");
        QVERIFY(editRuleOf(topology, {"w", "a", "t"}, [](Rule& rule) { renameColumn(rule, "c", "e"); }));
        QCOMPARE(formatTopology(topology), formatTopology(withRules(R"(include = [
            { table = 't', transform = [{ set_column = 'c' }, { rename_column = ['c', 'e'] }] },
            { transform = [{ rename_column = ['c', 'd'] }, { set_column = 'd' }] }])")));
    }
};

REDOWEAVE_SUITE(MappingTest)
#include "MappingTest.moc"
