#include "engine/platform/File.h"
#include "tests/app/Bus.h"
#include "tests/app/Load.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>
#include <csignal>
#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* items = "CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t(v) VALUES (1), (2), (3)";

/// shop > depot > office. `more` may add to any element, since all are written with dotted keys.
std::string relayed(const std::string& url, const std::string& more = {}) {
    return fmt::format(R"(format = 1
bus.url = "{}"
bus.operators = ["shop", "office"]
node.a.sqlite = "a.db"
node.a.site = "shop"
node.hub.site = "depot"
node.b.sqlite = "b.db"
node.b.site = "office"
capture.mine.node = "a"
propagation.a_to_hub.from = "a"
propagation.a_to_hub.to = "hub"
propagation.hub_to_b.from = "hub"
propagation.hub_to_b.to = "b"
apply.put.node = "b"
{}
)",
                       url, more);
}

class Chain : public Sites {
public:
    explicit Chain(const std::string& url, const std::string& more = {})
        : Sites("shop depot office", relayed(url, more)) {
        createDatabase(source(), items);
    }

    void startAll(const QStringList& more = {}) { start("office depot shop", more); }
    [[nodiscard]] std::filesystem::path source() const { return *this / "shop/a.db"; }
    [[nodiscard]] std::filesystem::path target() const { return *this / "office/b.db"; }
    [[nodiscard]] bool caughtUp(const std::string& site = "shop") const {
        return wait(site) == 0 && contents(target()) == contents(source());
    }
};

} // namespace

class SitesTest : public QObject {
    Q_OBJECT

private slots:
    void changesALargeRowAndTheSchemaCrossARelay() {
        const NatsServer bus;
        Chain chain(bus.url());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        runSql(chain.source(), "ALTER TABLE t ADD COLUMN w; INSERT INTO t(w) VALUES (randomblob(3000000))");
        QVERIFY(chain.caughtUp("office"));
        SOON(chain.status("shop", "queues", "a")["messages"].toInt(-1), 0);
        QVERIFY(!exists(chain / "shop/b.db") && !exists(chain / "depot/b.db") && !exists(chain / "office/t.state/a"));
    }

    void messagesAndFilesCross() {
        const NatsServer bus;
        Chain chain(bus.url(),
                    "client.reader.queue = 'b'\nnode.a.directories.docs = 'out'\nnode.b.directories.docs = 'in'");
        createPrivateFolder(chain / "shop/out");
        replaceFile(chain / "shop/out/f", std::string(2'500'000, 'f'));
        chain.startAll();
        const QString lines = "{\"payload\":[1,2.50]}\n{\"file\":{\"directory\":\"docs\",\"name\":\"f\"}}\n";
        QProcess sender;
        sender.start(QCoreApplication::applicationDirPath() + "/../../bin/redoweave-cli",
                     {"enqueue", (chain / "shop/t.toml").c_str(), "a"});
        sender.write(lines.toUtf8());
        sender.closeWriteChannel();
        QVERIFY(sender.waitForFinished(patience));
        QCOMPARE(chain.wait("office"), 0);
        QVERIFY(chain.cli("shop", "dequeue", {"reader"}).err.contains("is on site \"office\""));
        QCOMPARE(chain.cli("office", "dequeue", {"reader"}).out, lines);
        QVERIFY(readFile(chain / "office/in/f") == readFile(chain / "shop/out/f"));
    }

    void aSiteThatIsAwayIsShownAsSuchAndThenDrains() {
        const NatsServer bus;
        Chain chain(bus.url());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        SOON(chain.condition("shop", "applies", "put"), "running");
        chain.kill("office");
        runSql(chain.source(), "INSERT INTO t(v) SELECT v FROM t");
        SOON(chain.condition("shop", "propagations", "hub_to_b"), "retrying site_silent");
        QCOMPARE(chain.status("depot", "propagations", "hub_to_b")["backlog"].toInt(), 3);
        QCOMPARE(chain.condition("shop", "applies", "put"), "retrying site_silent");
        QCOMPARE(chain.status("shop", "sites", "office")["reachable"], false);
        const Outcome checked = chain.cli("shop", "status", {"--check"});
        QCOMPARE(checked.status, 1);
        QVERIFY2(checked.out.contains("\"office\" has been unreachable since"), qPrintable(checked.out));
        QVERIFY(chain.cli("shop", "wait", {"--timeout", "0.1"}).err.contains("\"office\" has been unreachable"));

        chain.start("office");
        QVERIFY(chain.caughtUp());
        SOON(chain.cli("shop", "status", {"--check"}).out, "All is well.\n");
    }

