#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "tests/app/Bus.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/document/Layout.h"
#include "ui/document/Pieces.h"
#include "ui/inspector/Pages.h"
#include "ui/widgets/TableView.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

namespace {

constexpr const char* sales = "CREATE TABLE sales(id INTEGER PRIMARY KEY, total); INSERT INTO sales VALUES (1, 10)";

/// Two shops send their sales to the centre.
std::string shops(const std::string& more = {}) {
    return "node.centre.sqlite = 'centre.db'\n"
           "node.shop.members = ['north', 'south']\n"
           "node.shop.sqlite = '{member}.db'\n"
           "capture.till.node = 'shop'\n"
           "propagation.up.from = 'shop'\n"
           "propagation.up.to = 'centre'\n"
           "apply.books = { node = 'centre', origin_column = 'origin' }\n" +
           more;
}

std::string onSites(const std::string& url) {
    return shops("node.centre.site = 'office'\nnode.shop.site = '{member}'\nbus = { url = '" + url +
                 "', name = 'shops', operators = ['office'] }\n");
}

const Scene& sceneOf(const Desk& desk) {
    return desk.canvas().mirror();
}

QString cellsOf(const Desk& desk, const QString& name) {
    const auto* table = desk.window.findChild<TableView*>(name);
    QStringList cells;
    for (int row = 0; table != nullptr && row < table->rows().rowCount(); ++row) {
        for (int column = 0; column < table->rows().columnCount(); ++column) {
            cells << table->rows().index(row, column).data().toString();
        }
    }
    return cells.join(' ').simplified();
}

QString problemsOf(const Desk& desk) {
    QStringList all;
    for (const Problem& problem : desk.workspace.problems()) {
        all << toQt(problem.notice.element + " " + problem.notice.code);
    }
    return all.join(", ");
}

/// Whether an apply has made its table.
bool hasBegun(const Desk& desk, const std::string& apply) {
    const ApplyStatus* status = desk.workspace.statusOf(&Snapshot::applies, apply);
    return status != nullptr && status->messages >= 2 && status->condition.state == State::Running;
}

bool checked(Desk& desk) {
    const bool done = eventually([&] { return !desk.workspace.checker().isBusy(); });
    Desk::settle();
    return done;
}

} // namespace

/// Groups and sites in the window.
class FleetTest : public QObject {
    Q_OBJECT

private slots:
    void aGroupIsOneCardWithOneSwitch();
    void membersAreEditedInTheInspector();
    void oneMemberIsRetired();
    void theTemplateIsAGroupThatOneFileFillsIn();
    void theLayoutKeepsASitesNodesInAFrameOfTheirOwn();
    void sitesAndTheBusAreSetInTheInspector();
    void sitesAreEnrolledFromTheirPage();
    void oneWindowWatchesAndSteersOtherSites();
};

void FleetTest::aGroupIsOneCardWithOneSwitch() {
    Desk desk;
    createDatabase(desk.folder / "north.db", sales);
    createDatabase(desk.folder / "south.db", sales);
    desk.openText(shops("propagation.up.warn_backlog = 2\n"));
    desk.trigger("start");
    const auto sold = [&] { return queryRows(desk.folder / "centre.db", "SELECT count(*) FROM sales").join(""); };
    SOON(hasBegun(desk, "books"), true);
    SOON(sold(), "2");
    QCOMPARE(sceneOf(desk).nodes().size(), 2U);
    QCOMPARE(sceneOf(desk).node("shop")->look().members, 2U);
    SOON(sceneOf(desk).node("shop")->look().mark, markOf(State::Running));
    QCOMPARE(desk.workspace.draftChanges(), 0);

    const WireLook& wire = sceneOf(desk).badge("up")->look();
    desk.click(desk.switchOf("up"));
    SOON(desk.workspace.conditionOf("up").state, State::Disabled);
    runSql(desk.folder / "north.db", "INSERT INTO sales VALUES (2, 1), (3, 1)");
    runSql(desk.folder / "south.db", "INSERT INTO sales VALUES (2, 1)");
    SOON(wire.headline, "3");
    QCOMPARE(wire.members, "0/2");
    QCOMPARE(wire.warningLevel, WarningLevel::None); // Thresholds are each member's.

    desk.show("up", "memberList");
    SOON(cellsOf(desk, "up.memberList"), "north Disabled 2 south Disabled 1");
    emit desk.find<TableView>("up.memberList").rows().toggled("up@south");
    SOON(cellsOf(desk, "up.memberList"), "north Disabled 2 south Running 0");
    SOON(sold(), "3");
    QCOMPARE(wire.members, "1/2");
    SOON(desk.workspace.history().series({Metric::BacklogMessages, "up"}, {0, 1e12}, 0.01).back().value, 2.0);

    desk.trigger("pause");
    SOON(desk.workspace.conditionOf("up").state, State::Disabled);
    desk.trigger("pause");
    SOON(cellsOf(desk, "up.memberList"), "north Disabled 2 south Running 0");
}

