#include "engine/platform/File.h"
#include "tests/app/Bus.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <csignal>
#include <fmt/core.h>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* secondTarget = "node.c.sqlite = 'c.db'\npropagation.hub_to_c = { from = 'hub', to = 'c' }\n"
                                     "apply.keep.node = 'c'\n";

/// Shops that send their sales to one centre, which sends prices back.
std::string shops(const std::string& url, const QString& names) {
    std::string text = fmt::format("bus.url = '{}'\nbus.operators = ['centre', 'one']\n"
                                   "node.all = {{ sqlite = 'all.db', site = 'centre', forward = 'none' }}\n"
                                   "capture.prices = {{ node = 'all', include = [{{ table = 'price' }}] }}\n"
                                   "apply.put = {{ node = 'all', origin_column = 'shop' }}\n",
                                   url);
    for (const QString& name : names.split(' ')) {
        text += fmt::format("node.{0} = {{ sqlite = 'shop.db', site = '{0}' }}\n"
                            "capture.mine_{0} = {{ node = '{0}', include = [{{ table = 'sale' }}] }}\n"
                            "propagation.from_{0} = {{ from = '{0}', to = 'all' }}\n"
                            "propagation.to_{0} = {{ from = 'all', to = '{0}' }}\napply.put_{0}.node = '{0}'\n",
                            name.toStdString());
    }
    return text;
}

class Fleet : public Sites {
public:
    Fleet(const NatsServer& bus, const QString& names) : Sites("centre " + names, shops(bus.url(), names)) {
        createDatabase(*this / "centre/all.db",
                       "CREATE TABLE price(id INTEGER PRIMARY KEY); INSERT INTO price VALUES (1)");
        for (const QString& shop : names.split(' ')) {
            open(shop.toStdString());
        }
    }

    void open(const std::string& shop) const {
        createDatabase(*this / shop / "shop.db",
                       "CREATE TABLE sale(id INTEGER PRIMARY KEY); INSERT INTO sale VALUES (1)");
    }
    void sell(const std::string& shop) const { runSql(*this / shop / "shop.db", "INSERT INTO sale VALUES (NULL)"); }
    [[nodiscard]] QString sales() const {
        return queryRows(*this / "centre/all.db", "SELECT shop, count(*) FROM sale GROUP BY 1").join(" ");
    }
    [[nodiscard]] QString prices(const std::string& shop) const {
        return queryRows(*this / shop / "shop.db", "SELECT count(*) FROM price").join("");
    }
    [[nodiscard]] bool mentions(const std::string& site, const std::string& word) const {
        return readFile(*this / site / "t.toml").find(word) != std::string::npos;
    }
};

QString filesIn(const std::filesystem::path& folder) {
    return QDir(folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).join(" ");
}

/// Replaces a word all through the file, as a user's editor would.
void edit(const std::filesystem::path& file, const QString& from, const QString& to) {
    replaceFile(file, QString::fromStdString(readFile(file)).replace(from, to).toStdString());
}

} // namespace