    void theBusAndTheRelayMayLoseTheirDisks() {
        NatsServer bus;
        Chain chain(bus.url());
        Bank bank(chain.source());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        Load load(bank, chain.target());
        QTRY_VERIFY_WITH_TIMEOUT(load.arrived() > 50, patience);
        bus.kill();
        bus.loseDisk();
        SOON(chain.condition("shop", "propagations", "a_to_hub"), "retrying bus_unreachable");
        chain.kill("depot");
        std::filesystem::remove_all(chain / "depot/t.state");
        const std::int64_t before = load.arrived();
        chain.start("depot");
        bus.start();
        QTRY_VERIFY_WITH_TIMEOUT(load.arrived() > before + 50, patience);
        QCOMPARE(load.finish(), "");
        QVERIFY(chain.caughtUp());
    }

    void aClusterMayLoseItsLeaderUnderLoad() {
        const std::array ports{reservePort(), reservePort(), reservePort()};
        std::vector<std::unique_ptr<NatsServer>> servers;
        std::string urls;
        for (const int port : ports) {
            servers.push_back(std::make_unique<NatsServer>(
                fmt::format("server_name: n{0}\ncluster {{ name: c, listen: 127.0.0.1:{0}, routes: "
                            "[nats://127.0.0.1:{1}, nats://127.0.0.1:{2}, nats://127.0.0.1:{3}] }}",
                            port, ports[0], ports[1], ports[2])));
            urls += (urls.empty() ? "" : ", ") + servers.back()->url();
        }
        Chain chain(urls, "bus.replicas = 3");
        Bank bank(chain.source());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        Load load(bank, chain.target());
        QTRY_VERIFY_WITH_TIMEOUT(load.arrived() > 50, patience);
        const auto leader = std::find_if(servers.begin(), servers.end(), [](const auto& server) {
            return server->log().contains(QRegularExpression("new stream leader for .*a_to_hub"));
        });
        QVERIFY(leader != servers.end());
        (*leader)->kill();
        const std::int64_t before = load.arrived();
        QTRY_VERIFY_WITH_TIMEOUT(load.arrived() > before + 500, patience);
        QCOMPARE(load.finish(), "");
        QVERIFY(chain.caughtUp());
    }

    void aFullStreamLosesNothing() {
        const NatsServer bus;
        Chain chain(bus.url(), "bus.buffer = '64KB'");
        chain.startAll();
        QVERIFY(chain.caughtUp());
        chain.engine("depot").suspend();
        runSql(chain.source(), "INSERT INTO t(v) VALUES (randomblob(1000000))");
        SOON(chain.condition("shop", "propagations", "a_to_hub").left(8), "retrying");
        QVERIFY(chain.engine("shop").says("has no room for more"));
        chain.engine("depot").signal(SIGCONT);
        QVERIFY(chain.caughtUp());
    }

    void wrongCredentialsAreNamedAndNeverShown() {
        const NatsServer bus("authorization { user: weaver, password: right-secret }");
        Chain chain(bus.url(), "bus.credentials = 'bus.txt'");
        QVERIFY(chain.cli("shop", "check", {"--site", "shop"}).err.contains("bus.txt"));
        for (const char* site : {"shop", "depot", "office"}) {
            replaceFile(chain / site / "bus.txt",
                        site[0] == 's' ? "weaver:wrong-secret\n" : "\xef\xbb\xbfweaver:right-secret\r\n");
        }
        chain.startAll();
        SOON(chain.condition("shop", "propagations", "a_to_hub"), "retrying bus_refused");
        QVERIFY(!chain.cli("shop", "status").out.contains("secret"));
        replaceFile(chain / "shop/bus.txt", "weaver:right-secret");
        QVERIFY(chain.caughtUp());
    }

    void aSubjectThatTheBusRefusesIsNamed() {
        const NatsServer bus("authorization { users: [{ user: site, password: p }, { user: guest, password: p, "
                             "permissions: { publish: { deny: 'redoweave.t.data.>' } } }] }");
        Chain chain(bus.url(), "bus.credentials = 'bus.txt'");
        for (const std::string site : {"shop", "depot", "office"}) {
            replaceFile(chain / site / "bus.txt", site == "shop" ? "guest:p" : "site:p");
        }
        chain.startAll();
        SOON(chain.condition("shop", "propagations", "a_to_hub"), "retrying bus_refused");
        QVERIFY(chain.engine("shop").says("Permissions Violation for Publish to \"redoweave.t.data.shop.depot"));
    }

