#include "app/demo/Demo.h"
#include "app/demo/ShopDiff.h"
#include "engine/platform/File.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <sys/file.h>

#include <csignal>

using namespace redoweave;
using namespace redoweave::test;

#define VERIFY_OUTCOME(outcome, wantedStatus, words)                                                                   \
    do {                                                                                                               \
        const Outcome& ended = (outcome);                                                                              \
        QVERIFY2(ended.status == (wantedStatus) && ((wantedStatus) == 0 ? ended.out : ended.err).contains(words),      \
                 qPrintable(QString("status %1\n%2%3").arg(ended.status).arg(ended.out, ended.err)));                  \
    } while (false)

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void explainsItself();
    void badInputChangesNothing_data();
    void badInputChangesNothing();
    void statusBeforeTheFirstRunCreatesNothingAndNeedsNoDatabase();
    void replicatesInALongPathAndEndsOnASignal_data();
    void replicatesInALongPathAndEndsOnASignal();
    void aSignalEndsAnEngineThatIsStillStarting();
    void aSecondEngineIsRefused();
    void aSwitchOutlivesTheEngineAndCanBeSetWithoutOne();
    void onceEndsWhereASwitchKeepsTheLossOfStateFromAnApply();
    void waitFollowsAnEngineThatIsKilledAndComesBack();
    void errorsAreListedRetriedAndDeleted();
    void aNewCopyFillsInWhatTheTargetLost();
    void anErrorIsShownAndDecidedAndTheLosingValuesAreListed();
    void editedRulesAreReloadedAndACopyIsAdvised();
    void aScheduleHoldsChangesAndSaysUntilWhen();
    void aHeldCatchUpIsResumed();
    void theDemoEndsWithEqualTargets();
    void theDemosComparisonSeesADifference();
};

void CommandLineTest::explainsItself() {
    VERIFY_OUTCOME(Cli({"--version"}).finish(), 0, "redoweave-cli 0.");
    VERIFY_OUTCOME(Cli({}).finish(), 2, "Usage");
    VERIFY_OUTCOME(Cli({"frobnicate"}).finish(), 2, "frobnicate");
    VERIFY_OUTCOME(Cli({"run"}).finish(), 2, "FILE");
}

void CommandLineTest::badInputChangesNothing_data() {
    QTest::addColumn<QString>("more");
    QTest::addColumn<QStringList>("line");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* more, const QString& line, const char* words) {
        QTest::addRow("%s: %s", qPrintable(line), words) << more << line.split(' ') << words;
    };
    for (const char* command :
         {"check", "run", "run --once", "status", "wait", "disable mine", "errors", "conflicts --clear", "reload"}) {
        row("node.c.sqllite = 'c.db'", command, "t.toml:9: error: c: ");
    }
    row("node.c.sqlite = 'gone.db'", "run", "gone.db does not exist");
    row("node.c.sqlite = './a.db'", "run", "the same file");
    row("node.c.\"\\u001b[2J\\u009b\" = 1", "check", "\\x1b[2J\\u009b");
    row("", "disable hub", "mine, a_to_hub, hub_to_b, put");
    row("", "copy mine", "No apply is named");
    row("", "copy put t u", "has a table \"u\"");
    row("", "resume put", "No capture is named");
    row("", "errors --retry put:1", "the id \"put:1\"");
    row("", "errors --retry all --delete all", "excludes");
    row("", "errors --show put:1", "the id \"put:1\"");
    row("", "errors --method overwrite", "--retry");
    row("", "errors --retry all --method maximum", "--method");
    row("apply.put.include = [{ table = 't', subset = 'colour' }]", "run", "t.toml:9: error: put: ");
    row("", "wait --timeout soon", "--timeout");
}

void CommandLineTest::badInputChangesNothing() {
    QFETCH(QString, more);
    QFETCH(QStringList, line);
    QFETCH(QString, words);
    const Rig rig;
    rig.write(more.toStdString());
    VERIFY_OUTCOME(rig.cli(line.first(), line.mid(1)), 2, words);
    QCOMPARE(rig.files().join(' '), "a.db t.toml");
}