class RetireTest : public QObject {
    Q_OBJECT

private slots:
    void aSourceDrainsWithNoEngineRunning() {
        const Rig rig;
        rig.write("# Stays.\nnode.spare = {}\n");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES ('last')");
        QCOMPARE(rig.cli("retire", {"mine"}).status, 2);
        QCOMPARE(rig.cli("retire", {"a"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QCOMPARE(readFile(rig / "t.toml"), "node.hub = {}\nnode.b.sqlite = \"b.db\"\n"
                                           "propagation.hub_to_b = { from = \"hub\", to = \"b\" }\n"
                                           "apply.put.node = \"b\"\n# Stays.\nnode.spare = {}\n");
        QVERIFY(!exists(rig / "t.state/a"));
        QVERIFY(!(filesIn(rig / "t.state/hub") + filesIn(rig / "t.state/b")).contains("mine"));
    }

    void aTargetIsRetiredWhileItsSourceIsBusy() {
        const Rig rig;
        rig.write(secondTarget);
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES ('before')");
        {
            const std::jthread load([&](const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                    runSql(rig / "a.db", "INSERT INTO t(v) VALUES (0)");
                }
            });
            QCOMPARE(rig.cli("retire", {"c"}).status, 0);
        }
        QCOMPARE(queryRows(rig / "c.db", "SELECT v FROM t WHERE id = 4").join(""), "'before'");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        SOON(rig.status("queues", "a")["messages"].toInt(-1), 0);
        QVERIFY(!exists(rig / "t.state/c") && exists(rig / "t.state/b/put.chronicle"));
    }

    void whatCannotDrainIsCountedAndGivenUpOnlyOnRequest() {
        const Rig rig;
        rig.write(std::string(secondTarget) + "client.reader.queue = 'c'\napply.keep.on_error = 'continue'\n");
        const std::string before = readFile(rig / "t.toml");
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        runSql(rig / "c.db", "DELETE FROM t WHERE id = 1");
        runSql(rig / "a.db", "UPDATE t SET v = 0 WHERE id = 1");
        Cli sender = rig.start("enqueue", {"c"});
        sender.feed("{\"payload\":1}\n{\"payload\":2}\n{\"payload\":3}\n");
        QCOMPARE(sender.finish().status, 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"hub_to_c"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4), (5)");

        const auto counts = [](const QString& text) {
            return text.contains("2 messages from mine to keep") && text.contains("3 messages that wait for reader") &&
                   text.contains("1 transactions from a in the error queue of keep");
        };
        const Outcome refused = rig.cli("retire", {"c", "--timeout", "1"});
        QVERIFY2(refused.status == 1 && counts(refused.err), qPrintable(refused.err));
        QCOMPARE(readFile(rig / "t.toml"), before);
        const Outcome forced = rig.cli("retire", {"c", "--timeout", "0", "--discard"});
        QVERIFY2(forced.status == 0 && counts(forced.out), qPrintable(forced.out + forced.err));
        SOON(rig.status("queues", "a")["messages"].toInt(-1), 0);
    }

    void aSourceHasNotDrainedWhileATargetLacksWhatWasLetGo() {
        const Rig rig;
        rig.write("apply.put.max_hold = '1s'\n");
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4)");
        QVERIFY(engine.says("max_hold"));
        QCOMPARE(rig.cli("retire", {"a", "--timeout", "0"}).status, 1);
        QCOMPARE(rig.cli("enable", {"hub_to_b"}).status, 0);
        SOON(rig.status("applies", "put")["state"].toString(), "failed");
        QCOMPARE(rig.cli("retire", {"a", "--timeout", "0"}).status, 1);
        QCOMPARE(rig.cli("copy", {"put"}).status, 0);
        QCOMPARE(rig.cli("retire", {"a"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    }

    void otherEditsDoNotSlipThroughWithARetirement() {
        const Rig rig;
        rig.write(secondTarget);
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        edit(rig / "t.toml", "apply.put", "apply.other");
        const Outcome outcome = rig.cli("retire", {"c", "--discard"});
        QVERIFY(outcome.status == 2 && outcome.err.contains("has not taken up"));
    }

    void anEditThatStrandsMessagesIsRefused_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::newRow("apply renamed") << "apply.put"
                                       << "apply.other";
        QTest::newRow("capture renamed") << "capture.mine"
                                         << "capture.other";
        QTest::newRow("apply moved")
            << "apply.put.node = \"b\""
            << "node.c.sqlite = 'c.db'\napply.put.node = 'c'\npropagation.p = { from = 'hub', to = 'c' }";
        QTest::newRow("wire removed") << "propagation.a_to_hub"
                                      << "#";
    }

    void anEditThatStrandsMessagesIsRefused() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        const Rig rig;
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4), (5)");
        SOON(rig.status("propagations", "hub_to_b")["backlog"].toInt(), 2);
        edit(rig / "t.toml", from, to);
        const auto refuses = [](const Outcome& outcome) {
            return outcome.status == 2 && outcome.err.contains("no way on: mine → put: 2.");
        };
        QVERIFY(refuses(rig.cli("reload")));
        engine.signal(SIGKILL);
        engine.finish();
        QVERIFY(refuses(rig.cli("run", {"--once"})));
        QVERIFY(rig.start("run", {"--discard"}).says("Running"));
        QVERIFY(rig.start("run").says("Running"));
    }

    void editsThatLoseNothingGoThrough() {
        const Rig rig;
        rig.write(secondTarget);
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4)");
        QCOMPARE(rig.wait(), 0);
        rig.write();
        QCOMPARE(rig.cli("reload").status, 0);

        QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (5)");
        SOON(rig.status("propagations", "hub_to_b")["backlog"].toInt(), 1);
        replaceFile(rig / "t.toml", "node.a.sqlite = 'a.db'\nnode.b.sqlite = 'b.db'\ncapture.mine.node = 'a'\n"
                                    "propagation.direct = { from = 'a', to = 'b' }\napply.put.node = 'b'\n");
        QCOMPARE(rig.cli("reload").status, 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QVERIFY(!filesIn(rig / "t.state/hub").contains(".transit"));

        engine.signal(SIGKILL);
        engine.finish();
        edit(rig / "t.toml", "apply.put", "#");
        QVERIFY(rig.start("run").says("Running"));
    }

    /// As after a kill that came before the lanes had stored the acknowledgement.
    void whatTheTargetHoldsIsNotStrandedThoughNoLaneKnowsOfIt() {
        const Rig rig;
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4)");
        {
            const Cli engine = rig.start("run");
            SOON(rig.status("propagations", "hub_to_b")["backlog"].toInt(), 1);
        }
        std::filesystem::copy(rig / "t.state/a", rig / "unacknowledged", std::filesystem::copy_options::recursive);
        QCOMPARE(rig.cli("enable", {"hub_to_b"}).status, 0);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        for (const char* node : {"t.state/a", "t.state/b"}) {
            std::filesystem::remove_all(rig / node);
        }
        std::filesystem::rename(rig / "unacknowledged", rig / "t.state/a");

        edit(rig / "t.toml", "apply.put", "#");
        QVERIFY(rig.start("run").says("Running"));
    }

