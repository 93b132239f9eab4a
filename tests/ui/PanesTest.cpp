#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/features/log/LogPager.h"
#include "ui/widgets/TableView.h"
#include "ui/window/Notifier.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QDBusMessage>
#include <QDBusServer>
#include <QDBusVirtualObject>
#include <QGuiApplication>
#include <QLineEdit>
#include <QRandomGenerator>

#include <mutex>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

namespace {

/// Stands in for a desktop's notification service, on a socket of the test's own.
class FakeDesktop final : public QDBusVirtualObject {
public:
    FakeDesktop() : m_server("unix:tmpdir=" + m_folder.path()) {
        connect(&m_server, &QDBusServer::newConnection, this, [this](QDBusConnection peer) {
            m_ready = peer.registerVirtualObject("/org/freedesktop/Notifications", this);
        });
    }

    [[nodiscard]] QString address() const { return m_server.address(); }
    [[nodiscard]] bool isReady() const { return m_ready; }
    [[nodiscard]] QStringList shown() const {
        const std::scoped_lock lock(m_mutex);
        return m_shown;
    }

    [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& peer) override {
        if (message.member() == "Notify" && message.signature() == "susssasa{sv}i") {
            const std::scoped_lock lock(m_mutex);
            m_shown << message.arguments()[3].toString() + ": " + message.arguments()[4].toString();
            return peer.send(message.createReply(1U));
        }
        return message.member() == "GetCapabilities" && peer.send(message.createReply(QStringList("body-markup")));
    }

private:
    QTemporaryDir m_folder;
    QDBusServer m_server;
    bool m_ready = false;
    mutable std::mutex m_mutex;
    QStringList m_shown;
};

} // namespace

/// The Log, Propagations and Events panes, and notifications, on a real engine.
class PanesTest : public QObject {
    Q_OBJECT