void CommandLineTest::statusBeforeTheFirstRunCreatesNothingAndNeedsNoDatabase() {
    const Rig rig;
    VERIFY_OUTCOME(rig.cli("check"), 0, "no errors");
    std::filesystem::remove(rig / "a.db");
    QCOMPARE(rig.status("captures", "mine")["state"].toString(), "stopped");
    QCOMPARE(rig.status("queues", "hub")["messages"].toInt(-1), 0);
    VERIFY_OUTCOME(rig.cli("status"), 0, "hub_to_b     stopped");
    VERIFY_OUTCOME(rig.cli("errors", {"--delete", "all"}), 0, "empty");
    VERIFY_OUTCOME(rig.cli("wait", {"--timeout", "0.1"}), 1, "waiting for an engine");
    QCOMPARE(rig.files().join(' '), "t.toml");
}

void CommandLineTest::replicatesInALongPathAndEndsOnASignal_data() {
    QTest::addColumn<int>("number");
    QTest::newRow("SIGINT") << SIGINT;
    QTest::newRow("SIGTERM") << SIGTERM;
}

void CommandLineTest::replicatesInALongPathAndEndsOnASignal() {
    QFETCH(int, number);
    const Rig rig(std::string(200, 'x'));
    Cli engine = rig.start("run");
    QCOMPARE(rig.wait(), 0);
    runSql(rig / "a.db", "UPDATE t SET v = 'changed'");
    QCOMPARE(rig.wait(), 0);
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    QTRY_COMPARE_WITH_TIMEOUT(rig.status("applies", "put")["origins"].toObject()["a"].toObject()["scn"].toInt(-1),
                              rig.status("captures", "mine")["scn"].toInt(-2), patience);
    QVERIFY(engine.says("put: running"));
    engine.signal(number);
    VERIFY_OUTCOME(engine.finish(), 0, "Stopped.");
}

void CommandLineTest::aSignalEndsAnEngineThatIsStillStarting() {
    const Rig rig;
    createPrivateFolder(rig / "t.state");
    const File command(rig / "t.state/state.lock", File::Mode::Create);
    QCOMPARE(::flock(command.descriptor(), LOCK_EX), 0);
    Cli engine = rig.start("run");
    QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(rig / "t.state/engine.lock"), patience);
    engine.signal(SIGTERM);
    QCOMPARE(engine.finish().status, 0);
}

void CommandLineTest::aSecondEngineIsRefused() {
    const Rig rig;
    const Cli engine = rig.start("run");
    QCOMPARE(rig.wait(), 0);
    VERIFY_OUTCOME(rig.cli("run"), 1, "Another engine is already running");
    QCOMPARE(rig.wait(), 0);
}

void CommandLineTest::aSwitchOutlivesTheEngineAndCanBeSetWithoutOne() {
    const Rig rig;
    {
        const Cli killedAtTheEnd = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
        QCOMPARE(rig.status("propagations", "hub_to_b")["state"].toString(), "disabled");
        runSql(rig / "a.db", "INSERT INTO t(v) VALUES (4), (5)");
        QTRY_COMPARE_WITH_TIMEOUT(rig.status("propagations", "hub_to_b")["backlog"].toInt(), 2, patience);
        QVERIFY(rig.status("propagations", "hub_to_b")["lag_seconds"].toDouble() > 0);
        QCOMPARE(rig.status("queues", "hub")["held_by"].toArray(), QJsonArray{"hub_to_b"});
        VERIFY_OUTCOME(rig.cli("wait", {"--timeout", "1"}), 1, "hub_to_b");
    }
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "The rest waits for: hub_to_b");
    QCOMPARE(queryRows(rig / "b.db", "SELECT count(*) FROM t"), {"3"});
    QCOMPARE(rig.cli("enable", {"hub_to_b"}).status, 0);
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "Caught up.");
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
}

void CommandLineTest::onceEndsWhereASwitchKeepsTheLossOfStateFromAnApply() {
    const Rig rig;
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "Caught up.");
    VERIFY_OUTCOME(rig.cli("disable", {"hub_to_b"}), 0, "");
    QVERIFY(std::filesystem::remove_all(rig / "t.state/a") > 0);
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "waits for: hub_to_b");
    VERIFY_OUTCOME(rig.cli("enable", {"hub_to_b"}), 0, "");
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 1, "lost or replaced");
}

void CommandLineTest::waitFollowsAnEngineThatIsKilledAndComesBack() {
    const Rig rig;
    QCOMPARE(rig.cli("disable", {"hub_to_b"}).status, 0);
    Cli first = rig.start("run");
    Cli waiting = rig.start("wait");
    QVERIFY(waiting.says("Waiting for"));
    first.signal(SIGKILL);
    first.finish();
    QCOMPARE(rig.cli("enable", {"hub_to_b"}).status, 0);
    const Cli second = rig.start("run");
    QCOMPARE(waiting.finish().status, 0);
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
}