void FleetTest::membersAreEditedInTheInspector() {
    Desk desk;
    createDatabase(desk.folder / "north.db", sales);
    desk.openText(shops());
    desk.show("shop", "members");
    desk.type("shop.members", "north, east, west");
    QVERIFY(checked(desk));
    QCOMPARE(problemsOf(desk), "shop database_missing");
    QCOMPARE(desk.workspace.problems().front().members, (std::vector<std::string>{"east", "west"}));
    QCOMPARE(nameList(tablesAt(desk.workspace, "up", {})), QStringList{"sales"});

    desk.type("shop.members", "north");
    desk.trigger("start");
    SOON(desk.workspace.conditionOf("till@north").state, State::Running);
    createDatabase(desk.folder / "east.db", sales);
    desk.show("shop", "members");
    desk.type("shop.members", "north, east");
    SOON(desk.workspace.draftElements(), (Names{"books", "shop", "till", "up"}));
    desk.trigger("apply");
    SOON(desk.workspace.conditionOf("till@east").state, State::Running);
    QVERIFY(desk.asked().isEmpty());
    QVERIFY(readFile(desk.topology().file).find('@') == std::string::npos);
}

void FleetTest::oneMemberIsRetired() {
    Desk desk;
    createDatabase(desk.folder / "north.db", sales);
    createDatabase(desk.folder / "south.db", sales);
    desk.openText(shops());
    desk.trigger("start");
    SOON(hasBegun(desk, "books"), true);
    desk.workspace.document().select({"shop"});
    desk.trigger("retire");
    QCOMPARE(desk.find<QComboBox>("retireMember").currentIndex(), -1);
    desk.choose("retireMember", "south");
    desk.press("Retire");
    SOON(named(desk.topology().nodes, "shop")->members, std::vector<std::string>{"north"});
    QCOMPARE(queryRows(desk.folder / "centre.db", "SELECT count(*) FROM sales").join(""), "2");
}

void FleetTest::theTemplateIsAGroupThatOneFileFillsIn() {
    Desk desk;
    createDatabase(desk.folder / "north.db", sales);
    createDatabase(desk.folder / "south.db", sales);
    desk.openText("format = 1\n");
    desk.workspace.document().edit({}, [&](Topology& draft) {
        insertPiece(draft, templates().at(5).piece);
        setDatabase(draft, "source", desk.folder / "south.db", true);
        named(draft.ruleSets, "collected")->rules = {{.table = "sales"}};
    });
    QCOMPARE(desk.topology().nodes.front().address, Address::ofFile("{member}.db"));
    desk.trigger("start");
    SOON(hasBegun(desk, "target_apply"), true);
    SOON(queryRows(desk.folder / "target.db", "SELECT origin FROM sales ORDER BY 1").join(' '),
         "'source@north' 'source@south'");
}

void FleetTest::theLayoutKeepsASitesNodesInAFrameOfTheirOwn() {
    Desk desk;
    // The way leaves site x and comes back to it.
    desk.openText("node = { a.site = 'x', b.site = 'y', c.site = 'x', d.site = 'z', e.site = 'y' }\n"
                  "client.reader.queue = 'b'\n"
                  "propagation = { ab = { from = 'a', to = 'b' }, bc = { from = 'b', to = 'c' }, "
                  "ad = { from = 'a', to = 'd' }, be = { from = 'b', to = 'e' } }\n");
    const Scene& scene = sceneOf(desk);
    for (const auto& [name, item] : scene.nodes()) {
        for (const std::string site : {"x", "y", "z"}) {
            const QRectF frame = scene.frame(site)->sceneBoundingRect();
            QVERIFY2(site == siteOf(desk.topology(), name) ? frame.contains(item->sceneBoundingRect())
                                                           : !frame.intersects(item->sceneBoundingRect()),
                     qPrintable(QString("%1 %2").arg(name.c_str(), site.c_str())));
        }
    }
    Topology grown = desk.topology();
    grown.nodes.push_back({.name = "f", .site = "z"});
    placeNodes(grown);
    QCOMPARE(grown.nodes.back().position->x, named(grown.nodes, "d")->position->x);
}