    void messagesThatAwaitAFirstSubscriberAreNotDroppedWithTheirQueue() {
        const Rig rig;
        rig.write("queue.inbox.node = 'hub'\n");
        Cli sender = rig.start("enqueue", {"inbox"});
        sender.feed("{\"payload\":1}\n");
        QCOMPARE(sender.finish().status, 0);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        rig.write();
        QVERIFY(rig.cli("run", {"--once"}).err.contains("no way on: inbox: 1."));
    }

    void aNodeDoesNotLeaveItsMessagesBehindAtItsOldSite() {
        const NatsServer bus;
        const auto with = [&](const char* site) {
            return fmt::format("bus.url = '{}'\nnode.stays.site = 'here'\nnode.b.site = 'far'\nnode.a.site = '{}'\n"
                               "propagation.wire = {{ from = 'a', to = 'b' }}\nclient.reader.queue = 'b'\n",
                               bus.url(), site);
        };
        Sites sites("here", with("here"));
        sites.start("here");
        Cli sender({"enqueue", (sites / "here/t.toml").c_str(), "a"});
        sender.feed("{\"payload\":1}\n");
        QCOMPARE(sender.finish().status, 0);
        sites.write(with("far"));
        QVERIFY(sites.cli("here", "reload").err.contains("no way on: a → reader: 1."));
        sites.kill("here");
        QVERIFY(sites.cli("here", "run", {"--once"}).err.contains("no way on: a → reader: 1."));
    }

    void aShopJoinsWhileAnotherIsAwayAndAThirdIsRetired() {
        const NatsServer bus;
        Fleet fleet(bus, "one two three");
        fleet.start("centre one two three", {"--accept-deploy"});
        for (const std::string site : {"centre", "two", "three"}) {
            QCOMPARE(fleet.wait(site), 0);
        }
        fleet.kill("two");
        fleet.sell("two");

        fleet.write(shops(bus.url(), "one two three four"), "centre four");
        fleet.open("four");
        const Outcome deployed = fleet.cli("centre", "deploy");
        QVERIFY2(deployed.err.contains("error: two:") && deployed.err.count("error:") == 1, qPrintable(deployed.err));
        QVERIFY(deployed.out.contains("four: new, and not running yet"));
        fleet.start("four", {"--accept-deploy"});
        SOON(fleet.prices("four"), "1");
        SOON(fleet.sales(), "'four',1 'one',1 'three',1 'two',1");

        QCOMPARE(bus.streams().filter("three").size(), 2);
        fleet.sell("three");
        runSql(fleet / "centre/all.db", "INSERT INTO price VALUES (2)");
        const Outcome retired = fleet.cli("centre", "retire", {"three"});
        QVERIFY2(retired.status == 0 && retired.err.contains("Site two still has three"), qPrintable(retired.err));
        QCOMPARE(fleet.sales(), "'four',1 'one',1 'three',2 'two',1");
        QCOMPARE(fleet.prices("three"), "2");
        QVERIFY(fleet.engine("three").says("has no node left"));
        for (const std::string site : {"centre", "one", "three", "four"}) {
            QVERIFY(!fleet.mentions(site, "three"));
        }
        QVERIFY(!exists(fleet / "three/t.state/three") && !filesIn(fleet / "centre/t.state/all").contains("three"));
        QCOMPARE(bus.streams().filter("three"), QStringList());

        fleet.start("two", {"--accept-deploy"});
        SOON(fleet.sales(), "'four',1 'one',1 'three',2 'two',2");
        SOON(fleet.prices("two"), "2");
        QCOMPARE(fleet.cli("centre", "deploy").status, 0);
        QCOMPARE(fleet.wait("centre"), 0);
        QVERIFY(!fleet.mentions("two", "three") && fleet.mentions("two", "four"));
        SOON(fleet.status("centre", "queues", "all")["messages"].toInt(-1), 0);
    }

