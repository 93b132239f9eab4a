#include "engine/platform/File.h"
#include "tests/app/Bus.h"
#include "tests/support/Cluster.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <csignal>
#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* everyKind = R"(format = 1

# The till.
[node.a]
sqlite = "a.db"  # on the counter

[node.b]
sqlite = "b.db"

[queue.extra]
node = "b"

[capture.mine]
node = "a"

[propagation.wire]
from = "a"
to = "extra"
schedule = "always"
include = "own"

[apply.put]
node = "b"
queue = "extra"
origin_column = "shop"
on_error = "continue"

[client.reader]
queue = "extra"

[schedule.always]

[rule_set.own]
rules = [{ origin = "a" }]  # nobody else's
)";

QString textOf(const std::filesystem::path& file) {
    return QString::fromStdString(readFile(file));
}

int enqueue(const Rig& rig, const QString& queue, const QByteArray& line) {
    Cli sender = rig.start("enqueue", {queue});
    sender.feed(line);
    return sender.finish().status;
}

} // namespace

class RenameTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindKeepsItsState_data() {
        QTest::addColumn<bool>("running");
        QTest::newRow("running") << true;
        QTest::newRow("stopped") << false;
    }

    void everyKindKeepsItsState() {
        QFETCH(const bool, running);
        const Rig rig;
        replaceFile(rig / "t.toml", everyKind);
        std::optional<Cli> engine(std::in_place, QStringList{"run", (rig / "t.toml").c_str()});
        QCOMPARE(rig.wait(), 0);
        runSql(rig / "b.db", "INSERT INTO t(shop, id, v) VALUES ('a', 4, 'in the way')");
        runSql(rig / "a.db", "INSERT INTO t VALUES (4, 'fails')");
        QCOMPARE(enqueue(rig, "a", "{\"payload\":1}\n"), 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"wire"}).status, 0);
        QCOMPARE(rig.cli("split", {"wire"}).status, 0);
        runSql(rig / "a.db", "UPDATE t SET v = 'held' WHERE id = 1");
        SOON(rig.status("propagations", "wire")["backlog"].toInt(), 1);
        const int captured = rig.status("captures", "mine")["messages"].toInt();
        if (!running) {
            engine->signal(SIGTERM); // A kill may forget the latest counts.
            QCOMPARE(engine->finish().status, 0);
        }

        for (const QString name : {"a", "b", "extra", "mine", "wire", "put", "reader", "always", "own"}) {
            const Outcome outcome = rig.cli("rename", {name, "新 " + name});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        }
        const QString text = textOf(rig / "t.toml");
        QVERIFY2(
            text.contains("# The till.\n[node.\"新 a\"]\nsqlite = \"a.db\"  # on the counter\nstored_as = \"a\"\n") &&
                text.contains("origin = \"新 a\" }]  # nobody else's") && text.count("stored_as") == 8,
            qPrintable(text));
        const QJsonObject wire = rig.status("propagations", "新 wire");
        QVERIFY(wire["backlog"] == 1 && wire["split"] == true && wire["enabled"] == false);
        QCOMPARE(rig.status("queues", "新 a/新 wire")["messages"].toInt(), 1);
        QVERIFY(rig.cli("enable", {"wire"}).err.contains("新 wire"));
        const QJsonObject error = QJsonDocument::fromJson(rig.cli("errors", {"--json"}).out.toUtf8()).object();
        QVERIFY(error["apply"] == "新 put" && error["origin"] == "新 a");
        QVERIFY(error["id"].toString().startsWith("新 put:"));

        if (!running) {
            engine.emplace(QStringList{"run", (rig / "t.toml").c_str()});
            QVERIFY(engine->says("Running"));
        }
        QCOMPARE(rig.cli("errors", {"--retry", error["id"].toString(), "--method", "overwrite"}).status, 0);
        QCOMPARE(rig.cli("enable", {"新 wire"}).status, 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(queryRows(rig / "b.db", "SELECT shop, id, v FROM t ORDER BY id").join(" "),
                 "'a',1,'held' 'a',2,2 'a',3,3 'a',4,'fails'");
        QCOMPARE(rig.status("captures", "新 mine")["messages"].toInt(), captured); // No copy was made.
        QVERIFY(rig.status("applies", "新 put")["origins"].toObject().contains("新 a"));
        QCOMPARE(rig.cli("dequeue", {"新 reader"}).out, "{\"payload\":1}\n");
        QVERIFY(!exists(rig / "t.state/新 b"));
    }

    void namesCanBeSwappedAndTakenBack() {
        const Rig rig;
        replaceFile(rig / "t.toml", everyKind);
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        for (int round = 0; round < 2; ++round) {
            for (const QStringList& names : {QStringList{"a", "x"}, {"b", "a"}, {"x", "b"}}) {
                QCOMPARE(rig.cli("rename", names).status, 0);
            }
            runSql(rig / "a.db", "INSERT INTO t(v) VALUES (0)");
            QCOMPARE(rig.wait(), 0);
            QCOMPARE(rig.status("applies", "put")["origins"].toObject().keys(), QStringList(round == 0 ? "b" : "a"));
        }
        QCOMPARE(queryRows(rig / "b.db", "SELECT shop, count(*) FROM t GROUP BY 1").join(" "), "'a',5");
        QCOMPARE(textOf(rig / "t.toml"), everyKind);
    }

    void aWrongRenameChangesNothing() {
        const Rig rig;
        rig.write("apply.put.include = [{ origin = 'a*' }]\n");
        const QString before = textOf(rig / "t.toml");
        const auto refusal = [&](const QStringList& names) {
            const Outcome outcome = rig.cli("rename", names);
            return outcome.status == 2 && textOf(rig / "t.toml") == before ? outcome.err : QString();
        };
        QVERIFY(refusal({"nobody", "x"}).contains("No element is named"));
        QVERIFY(refusal({"a", "put"}).contains("put"));
        QVERIFY(refusal({"a", "till"}).contains("A pattern"));
        for (const QString& name : {QString(""), QString(" "), QString(300, 'x')}) {
            QVERIFY(refusal({"hub", name}).contains("name"));
        }
        rig.write("node.c.stored_as = 'hub'\n");
        QVERIFY(rig.cli("check").err.contains("t.toml:9: error: c: \"hub\" and \"c\" would both keep their state"));
    }

    void aPatternGoesByTheNewName() {
        const Rig rig;
        QCOMPARE(rig.cli("rename", {"a", "till"}).status, 0);
        replaceFile(rig / "t.toml", readFile(rig / "t.toml") + "apply.put.include = [{ origin = 'ti*' }]\n"
                                                               "apply.put.exclude = [{ origin = 'a*' }]\n");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    }

    void aSiteThatIsAwayGoesOnUnderTheOldNames() {
        const NatsServer bus;
        Sites sites("shop office",
                    fmt::format("bus.url = '{}'\nbus.operators = ['office']\n"
                                "node.a = {{ sqlite = 'a.db', site = 'shop' }}\n"
                                "node.b = {{ sqlite = 'b.db', site = 'office' }}\ncapture.mine.node = 'a'\n"
                                "propagation.wire = {{ from = 'a', to = 'b' }}\napply.put.node = 'b'\n",
                                bus.url()));
        createDatabase(sites / "shop/a.db", "CREATE TABLE t(v); INSERT INTO t VALUES (1)");
        sites.start("shop office");
        QCOMPARE(sites.wait("shop"), 0);
        sites.kill("shop");
        runSql(sites / "shop/a.db", "INSERT INTO t VALUES (2)");
        for (const QString name : {"a", "mine", "wire", "put"}) {
            QCOMPARE(sites.cli("office", "rename", {name, name + "2"}).status, 0);
        }

        sites.start("shop", {"--accept-deploy"});
        QCOMPARE(sites.wait("office"), 0);
        SOON(sites.condition("office", "captures", "mine2"), "running");
        QCOMPARE(sites.cli("office", "disable", {"wire2"}).status, 0);
        QCOMPARE(sites.condition("shop", "propagations", "wire"), "disabled");
        runSql(sites / "shop/a.db", "INSERT INTO t VALUES (3)");
        SOON(sites.status("shop", "propagations", "wire")["backlog"].toInt(), 1);
        QCOMPARE(sites.cli("office", "deploy").status, 0);
        QCOMPARE(sites.cli("shop", "enable", {"wire2"}).status, 0);
        QCOMPARE(sites.wait("shop"), 0);
        QCOMPARE(queryRows(sites / "office/b.db", "SELECT v FROM t").join(" "), "1 2 3");
        SOON(sites.status("office", "sites", "shop")["revision"],
             sites.status("office", "sites", "office")["revision"]);
    }

    void aSlotOutlivesARenameAndGoesWithItsNode() {
        Cluster cluster;
        const std::string address = cluster.create("CREATE TABLE t(id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        Application source(address);
        const Rig rig;
        replaceFile(rig / "t.toml",
                    fmt::format("node.a.postgres = '{}'\nnode.b.sqlite = 'b.db'\ncapture.mine.node = 'a'\n"
                                "propagation.wire = {{ from = 'a', to = 'b' }}\napply.put.node = 'b'\n",
                                address));
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        const auto held = [&] {
            return source.run("SELECT slot_name FROM pg_replication_slots WHERE NOT temporary UNION ALL "
                              "SELECT pubname FROM pg_publication ORDER BY 1");
        };
        const QStringList before = held();
        QVERIFY(before.size() >= 2);
        source.run("UPDATE t SET id = 2");
        QCOMPARE(rig.cli("rename", {"a", "old"}).status, 0);
        QCOMPARE(rig.cli("rename", {"mine", "ours"}).status, 0);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(held(), before);

        source.run("INSERT INTO t VALUES (3)");
        const Outcome retired = rig.cli("retire", {"old"});
        QVERIFY2(retired.status == 0, qPrintable(retired.err));
        QCOMPARE(queryRows(rig / "b.db", "SELECT id FROM t").join(" "), "2 3");
        QCOMPARE(held(), QStringList());
        QVERIFY(!exists(rig / "t.state/a"));
    }
};

REDOWEAVE_SUITE(RenameTest)
#include "RenameTest.moc"