void FleetTest::sitesAndTheBusAreSetInTheInspector() {
    Desk desk;
    desk.openChain();
    QVERIFY(!desk.action("startAsSite").isEnabled());
    for (const auto& [node, site] : {std::pair{"shop", "till"}, {"relay", "office"}, {"target", "office"}}) {
        desk.show(node, "site");
        desk.type(QString(node) + ".site", site);
    }
    QCOMPARE(sceneOf(desk).frame("office")->look().name, "office");

    desk.workspace.document().select({});
    Desk::settle();
    desk.type(".bus.url", "nats://127.0.0.1:1");
    desk.type(".bus.credentials", "bus.txt");
    QVERIFY(desk.topology().bus == (BusSpec{.url = "nats://127.0.0.1:1", .credentials = "bus.txt"}));
    QVERIFY(desk.action("startAsSite").isEnabled());

    desk.show("relay_to_target", "name");
    QVERIFY(!desk.visibleText().contains("A bus of its own"));
    desk.show("shop_to_relay", "bus.url");
    desk.type("shop_to_relay.bus.url", "nats://127.0.0.1:2");
    QCOMPARE(desk.topology().propagations.front().bus->url, "nats://127.0.0.1:2");
    desk.type("shop_to_relay.bus.url", "\b");
    QVERIFY(!desk.topology().propagations.front().bus);
}

void FleetTest::sitesAreEnrolledFromTheirPage() {
    Desk desk;
    desk.openText(onSites("tls://127.0.0.1:1"));
    desk.show("shop", "site");
    desk.press("Enroll sites…");
    desk.find<QComboBox>("enrollScope").setCurrentText("Only {member}");
    desk.press("Enroll");
    SOON(desk.visibleText().contains("Enrolled: north"), true);
    QVERIFY(exists(desk.folder / "fleet/south/site.key") && !exists(desk.folder / "fleet/office"));
    desk.find<QComboBox>("enrollScope").setCurrentText("All new sites");
    desk.press("Enroll");
    SOON(desk.visibleText().contains("Enrolled: office."), true);
    QVERIFY(desk.visibleText().contains("nats.conf has changed"));

    replaceFile(desk.folder / "fleet/bus/authority/west.pem", readFile(desk.folder / "fleet/south/site.pem"));
    desk.press("Enroll");
    SOON(desk.visibleText().contains("lacks sites that are enrolled: west."), true);
    desk.find<QCheckBox>("enrollRevokes").click();
    desk.press("Enroll");
    SOON(desk.visibleText().contains("no longer has them: west."), true);
}

void FleetTest::oneWindowWatchesAndSteersOtherSites() {
    const NatsServer bus;
    Sites others("north south", onSites(bus.url()));
    createDatabase(others / "north/north.db", sales);
    createDatabase(others / "south/south.db", sales);
    others.start("north", {"--accept-deploy"});

    Desk desk;
    desk.openText(onSites(bus.url()));
    QVERIFY(checked(desk));
    QCOMPARE(problemsOf(desk), "");
    desk.willAnswer("Start");
    desk.trigger("start");
    SOON(desk.workspace.monitor().site(), "office");
    const SiteLook& frame = sceneOf(desk).frame("{member}")->look();
    SOON(frame.mark.word, "1 of 2 unreachable");
    QVERIFY2(frame.tip.contains("south: Unreachable since"), qPrintable(frame.tip));
    QCOMPARE(sceneOf(desk).node("shop")->look().mark.word, frame.mark.word);
    others.start("south");
    SOON(frame.mark.word, "2 reachable");
    QCOMPARE(frame.revision, toQt(revisionOf(desk.topology())));
    SOON(problemsOf(desk), "");

    SOON(nameList(tablesAt(desk.workspace, "till", {})), QStringList{"sales"});
    const auto subset = [&](const std::string& condition) {
        desk.workspace.document().edit({}, [&](Topology& draft) {
            draft.captures.front().rules.include = RuleList{{{.table = "sales", .subset = condition}}};
        });
    };
    subset("absent > 0");
    SOON(problemsOf(desk).section(' ', 0, 0), "till");

    desk.workspace.setSwitch("up", false);
    SOON(desk.workspace.conditionOf("up").state, State::Disabled);
    QCOMPARE(others.condition("south", "propagations", "up@south"), "disabled");
    desk.trigger("events");
    SOON(cellsOf(desk, "events").contains("up@south Disabled"), true);

    subset("total > 0");
    QVERIFY(checked(desk));
    desk.willAnswer("Deploy");
    desk.trigger("deploy");
    SOON(desk.visibleText().contains("Deployed to north. Not deployed to south."), true);
    QVERIFY(readFile(others / "north/t.toml").find("total > 0") != std::string::npos);
    SOON(frame.tip.contains("Not at this machine's revision: south"), true);
    desk.workspace.document().select({});
    SOON(desk.visibleText().contains("This machine"), true);
}

REDOWEAVE_SUITE(FleetTest)
#include "FleetTest.moc"
