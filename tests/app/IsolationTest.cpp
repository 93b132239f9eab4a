#include "engine/base/notices/Sites.h"
#include "engine/runtime/commands/Commands.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/runtime/fleet/SiteMessenger.h"
#include "engine/runtime/wiring/SiteWiring.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyFile.h"
#include "engine/transports/nats/JetStream.h"
#include "engine/transports/nats/Subjects.h"
#include "tests/app/Shops.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::nats;

namespace {

Topology topologyAt(const Sites& sites, const std::string& site) {
    return asStored(readTopology(sites / site / "t.toml").topology);
}

/// Stands in for a site's engine, and sends commands without first asking whether it may.
class Caller {
public:
    Caller(const Topology& topology, const std::string& site)
        : m_messenger(site, {[this](const std::string&, const SiteMessage& reply) {
                                 const std::scoped_lock lock(m_mutex);
                                 m_replies[reply.number] = reply.body;
                             },
                             [](const std::string&, const SiteMessage&) {}}) {
        m_messenger.adopt(std::make_shared<const SiteAccess>(topology, routesOf(topology)));
    }

    /// The code of the notice that the site answers with, or else "answered".
    QString ask(const std::string& site, const Command& command) {
        const SiteMessage message{SiteMessage::Kind::Command, 0, ++m_number,
                                  control::encode(control::ControlRequest(command))};
        const auto replied = [&] {
            const std::scoped_lock lock(m_mutex);
            return m_replies.contains(m_number);
        };
        if (!QTest::qWaitFor([&] { return m_messenger.send(site, message); }, patience) ||
            !QTest::qWaitFor(replied, patience)) {
            return "silent";
        }
        const std::scoped_lock lock(m_mutex);
        const control::ControlReply reply = control::decodeReply(m_replies.at(m_number));
        return std::holds_alternative<Notice>(reply) ? std::get<Notice>(reply).code.c_str() : "answered";
    }

private:
    std::mutex m_mutex;
    std::map<std::uint64_t, std::string> m_replies;
    std::uint64_t m_number = 0;
    SiteMessenger m_messenger;
};

/// A plain connection with one site's identity.
class Identity {
public:
    Identity(const Topology& topology, const std::string& site)
        : m_socket(resolved(topology, topology.bus.value()), site, 20s, m_signal) {}

    /// Whether the server answers with a refusal that names the subject.
    bool mayNotPublish(const std::string& subject, const std::string& body = {}) {
        m_socket.publish(subject, body, m_socket.newInbox());
        return isRefused(subject);
    }
    bool mayNotSubscribe(const std::string& subject) {
        const std::unique_ptr<Inbox> inbox = m_socket.subscribe(subject, m_signal, 0);
        return isRefused(subject);
    }

private:
    bool isRefused(const std::string& subject) {
        const auto names = [&](BusSocket::Traffic traffic) {
            const std::optional<Notice> refusal = m_socket.refusal(traffic);
            return refusal && refusal->arguments.back().find('"' + subject + '"') != std::string::npos;
        };
        const bool refused = QTest::qWaitFor(
            [&] { return names(BusSocket::Traffic::Links) || names(BusSocket::Traffic::Calls); }, patience);
        m_socket.forgetRefusal(BusSocket::Traffic::Links);
        m_socket.forgetRefusal(BusSocket::Traffic::Calls);
        return refused;
    }

    SignalPtr m_signal = std::make_shared<Signal>();
    BusSocket m_socket;
};

} // namespace

/// What one shop of a fleet can get of another.
class IsolationTest : public QObject {
    Q_OBJECT

private slots:
    void theCommandLineShowsAShopNothingOfAnother() {
        Shops fleet;
        fleet.start("north south office", {"--accept-deploy"});
        fleet.sell("south");
        SOON(fleet.sales(), "'north',1 'south',2");
        for (const QString line : {"log till@south", "browse all", "compare books", "disable up@south", "disable books",
                                   "copy books", "deploy"}) {
            const Outcome outcome = fleet.cli("north", line.section(' ', 0, 0), line.split(' ').mid(1));
            QVERIFY2(outcome.status != 0 && outcome.err.contains("is no operator"), qPrintable(line + outcome.err));
        }
        QVERIFY(!fleet.cli("north", "trace", {"sale", "2"}).out.contains("sold at south"));
        QVERIFY(!fleet.cli("north", "status", {"--json"}).out.contains("south"));
        QVERIFY(fleet.cli("north", "status").out.contains("This site is no operator"));
        QCOMPARE(fleet.cli("north", "status", {"--check"}).out, "All is well.\n");
    }

