#include "engine/base/Error.h"
#include "tests/engine/runtime/Fixture.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

constexpr const char* stock =
    "CREATE TABLE t(id INTEGER PRIMARY KEY, name UNIQUE, count, at); INSERT INTO t VALUES (1, 'one', 100, 0)";

std::string handler(const QString& method) {
    return "conflicts = [{ table = 't', method = '" + method.toStdString() +
           (method.endsWith("mum") ? "', by = 'at' }]" : "' }]");
}

} // namespace

class ConflictTest : public QObject {
    Q_OBJECT

private slots:
    void aVersionThatWonAndWasDeletedDuringAGapStaysDeleted() {
        Fixture f("a>b b>a", "a b", "a b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, at); INSERT INTO t VALUES (1, 0), (2, 0)");
        for (const char* apply : {"a_apply", "b_apply"}) {
            f.set(apply, "conflicts = [{ table = 't', method = 'maximum', by = 'at' }]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_capture", false);
        f.sql("a", "UPDATE t SET at = 20 WHERE id = 1");
        f.sql("b", "UPDATE t SET at = 12 WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        f.sql("a", "DELETE FROM t WHERE id = 1; PRAGMA wal_checkpoint(TRUNCATE)");
        f.start();
        f.flip("a_capture", true);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "2");
    }

    void anUpdateFromAGapDoesNotOutliveADeleteThatArrivedLaterInIt() {
        Fixture f("a>b b>a", "a b", "a b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, at); INSERT INTO t VALUES (1, 0), (2, 0)");
        for (const char* apply : {"a_apply", "b_apply"}) {
            f.set(apply, "conflicts = [{ table = 't', method = 'maximum', by = 'at' }]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_capture", false);
        f.sql("a", "UPDATE t SET at = 12 WHERE id = 1");
        f.sql("b", "UPDATE t SET at = 17 WHERE id = 1; DELETE FROM t WHERE id = 1");
        EVENTUALLY(f.rows("a", "SELECT id FROM t"), "2");
        f.stop();
        f.sql("a", "PRAGMA wal_checkpoint(TRUNCATE)");
        f.start();
        f.flip("a_capture", true);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "2");
    }

    void eachMethodMeetsEachKind_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("atTarget");
        QTest::addColumn<QString>("atSource");
        QTest::addColumn<QString>("rows");
        QTest::addColumn<QString>("record");
        const auto row = [](const char* kind, const char* method, const char* atTarget, const char* atSource,
                            const char* rows, const char* record) {
            QTest::addRow("%s, %s", kind, method) << method << atTarget << atSource << rows << record;
        };
        const char* mine = "UPDATE t SET count = 90, at = 2";
        const char* theirs = "UPDATE t SET count = 97, at = 1";
        row("update", "overwrite", mine, theirs, "1,'one',97,1", "incoming 1 one 90 2");
        row("update", "discard", mine, theirs, "1,'one',90,2", "current 1 one 97 1");
        row("update", "maximum", mine, theirs, "1,'one',90,2", "current 1 one 97 1");
        row("update", "minimum", mine, theirs, "1,'one',97,1", "incoming 1 one 90 2");
        row("update", "additive", mine, theirs, "1,'one',87,3", "both");
        row("update of text", "additive", "UPDATE t SET name = 'x'", "UPDATE t SET name = 'y'", "1,'x',100,0",
            "t row_differs");
        row("overflow", "additive", "UPDATE t SET count = 9223372036854775807", "UPDATE t SET count = 101",
            "1,'one',9223372036854775807,0", "t row_differs");
        row("delete", "overwrite", mine, "DELETE FROM t", "", "incoming 1 one 90 2");
        row("delete", "discard", mine, "DELETE FROM t", "1,'one',90,2", "current");
        row("delete", "maximum", mine, "DELETE FROM t", "1,'one',90,2", "current");
        row("missing", "overwrite", "DELETE FROM t", theirs, "1,'one',97,1", "incoming");
        row("missing", "discard", "DELETE FROM t", theirs, "", "current 1 one 97 1");
        row("missing", "maximum", "DELETE FROM t", theirs, "1,'one',97,1", "incoming");
        row("deleted twice", "maximum", "DELETE FROM t", "DELETE FROM t", "", "both");
        const char* second = "DELETE FROM t; INSERT INTO t VALUES (2, 'two', 5, 5)";
        row("same key", "overwrite", "INSERT INTO t VALUES (2, 'x', 1, 1)", second, "2,'two',5,5", "incoming 2 x 1 1");
        row("same key", "minimum", "INSERT INTO t VALUES (2, 'x', 1, 1)", second, "2,'x',1,1", "current 2 two 5 5");
        row("same key", "additive", "INSERT INTO t VALUES (2, 'two', 1, 1)", second, "2,'two',6,6", "both");
        row("same value", "discard", "INSERT INTO t VALUES (3, 'two', 1, 1)", second, "3,'two',1,1",
            "current 2 two 5 5");
        row("two rivals", "maximum", "INSERT INTO t VALUES (2, 'x', 1, 1), (3, 'two', 1, 1)", second, "2,'two',5,5",
            "incoming 3 two 1 1, incoming 2 x 1 1");
        row("moved onto a value", "discard", "INSERT INTO t VALUES (3, 'two', 1, 1)", "UPDATE t SET name = 'two'",
            "1,'one',100,0 3,'two',1,1", "t row_duplicate");
    }

