#include "engine/spi/Backend.h"
#include "tests/support/Cluster.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/widgets/TableView.h"

#include <QClipboard>
#include <QDialog>
#include <QDirIterator>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTreeWidget>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// PostgreSQL nodes in the window, on a real server and a desktop with no keychain.
class ServerNodesTest : public QObject {
    Q_OBJECT

    static constexpr const char* items = "CREATE TABLE item(id serial PRIMARY KEY, name text);"
                                         "INSERT INTO item(name) VALUES ('anvil'), ('bolt');";

    static void openPair(Desk& desk, const std::string& source, const std::string& target) {
        desk.openText(
            "format = 1\n[node.old]\n" + source + "\n[node.new]\n" + target +
            "\n[capture.c]\nnode = 'old'\n[apply.a]\nnode = 'new'\n[propagation.p]\nfrom = 'old'\nto = 'new'\n");
    }

    static std::string at(const std::string& address) { return "postgres = '" + address + "'"; }

    static bool shows(const Desk& desk, const QString& text) {
        return eventually([&] { return desk.visibleText().remove(QChar(0x200B)).contains(text); });
    }

    static bool isClean(Desk& desk) {
        return eventually(
            [&] { return !desk.workspace.checker().isBusy() && !hasErrors(desk.workspace.checker().problems()); });
    }

    static QStringList filesWith(const QString& folder, const QByteArray& text) {
        QStringList found;
        for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
            if (QFile file(files.next()); file.open(QIODevice::ReadOnly) && file.readAll().contains(text)) {
                found << file.fileName();
            }
        }
        return found;
    }

    std::optional<Cluster> m_cluster;