    void aShopLearnsOfItsOwnFaultsInASharedApplyAndOfNoOthers() {
        Shops fleet;
        fleet.write(QString::fromStdString(readFile(fleet / "office/t.toml"))
                        .replace("origin_column", "on_error = 'continue', origin_column")
                        .toStdString(),
                    "office");
        fleet.start("north south office");
        SOON(fleet.sales(), "'north',1 'south',1");
        runSql(fleet / "office/all.db", "UPDATE sale SET v = 'changed' WHERE shop = 'shop@north'");
        QCOMPARE(fleet.cli("office", "compare", {"books"}).status, 1);
        const Outcome differing = fleet.cli("north", "status", {"--check"});
        QVERIFY2(differing.status == 1 && differing.out.contains("\"shop@north\" fills differs"),
                 qPrintable(differing.out));
        QCOMPARE(fleet.cli("south", "status", {"--check"}).out, "All is well.\n");
        QCOMPARE(fleet.status("south", "applies", "books")["verification"].toObject().value("result"), "equal");

        // While its table cannot be compared, its fault stays, also beside another shop's.
        runSql(fleet / "office/all.db", "UPDATE sale SET v = 'changed'");
        QCOMPARE(fleet.cli("office", "disable", {"up@north"}).status, 0);
        runSql(fleet / "north/shop.db", "ALTER TABLE sale ADD note");
        QCOMPARE(fleet.cli("office", "compare", {"books"}).status, 1);
        for (const std::string shop : {"south", "north"}) {
            SOON(fleet.cli(shop, "status", {"--check"}).out.contains("fills differs"), true);
        }
        QCOMPARE(fleet.cli("office", "enable", {"up@north"}).status, 0);
        QCOMPARE(fleet.wait("north"), 0);

        QCOMPARE(fleet.cli("office", "compare", {"books", "--repair"}).status, 0);
        runSql(fleet / "office/all.db", "INSERT INTO sale(shop, id) VALUES ('shop@south', 2), ('shop@south', 3)");
        fleet.sell("south");
        SOON(fleet.status("south", "applies", "books")["errors"].toInt(), 1);
        fleet.sell("south");
        SOON(fleet.status("south", "applies", "books")["errors"].toInt(), 2);
        QCOMPARE(fleet.cli("south", "status", {"--check"}).status, 1);
        SOON(fleet.cli("north", "status", {"--check"}).out, "All is well.\n");
    }

    void aShopCanHarmNeitherAnothersRowsNorTheOfficesTables_data() {
        QTest::addColumn<QString>("sql");
        QTest::newRow("a table of the same name")
            << "CREATE TABLE price(id INTEGER PRIMARY KEY, v); INSERT INTO price VALUES (1, 'free')";
        QTest::newRow("a rename to that name") << "ALTER TABLE sale RENAME TO price; DELETE FROM price";
        QTest::newRow("a drop of the shared table") << "DROP TABLE sale";
        QTest::newRow("a drop of its column") << "ALTER TABLE sale DROP v";
        QTest::newRow("an origin column of its own")
            << "ALTER TABLE sale ADD shop; INSERT INTO sale VALUES (7, 'forged', 'shop@south')";
    }
    void aShopCanHarmNeitherAnothersRowsNorTheOfficesTables() {
        QFETCH(QString, sql);
        Shops fleet;
        fleet.write(QString::fromStdString(readFile(fleet / "office/t.toml"))
                        .replace("origin_column", "on_error = 'continue', origin_column")
                        .toStdString(),
                    "office");
        createDatabase(fleet / "office/all.db",
                       "CREATE TABLE price(id INTEGER PRIMARY KEY, v); INSERT INTO price VALUES (1, 'dear')");
        fleet.start("north south office");
        SOON(fleet.sales(), "'north',1 'south',1");
        const auto north = [&] {
            return fleet.status("office", "applies", "books")["origins"].toObject().value("shop@north").toObject();
        };
        const int before = north()["scn"].toInt();
        runSql(fleet / "north/shop.db", "BEGIN;" + sql.toStdString() + "; COMMIT");
        SOON(north()["scn"].toInt() > before || north()["state"] == "failed", true);
        fleet.sell("south");
        SOON(queryRows(fleet / "office/all.db", "SELECT v FROM sale WHERE shop = 'shop@south'").join(' '),
             "'sold at south' 'sold at south'");
        QCOMPARE(queryRows(fleet / "office/all.db", "SELECT * FROM price").join(' '), "1,'dear'");
    }

