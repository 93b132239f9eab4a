#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/app/Shops.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>
#include <csignal>

using namespace redoweave;
using namespace redoweave::test;
namespace fs = std::filesystem;

namespace {

/// The arguments on one line of the systemd unit, for a site whose folder stands in for /etc/redoweave.
QStringList unitsArguments(const QString& key, const fs::path& folder) {
    const QString unit = QString::fromStdString(readFile(sourceFolder() / "resources/redoweave@.service"));
    QStringList words = QRegularExpression("\n" + key + "=redoweave-cli (.*)").match(unit).captured(1).split(' ');
    return words.replaceInStrings("%I", folder.filename().c_str()).replaceInStrings("/etc/redoweave", folder.c_str());
}

} // namespace

class EnrollTest : public QObject {
    Q_OBJECT

private slots:
    void theFoldersAreReadyToRunAndForTheirOwnerAlone() {
        Shops fleet;
        QVERIFY2(fleet.enrolled().out.contains("Enrolled north, south, office."), qPrintable(fleet.enrolled().out));
        for (const char* secret : {"bus/server.key", "bus/authority/ca.key", "bus/nats.conf", "north/site.key"}) {
            QCOMPARE(fs::status(fleet / secret).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        }
        QVERIFY(readFile(fleet / "north/t.toml").starts_with("# The fleet."));
        fleet.start("north south office");
        SOON(fleet.sales(), "'north',1 'south',1");
        QCOMPARE(fleet.wait("north"), 0);
        QCOMPARE(fleet.cli("office", "status", {"--check"}).out, "All is well.\n");
        fleet.sell("south");
        SOON(fleet.cli("office", "log", {"till@south"}).out.contains("sold at south"), true);
        QCOMPARE(fleet.cli("office", "compare", {"books"}).status, 0);
    }

    void aSecondRunAddsAShopAndLeavesTheRest() {
        Shops fleet;
        fleet.start("north south office", {"--accept-deploy"});
        SOON(fleet.sales(), "'north',1 'south',1");
        const std::string key = readFile(fleet / "north/site.key");
        const Outcome again = fleet.enroll(fleet.topology("'north', 'south', 'west'"));
        QVERIFY2(again.out.contains("Enrolled west.") && again.out.contains("has changed"), qPrintable(again.out));
        QCOMPARE(readFile(fleet / "north/site.key"), key);

        fleet.bus().kill();
        fleet.bus().start();
        SOON(fleet.cli("office", "status", {"--check"}).status, 0);
        fleet.write(readFile(fleet / "west/t.toml"), "office");
        QCOMPARE(fleet.cli("office", "deploy").status, 0);
        fleet.open("west");
        fleet.start("west");
        fleet.sell("north");
        SOON(fleet.sales(), "'north',2 'south',1 'west',1");

        fleet.write(fleet.topology("'north', 'south', 'west'"), "office");
        QVERIFY(fleet.cli("office", "deploy", {"north"}).err.contains("names no certificate"));
    }

    void aRetiredShopIsRefusedByTheBus() {
        Shops fleet;
        fleet.start("north office", {"--accept-deploy"});
        fleet.start("south");
        SOON(fleet.sales(), "'north',1 'south',1");
        const Outcome retired = fleet.cli("office", "retire", {"shop@south"});
        QVERIFY2(retired.out.contains("\"south\" is revoked"), qPrintable(retired.out + retired.err));
        fleet.bus().reload();
        SOON(fleet.condition("south", "propagations", "up@south"), "retrying bus_refused");
        fleet.sell("north");
        SOON(fleet.sales(), "'north',2 'south',1");

        QVERIFY(fleet.enroll(fleet.topology("'north', 'south'")).out.contains("Still revoked: south."));
        const std::string old = readFile(fleet / "south/site.pem");
        QVERIFY(fleet.enroll(fleet.topology("'north', 'south'"), {"south"}).out.contains("Enrolled south."));
        QVERIFY(readFile(fleet / "south/site.pem") != old);
    }

    void backlogsTakeTurnsAndAllArrive() {
        Shops fleet;
        const QStringList shops{"north", "south", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
        QCOMPARE(fleet.enroll(fleet.topology("'" + shops.join("', '").toStdString() + "'")).status, 0);
        fleet.write(readFile(fleet / "a/t.toml"), "office");
        fleet.bus().kill();
        fleet.bus().start();
        for (const QString& shop : shops.mid(2)) {
            fleet.open(shop.toStdString());
        }
        const auto sellMuch = [&] {
            for (const QString& shop : shops) {
                runSql(fleet / shop.toStdString() / "shop.db", "INSERT INTO sale(v) VALUES (randomblob(300000))");
            }
        };
        const auto arrived = [&] { return queryRows(fleet / "office/all.db", "SELECT count(*) FROM sale").join(""); };
        fleet.start("office " + shops.join(' '));
        SOON(arrived(), "12");
        sellMuch();
        SOON(arrived(), "24");

        QCOMPARE(fleet.cli("office", "disable", {"books"}).status, 0);
        sellMuch();
        SOON(fleet.status("office", "applies", "books")["backlog"].toInt(), 12);
        QCOMPARE(fleet.cli("office", "enable", {"books"}).status, 0);
        SOON(arrived(), "36");

        fleet.kill("office"); // No turn comes now, and the shops hand over to the bus.
        sellMuch();
        const auto onBus = [&] {
            unsigned streams = 0;
            for (const auto& file : fs::recursive_directory_iterator(fleet / "bus")) {
                std::error_code gone;
                streams += file.path().extension() == ".blk" && file.file_size(gone) >= 300000 && !gone ? 1U : 0U;
            }
            return streams;
        };
        SOON(onBus(), 12U);
        fleet.start("office");
        SOON(arrived(), "48");
    }

    void anOutdatedFileRevokesNobodyUnasked() {
        Shops fleet;
        const std::string configuration = readFile(fleet / "bus/nats.conf");
        const Outcome refused = fleet.enroll(fleet.topology("'north', 'west'"));
        QVERIFY2(refused.status != 0 && refused.err.contains("enrolled: south."), qPrintable(refused.err));
        QCOMPARE(readFile(fleet / "bus/nats.conf"), configuration);
        QVERIFY(!exists(fleet / "west"));
        QVERIFY(fleet.enroll(fleet.topology("'north'"), {"north", "--revoke"}).status != 0);
        QVERIFY(fleet.enroll(fleet.topology("'north'"), {"--revoke"}).out.contains("does not have them: south."));
        QVERIFY(readFile(fleet / "bus/nats.conf").find("south") == std::string::npos);
    }

    void aPasswordForTheBusReachesNoSite() {
        const Sites sites;
        QCOMPARE(
            sites.enroll("bus.url = 'tls://all:secret@127.0.0.1:1'\nnode.a.site = 'one'\nnode.b.site = 'two'").status,
            0);
        for (const std::string site : {"one", "two"}) {
            QCOMPARE(readTopology(sites / site / "t.toml").topology.bus.value().url, "tls://127.0.0.1:1");
        }
    }

    void anIdentityFromAnotherFleetIsRefused() {
        Shops fleet;
        const Shops other;
        for (const std::string file : {"north/site.pem", "north/site.key"}) {
            replaceFile(fleet / file, readFile(other / file));
        }
        fleet.start("north");
        SOON(fleet.condition("north", "propagations", "up@north"), "retrying bus_refused");
        QCOMPARE(fleet.status("north", "sites", "office")["code"], "bus_refused");
    }

    void whatCannotBeEnrolledIsNamed() {
        const Sites sites;
        const auto with = [](const std::string& site) {
            return "bus.url = 'tls://127.0.0.1:1'\nnode.a.site = 'one'\nnode.b.site = '" + site + "'\n";
        };
        QVERIFY(sites.enroll("node.a = {}").err.contains("no sites with a bus"));
        QVERIFY(sites.enroll(with("two"), {"three"}).err.contains("three"));
        QVERIFY(sites.enroll(with("two") + "bus.operators = ['tow']").err.contains("tow"));
        QVERIFY(sites.enroll("bus.url = 'tls://127.0.0.1:99999'\nnode.a.site = 'one'").err.contains("99999"));
        for (const char* site : {"bus", "../out", "."}) {
            QVERIFY(sites.enroll(with(site)).err.contains("cannot have a folder"));
        }
        QVERIFY(!exists(sites / "bus"));
        QCOMPARE(sites.enroll(with("two")).status, 0);
        QVERIFY(sites.enroll("bus.url = 'tls://127.0.0.1:1'\nnode.c.site = 'else'").err.contains("none of this"));
    }

    void theServicesCommandLinesRunAnEnrolledSite() {
        Shops fleet;
        fleet.start("office");
        fs::rename(fleet / "north/t.toml", fleet / "north/topology.toml");
        Cli service(unitsArguments("ExecStart", fleet / "north"));
        SOON(fleet.sales(), "'north',1");
        QCOMPARE(Cli(unitsArguments("ExecReload", fleet / "north")).finish().status, 0);
        service.signal(SIGTERM);
        QCOMPARE(service.finish().status, 0);
    }
};

REDOWEAVE_SUITE(EnrollTest)
#include "EnrollTest.moc"