    void eachMethodMeetsEachKind() {
        QFETCH(QString, method);
        QFETCH(QString, atTarget);
        QFETCH(QString, atSource);
        Fixture f("a>b", "a", "b", stock);
        f.set("b_apply", handler(method));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", atTarget.toStdString());
        f.sql("a", atSource.toStdString());
        QVERIFY(f.settle() != BarrierOutcome::Pending);
        QTEST(f.rows("b", "SELECT * FROM t ORDER BY id"), "rows");
        QTEST(f.conflicts("b_apply") + f.errors(), "record");
    }

    void bothEndsDecideAlike_data() {
        QTest::addColumn<QString>("atA");
        QTest::addColumn<QString>("atB");
        QTest::addColumn<QString>("rows");
        QTest::newRow("a tie") << "UPDATE t SET name = 'a', at = 1"
                               << "UPDATE t SET count = 1, at = 1"
                               << "1,'a',100,1";
        QTest::newRow("a change built on the loser of a tie")
            << "UPDATE t SET name = 'z', at = 5"
            << "UPDATE t SET name = 'b', at = 5; UPDATE t SET count = 8, at = 6"
            << "1,'b',8,6";
        QTest::newRow("NULL loses") << "UPDATE t SET name = 'a', at = NULL"
                                    << "UPDATE t SET name = 'b', at = -1"
                                    << "1,'b',100,-1";
        QTest::newRow("a later update") << "UPDATE t SET at = 2"
                                        << "DELETE FROM t"
                                        << "1,'one',100,2";
        QTest::newRow("an update that is no later") << "UPDATE t SET count = 1"
                                                    << "DELETE FROM t"
                                                    << "";
        QTest::newRow("a later delete") << "UPDATE t SET at = 2"
                                        << "UPDATE t SET at = 5; DELETE FROM t"
                                        << "";
        QTest::newRow("one value") << "INSERT INTO t VALUES (2, 'x', 0, 1)"
                                   << "UPDATE t SET name = 'x', at = 2"
                                   << "1,'x',100,2";
    }

