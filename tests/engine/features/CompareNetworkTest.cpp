#include "tests/engine/features/Compared.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Changes a target behind its capture's back, as a fault would: the wires named discard what has this tag.
void harm(const Fixture& f, const std::string& node, const std::string& script) {
    f.sql(node, "CREATE TABLE IF NOT EXISTS _redoweave_tag(tag TEXT)");
    f.sql(node, "BEGIN; INSERT INTO _redoweave_tag VALUES ('fault');" + script + "; COMMIT");
}

constexpr const char* dropsFaults = "exclude = [{ tag = 'fault' }]";

} // namespace

/// Comparing where a target has several origins, or is a source too.
class CompareNetworkTest : public QObject {
    Q_OBJECT

private slots:
    void anOriginColumnKeepsEachOriginsRowsApart() {
        Fixture f("a>b c>b", "a c", "b", items + fill(1, 2));
        f.set("b_apply", "origin_column = 'shop'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "INSERT INTO t(shop, id) VALUES ('closed', 1)");
        QCOMPARE(compared(f), "");
        f.sql("b", "UPDATE t SET shop = 'c', id = 3 WHERE shop = 'a' AND id = 1");
        QCOMPARE(repaired(f), "extra t c 3; missing t a 1");
        QCOMPARE(f.rows("b", "SELECT shop || id FROM t ORDER BY 1"), "'a1' 'a2' 'c1' 'c2' 'closed1'");
    }

    void aTableOfSeveralOriginsHoldsTheRowsOfAll() {
        Fixture f("a>b c>b", "a c", "b");
        f.sql("a", fill(1, 300));
        f.sql("c", fill(290, 600));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(compared(f), "");
        f.sql("b", "DELETE FROM t WHERE id IN (1, 295, 600); UPDATE t SET v = 0 WHERE id = 296;" + fill(700, 700));
        QCOMPARE(repaired(f), "different t 296 v; extra t 700; missing t 1; missing t 295; missing t 600");
        QCOMPARE(compared(f), "");
    }

    void aRowThatSeveralOriginsHaveChangedKeepsWhatEachGaveIt() {
        Fixture f("a>b c>b", "a c", "b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, x, y, z, n INT); INSERT INTO t VALUES (1, 0, 0, 0, 10)");
        f.set("b_apply", "conflicts = [{ table = 't', columns = ['n'], method = 'additive' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET x = 'a', n = n + 1");
        f.sql("c", "UPDATE t SET y = 'c', n = n + 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(compared(f), "compared_column_summed");
        f.sql("b", "UPDATE t SET z = 1");
        QCOMPARE(repaired(f), "compared_column_summed; different t 1 z");
        QCOMPARE(f.rows("b", "SELECT * FROM t"), "1,'a','c',0,13");
    }

    void rowsOfAnOriginThatHasLeftAreNotExtra() {
        Fixture f("a>b c>b", "a c", "b");
        f.sql("a", fill(1, 2));
        f.sql("c", fill(3, 4));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.wire("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t WHERE id = 1");
        QCOMPARE(repaired(f), "compared_keeps_others; missing t 1");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t"), "4");
    }

    void twoWayChangesOnTheirWayAreNoDifferences_data() {
        QTest::addColumn<QString>("off");
        QTest::newRow("wires") << "a_to_b b_to_a";
        QTest::newRow("captures") << "a_capture b_capture";
        QTest::newRow("no engine") << "";
    }
    void twoWayChangesOnTheirWayAreNoDifferences() {
        QFETCH(QString, off);
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 6));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        off.isEmpty() ? f.start(Engine::Mode::Stopped) : f.flipAll(off, false);
        f.sql("a", "UPDATE t SET v = 'a' WHERE id = 1; DELETE FROM t WHERE id = 2;" + fill(10, 10));
        f.sql("b", "UPDATE t SET v = 'b' WHERE id = 3; DELETE FROM t WHERE id = 4;" + fill(20, 20));
        QCOMPARE(repaired(f, "a_apply"), "left 6");
        QCOMPARE(repaired(f, "b_apply"), "left 6");
        off.isEmpty() ? f.start() : f.flipAll(off, true);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", "SELECT id FROM t"), "1 3 5 6 10 20");
    }

