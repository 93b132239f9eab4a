#include "engine/base/Error.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/engine/runtime/Fixture.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

class RuledFlowTest : public QObject {
    Q_OBJECT

private slots:
    void editedRulesThatAdmitMoreAdviseACopy() {
        Fixture f("a>hub hub>b", "a", "b",
                  items + fill(1, 4) + "CREATE TABLE u(x); INSERT INTO u VALUES (1); CREATE TABLE same(x)");
        f.set(
            "a_to_hub",
            "include = [{ table = 't', subset = 'id < 3', transform = [{ rename_table = 'r' }] }, { table = 'same' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("a_to_hub", "include = [{ table = 't', subset = 'id < 4', transform = [{ rename_table = 'r' }] }, {}]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 0; INSERT INTO u VALUES (2)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.condition("b_apply"), "running copy_advised");
        QCOMPARE(f.snapshot().applies.at("b_apply").origins.at("a").lacking, (std::vector<std::string>{"t", "u"}));
        f.engine().ask(command::RequestCopy{"b_apply", {"r", "u"}});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM r") + " " + f.rows("b", "SELECT * FROM u"), "1,0 2,0 3,0 1 2");
        QCOMPARE(f.condition("b_apply"), "running");

        f.set("b_apply", "exclude = [{ table = 'u' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.condition("b_apply"), "running");
    }

    void tablesThatRulesMergeDoNotWipeEachOther() {
        Fixture f("a>b", "a", "b",
                  items + fill(1, 1) + "CREATE TABLE t2(id INTEGER PRIMARY KEY, v); INSERT INTO t2 VALUES (2, 2)");
        f.set("a_to_b", "include = [{ table = 't' }, { table = 't2', transform = [{ rename_table = 't' }] }]");
        f.set("b_apply", "instantiate = 'replace'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", fill(9, 9));
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("a", "DROP TABLE t2");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT id FROM t") + " " + f.errors(), "1 2 t table_shared");
    }

    void aRealConflictIsStillAnErrorWhileACopyIsAdvised() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        f.set("a_to_b", "include = [{ subset = 'id < 2' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("a_to_b", "include = [{ subset = 'id < 9' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET v = 'mine'");
        f.sql("a", "UPDATE t SET v = 0");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t row_differs");
    }

    void aViewIsLeftOutWithWhatLiesUnderIt() {
        Fixture f("a>b", "a", "b",
                  std::string(items) +
                      "CREATE TABLE secret(x); CREATE VIEW top AS SELECT * FROM under; "
                      "CREATE VIEW under AS SELECT * FROM secret; CREATE VIEW fine AS SELECT * FROM t");
        f.set("a_to_b", "exclude = [{ table = 'secret' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT name FROM sqlite_schema WHERE type = 'view'"), "'fine'");
    }

    void whatWaitsOnTheWayFollowsEditedRules() {
        Fixture f("a>hub hub>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("hub_to_b", false);
        f.sql("a", fill(1, 2));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.set("a_to_hub", "include = [{ transform = [{ set_column = 'v', value = \"'masked'\" }] }]");
        f.start();
        f.flip("hub_to_b", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT DISTINCT v FROM t"), "'masked'");
    }

    void aTableIsCopiedWhenItIsRenamedIntoTheRules_data() {
        QTest::addColumn<QString>("element");
        for (const char* element : {"a_capture", "a_to_b", "b_apply"}) {
            QTest::newRow(element) << element;
        }
    }

    void aTableIsCopiedWhenItIsRenamedIntoTheRules() {
        QFETCH(QString, element);
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        f.set(element.toStdString(),
              "include = [{ table = 't', subset = 'id > 1', transform = [{ rename_table = 'r' }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "CREATE TABLE n(id INTEGER PRIMARY KEY, v, w); INSERT INTO n SELECT id, 0, -id FROM t; ALTER TABLE "
                   "t RENAME TO old; "
                   "ALTER TABLE n RENAME TO t; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 4, 4)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM r"), "3,0,-3 4,4,4");
        QCOMPARE(f.rows("b", "SELECT name FROM sqlite_schema WHERE tbl_name NOT GLOB '_redo*'"), "'r'");
    }

    void aRuleThatFailsStopsOneOriginAndCountsItsTries_data() {
        QTest::addColumn<QString>("element");
        QTest::newRow("propagation") << "hub_to_c";
        QTest::newRow("apply") << "c_apply";
    }

    void aRuleThatFailsStopsOneOriginAndCountsItsTries() {
        QFETCH(QString, element);
        Fixture f("a>hub b>hub hub>c", "a b", "c");
        f.set(element.toStdString(), "exclude = [{ origin = 'a', when = 'json(new.v) = 1' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 1));
        f.sql("b", fill(2, 2));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition(element.toStdString()), "failed expression_failed");
        QCOMPARE(f.rows("c", "SELECT id FROM t"), "2");
        const auto retry = [&] {
            const Snapshot now = f.snapshot();
            return (element == "c_apply" ? now.applies.at("c_apply").condition
                                         : now.propagations.at("hub_to_c").condition)
                .retry.value();
        };
        const Retry first = retry();
        EVENTUALLY(retry().count > first.count, true);
        QVERIFY(retry().next > first.next);
    }

    void aLargeTransactionIsWholeAfterRulesEmptyItsLastChunks() {
        Fixture f("a>b", "a", "b");
        f.set("a_to_b", "include = [{ subset = 'id <= 2' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", fill(2, 2));
        f.sql("a", fill(1, 3000, "randomblob(500)"));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT id FROM t") + " " + f.errors(), "2 t row_duplicate");
    }

    void aWindowOpensAndClosesByTheClock() {
        Fixture f("a>b", "a", "b", items + fill(1, 1));
        const Time opens = std::chrono::floor<std::chrono::seconds>(f.clock.now()) + 10h;
        f.topology.propagations[0].schedule.own = {ScheduleTime{opens, 0min}, 2h, 24h};
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        QCOMPARE(f.condition("a_to_b"), "waiting");
        QCOMPARE(f.snapshot().propagations.at("a_to_b").window, (ScheduleWindow{opens, opens + 2h}));
        f.clock.advance(11h);
        EVENTUALLY(f.condition("a_to_b"), "running");
        QCOMPARE(f.mismatch(), "");

        f.clock.advance(2h);
        EVENTUALLY(f.condition("a_to_b"), "waiting");
        f.sql("a", fill(2, 3));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QCOMPARE(f.snapshot().propagations.at("a_to_b").backlog.messages, 2U);
        QCOMPARE(f.snapshot().propagations.at("a_to_b").window->opens, opens + 24h);
        f.clock.advance(22h);
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "3");
    }

    void aWindowWithNoStartOpensOnceAcrossRestarts() {
        Fixture f("a>b", "a", "b", items + fill(1, 1));
        f.set("a_to_b", "schedule = { duration = '1h' }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.clock.advance(2h);
        f.start();
        QCOMPARE(f.condition("a_to_b"), "waiting no_window_left");
    }

    void latencyGathersMessagesUntilTheOldestIsDue() {
        Fixture f("a>b a>c", "a", "b c");
        f.set("a_to_b", "schedule = { latency = '1h' }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 1));
        EVENTUALLY(f.rows("c", "SELECT count(*) FROM t"), "1");
        f.clock.advance(50min);
        f.sql("a", fill(2, 2));
        EVENTUALLY(f.rows("c", "SELECT count(*) FROM t"), "2");
        QCOMPARE(f.snapshot().propagations.at("a_to_b").backlog.messages, 2U);
        f.clock.advance(11min);
        QCOMPARE(f.mismatch(), "");
    }

    void aSharedScheduleHasOneSwitchThatIsKept() {
        Fixture f("a>b a>c a>d", "a", "b c d");
        f.topology.schedules.push_back({"link"});
        f.set("a_to_b", "schedule = 'link'");
        f.set("a_to_c", "schedule = 'link'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("link", false);
        QCOMPARE(f.condition("a_to_c"), "disabled schedule_off");
        f.sql("a", fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        QCOMPARE(f.rows("b", "SELECT * FROM t") + f.rows("c", "SELECT * FROM t") + f.rows("d", "SELECT id FROM t"),
                 "1");
        f.flip("link", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void aReloadRestartsOnlyWhatHasChanged() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto reload = [&](bool discard = false) {
            saveTopology(f.topology);
            return QString::fromStdString(joined(f.engine().ask(command::Reload{discard}), " "));
        };
        f.set("a_capture", "note = 'no stage looks at this'");
        QCOMPARE(reload(), "");
        f.flip("hub_to_b", false);
        f.sql("a", fill(4, 4));
        f.wire("a>hub hub>b hub>c", "a", "b c");
        QCOMPARE(reload(), "a_to_hub c c_apply hub_to_c");
        f.set("hub_to_b", "exclude = [{ when = 'new.id = 5' }]");
        QCOMPARE(reload(), "b_apply hub_to_b");
        f.sql("a", fill(5, 6));
        f.flip("hub_to_b", true);
        QCOMPARE(f.mismatch("a", "c"), "");
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 2 3 4 6");

        f.flip("hub_to_c", false);
        f.sql("a", fill(7, 7));
        f.set("b_apply", "node = 'nowhere'");
        QVERIFY_THROWS_EXCEPTION(Error, reload());
        f.wire("a>b", "a", "b");
        QVERIFY_THROWS_EXCEPTION(Error, reload()); // It would strand row 7.
        QCOMPARE(reload(true), "a_to_b a_to_hub b_apply c c_apply hub hub_to_b hub_to_c");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        EVENTUALLY(f.snapshot().queues.at("a").messages, 0U);
        QCOMPARE(f.rows("b", "SELECT max(id) FROM t"), "7");
        QCOMPARE(f.remarks(), "");
    }
};

REDOWEAVE_SUITE(RuledFlowTest)
#include "RuledFlowTest.moc"