    void bothEndsDecideAlike() {
        QFETCH(QString, atA);
        QFETCH(QString, atB);
        Fixture f("a>b b>a", "a b", "a b", stock);
        f.set("a_apply", handler("maximum"));
        f.set("b_apply", handler("maximum"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", atA.toStdString());
        f.sql("b", atB.toStdString());
        f.flipAll("a_to_b b_to_a", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QTEST(f.rows("a", "SELECT * FROM t"), "rows");
        QTEST(f.rows("b", "SELECT * FROM t"), "rows");
    }

    void aColumnThatNoListCoversFailsTheWholeTransaction() {
        Fixture f("a>b", "a", "b", stock);
        f.set("b_apply", "conflicts = [{ table = 't', columns = ['count'], method = 'additive' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET count = 90, name = 'mine'");
        f.sql("a", "UPDATE t SET count = 99, at = 1; UPDATE t SET count = 98, name = 'theirs'");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT * FROM t"), "1,'mine',89,1");
        QCOMPARE(f.snapshot().applies.at("b_apply").conflicts, 1U);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(f.conflicts("b_apply"), "both");
        f.engine().ask(command::ClearConflicts{"b_apply", UINT64_MAX});
        QCOMPARE(f.snapshot().applies.at("b_apply").conflicts, 0U);
    }

    void aCopyOnACycleLosesNoChangeThatConflicts() {
        Fixture f("a>b b>a", "a b", "a b", stock);
        f.set("a_apply", handler("additive"));
        f.set("b_apply", handler("additive"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", "UPDATE t SET count = count + 1");
        f.sql("b", "UPDATE t SET count = count + 10");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.engine().ask(command::RequestCopy{"b_apply"});
        f.flip("a_to_b", true);
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("b_to_a", true);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT count FROM t"), "111");
    }

    void theRankingColumnGoesWithItsList() {
        Fixture f("a>b", "a", "b", stock);
        f.set("b_apply", "conflicts = [{ table = 't', columns = ['name'], method = 'maximum', by = 'at' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET name = 'mine', count = 1, at = 1");
        f.sql("a", "UPDATE t SET name = 'theirs', at = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM t"), "1,'theirs',1,2");
    }

    void aDifferentRowInACopyIsAConflictToo() {
        Fixture f("a>b", "a", "b", stock);
        createDatabase(f.database("b"), std::string(stock) + "; UPDATE t SET at = -1");
        f.set("b_apply", handler("maximum"));
        f.start();
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.conflicts("b_apply"), "incoming 1 one 100 -1");
    }

    void anErrorIsShownEditedOrDecided() {
        Fixture f("a>b", "a", "b", stock);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET count = 90");
        f.sql("a", "BEGIN; INSERT INTO t VALUES (0, 'nil', 0, 0); UPDATE t SET count = 97 WHERE id = 1; COMMIT; DELETE "
                   "FROM t WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        const ErrorDetail detail = f.engine().ask(command::DescribeError{"b_apply:1", 0, 0});
        QCOMPARE(detail.total, 2U);
        QCOMPARE(detail.changes.size(), 1U);
        const ChangeDetail& change = detail.changes[0];
        QVERIFY(change.fails);
        QCOMPARE(change.old.at(2).text + " " + change.incoming.at(2).text + " " + change.current.at(2).text,
                 "100 97 90");

        const auto edit = [&](const char* old) {
            const std::vector<ValueEdit> edits{{change.index, true, {"count", LoggedValue::Form::Integer, old}},
                                               {change.index, false, {"count", LoggedValue::Form::Integer, "87"}}};
            return f.engine().ask(command::SettleErrors{"b_apply:1", true, edits}).size();
        };
        QVERIFY_THROWS_EXCEPTION(Error, edit("ninety"));
        QCOMPARE(edit("91"), 1U);
        QCOMPARE(edit("90"), 0U);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT count FROM t ORDER BY id"), "0 87");
        QCOMPARE(f.engine().ask(command::SettleErrors{"b_apply:2", true, {}, ConflictMethod::Overwrite}).size(), 0U);
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.conflicts("b_apply"), "incoming 1 one 87 0");
    }
};

REDOWEAVE_SUITE(ConflictTest)
#include "ConflictTest.moc"