private slots:
    void initTestCase() { m_cluster.emplace(); }
    void cleanupTestCase() { m_cluster.reset(); }

    void theFormConnectsAndItsSqlMendsWhatIsMissing() {
        const std::string address =
            m_cluster->create(items + std::string("CREATE ROLE ann LOGIN PASSWORD 'open-sesame'"));
        Desk desk;
        desk.trigger("postgres");
        desk.trigger("target");
        desk.show("postgres", "postgres");
        desk.type("postgres.postgres", "open-sesame host");
        QVERIFY(shows(desk, "Write it as host=db"));
        // The host and the port go in together, so that no other server is ever tried.
        desk.type("postgres.postgres",
                  toQt("postgresql://ann:wrong@127.0.0.1:" + settingIn({"postgres", address}, "port") + "/nowhere"));
        QVERIFY(!desk.find<QLineEdit>("postgres.postgres").text().contains("wrong"));
        QCOMPARE(desk.find<QLineEdit>("postgres.postgres.user").text(), "ann");
        desk.type("postgres.postgres.dbname", toQt(settingIn({"postgres", address}, "dbname")));
        desk.choose("postgres.postgres.sslmode", "Off");
        QVERIFY(shows(desk, "refused the connection") && shows(desk, "Put the password in ~/.pgpass"));
        desk.type("postgres.password", "open-sesame");
        QVERIFY(shows(desk, "lasts until the window closes"));
        QCOMPARE(desk.canvas().mirror().node("postgres")->look().detail,
                 toQt("127.0.0.1/" + settingIn({"postgres", address}, "dbname")));

        desk.wire("postgres", "target");
        desk.show("postgres", "name");
        desk.press("Test the connection");
        QVERIFY(shows(desk, "without TLS. Tables: 1."));
        const Problems& needs = desk.workspace.checker().databaseProblems();
        const auto count = std::count_if(needs.begin(), needs.end(),
                                         [](const Problem& need) { return need.severity == Severity::Error; });
        QVERIFY(count > 1);
        desk.press(QString("Copy the SQL for all %1").arg(count));
        Application(address).run(QGuiApplication::clipboard()->text().toStdString());
        desk.trigger("check");
        QVERIFY(isClean(desk));

        QVERIFY(eventually([] { return !filesWith(QDir::homePath(), "user=ann").isEmpty(); }));
        QCOMPARE(filesWith(QDir::homePath(), "open-sesame"), QStringList());
        desk.willAnswer(toQt(desk.folder / "t.toml"));
        desk.trigger("start");
        QVERIFY(eventually(
            [&] { return queryRows(desk.folder / "target.db", "SELECT count(*) FROM item") == QStringList{"2"}; }));
        desk.trigger("stop");
        QVERIFY(eventually([&] { return desk.workspace.monitor().phase() == EnginePhase::Stopped; }));
        QSettings().sync();
        QCOMPARE(filesWith(toQt(desk.folder.path()), "open-sesame") + filesWith(QDir::homePath(), "open-sesame"),
                 QStringList());
    }

    void aPasswordInTheFileIsNeverCopiedAndCanBeMoved() {
        Desk desk;
        openPair(desk, at(m_cluster->create() + " password=hunter2"), "sqlite = 'new.db'");
        desk.show("old", "name");
        desk.trigger("copy");
        QVERIFY(QGuiApplication::clipboard()->text().contains("127.0.0.1"));
        QVERIFY(
            !(QGuiApplication::clipboard()->text() + desk.find<QLineEdit>("old.postgres").text()).contains("hunter2"));
        desk.press("Move it to the keychain");
        QCOMPARE(settingIn(desk.topology().nodes[0].address, "password"), "");
        QVERIFY(isClean(desk));
    }

    void tablesAndCountsComeFromTheServerAndAKeylessOneIsMended() {
        Desk desk;
        openPair(desk, at(m_cluster->create(items + std::string("CREATE SCHEMA s; CREATE TABLE s.log(line text)"))),
                 "sqlite = 'new.db'");
        desk.show("c", "keys");
        const auto& tables = desk.find<QTreeWidget>("c.tables");
        QTRY_COMPARE_WITH_TIMEOUT(tables.topLevelItemCount(), 2, patience);
        QCOMPARE(tables.topLevelItem(1)->text(0) + tables.topLevelItem(1)->text(1), "s.logNo key");
        desk.press("Allow setting the replica identity");
        QVERIFY(desk.topology().captures[0].setReplicaIdentity && isClean(desk));
        desk.show("p", "include.from");
        desk.add("p.include");
        desk.type("p.include.0.table", "item");
        desk.type("p.include.0.subset", "name = 'bolt'");
        QVERIFY(shows(desk, "Matching rows: 1"));
    }

    void aMoveRunsFromChosenTypesToTheCutOverAndDropsItsSlot() {
        const std::string source = m_cluster->create(items);
        const std::string target = m_cluster->create();
        Desk desk;
        openPair(desk, at(source), at(target));
        QVERIFY(isClean(desk));
        desk.show("a", "column_types");
        QMenu& menu = *desk.find<QPushButton>("a.column_types").menu();
        emit menu.aboutToShow();
        menu.actions().at(0)->menu()->actions().at(1)->trigger();
        desk.type("a.column_types.item.name", "varchar(9)");
        desk.trigger("start");
        QVERIFY(eventually([&] { return desk.canvas().mirror().node("old")->look().parts.startsWith("Slot holds"); }));
        desk.clickOn("viewSlots");
        QCOMPARE(desk.find<TableView>("legend").model()->index(0, 0).data().toString(), "c");
        QVERIFY(eventually([&] {
            return !desk.workspace.history().series({Metric::HeldLog, "c"}, {0, 1e10}, 1).empty();
        }));

        Application(source).run("INSERT INTO item(name) VALUES ('cog')");
        desk.trigger("cutOver");
        desk.press("Cut over");
        QVERIFY(shows(desk, "Cut over. Start the application on new."));
        desk.press("Close");
        QCOMPARE(Application(target).run("INSERT INTO item(name) VALUES ('nut') RETURNING id, pg_typeof(name)"),
                 QStringList{"4,character varying"});

        const auto slotCount = [&] {
            return Application(source)
                .run("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()")
                .front();
        };
        desk.show("c", "name");
        desk.clickOn("c.remove");
        QVERIFY(shows(desk, "Without c, the engine drops its replication slot"));
        QCOMPARE(slotCount(), "1");
        desk.willAnswer("Drop it");
        desk.trigger("apply");
        QTRY_COMPARE_WITH_TIMEOUT(slotCount(), "0", patience);
    }

    void theMoveTemplateLeadsThroughItsChecklist() {
        const std::string target = m_cluster->create();
        Desk desk;
        createDatabase(desk.folder / "app.db",
                       "PRAGMA journal_mode = WAL; CREATE TABLE t(id INTEGER PRIMARY KEY, at DATETIME);"
                       "CREATE TRIGGER stamp AFTER INSERT ON t BEGIN SELECT 1; END");
        desk.openText("format = 1\n");
        desk.trigger("move");
        desk.workspace.document().edit({}, [&](Topology& draft) {
            draft.nodes.front().address.text = "app.db";
            draft.nodes.back().address.text = target;
        });
        desk.workspace.document().select({});
        const auto ticks = [&] {
            QString done;
            for (const QLabel* step :
                 desk.window.findChild<QDialog*>()->findChildren<QLabel*>(QRegularExpression("moveStep"))) {
                done += step->accessibleDescription() == "Done" ? "x" : "-";
            }
            return done;
        };
        desk.trigger("start");
        QVERIFY(shows(desk, "Move to new"));
        desk.press("Cut over…");
        QTRY_COMPARE_WITH_TIMEOUT(ticks(), "x---", patience);
        desk.press("Prepare");
        QVERIFY(shows(desk, "The application cannot run here yet."));
        QVERIFY(desk.find<TableView>("findings").model()->index(0, 0).data().toString().contains("TRIGGER stamp"));
        QTRY_COMPARE_WITH_TIMEOUT(ticks(), "xx--", patience);
        desk.clickOn("cutOverAccepts");
        desk.press("Prepare");
        QVERIFY(shows(desk, "Prepared. Stop the application"));
        QTRY_COMPARE_WITH_TIMEOUT(ticks(), "xxx-", patience);
        desk.clickOn("cutOverReverses");
        desk.press("Cut over");
        QVERIFY(shows(desk, "The old database follows it."));
        QVERIFY(
            eventually([&] { return named(desk.topology().applies, "old_apply") != nullptr && ticks() == "xxxx"; }));

        Application(target).run("INSERT INTO t(at) VALUES ('2024-05-06 07:08:09')");
        desk.willAnswer("Finish");
        desk.press("Finish the move…");
        QVERIFY(shows(desk, "The move is over"));
        QCOMPARE(queryRows(desk.folder / "app.db",
                           "SELECT at FROM t UNION ALL SELECT name FROM sqlite_schema WHERE name LIKE '%redoweave%'"),
                 QStringList{"'2024-05-06 07:08:09'"});
    }

    void aServerOutOfReachDoesNotKeepTheRestFromStarting() {
        const std::string address = m_cluster->create();
        m_cluster->stop();
        Desk desk;
        openPair(desk, "sqlite = 'shop.db'", at(address));
        desk.trigger("start");
        QVERIFY(eventually([&] { return desk.workspace.conditionOf("a").state == State::Retrying; }));
        m_cluster->start();
        Application target(address);
        QVERIFY(eventually([&] { return target.run("SELECT to_regclass('item')") == QStringList{"item"}; }));
        QTRY_COMPARE_WITH_TIMEOUT(target.run("SELECT name FROM item ORDER BY id").join(' '), "anvil bolt", patience);
        QVERIFY(eventually([&] { return !hasErrors(desk.workspace.problems()); }));
    }
};

REDOWEAVE_SUITE(ServerNodesTest)
#include "ServerNodesTest.moc"