    void eachCommandIsRefusedWhereItWouldRun() {
        Shops fleet;
        const NatsServer open; // It lets every message through, so that the sites alone stand in the way.
        const std::string text =
            QString::fromStdString(fleet.topology("'north', 'south'"))
                .replace(QString::fromStdString(fleet.bus().url()).replace("nats", "tls"), open.url().c_str())
                .toStdString();
        fleet.write(text, "north south office");
        fleet.start("south office", {"--accept-deploy"});
        SOON(fleet.sales(), "'south',1");
        Caller north(topologyAt(fleet, "north"), "north");
        forEachCommand([&](const Command& command) {
            const QString refusal = command.route().staysOnSite ? "control_damaged" : "not_operator";
            QCOMPARE(north.ask("south", command) + command.spec().name, refusal + command.spec().name);
            if (!command.route().servesReplication) {
                QCOMPARE(north.ask("office", command) + command.spec().name, refusal + command.spec().name);
            }
        });
        QCOMPARE(north.ask("office", command::PlaceBarrier{}), "answered");
        QCOMPARE(north.ask("office", command::ConsultCapture{"till@south", 1, 1}), "comparison_ended");
        QCOMPARE(north.ask("office", command::Drain{"office", "shop@south"}), "not_operator");
    }

    void theBusRefusesAnIdentityEachSubjectOfAnother() {
        Shops fleet;
        fleet.start("south office");
        SOON(fleet.sales(), "'south',1");
        const Topology topology = topologyAt(fleet, "north");
        const Wiring wiring(topology);
        Identity north(topology, "north");
        for (const PropagationSpec& wire : topology.propagations) {
            const SiteLinkPlan link = siteLinkPlanOf(wiring, topology, wire);
            for (const ApiRequest& request :
                 {createStream(link), updateStream(link), deleteStream(link), purgeStream(link, 9),
                  createConsumer(link), deleteConsumer(link), pull(link, 1), ApiRequest{reportSubject(link)}}) {
                QVERIFY2(north.mayNotPublish(request.subject, request.body), request.subject.c_str());
            }
            QVERIFY(north.mayNotSubscribe(dataSubject(link)));
            QVERIFY(link.fromSite == "north" ||
                    (north.mayNotPublish(dataSubject(link)) && north.mayNotSubscribe(reportSubject(link))));
        }
        const BusSpec bus = resolved(topology, topology.bus.value());
        QVERIFY(north.mayNotPublish(callSubject(bus, "office", "south")));
        QVERIFY(north.mayNotPublish(callSubject(bus, "south", "office")));
        QVERIFY(north.mayNotPublish("$JS.API.STREAM.LIST"));
        for (const std::string& subject : std::vector<std::string>{">", "_INBOX.>", inboxOf("office") + ">", "$JS.>",
                                                                   callSubject(bus, "south", "office")}) {
            QVERIFY2(north.mayNotSubscribe(subject), subject.c_str());
        }
    }

    void aShopThatPosesAsAnothersStreamIsStoppedAlone() {
        Shops fleet;
        fleet.start("north south office");
        SOON(fleet.sales(), "'north',1 'south',1");
        const auto laneOf = [&](const std::string& shop) {
            fleet.kill(shop);
            return LaneStore(Wiring(topologyAt(fleet, shop)).lanes.at({"shop@" + shop, "till@" + shop}).file, true);
        };
        {
            LaneStore north = laneOf("north");
            LaneState forged = north.load().value();
            forged.heartbeat.stream.id = laneOf("south").load().value().heartbeat.stream.id;
            north.write({}, {}, &forged);
        }
        fleet.start("north south");
        SOON(fleet.status("office", "applies", "books")["origins"].toObject().value("shop@north")["code"].toString(),
             "stream_of_another");
        fleet.sell("south");
        SOON(fleet.sales(), "'north',1 'south',2");
    }
};

REDOWEAVE_SUITE(IsolationTest)
#include "IsolationTest.moc"