    void rowsThatASubsetSendsElsewhereAreNotMissing() {
        Fixture f("a>b b>a", "a b", "a b");
        f.sql("a", fill(1, 1) + ";" + fill(100, 2000));
        f.set("a_to_b", "include = [{ table = 't', subset = 'id > 1', transform = [{ rename_table = 'u' }] }, {}]");
        f.set("b_to_a", "include = [{ table = 't' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.start(Engine::Mode::Stopped);
        f.sql("a", "UPDATE t SET v = 0 WHERE id = 100");
        QCOMPARE(compared(f, "b_apply", {"t"}), "compared_keeps_others");
    }

    void aRepairDoesNotEcho_data() {
        QTest::addColumn<QString>("forward");
        QTest::newRow("queue") << "queue";
        QTest::newRow("apply") << "apply";
    }
    void aRepairDoesNotEcho() {
        QFETCH(QString, forward);
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 3));
        f.set("b", "forward = '" + forward.toStdString() + "'");
        f.set("b_to_a", dropsFaults);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        harm(f, "b", "UPDATE t SET v = 'x' WHERE id = 1; UPDATE t SET id = 9 WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        const std::uint64_t applied = f.snapshot().applies["a_apply"].messages;
        QCOMPARE(repaired(f), "different t 1 v; extra t 9; missing t 2");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().applies["a_apply"].messages, applied);
    }

    void aRowThatTheOtherNodeHasRefusedIsNotDeleted() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", fill(2, 2, "'a'"));
        f.sql("b", fill(2, 3, "'b'"));
        f.flipAll("a_to_b b_to_a", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(repaired(f), "compared_errors_at_origin; compared_with_errors; different t 2 v unrepaired; "
                              "extra t 3 unrepaired");
        f.engine().ask(command::SettleErrors{"a_apply:1", false});
        QCOMPARE(repaired(f), "compared_with_errors; different t 2 v; extra t 3");
    }

    void aBranchThatGetsASubsetLeavesTheCentresOtherRowsAlone() {
        Fixture f("a>b b>a", "a b", "a b");
        f.sql("a", fill(1, 4));
        f.set("a_to_b", "include = [{ table = 't', subset = 'id < 3' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(repaired(f, "a_apply"), "compared_keeps_others");
        QCOMPARE(f.rows("a", "SELECT count(*) FROM t"), "4");
    }

    void aMeshIsEqualWhileOneWireLags() {
        Fixture f("a>b b>a a>c c>a b>c c>b", "a b c", "a b c", items + fill(1, 3));
        for (const char* node : {"a", "b", "c"}) {
            f.set(node, "forward = 'none'");
        }
        f.set("b_capture", dropsFaults);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("c_to_a", false);
        f.sql("c", "DELETE FROM t WHERE id = 1;" + fill(4, 4));
        harm(f, "b", "DELETE FROM t WHERE id = 2");
        f.settle();
        QCOMPARE(repaired(f), "left 1; missing t 2");
        f.flip("c_to_a", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void aRingThatForwardsByApplyKeepsItsOwnChanges() {
        Fixture f("a>b b>c c>a", "a b c", "a b c", items + fill(1, 3));
        for (const char* node : {"a", "b", "c"}) {
            f.set(node, "forward = 'apply'");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("c_to_a", false);
        f.sql("b", fill(4, 4));
        f.settle();
        QCOMPARE(repaired(f), "left 1");
        f.flip("c_to_a", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void applyForwardingPassesARepairOnAsItDidTheDamage() {
        Fixture f("a>b b>c", "a b", "b c");
        f.set("b", "forward = 'apply'");
        f.sql("a", fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET v = 'x' WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(compared(f, "c_apply"), "");
        QCOMPARE(repaired(f), "different t 1 v");
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void rowsThatAnOriginHoldsAndDoesNotSendAreNotMissing() {
        Fixture f("a>b b>c", "a b", "b c");
        f.set("b", "forward = 'none'");
        f.sql("a", fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(repaired(f, "c_apply"), "compared_foreign_rows");
    }

    void rowsThatRulesWithholdDoNotComeInByAnotherOrigin_data() {
        QTest::addColumn<QString>("element");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("found");
        const QString subset = "include = [{ table = 't', subset = 'id < 2' }]";
        QTest::newRow("the table") << "c_to_b"
                                   << "exclude = [{ table = 't' }]"
                                   << "compared_foreign_rows";
        QTest::newRow("a subset") << "c_to_b" << subset << "compared_foreign_rows";
        QTest::newRow("a subset of both") << "b_apply" << subset << "";
        QTest::newRow("a subset at the source") << "c_capture" << subset << "";
    }
    void rowsThatRulesWithholdDoNotComeInByAnotherOrigin() {
        QFETCH(QString, element);
        QFETCH(QString, keys);
        Fixture f("c>a c>b a>b", "a c", "a b");
        f.set("a", "forward = 'none'");
        f.set(element.toStdString(), keys.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("c", fill(1, 3));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QTEST(repaired(f), "found");
    }
};

REDOWEAVE_SUITE(CompareNetworkTest)
#include "CompareNetworkTest.moc"