void CommandLineTest::errorsAreListedRetriedAndDeleted() {
    const Rig rig;
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    const auto clash = [&](const std::string& id) {
        runSql(rig / "b.db", "INSERT INTO t VALUES (" + id + ", 'mine')");
        runSql(rig / "a.db", "INSERT INTO t VALUES (" + id + ", 'theirs')");
        return rig.cli("run", {"--once"});
    };
    VERIFY_OUTCOME(clash("8"), 1, "error queue");
    const QJsonObject error = QJsonDocument::fromJson(rig.cli("errors", {"--json"}).out.toUtf8()).object();
    QCOMPARE(error["apply"].toString() + " " + error["origin"].toString() + " " + error["table"].toString(), "put a t");
    QVERIFY(error["scn"].toInt() > 0 && !error["message"].toString().isEmpty());
    VERIFY_OUTCOME(rig.cli("errors", {"--retry", "all"}), 1, "failed again");
    runSql(rig / "b.db", "DELETE FROM t WHERE id = 8");
    QCOMPARE(rig.cli("errors", {"--retry", error["id"].toString()}).status, 0);
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));

    QCOMPARE(clash("9").status, 1);
    QCOMPARE(rig.cli("errors", {"--delete", "all"}).status, 0);
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    QCOMPARE(queryRows(rig / "b.db", "SELECT v FROM t WHERE id = 9"), {"'mine'"});
}

void CommandLineTest::aNewCopyFillsInWhatTheTargetLost() {
    const Rig rig;
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    runSql(rig / "b.db", "DELETE FROM t WHERE id = 2");
    QCOMPARE(rig.cli("copy", {"put", "t"}).status, 0);
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
}

void CommandLineTest::anErrorIsShownAndDecidedAndTheLosingValuesAreListed() {
    const Rig rig;
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    runSql(rig / "b.db", "INSERT INTO t VALUES (250, 'it''s mine')");
    runSql(rig / "a.db", "WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 303)"
                         "INSERT INTO t SELECT i, 'theirs' FROM n");
    QCOMPARE(rig.cli("run", {"--once"}).status, 1);
    VERIFY_OUTCOME(rig.cli("errors", {"--show", "put:1"}), 0,
                   QRegularExpression(R"(insert t \(id = 250\)  <- fails\n.*\n.*\n +v +- +'theirs' +'it''s mine'\n)"));
    const QStringList changes = rig.cli("errors", {"--show", "put:1", "--json"}).out.split('\n', Qt::SkipEmptyParts);
    QCOMPARE(changes.size(), 300);
    QCOMPARE(changes.filter("\"fails\":true").size(), 1);
    QCOMPARE(QJsonDocument::fromJson(changes[246].toUtf8())["current"]["v"].toString(), "it's mine");

    QCOMPARE(rig.cli("errors", {"--retry", "put:1", "--method", "overwrite"}).status, 0);
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    QCOMPARE(rig.status("applies", "put")["conflicts"].toInt(), 1);
    const QJsonDocument conflict = QJsonDocument::fromJson(rig.cli("conflicts", {"--json"}).out.toUtf8());
    QCOMPARE(conflict["kind"].toString() + " " + conflict["winner"].toString(), "uniqueness incoming");
    QCOMPARE(conflict["lost"]["v"].toString(), "it's mine");
    VERIFY_OUTCOME(rig.cli("conflicts", {"--clear"}), 0, "v = 'it''s mine'");
    VERIFY_OUTCOME(rig.cli("conflicts"), 0, "No resolved conflict");
}

void CommandLineTest::editedRulesAreReloadedAndACopyIsAdvised() {
    const Rig rig;
    const std::string rule = "apply.put.include = [{ table = 't', transform = [{ rename_table = 'u' }]";
    rig.write(rule + ", subset = 'id = 1' }]");
    VERIFY_OUTCOME(rig.cli("reload"), 0, "No engine is running");
    const Cli engine = rig.start("run");
    QCOMPARE(rig.wait(), 0);
    VERIFY_OUTCOME(rig.cli("reload"), 0, "No element has changed");
    rig.write(rule + "}]");
    QVERIFY(rig.cli("check").err.contains("warning: put: "));
    VERIFY_OUTCOME(rig.cli("reload"), 0, "put");
    const auto lacking = [&] {
        return rig.status("applies", "put")["origins"].toObject()["a"].toObject()["lacking"].toArray();
    };
    QTRY_COMPARE_WITH_TIMEOUT(lacking(), QJsonArray{"t"}, patience);
    QCOMPARE(rig.cli("copy", {"put", "u"}).status, 0);
    QCOMPARE(rig.wait(), 0);
    QCOMPARE(queryRows(rig / "b.db", "SELECT count(*) FROM u"), {"3"});
    QCOMPARE(rig.cli("check").err, "");
}