    static int rowsIn(const Watch& desk, const char* table) { return desk.table(table).model()->rowCount(); }

private slots:
    void theLogIsFilteredAndItsSqlRunsAsCopied() {
        Watch desk;
        const QStringList before = contents(desk.folder / "shop.db");
        desk.trigger("log");
        desk.atShop("INSERT INTO item VALUES (3, 'Cog'); UPDATE item SET name = 'gear' WHERE id = 3;"
                    "DELETE FROM item WHERE id = 1; CREATE TABLE other(a); INSERT INTO other VALUES ('cog')");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("log", 3), "insert;update;delete;schema;insert", patience);
        desk.type("logSearch", "cog");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("log", 2), "item;item;other", patience);
        desk.find<QLineEdit>("logSearch").clear();
        desk.find<QComboBox>("logTable").setCurrentText("item");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("log", 3), "insert;update;delete", patience);

        createDatabase(desk.folder / "copy.db", "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT);"
                                                "INSERT INTO item VALUES (1, 'anvil'), (2, 'bolt')");
        desk.clickCell("log", 0, 2);
        desk.clickCell("log", 2, 2, Qt::ShiftModifier);
        QTest::keyClick(&desk.table("log"), Qt::Key_C, Qt::ControlModifier);
        runSql(desk.folder / "copy.db", QGuiApplication::clipboard()->text().toStdString());
        QCOMPARE(queryRows(desk.folder / "copy.db", "SELECT * FROM item"), QStringList({"2,'bolt'", "3,'gear'"}));
        desk.tap("copyUndo");
        runSql(desk.folder / "copy.db", QGuiApplication::clipboard()->text().toStdString());
        QCOMPARE(contents(desk.folder / "copy.db"), before);
    }

    void pagesOfTheLogAreBoundedAndLeaveNothingOut() {
        constexpr int small = 1500;
        constexpr int large = 4000;
        Watch desk;
        std::string script = "PRAGMA synchronous = OFF;";
        for (int i = 0; i < small; ++i) {
            const std::string rows = std::to_string(i == small / 2 ? large : 1);
            script += "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + rows +
                      ") INSERT INTO item(name) SELECT hex(randomblob(300)) FROM n;";
        }
        desk.atShop(script);
        QVERIFY(
            eventually([&] { return desk.workspace.snapshot().captures.at("shop_capture").messages > small + large; }));
        LogPager pager(desk.workspace.monitor());
        pager.setFilter({"shop_capture"});
        for (const bool forwards : {true, false}) {
            std::set<std::string> seen;
            forwards ? pager.showOldest() : pager.showNewest();
            for (;; forwards ? pager.showNewer() : pager.showOlder()) {
                QVERIFY(eventually([&] { return !pager.searching(); }));
                QVERIFY(pager.lines().size() < large / 2);
                for (const LogPager::Line* line : pager.lines()) {
                    seen.insert(line->entry.redo);
                }
                if (forwards ? !pager.hasNewer() : !pager.hasOlder()) {
                    break;
                }
            }
            QCOMPARE(seen.size(), std::size_t{small + large - 1});
        }
        pager.setFilter({"shop_capture", {}, "VALUES (7, "});
        pager.showNewest();
        QVERIFY(eventually([&] { return !pager.searching(); }));
        QCOMPARE(pager.lines().size(), 1U);
    }

    void thePropagationsTableDoesWhatTheWiresDo() {
        Watch desk;
        desk.trigger("propagations");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("propagations", 3), "Running;Running", patience);
        desk.clickCell("propagations", 1, 0);
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("propagations", 3), "Running;Disabled", patience);
        desk.clickCell("propagations", 1, 1);
        QVERIFY(desk.workspace.document().selection() == Names{Watch::lastWire});
        desk.atShop("DELETE FROM item");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("propagations", 4), "0;2", patience);
        TableView& table = desk.table("propagations");
        table.sortByColumn(4, Qt::DescendingOrder);
        QCOMPARE(desk.cells("propagations", 1), "relay_to_target;shop_to_relay");
        QTest::keyClick(&table, Qt::Key_Space);
        QVERIFY(desk.caughtUp());

        desk.workspace.document().select({"shop_to_relay"});
        Desk::settle();
        QCOMPARE(table.selectedIds(), QStringList("shop_to_relay"));
        table.setFocus();
        QTest::keyClick(&table, Qt::Key_Delete);
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("propagations", 1), Watch::lastWire, patience);
    }

    void eventsAreCountedUntilSeenAndLeadToTheirElement() {
        Watch desk;
        desk.atTarget("DELETE FROM item");
        desk.atShop("UPDATE item SET name = 'x' WHERE id = 1");
        QVERIFY(eventually([&] { return desk.tabTitles().contains("Events ("); }));
        desk.trigger("events");
        QVERIFY(eventually([&] { return desk.tabTitles().contains("Events|"); }));
        desk.type("eventSearch", "has no row");
        QVERIFY(eventually([&] { return rowsIn(desk, "events") > 0; }));
        desk.clickCell("events", 0, 1);
        QVERIFY(desk.workspace.document().selection() == Names{"target"});
    }

    void aFailureReachesTheDesktopOnceAndAsPlainText() {
        FakeDesktop desktop;
        const QDBusConnection bus = QDBusConnection::connectToPeer(desktop.address(), "desktop");
        QVERIFY(eventually([&] { return desktop.isReady(); }));
        Watch desk;
        const Notifier notifier(desk.workspace, [&] { return QDBusConnection(bus); });
        desk.atShop("CREATE TABLE \"<i>\"(id INTEGER PRIMARY KEY); INSERT INTO \"<i>\" VALUES (1)");
        QVERIFY(desk.caughtUp());
        desk.atTarget("DELETE FROM \"<i>\"");
        desk.atShop("UPDATE \"<i>\" SET id = 2");
        QVERIFY(eventually([&] { return !desktop.shown().isEmpty(); }));
        desk.workspace.setSwitch(Watch::lastWire, false);
        desk.workspace.document().edit(
            {}, [](Topology& draft) { named(draft.propagations, Watch::lastWire)->warnBacklog = 1; });
        QVERIFY(eventually([&] { return !desk.workspace.switchOf(Watch::lastWire).pending; }));
        desk.atShop("DELETE FROM item");
        QTRY_COMPARE_WITH_TIMEOUT(desktop.shown().size(), 2, patience);
        QVERIFY2(desktop.shown()[0].startsWith("target_apply has failed: Table &quot;&lt;i&gt;"),
                 qPrintable(desktop.shown()[0]));
        QVERIFY(desktop.shown()[1].startsWith("relay_to_target has a large backlog"));
        QDBusConnection::disconnectFromPeer("desktop");
    }

    void theModelFollowsAnyChangeOfRows() {
        const quint32 seed = qEnvironmentVariable("REDOWEAVE_SEED", "1").toUInt();
        qInfo("seed %u", seed);
        QRandomGenerator dice(seed);
        RowsModel model({"a"}, nullptr);
        const QAbstractItemModelTester tester(&model);
        for (int round = 0; round < 300; ++round) {
            std::vector<TableRow> rows;
            for (int id = 0; id < 12; ++id) {
                if (dice.bounded(3) > 0) {
                    rows.push_back({QString::number(id), {{QString::number(dice.bounded(2))}}});
                }
            }
            if (round % 4 == 0) {
                std::shuffle(rows.begin(), rows.end(), dice);
            }
            model.setRows(rows);
            QCOMPARE(model.rowCount(), std::ssize(rows));
            for (int place = 0; const TableRow& row : rows) {
                QCOMPARE(model.index(place, 0).data(RowsModel::idRole), row.id);
                QCOMPARE(model.index(place++, 0).data(), row.cells[0].text);
            }
        }
    }
};

REDOWEAVE_SUITE(PanesTest)
#include "PanesTest.moc"