    void aLinkThatHearsNothingFailsTheCheckThoughItsSiteAnswers() {
        const NatsServer bus(R"(mappings { "redoweave.t.back.shop.depot.a_to_hub": "nowhere" })");
        Chain chain(bus.url());
        chain.startAll();
        SOON(chain.cli("office", "status", {"--check"}).out.startsWith("a_to_hub: retrying"), true);
        QCOMPARE(chain.status("office", "sites", "depot")["reachable"], true);
    }

    void waitFollowsApplyForwardingOnAnotherSite() {
        const NatsServer bus;
        Chain chain(bus.url(), "node.hub.sqlite = 'hub.db'\nnode.hub.forward = 'apply'\n"
                               "apply.keep.node = 'hub'\ncapture.again.node = 'hub'");
        chain.startAll();
        QVERIFY(chain.caughtUp());
        QCOMPARE(chain.cli("shop", "disable", {"put"}).status, 0);
        runSql(chain.source(), "INSERT INTO t(v) VALUES (4)");
        SOON(contents(chain / "depot/hub.db"), contents(chain.source()));
        const Outcome held = chain.cli("shop", "wait", {"--timeout", "3"});
        QVERIFY2(held.status == 1 && held.err.contains("put"), qPrintable(held.err));
        QCOMPARE(chain.cli("shop", "enable", {"put"}).status, 0);
        QVERIFY(chain.caughtUp());
    }

    void tlsTrustsOnlyTheGivenAuthority() {
        const Scratch keys;
        for (const std::string name : {"real", "other"}) {
            QCOMPARE(QProcess::execute("openssl",
                                       {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                                        "-nodes", "-batch", "-subj", "/CN=127.0.0.1", "-addext",
                                        "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1", "-keyout",
                                        (keys / (name + ".key")).c_str(), "-out", (keys / (name + ".pem")).c_str()}),
                     0);
        }
        const NatsServer bus(fmt::format(
            R"(tls {{ cert_file: "{0}.pem", key_file: "{0}.key", ca_file: "{0}.pem", verify: true, timeout: 30 }})",
            (keys / "real").string()));
        const auto trusting = [&](const char* name) {
            return fmt::format("bus.ca = '{0}.pem'\nbus.certificate = '{1}.pem'\nbus.key = '{1}.key'",
                               (keys / name).string(), (keys / "real").string());
        };
        Chain chain(bus.url(), trusting("real"));
        chain.write(relayed(bus.url(), trusting("other")), "shop");
        chain.startAll();
        SOON(chain.condition("shop", "propagations", "a_to_hub"), "retrying bus_refused");
        chain.write(relayed(bus.url(), trusting("real")), "shop");
        QCOMPARE(chain.cli("shop", "reload").status, 0);
        QVERIFY(chain.caughtUp());
    }

    void sitesThatDisagreeSaySoUntilADeploy() {
        const NatsServer bus;
        Chain chain(bus.url());
        const std::string edited = relayed(bus.url(), "propagation.hub_to_b.exclude = [{ table = 'none' }]");
        chain.write(edited, "office");
        chain.start("office shop");
        chain.start("depot", {"--accept-deploy"});
        SOON(chain.condition("depot", "propagations", "hub_to_b"), "failed sites_disagree");
        QVERIFY(chain.engine("office").says(R"(Sites "depot" and "office" have different topologies for "hub_to_b")"));

        const Outcome deployed = chain.cli("office", "deploy");
        QCOMPARE(deployed.status, 1);
        QVERIFY2(deployed.err.contains("\"shop\" does not accept"), qPrintable(deployed.err));
        QCOMPARE(readFile(chain / "depot/t.toml"), edited);
        QVERIFY(chain.caughtUp());
        const QJsonValue revision = chain.status("office", "sites", "office")["revision"];
        SOON(chain.status("office", "sites", "depot")["revision"], revision);
        QVERIFY(chain.status("office", "sites", "shop")["revision"] != revision);
    }

    void twoTopologiesOnOneBusDoNotMix() {
        const NatsServer bus;
        Chain first(bus.url(), "bus.name = 'first'");
        Chain second(bus.url(), "bus.name = 'second. *'");
        runSql(second.source(), "UPDATE t SET v = 'second'");
        first.startAll();
        second.startAll();
        QVERIFY(first.caughtUp() && second.caughtUp());
        SOON(first.cli("shop", "status", {"--check"}).status, 0);
    }