    void aRenamedGroupLosesItsMembersOneByOne() {
        const Rig rig;
        replaceFile(rig / "t.toml",
                    "node.shop = { sqlite = '{member}.db', members = ['a', 'c'] }\nnode.b.sqlite = 'b.db'\n"
                    "capture.mine.node = 'shop'\npropagation.up = { from = 'shop', to = 'b' }\n"
                    "apply.put = { node = 'b', origin_column = 'shop', include = [{ origin = 'shop' }] }\n");
        createDatabase(rig / "c.db", "CREATE TABLE t(id INTEGER PRIMARY KEY, v)");
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"up"}).status, 0);
        runSql(rig / "c.db", "INSERT INTO t(v) VALUES (1)");
        QVERIFY(rig.cli("rename", {"shop@a", "x"}).err.contains("cannot be renamed alone"));
        QCOMPARE(rig.cli("rename", {"shop", "store"}).status, 0);
        QCOMPARE(rig.cli("rename", {"up", "in"}).status, 0);
        SOON(rig.status("propagations", "in@c")["backlog"].toInt(), 1);
        QCOMPARE(rig.cli("enable", {"in"}).status, 0);

        QCOMPARE(rig.cli("retire", {"store@c"}).status, 0);
        QVERIFY(readFile(rig / "t.toml").find("members = ['a']") != std::string::npos);
        QCOMPARE(filesIn(rig / "t.state").count("shop@"), 1);
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4)");
        QCOMPARE(rig.cli("retire", {"store@a"}).status, 0);
        QCOMPARE(queryRows(rig / "b.db", "SELECT shop, count(*) FROM t GROUP BY 1").join(" "), "'shop@a',4 'shop@c',1");
        QVERIFY(readFile(rig / "t.toml").find("mine") == std::string::npos);
    }

    void aSiteKeepsItsFileUnlessItAcceptsChanges() {
        const NatsServer bus;
        Fleet fleet(bus, "one");
        fleet.start("centre one");
        QCOMPARE(fleet.wait("one"), 0);
        const Outcome outcome = fleet.cli("centre", "retire", {"one"});
        QVERIFY2(outcome.status == 1 && outcome.err.contains("without --accept-deploy"), qPrintable(outcome.err));
        QVERIFY(fleet.mentions("one", "mine_one") && !fleet.mentions("centre", "mine_one"));
        const Outcome there = fleet.cli("one", "retire", {"one"});
        QVERIFY2(there.status == 0, qPrintable(there.err));
        QCOMPARE(bus.streams(), QStringList());
    }

    void aShopWithABacklogIsNotEditedAway() {
        const NatsServer bus;
        Fleet fleet(bus, "one two");
        fleet.start("centre one two", {"--accept-deploy"});
        QCOMPARE(fleet.wait("centre"), 0);
        QCOMPARE(fleet.cli("two", "disable", {"from_two"}).status, 0);
        fleet.sell("two");
        SOON(fleet.status("centre", "propagations", "from_two")["backlog"].toInt(), 1);
        for (const char* site : {"centre", "one"}) {
            fleet.write(shops(bus.url(), "one"), site);
            const Outcome outcome = fleet.cli(site, "deploy");
            QVERIFY2(outcome.status == 1 && outcome.err.contains("mine_two → put: 1."), qPrintable(outcome.err));
            QVERIFY(outcome.out.isEmpty());
            fleet.write(shops(bus.url(), "one two"), site);
            QVERIFY(fleet.mentions("centre", "two") && fleet.mentions("one", "two"));
        }
        fleet.write(shops(bus.url(), "one"), "centre");
        QCOMPARE(fleet.cli("centre", "reload").status, 2);
        QCOMPARE(fleet.cli("centre", "reload", {"--discard"}).status, 0);
    }

    void aDeadShopIsGivenUpAndADeploymentStrandsNothing() {
        const NatsServer bus;
        Fleet fleet(bus, "one two");
        fleet.start("centre one two", {"--accept-deploy"});
        QCOMPARE(fleet.wait("centre"), 0);
        fleet.kill("two");
        runSql(fleet / "centre/all.db", "INSERT INTO price VALUES (2), (3)");
        SOON(fleet.prices("one"), "3");

        fleet.write(shops(bus.url(), "one"), "one");
        const Outcome deployed = fleet.cli("one", "deploy", {"centre"});
        QVERIFY2(deployed.status == 1 && deployed.err.contains("prices → put_two: 2"), qPrintable(deployed.err));
        QVERIFY(fleet.mentions("centre", "two"));
        fleet.write(shops(bus.url(), "one two"), "one");

        const Outcome forced = fleet.cli("one", "retire", {"two", "--timeout", "0", "--discard"});
        QVERIFY2(forced.status == 0 && forced.out.contains("2 messages from prices to put_two") &&
                     forced.err.contains("all that site two holds"),
                 qPrintable(forced.out + forced.err));
        SOON(fleet.status("centre", "queues", "all")["messages"].toInt(-1), 0);
        QCOMPARE(bus.streams().filter("two"), QStringList());
    }
};

REDOWEAVE_SUITE(RetireTest)
#include "RetireTest.moc"