void CommandLineTest::aScheduleHoldsChangesAndSaysUntilWhen() {
    const Rig rig;
    const auto scheduled = [&](const char* keys) {
        rig.write(std::string("schedule.night = ") + keys);
        QByteArray text = readFile(rig / "t.toml").c_str();
        replaceFile(rig / "t.toml", text.replace("to = \"b\"", "to = 'b', schedule = 'night'").toStdString());
    };
    scheduled("{ start = 2200-06-15T00:00:00Z, duration = '1h' }");
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "hub_to_b (its window opens at 2200-06-1");
    const QJsonObject window = rig.status("schedules", "night")["window"].toObject();
    QCOMPARE(window["opens"].toDouble(), 7'272'374'400.0);
    QCOMPARE(window["closes"].toDouble() - window["opens"].toDouble(), 3600.0);
    QCOMPARE(rig.status("propagations", "hub_to_b")["window"].toObject(), window);

    scheduled("{}");
    QCOMPARE(rig.cli("disable", {"night"}).status, 0);
    VERIFY_OUTCOME(rig.cli("status"), 0, "night     disabled");
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "switched off");
    QCOMPARE(rig.cli("enable", {"night"}).status, 0);
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 0, "Caught up.");
    QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
}

void CommandLineTest::aHeldCatchUpIsResumed() {
    const Rig rig;
    rig.write("capture.mine.on_gap = 'hold'");
    QCOMPARE(rig.cli("run", {"--once"}).status, 0);
    runSql(rig / "a.db", "DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4, 4); PRAGMA wal_checkpoint(TRUNCATE)");
    VERIFY_OUTCOME(rig.cli("run", {"--once"}), 1, "mine: failed");
    const Cli engine = rig.start("run");
    QTRY_COMPARE_WITH_TIMEOUT(rig.status("captures", "mine")["state"].toString(), "failed", patience);
    QVERIFY(rig.status("captures", "mine")["message"].toString().contains("resume", Qt::CaseInsensitive));
    QCOMPARE(rig.cli("resume", {"mine", "--without-deletes"}).status, 0);
    QCOMPARE(rig.wait(), 0);
    QCOMPARE(queryRows(rig / "b.db", "SELECT group_concat(id) FROM t"), {"'1,2,3,4'"});
}

void CommandLineTest::theDemoEndsWithEqualTargets() {
    const Outcome demo = Cli({"demo", "--seconds", "3"}).finish();
    VERIFY_OUTCOME(demo, 0, "hub_to_warehouse switched off");
    QCOMPARE(demo.out.count("rows equal the shop's"), 2);
}

void CommandLineTest::theDemosComparisonSeesADifference() {
    const Scratch scratch;
    Demo demo(scratch.path());
    const auto newestOrder = [&] { return queryRows(scratch / "shop.db", "SELECT max(id) FROM orders"); };
    const QStringList before = newestOrder();
    QTRY_VERIFY_WITH_TIMEOUT(newestOrder() != before, patience);
    demo.stopWriting();
    std::filesystem::copy_file(scratch / "shop.db", scratch / "twin.db");
    QVERIFY(shop::compare(scratch / "shop.db", scratch / "twin.db").differingTables.empty());
    runSql(scratch / "twin.db", "UPDATE products SET price = price + 1e-9 WHERE id = 7;"
                                "DELETE FROM orders WHERE id = (SELECT max(id) FROM orders);"
                                "INSERT INTO order_lines VALUES (1e9, 1, 1, 1, 1)");
    QVERIFY((shop::compare(scratch / "shop.db", scratch / "twin.db").differingTables ==
             std::vector<std::string>{"products", "orders", "order_lines"}));
}

REDOWEAVE_SUITE(CommandLineTest)
#include "CommandLineTest.moc"
