#include "engine/platform/File.h"
#include "tests/app/Bus.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* sales = "CREATE TABLE sales(id INTEGER PRIMARY KEY, total); INSERT INTO sales VALUES (1, 10)";
constexpr const char* prices = "CREATE TABLE prices(item TEXT PRIMARY KEY, shop TEXT); "
                               "INSERT INTO prices VALUES ('tea', 'all'), ('jam', 's02')";

/// The manual's file, or that with another bus and other members.
std::string manualsFile(const std::string& url = {}, const QString& members = {}) {
    const QString source =
        qEnvironmentVariable("REDOWEAVE_SOURCE", QCoreApplication::applicationDirPath() + "/../../../..");
    QString text = QString::fromStdString(readFile(source.toStdString() + "/docs/groups.md"));
    text = text.section("```toml\n", 1).section("```", 0, 0);
    text.replace("nats://bus.example:4222", url.empty() ? "nats://127.0.0.1:1" : url.c_str());
    if (!members.isEmpty()) {
        text.replace(QRegularExpression("members = [^\\]]*"), "members = ['" + members.split(' ').join("', '") + "'");
    }
    return text.toStdString();
}

QString rows(const std::filesystem::path& database, const std::string& query) {
    return queryRows(database, query).join(" ");
}

} // namespace

class FortyShopsTest : public QObject {
    Q_OBJECT

private slots:
    void runsTheManualsFileInOneProcess();
    void aCentreKeepsFewerLanesOpenThanItHasOrigins();
    void switchesMembersOnTheirSitesAndNamesThoseAway();
};

void FortyShopsTest::runsTheManualsFileInOneProcess() {
    const Sites all("here", manualsFile());
    createDatabase(all / "here/centre.db", prices);
    for (int shop = 1; shop <= 40; ++shop) {
        createDatabase(all / QString::asprintf("here/s%02d.db", shop).toStdString(), sales);
    }
    Cli engine({"run", (all / "here/t.toml").c_str()});
    QVERIFY(engine.says("Running"));
    QCOMPARE(all.wait("here"), 0);
    const auto centre = [&](const std::string& query) { return rows(all / "here/centre.db", query); };
    QCOMPARE(centre("SELECT count(DISTINCT origin) FROM sales WHERE origin LIKE 'shop@s__'"), "40");
    QCOMPARE(rows(all / "here/s02.db", "SELECT count(*) FROM prices"), "2");
    QCOMPARE(rows(all / "here/s40.db", "SELECT count(*) FROM prices"), "1");
    QCOMPARE(rows(all / "here/s40.db", "SELECT count(*) FROM sales"), "1");

    QCOMPARE(all.cli("here", "disable", {"up"}).status, 0);
    QCOMPARE(all.cli("here", "enable", {"up@s07"}).status, 0);
    for (const char* shop : {"here/s07.db", "here/s08.db", "here/s09.db"}) {
        runSql(all / shop, "INSERT INTO sales VALUES (2, 5)");
    }
    SOON(centre("SELECT count(*) FROM sales"), "41");
    const auto status = [&] { return all.cli("here", "status").out.replace(QRegularExpression(" +"), " "); };
    QTRY_VERIFY_WITH_TIMEOUT(status().contains("up (40) running 2 "), patience);
    QVERIFY2(status().contains("up@s07 running") && status().count('\n') < 35, qPrintable(status()));
    QVERIFY(all.cli("here", "status", {"--members"}).out.contains("up@s08"));
    const Outcome log = all.cli("here", "log", {"till"});
    QVERIFY2(log.status == 2 && log.err.contains("such as till@s01"), qPrintable(log.err));

    QCOMPARE(all.cli("here", "enable", {"up"}).status, 0);
    QCOMPARE(all.wait("here"), 0);
    QCOMPARE(centre("SELECT count(*) FROM sales"), "43");
}

void FortyShopsTest::aCentreKeepsFewerLanesOpenThanItHasOrigins() {
    const Sites all("here", manualsFile()); // Its eighty wires each end in a transit lane.
    createDatabase(all / "here/centre.db", prices);
    for (int shop = 1; shop <= 40; ++shop) {
        createDatabase(all / QString::asprintf("here/s%02d.db", shop).toStdString(), sales);
    }
    for (int run = 1; run <= 2; ++run) {
        Cli engine({"run", (all / "here/t.toml").c_str()});
        runSql(all / "here/centre.db", "INSERT INTO prices VALUES (random(), 'all')");
        QCOMPARE(all.wait("here"), 0);
        QCOMPARE(rows(all / "here/s40.db", "SELECT count(*) FROM prices"), QString::number(1 + run));
        const auto lanesIn = [](const std::filesystem::path& folder) {
            return std::ranges::count_if(std::filesystem::recursive_directory_iterator(folder), [](const auto& entry) {
                std::error_code closed;
                return std::filesystem::canonical(entry, closed).extension() == ".transit";
            });
        };
        SOON(lanesIn(all / "here/t.state"), 80);
        SOON(lanesIn("/proc/" + std::to_string(engine.process()) + "/fd") <= 64, true);
    }
}

void FortyShopsTest::switchesMembersOnTheirSitesAndNamesThoseAway() {
    const NatsServer bus;
    Sites sites("office s01 s02 s03", manualsFile(bus.url(), "s01 s02"));
    createDatabase(sites / "office/centre.db", prices);
    for (const std::string shop : {"s01", "s02", "s03"}) {
        createDatabase(sites / shop / (shop + ".db"), sales);
    }
    const auto sold = [&] { return rows(sites / "office/centre.db", "SELECT count(*) FROM sales"); };
    sites.start("office s01 s02");
    QCOMPARE(sites.wait("office"), 0);
    QCOMPARE(rows(sites / "s02/s02.db", "SELECT count(*) FROM prices"), "2");

    QVERIFY(sites.cli("s01", "disable", {"up@s02"}).err.contains("is no operator"));
    QCOMPARE(sites.cli("office", "disable", {"up"}).status, 0);
    QCOMPARE(sites.condition("s01", "propagations", "up@s01"), "disabled");
    QCOMPARE(sites.condition("s02", "propagations", "up@s02"), "disabled");

    sites.kill("s02");
    SOON(sites.status("office", "sites", "s02")["reachable"].toBool(), false);
    const Outcome partly = sites.cli("office", "enable", {"up"});
    QCOMPARE(partly.status, 1);
    QVERIFY2(partly.err.contains("out of reach: s02."), qPrintable(partly.err));
    QCOMPARE(sites.condition("office", "propagations", "up@s01"), "running");

    // Neither of the first two shops gets the new file.
    sites.write(manualsFile(bus.url(), "s01 s02 s03"), "office s03");
    QCOMPARE(sites.cli("office", "reload").status, 0);
    sites.start("s03 s02");
    SOON(sites.condition("office", "propagations", "up@s02"), "disabled");
    runSql(sites / "s01/s01.db", "INSERT INTO sales VALUES (2, 5)");
    SOON(sold(), "4");
    SOON(sites.condition("office", "applies", "shelf@s03"), "running");
    QCOMPARE(sites.wait("s03"), 0);
    QCOMPARE(rows(sites / "s03/s03.db", "SELECT count(*) FROM prices"), "1");
}

REDOWEAVE_SUITE(FortyShopsTest)
#include "FortyShopsTest.moc"
