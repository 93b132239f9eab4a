#include "tests/engine/messages/Post.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

const std::string feed = "[queue.feed]\nnode = 'b'\n[client.reader]\nqueue = 'feed'\n";
const std::string logTable = "CREATE TABLE log(a, b);";

std::string separately(int first, int last) {
    std::string script;
    for (int id = first; id <= last; ++id) {
        script += fill(id, id, "randomblob(100000)");
    }
    return script;
}

} // namespace

/// What an apply's rules do with `handler`, `enqueue_to` and `execute`.
class RuleActionTest : public QObject {
    Q_OBJECT

private slots:
    void aHandlerGetsExactValuesInPlaceOfTheChange() {
        Fixture f("a>b", "a", "b", items + fill(1, 1, "x'00ff'"));
        createDatabase(f.database("b"), "CREATE TABLE log(what, old, new)");
        f.set("b_apply", "include = [{ handler = 'INSERT INTO log VALUES (:origin || :operation, :old_v, :new_v)' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 9223372036854775807; UPDATE t SET v = ':x); --'; DELETE FROM t");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM log"), "'ainsert',NULL,x'00ff' 'aupdate',x'00ff',9223372036854775807 "
                                                   "'aupdate',9223372036854775807,':x); --' 'adelete',':x); --',NULL");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "0");
    }

    void aFailedTransactionUndoesItsHandlersAndEnqueuesNothingUntilItIsRetried() {
        Fixture f("a>b", "a", "b");
        createDatabase(f.database("b"), logTable);
        extend(f, feed);
        const auto rules = [&](const std::string& table) {
            f.set("b_apply",
                  "include = [{ when = 'new.id = 1', handler = 'INSERT INTO log VALUES (1, 1)', enqueue_to = "
                  "'feed' }, { when = 'new.id = 2', transform = { rename_column = ['v', 'w'] }, handler = "
                  "'INSERT INTO " +
                      table + " VALUES (:new_id, :new_w)' }]");
        };
        rules("absent");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 2));
        QCOMPARE(delivered(f), "");
        QCOMPARE(f.rows("b", "SELECT * FROM log") + f.errors(), "t handler_failed");
        const ErrorDetail detail = f.engine().ask(command::DescribeError{"b_apply:1"});
        QVERIFY(!detail.changes.at(0).fails && detail.changes.at(1).fails);
        rules("log");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 0U);
        QCOMPARE(f.rows("b", "SELECT * FROM log"), "1,1 2,'row 2'");
        QCOMPARE(delivered(f), R"({"lcr":{"table":"t","operation":"insert","new":{"id":1,"v":"row 1"}}})");
    }

    void aHandlerSeesTheOriginColumnAndNotOurTables() {
        Fixture f("a>c b>c", "a b", "c", items + fill(1, 1));
        createDatabase(f.database("c"), logTable);
        f.set("c_apply",
              "origin_column = 'shop'\ninclude = [{ operations = 'delete', handler = 'INSERT INTO log VALUES "
              "(:old_id, :old_shop)' }, { operations = 'message', handler = 'DELETE FROM _redoweave' }, {}]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t");
        QCOMPARE(enqueue(f, "c", payloads("1")), "");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("c", "SELECT * FROM log") + f.errors(), "1,'b' handler_forbidden");
    }

    void aHandlerFillsAFullTextTableUnlessItsNodeCaptures() {
        for (const bool captures : {false, true}) {
            Fixture f("a>b", "a", "b", items + fill(1, 2));
            createDatabase(f.database("b"), "CREATE VIRTUAL TABLE s USING fts5(x)");
            if (captures) {
                f.topology.captures.push_back({"b_capture", "b"});
            }
            f.set("b_apply", "include = [{ handler = 'INSERT INTO s VALUES (:new_v)' }]");
            QCOMPARE(f.restart(), captures ? BarrierOutcome::Blocked : BarrierOutcome::Reached);
            QCOMPARE(f.rows("b", "SELECT count(*) FROM s('row')") + f.errors(),
                     captures ? "0t handler_writes_virtual" : "2");
        }
    }

    void whatAHandlerWritesIsToldFromTheApplicationsAfterAGap() {
        Fixture f("a>b b>c", "a b", "b c", std::string(items) + "CREATE TABLE s(x UNIQUE)");
        f.set("b", "forward = 'none'");
        f.set("b_apply", "include = [{ table = 't', handler = 'REPLACE INTO s(rowid, x) VALUES (1, :new_v)' }]");
        f.sql("b", "INSERT INTO s VALUES ('own')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QStringList before = contents(f.database("c"));
        f.flip("b_capture", false);
        f.sql("a", fill(1, 2));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        f.sql("b", "PRAGMA wal_checkpoint(TRUNCATE)");
        f.start();
        f.flip("b_capture", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM s") + f.errors(), "'row 2'");
        QCOMPARE(contents(f.database("c")), before);
    }

    void aTargetGetsTheTablesThatItsRowsNeed_data() {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("objects");
        const auto row = [](const char* name, const QString& rules, const char* objects) {
            QTest::newRow(name) << QString(rules).replace("AWAY", "enqueue_to = 'feed', execute = false") << objects;
        };
        row("all goes on", "{ AWAY }", "");
        row("all rows go on", "{ operations = ['insert', 'update', 'delete'], AWAY }", "");
        row("one table goes on", "{ table = 't', AWAY }, {}", "'f'");
        row("some rows go on", "{ table = 't', when = 'new.id = 0', AWAY }, {}", "'f' 'i' 't' 'w'");
        row("all is also enqueued", "{ enqueue_to = 'feed' }", "'f' 'i' 't' 'w'");
        row("all rows are handled", "{ handler = 'SELECT 1' }", "'i' 't' 'w'");
        row("schema changes are handled", "{ operations = 'ddl', handler = 'SELECT 1' }, {}", "'f' 'i' 't' 'w'");
    }

    void aTargetGetsTheTablesThatItsRowsNeed() {
        QFETCH(QString, rules);
        const std::string rows = "INSERT INTO t(v) VALUES (1); INSERT INTO f VALUES ('x');";
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, v); CREATE INDEX i ON t(v);"
                  "CREATE VIEW w AS SELECT * FROM t; CREATE VIRTUAL TABLE f USING fts5(x);" +
                      rows);
        extend(f, feed);
        f.set("b_apply", "include = [" + rules.toStdString() + "]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", rows);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QTEST(f.rows("b", "SELECT name FROM sqlite_schema WHERE length(name) = 1 ORDER BY 1"), "objects");
    }

    void dequeuedChangesCanBeEnqueuedElsewhereExactly() {
        Fixture f("a>b", "a", "b c");
        createDatabase(f.database("c"), items);
        extend(f, feed);
        f.set("b_apply", "include = [{ enqueue_to = 'feed', execute = false }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t(v) VALUES (-9223372036854775808), (0.1), (9e999), (5e-324), (1.0), (x''), (''), "
                   "(CAST(x'ff00fe' AS TEXT)), ('a' || char(0, 13, 8232)), (NULL), ('{\"blob\":\"00\"}'), (0);"
                   "UPDATE t SET id = 99, v = x'01' WHERE id = 12; DELETE FROM t WHERE id = 10");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "c", dequeue(f).join("\n").toStdString()), "");
        QCOMPARE(f.mismatch("a", "c"), "");
    }

    void aWaitFollowsAChainOfQueues() {
        Fixture f("a>b b>c c>d", "a", "b c d", items + fill(1, 2));
        for (const std::string node : {"b", "c"}) {
            f.topology.queues.push_back({node + "_out", node});
            f.set(node + "_apply", "include = [{ enqueue_to = '" + node + "_out', execute = false }]");
        }
        f.topology.propagations[1].from = "b_out";
        f.topology.propagations[2].from = "c_out";
        f.start();
        QCOMPARE(f.mismatch("a", "d"), "");
        f.sql("a", fill(3, 4) + "ALTER TABLE t ADD w; UPDATE t SET w = id");
        QCOMPARE(f.mismatch("a", "d"), "");
    }

    void aTypedQueueRefusesWhatAnApplyWouldEnqueue() {
        Fixture f("a>b", "a", "b");
        extend(f, feed);
        f.set("feed", "payload = 'lcr'");
        f.set("b_apply", "include = [{ enqueue_to = 'feed' }]");
        f.start();
        QCOMPARE(enqueue(f, "a", payloads("1")), "");
        QCOMPARE(delivered(f), "");
        QCOMPARE(f.errors(), " payload_refused");
    }

    void loopsOfSmallQueuesNeitherEchoNorJam_data() {
        QTest::addColumn<QString>("nodes");
        QTest::newRow("its own queue") << "b";
        QTest::newRow("each other's") << "a b";
    }

    void loopsOfSmallQueuesNeitherEchoNorJam() {
        QFETCH(QString, nodes);
        Fixture f("a>b b>a", "a b", "a b");
        for (const QString& name : nodes.split(' ')) {
            const std::string node = name.toStdString();
            f.set(node, "queue = { max_size = '64KB' }");
            f.set(node + "_apply", "include = [{ operations = 'insert', enqueue_to = '" + node + "' }, {}]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", separately(1, 12));
        f.sql("b", separately(21, 32));
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t") + f.errors(), "24");
    }
};

REDOWEAVE_SUITE(RuleActionTest)
#include "RuleActionTest.moc"
