#include "tests/app/Bus.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace redoweave::test;

namespace {

QString wayIn(const Outcome& outcome) {
    QStringList steps;
    for (const QString& line : outcome.out.split('\n', Qt::SkipEmptyParts)) {
        const QJsonObject step = QJsonDocument::fromJson(line.toUtf8()).object();
        steps << step["element"].toString() + " " + step["outcome"].toString();
    }
    return steps.join(", ");
}

} // namespace

class TraceCommandTest : public QObject {
    Q_OBJECT

private slots:
    void printsForPeopleAndForProgramsWithNoEngine() {
        const Rig rig;
        rig.write(
            "apply.put.include = [{ table = 't', transform = [{ set_column = 'v', value = \"'\\u001b' || v\" }] }]");
        QCOMPARE(wayIn(rig.cli("trace", {"t", "2", "--json"})), "mine waiting");
        QVERIFY(!std::filesystem::exists(rig / "b.db") && !std::filesystem::exists(rig / "t.state"));
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);

        const Outcome text = rig.cli("trace", {"t", "2"});
        QCOMPARE(text.status, 0);
        QVERIFY2(text.out.contains("copy of t (id = 2)") && text.out.contains("rule    include 1: { table = \"t\"") &&
                     text.out.contains("after   insert t: id = 2") && !text.out.contains('\x1b'),
                 qPrintable(text.out));
        const QString last = rig.cli("trace", {"--by", "id", "t", "2", "--json"}).out.trimmed().section('\n', -1);
        const QJsonObject step = QJsonDocument::fromJson(last.toUtf8()).object();
        QCOMPARE(step["scn"].toInt(), rig.status("captures", "mine")["scn"].toInt());
        QVERIFY(step["rule"].toString().startsWith("include 1"));
        QVERIFY(step["after"][0]["incoming"]["v"].toString().startsWith('\x1b'));

        runSql(rig / "b.db", "UPDATE t SET v = hex(zeroblob(5000)) WHERE id = 2");
        const QString altered = rig.cli("trace", {"t", "2"}).out;
        QVERIFY2(altered.contains("target  now has v = '000") && altered.size() < 1000, qPrintable(altered));

        const Outcome unknown = rig.cli("trace", {"t", "-7", "--json"});
        QVERIFY2(unknown.status == 0 && unknown.out.isEmpty() && unknown.err.contains("no such row"),
                 qPrintable(unknown.err));
        QCOMPARE(rig.cli("trace", {"t", "[2]", "--json"}).out, "");
        QCOMPARE(rig.cli("trace", {"t", "1", "2"}).status, 2);
        QCOMPARE(rig.cli("trace", {"u", "1"}).status, 2);
    }

    void asksEverySiteOnTheWay() {
        const NatsServer bus;
        Sites sites("shop office", "bus.operators = ['shop', 'office']\nbus.url = '" + bus.url() +
                                       "'\nnode.a = { sqlite = 'a.db', site = 'shop' }\ncapture.mine.node = 'a'\n"
                                       "node.b = { sqlite = 'b.db', site = 'office' }\napply.put.node = 'b'\n"
                                       "propagation.wire = { from = 'a', to = 'b' }\n");
        createDatabase(sites / "shop/a.db", "CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, 1)");
        sites.start("office shop");
        QCOMPARE(sites.wait("shop"), 0);
        for (const char* site : {"shop", "office"}) {
            QTRY_COMPARE_WITH_TIMEOUT(wayIn(sites.cli(site, "trace", {"t", "1", "--json"})),
                                      "mine passed, wire passed, put applied", patience);
        }
        sites.kill("office");
        QTRY_VERIFY_WITH_TIMEOUT(!sites.status("shop", "sites", "office")["reachable"].toBool(), patience);
        const Outcome outcome = sites.cli("shop", "trace", {"t", "1"});
        QVERIFY2(outcome.status == 1 && outcome.err.contains("office") && outcome.out.contains("may have come further"),
                 qPrintable(outcome.out + outcome.err));
    }

    void statusForecastsOnceItHasSeenALoad() {
        const Rig rig;
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        QVERIFY(rig.status("forecasts", "put").isEmpty());
        const auto write = [&] {
            runSql(rig / "a.db", "INSERT INTO t(v) VALUES (1)");
            return rig.status("forecasts", "put");
        };
        QTRY_VERIFY_WITH_TIMEOUT(write()["fills"].toObject()["seconds_if_paused"].toDouble() > 0, patience);
        QVERIFY(rig.cli("status").out.contains("IF PAUSED"));
    }
};

REDOWEAVE_SUITE(TraceCommandTest)
#include "TraceCommandTest.moc"