    void anySiteSteersAnyOtherThroughARelaysTwoBuses() {
        const NatsServer near;
        const NatsServer far;
        Chain chain(near.url(), "propagation.hub_to_b.bus.url = '" + far.url() + "'");
        chain.startAll();
        QVERIFY(chain.caughtUp());
        SOON(chain.status("shop", "sites", "office")["reachable"], true);
        QCOMPARE(chain.cli("office", "disable", {"a_to_hub"}).status, 0);
        QCOMPARE(chain.condition("office", "propagations", "a_to_hub"), "disabled");
        runSql(chain.target(), "DELETE FROM t WHERE id = 1");
        runSql(chain.source(), "UPDATE t SET v = 'new' WHERE id = 1");
        QTRY_VERIFY_WITH_TIMEOUT(chain.cli("office", "log", {"mine"}).out.contains("'new'"), patience);
        QCOMPARE(chain.cli("office", "enable", {"a_to_hub"}).status, 0);
        QTRY_VERIFY_WITH_TIMEOUT(chain.cli("shop", "errors").out.contains("put:1"), patience);
        QCOMPARE(chain.cli("shop", "wait", {"--timeout", "0.3"}).status, 1);
        runSql(chain.target(), "INSERT INTO t VALUES (1, 1)");
        QCOMPARE(chain.cli("shop", "errors", {"--retry", "all"}).status, 0);
        QVERIFY(chain.caughtUp());
    }

    void statusIsSentOnlyWhenAskedFor() {
        const NatsServer bus("trace: true");
        Chain chain(bus.url());
        chain.startAll();
        SOON(contents(chain.target()), contents(chain.source()));
        QVERIFY(!bus.log().contains("PUB redoweave.t.call."));
        QCOMPARE(chain.condition("office", "captures", "mine"), "running");
        QVERIFY(bus.log().contains("PUB redoweave.t.call.shop.office"));
    }

    void aBusWithRoomForJustItsStreamsIsEnoughForARestart() {
        const NatsServer bus("jetstream { store_dir: store, max_file_store: 64MB }");
        Chain chain(bus.url());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        chain.kill("office");
        runSql(chain.source(), "UPDATE t SET v = 0");
        chain.start("office");
        QVERIFY(chain.caughtUp());
    }

    void aSplitBehindARelayFreesTheOriginsQueue() {
        const NatsServer bus;
        Chain chain(bus.url());
        chain.startAll();
        QVERIFY(chain.caughtUp());
        QCOMPARE(chain.cli("office", "disable", {"hub_to_b"}).status, 0);
        runSql(chain.source(), "UPDATE t SET v = 0");
        SOON(chain.status("shop", "queues", "a")["messages"].toInt(), 3);
        QCOMPARE(chain.cli("office", "split", {"hub_to_b"}).status, 0);
        QCOMPARE(chain.status("shop", "queues", "a")["messages"].toInt(-1), 0);
        QCOMPARE(chain.status("shop", "queues", "a/hub_to_b")["messages"].toInt(), 3);

        // With that switch off at the depot, the shop can do no more.
        chain.kill("shop");
        const Outcome once = chain.cli("shop", "run", {"--once"});
        QVERIFY2(once.status == 0 && once.out.contains("hub_to_b (switched off)"), qPrintable(once.out + once.err));
    }

    void thresholdsRaiseAlertsAndMetricsShowThem() {
        const Rig rig;
        rig.write("propagation.a_to_c = { from = 'a', to = 'c', enabled = false, warn_backlog = 1 }\n"
                  "node.c.sqlite = 'c.db'\napply.\"pu\\\"t\".node = 'c'");
        QCOMPARE(rig.cli("status", {"--check"}).status, 1);
        QCOMPARE(rig.cli("run", {"--metrics", "x"}).status, 2);
        const int port = reservePort();
        Cli engine = rig.start("run", {"--metrics", QString::number(port)});
        QVERIFY(engine.says("Running"));
        QCOMPARE(rig.cli("enable", {"a_to_c"}).status, 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("status", {"--check"}).status, 0);
        QCOMPARE(rig.cli("disable", {"a_to_c"}).status, 0);
        runSql(rig / "a.db", "UPDATE t SET v = 0");
        SOON(rig.cli("status", {"--check"}).out, "a_to_c: Its backlog is over 1 messages.\n");
        QVERIFY(engine.says("Its backlog is over"));
        const auto metrics = [&] {
            return QString::fromStdString(talk(port, "GET /metrics HTTP/1.0\r\n\r\n").value_or(""));
        };
        QTRY_VERIFY_WITH_TIMEOUT(
            metrics().contains("redoweave_backlog_messages{kind=\"propagation\",element=\"a_to_c\"} 3\n"), patience);
        QVERIFY(metrics().contains("redoweave_state{kind=\"apply\",element=\"pu\\\"t\",state=\"running\"} 1"));
        QCOMPARE(rig.cli("enable", {"a_to_c"}).status, 0);
        QVERIFY(engine.says("back within its thresholds"));
    }
};

REDOWEAVE_SUITE(SitesTest)
#include "SitesTest.moc"
