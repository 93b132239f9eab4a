#include "tests/engine/features/Traces.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

constexpr const char* people = "CREATE TABLE t(id INTEGER PRIMARY KEY, land, fax);"
                               "INSERT INTO t VALUES (1, 'br', 'f1'), (2, 'de', 'f2'), (3, 'br', 'f3');";
const QString whole = "a_capture passed, a_to_b passed, b_apply applied";

RowQuery row(int id) {
    return {"t", {std::to_string(id)}};
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheRuleAndShowsTheRowOnBothSides() {
        Fixture f("a>hub hub>b", "a", "b", people);
        f.set("hub_to_b", "include = [{ table = 'other' }, { table = 't', subset = \"land = 'br'\", "
                          "transform = [{ drop_column = 'fax' }] }]\nexclude = [{ operations = ['delete'] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString start = "a_capture passed, a_to_hub passed, hub_to_b ";
        QCOMPARE(kindsOf(traceOf(f, row(1))), "copy");
        QCOMPARE(lastWay(f, row(1)), start + "passed +2, b_apply applied");
        QCOMPARE(lastWay(f, row(2)), start + "discarded +2 outside_subset");

        const auto after = [&](const std::string& script, int id) {
            f.sql("a", script);
            f.settle();
            return lastWay(f, row(id));
        };
        QCOMPARE(after("UPDATE t SET land = 'br' WHERE id = 2", 2), start + "passed +2 enters_subset, b_apply applied");
        const TraceStep step = traceOf(f, row(2)).changes.back().steps.at(2);
        QVERIFY(step.transformed);
        QCOMPARE(rowsOf(step.before), "update t id=2 land=br fax=f2");
        QCOMPARE(rowsOf(step.after), "insert t id=2 land=br");
        QCOMPARE(after("UPDATE t SET fax = 'x' WHERE id = 2", 2), start + "discarded +2 changes_nothing_kept");
        QCOMPARE(after("UPDATE t SET land = 'fr' WHERE id = 2", 2), start + "passed +2 leaves_subset, b_apply applied");
        QCOMPARE(after("DELETE FROM t WHERE id = 2", 2), start + "discarded -1 excluded_by_rule");
        QCOMPARE(kindsOf(traceOf(f, row(2))), "update update update delete");
        const Trace cut = traceRow(f.engine(), f.topology, row(2), 1);
        QCOMPARE(kindsOf(cut), "delete");
        QCOMPARE(cut.remarks.at(0).arguments.at(1), "4");
    }

    void followsEachBranchAsFarAsItHasCome() {
        Fixture f("a>hub hub>b hub>c hub>d", "a", "b c d", people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("hub_to_d", "schedule = { start = 2099-01-01T00:00:00Z }");
        f.start();
        f.flip("c_apply", false);
        f.sql("a", "UPDATE t SET fax = 'x' WHERE id = 1");
        const QString way = "a_capture passed, a_to_hub passed, hub_to_b passed, b_apply applied, hub_to_c passed, "
                            "c_apply waiting waits_for_switch, hub_to_d waiting ";
        EVENTUALLY(lastWay(f, row(1)), way + "waits_for_window");
        QCOMPARE(traceOf(f, row(1)).changes.back().steps.back().previous, "a_to_hub");

        f.start(Engine::Mode::Stopped);
        QCOMPARE(lastWay(f, row(1)), way + "waits_for_engine");
        f.sql("a", "UPDATE t SET fax = 'y' WHERE id = 1; INSERT INTO t VALUES (9, 'br', '')");
        QCOMPARE(lastWay(f, row(1)), "a_capture waiting row_changed_since waits_for_engine");
        QCOMPARE(lastWay(f, row(9)), "a_capture waiting waits_for_engine");
    }

    void findsEveryKindOfKey() {
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE pair(n INT, s TEXT COLLATE NOCASE, v, PRIMARY KEY(s, n)) WITHOUT ROWID;"
                  "CREATE TABLE bin(k BLOB PRIMARY KEY); CREATE TABLE heap(x, y, z); CREATE TABLE \"a'\"\"b\"(k TEXT "
                  "UNIQUE NOT NULL)");
        f.set("b_apply", "keys = { heap = ['y'] }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO pair VALUES (1, 'Ann', 0), (2, 'Ann', 0); INSERT INTO bin VALUES (x'00ff'), (x'00');"
                   "INSERT INTO heap VALUES (NULL, 1.5, '007'); INSERT INTO \"a'\"\"b\" VALUES ('x'' OR 1')");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        for (const RowQuery& query : std::vector<RowQuery>{{"PAIR", {"ann", "2"}},
                                                           {"main.pair", {"2"}, {"N"}},
                                                           {"bin", {"x'00FF'"}},
                                                           {"heap", {"1.5"}},
                                                           {"heap", {"NULL", "1.50", "007"}},
                                                           {"a'\"b", {"x' OR 1"}}}) {
            QCOMPARE(lastWay(f, query), whole);
            QCOMPARE(kindsOf(traceOf(f, query)), "insert");
        }
        QCOMPARE(lastWay(f, {"heap", {"7"}, {"z"}}), "row_unknown");
        QCOMPARE(lastWay(f, {"pair", {"Ann"}}), "refused key_misfit");
        QCOMPARE(lastWay(f, {"pair", {"1"}, {"q"}}), "refused no_column_to_trace");
        QCOMPARE(lastWay(f, {"nowhere", {"1"}}), "refused no_table_to_trace");

        f.sql("a", "UPDATE bin SET k = x'01' WHERE k = x'00'");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(kindsOf(traceOf(f, {"bin", {"x'00'"}})), "insert delete");
        QCOMPARE(kindsOf(traceOf(f, {"bin", {"x'01'"}})), "insert");
    }

    void showsWhatTheCaptureItselfDiscards() {
        Fixture f("a>b", "a", "b", people);
        f.set("a_capture", "include = [{ subset = \"land = 'br'\", transform = [{ drop_column = 'fax' }] }]\n"
                           "exclude = [{ operations = ['delete'] }, { when = \"new.land = 'xx'\" }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(lastWay(f, row(2)), "a_capture discarded +1 row_as_it_is outside_subset");
        QCOMPARE(lastWay(f, row(1)), "a_capture passed +1 kept_transformed, a_to_b passed, b_apply applied");
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET land = 'xx' WHERE id = 3");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(lastWay(f, row(1)), "a_capture discarded -1 row_changed_since excluded_by_rule");
        QCOMPARE(lastWay(f, row(3)), "a_capture discarded -2 row_changed_since excluded_by_rule");
    }

    void aRowThatIsFoundByAComputedValueIsNotTakenForDeleted() {
        Fixture f("a>b", "a", "b", people);
        f.set("a_capture", "include = [{ transform = [{ set_column = 'fax', value = 'upper(fax)' }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_capture", false);
        EVENTUALLY(f.condition("a_capture"), "disabled");
        f.sql("a", "DELETE FROM t WHERE id = 2");
        QCOMPARE(kindsOf(traceOf(f, {"t", {"F1"}, {"fax"}})), "copy");
        QCOMPARE(lastWay(f, row(2)), "a_capture waiting row_changed_since waits_for_switch");
    }

    void supposesWhereTheArchiveHasExpired() {
        Fixture f("a>b", "a", "b", people);
        f.set("a_to_b", "include = [{ subset = \"land = 'br'\" }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t WHERE id = 3");
        QCOMPARE(lastWay(f, row(3)), "a_capture passed, a_to_b passed +1, b_apply applied target_lost_row");
        f.clock.advance(48h);
        const QString start = "a_capture passed row_as_it_is, a_to_b ";
        EVENTUALLY(lastWay(f, row(1)), start + "passed +1, b_apply applied target_has_row");
        QCOMPARE(lastWay(f, row(2)), start + "discarded +1 outside_subset");
        QCOMPARE(lastWay(f, row(3)), start + "passed +1, b_apply passed target_lacks_row");
        QCOMPARE(lastWay(f, row(4)), "row_unknown_since");
    }

    void aNewRowWaitsAtItsCaptureEvenOnceTheArchiveHasExpired() {
        Fixture f("a>b", "a", "b", people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.clock.advance(48h);
        EVENTUALLY(lastWay(f, row(9)), "row_unknown_since");
        f.flip("a_capture", false);
        EVENTUALLY(f.condition("a_capture"), "disabled");
        f.sql("a", "INSERT INTO t(id) VALUES (9)");
        QCOMPARE(lastWay(f, row(9)), "a_capture waiting waits_for_switch may_be_unmined");
        QVERIFY(lastWay(f, row(1)).endsWith("b_apply applied target_has_row"));
    }

    void aRowWaitsForAFirstCopyThatASwitchHoldsUp() {
        Fixture f("a>b", "a", "b", people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.wire("a>b a>hub hub>c", "a", "b c");
        f.set("hub_to_c", "enabled = false\ninclude = [{ subset = \"land = 'br'\" }]");
        f.start();
        const QString start = "a_capture passed copied_for_others, a_to_hub passed, hub_to_c ";
        EVENTUALLY(lastWay(f, row(1)), start + "waiting +1 waits_for_switch waits_for_copy");
        QCOMPARE(kindsOf(traceOf(f, row(1))), "copy supposed");
        QCOMPARE(lastWay(f, row(2)), start + "discarded +1 outside_subset");
        f.flip("hub_to_c", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(kindsOf(traceOf(f, row(1))), "copy copy");
    }

    void keepsTheCopyThatPutARowThere() {
        Fixture f("a>b", "a", "b", people);
        f.set("a_to_b", "exclude = [{ operations = ['delete'] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET fax = '' WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(kindsOf(traceOf(f, row(1))), "copy delete");
        QCOMPARE(kindsOf(traceOf(f, row(2))), "update");
    }

    void keepsApartTheRowsThatOneValueFinds() {
        Fixture f("a>b", "a", "b", people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET land = 'pe' WHERE id = 3");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(kindsOf(traceOf(f, {"t", {"br"}, {"land"}})), "copy update");
    }

    void blamesNoStrangerForWhatReplicationHasRemoved() {
        Fixture f("a>b b>a", "a b", "a b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t VALUES (1, 'one'), (2, 'two'); UPDATE t SET v = 'other' WHERE id = 2;"
                   "DELETE FROM t WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(wayOf(traceOf(f, row(1)).changes.front()), whole);
        QCOMPARE(lastWay(f, {"t", {"two"}, {"v"}}), "a_capture passed leaves_sight, a_to_b passed, b_apply applied");
    }

    void looksForEachOriginsRowUnderItsOwnName() {
        Fixture f("a>c b>c", "a b c", "c", "");
        for (const char* node : {"a", "b"}) {
            f.sql(node, people);
        }
        f.set("c_apply", "origin_column = 'shop'\nkeys = { T = ['FAX'] }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("c", "DELETE FROM t WHERE id = 1 AND shop = 'a' OR id = 2 AND shop = 'b'");
        for (const auto& [id, origin] : {std::pair(1, "a"), std::pair(2, "b")}) {
            const Trace trace = traceOf(f, row(id));
            QCOMPARE(trace.changes.size(), 2U);
            for (const TracedChange& change : trace.changes) {
                QCOMPARE(wayOf(change).endsWith("target_lost_row"), change.origin == origin);
            }
        }
        QCOMPARE(lastWay(f, row(9)), "row_unknown; row_unknown");
    }

    void tellsFailuresFromWhatWaitsBehindThem() {
        Fixture f("a>b", "a", "b", people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET fax = 'ours' WHERE id = 1");
        f.sql("a", "UPDATE t SET fax = 'theirs' WHERE id = 1; UPDATE t SET fax = 'later' WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        const QString start = "a_capture passed, a_to_b passed, b_apply ";
        QCOMPARE(lastWay(f, row(1)), start + "failed in_error_queue row_differs");
        QCOMPARE(lastWay(f, row(2)), start + "waiting waits_behind_failure row_differs");
        f.engine().ask(command::SettleErrors{traceOf(f, row(1)).changes.back().steps.back().error, false});
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(lastWay(f, row(1)), start + "discarded error_was_deleted row_differs");
        QCOMPARE(lastWay(f, row(2)), whole);
    }

    void failsOnlyTheRowsOfACopyThatDidNotFit() {
        Fixture f("a>b", "a", "b", people);
        createDatabase(f.database("b"), std::string(people) + "UPDATE t SET fax = 'ours' WHERE id = 1");
        f.restart();
        QVERIFY(lastWay(f, row(1)).contains("b_apply failed in_error_queue"));
        QCOMPARE(lastWay(f, row(2)), whole);
    }

    void showsConflictsAndHandlers() {
        Fixture f("a>b", "a", "b", people);
        f.set("b_apply",
              "conflicts = [{ table = 't', method = 'maximum', by = 'fax' }]\n"
              "include = [{ operations = ['delete'], handler = 'UPDATE t SET land = NULL WHERE id = :old_id' }, {}]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET fax = 'm' WHERE id < 3");
        f.sql("a", "UPDATE t SET fax = iif(id = 1, 'a', 'z') WHERE id < 3; DELETE FROM t WHERE id = 3");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        const QString start = "a_capture passed, a_to_b passed, b_apply ";
        QCOMPARE(lastWay(f, row(1)), start + "discarded +2 conflict_lost");
        QCOMPARE(lastWay(f, row(2)), start + "applied +2 conflict_won");
        QCOMPARE(lastWay(f, row(3)), start + "applied +1 ran_handler");
    }

    void anUpdateThatLosesOnlySomeColumnsIsApplied() {
        Fixture f("a>b", "a", "b", people);
        f.set("b_apply", "conflicts = [{ table = 't', columns = ['fax'], method = 'discard' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET fax = 'ours'");
        f.sql("a", "UPDATE t SET fax = 'theirs', land = 'de' WHERE id < 3");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT land FROM t WHERE id = 1"), "'de'");
        QCOMPARE(lastWay(f, row(1)), whole + " conflict_merged");
        QCOMPARE(lastWay(f, row(2)), "a_capture passed, a_to_b passed, b_apply discarded conflict_lost");
    }

    void usesTheRulesThatEachChangeMet() {
        Fixture f("a>b", "a", "b", people);
        f.set("a_to_b", "exclude = [{ when = 'new.id > 5' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t(id) VALUES (6)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.wire("a>b a>c", "a", "b c");
        f.set("c_apply", "instantiate = 'none'");
        createDatabase(f.database("c"), people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t(id) VALUES (7)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(
            lastWay(f, row(6)),
            "a_capture passed, a_to_b discarded -1 excluded_by_rule earlier_rules, c_apply discarded before_joining");
        QCOMPARE(lastWay(f, row(7)), whole + ", a_to_c passed, c_apply applied");

        std::filesystem::resize_file(f.state("b/b_apply.chronicle"), 9);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QVERIFY(lastWay(f, row(6)).contains("b_apply applied target_lost_row"));
    }

    void followsApplyForwardingUnderNewNames() {
        Fixture f("a>m m>b", "a m", "m b", "");
        f.sql("a", people);
        f.set("m", "forward = 'apply'");
        f.set("m_apply", "origin_column = 'shop'");
        f.set("a_to_m", "include = [{ transform = [{ rename_table = 'u' }, { rename_column = ['id', 'no'] }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t VALUES (4, 'pt', 'f4')");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        for (const RowQuery& query : std::vector<RowQuery>{row(4), {"u", {"4"}}, {"u", {"4"}, {"no"}}}) {
            const Trace trace = traceOf(f, query);
            QCOMPARE(kindsOf(trace), "insert insert");
            QCOMPARE(wayOf(trace.changes[0]), "a_capture passed, a_to_m passed +1, m_apply applied");
            QCOMPARE(wayOf(trace.changes[1]), "m_capture passed captured_again, m_to_b passed, b_apply applied");
            QVERIFY(rowsOf(trace.changes[1].steps.back().after).contains("shop=a"));
        }
    }

    void stopsOnACycleAndMergesOrigins() {
        Fixture f("a>b b>a", "a b", "a b");
        f.set("b", "forward = 'apply'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t VALUES (1, 'a')");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(lastWay(f, row(1)), "b_capture passed captured_again, b_to_a discarded passed_already");
        f.sql("b", "UPDATE t SET v = 'b'");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(kindsOf(traceOf(f, row(1))), "insert insert update");
        QCOMPARE(lastWay(f, row(1)), "b_capture passed, b_to_a passed, a_apply applied");
    }
};

REDOWEAVE_SUITE(TraceTest)
#include "TraceTest.moc"
