#include "tests/engine/runtime/Fixture.h"
#include "tests/support/Suite.h"

#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

const std::string checkpoint = ";PRAGMA wal_checkpoint(TRUNCATE)";

QString settledRows(Fixture& f, const std::string& node, const std::string& query = "SELECT * FROM t") {
    return f.settle() == BarrierOutcome::Reached ? f.rows(node, query) + f.errors() : "not caught up: " + f.errors();
}

} // namespace

class NetworkTest : public QObject {
    Q_OBJECT

private slots:
    void twoWayChangesDoNotEcho() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 2));
        f.sql("b", fill(10, 10));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 'by a' WHERE id = 10; CREATE TABLE u(x); INSERT INTO u VALUES (1), (1)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE t ADD w; DELETE FROM t WHERE id = 1; INSERT INTO u VALUES (2)");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("a", "SELECT * FROM t"), "2,'row 2',NULL 10,'by a',NULL");
        QCOMPARE(f.snapshot().captures.at("a_capture").transactions, 3U);
        QCOMPARE(f.snapshot().captures.at("b_capture").transactions, 3U);
        QCOMPARE(f.rows("a", "SELECT count(*) < 3 FROM _redoweave_journal"), "1");
    }

    void aCopyOnACycleSparesWhatHasChangedSince() {
        Fixture f("a>b b>a", "a b", "a b",
                  items + fill(1, 4) + "CREATE TABLE u(x); INSERT INTO u VALUES (1), (1), (2)");
        for (PropagationSpec& propagation : f.topology.propagations) {
            propagation.enabled = false;
        }
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET v = 'a' WHERE id = 2; DELETE FROM u WHERE x = 2");
        f.sql("b", "DELETE FROM t WHERE id = 3; UPDATE t SET v = 'b' WHERE id = 4");
        f.flipAll("a_to_b b_to_a", true);
        QCOMPARE(settledRows(f, "a"), "2,'a' 4,'b'");
        QCOMPARE(f.mismatch(), "");
    }

    void aWayBackCanBeAddedWhileChangesWait() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET v = 'a' WHERE id = 2");
        f.sql("b", fill(9, 9));
        f.stop();
        f.wire("a>b b>a", "a b", "a b");
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        f.flip("a_to_b", true);
        QCOMPARE(settledRows(f, "a"), "2,'a' 3,'row 3' 9,'row 9'");
        QCOMPARE(f.mismatch(), "");
    }

    void aCatchUpTellsTheApplicationsChangesFromOurs_data() {
        QTest::addColumn<QStringList>("steps"); // At a and at b in turn, while b is not captured.
        QTest::newRow("other rows") << QStringList{"UPDATE t SET v = 'a' WHERE id = 1", "DELETE FROM t WHERE id = 2"};
        QTest::newRow("the same row after")
            << QStringList{"INSERT INTO t VALUES (7, 'a')", "UPDATE t SET v = 'b' WHERE id = 7"};
        QTest::newRow("put back") << QStringList{"UPDATE t SET v = 'a' WHERE id = 1",
                                                 "UPDATE t SET v = 'row 1' WHERE id = 1"};
        QTest::newRow("inserted and deleted")
            << QStringList{"INSERT INTO t VALUES (7, 'a')", "DELETE FROM t WHERE id = 7"};
        QTest::newRow("deleted and inserted")
            << QStringList{"DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (1, 'row 1')"};
        QTest::newRow("no key") << QStringList{"INSERT INTO u VALUES (1), (3), (4)",
                                               "INSERT INTO u VALUES (3); DELETE FROM u WHERE x IN (2, 4)"};
        QTest::newRow("a new table") << QStringList{
            "CREATE TABLE n(k PRIMARY KEY, r REAL); CREATE INDEX i ON n(r); INSERT INTO n VALUES (1, 1), (2, 2)",
            "UPDATE n SET r = 5 WHERE k = 1; ALTER TABLE n ADD z DEFAULT 3"};
        QTest::newRow("our new column") << QStringList{
            "UPDATE t SET v = 0 WHERE id = 1; ALTER TABLE t ADD w DEFAULT 5; UPDATE t SET w = 6 WHERE id = 2",
            "UPDATE t SET w = 7 WHERE id = 1"};
        QTest::newRow("their new column") << QStringList{
            "UPDATE t SET v = 0 WHERE id = 1", "ALTER TABLE t ADD w DEFAULT 5; UPDATE t SET w = 7 WHERE id = 1"};
        QTest::newRow("our renames") << QStringList{
            "UPDATE t SET v = 0; ALTER TABLE t RENAME v TO w; ALTER TABLE t RENAME TO r; DELETE FROM r WHERE id = 1",
            "UPDATE r SET w = 1 WHERE id = 2"};
        QTest::newRow("their rename") << QStringList{"UPDATE t SET v = 0",
                                                     "ALTER TABLE t RENAME v TO w; UPDATE t SET w = 1 WHERE id = 2"};
        QTest::newRow("a large one") << QStringList{QString::fromStdString(fill(100, 9000, "randomblob(200)")),
                                                    "DELETE FROM t WHERE id % 3 = 0"};
    }

    void aCatchUpTellsTheApplicationsChangesFromOurs() {
        QFETCH(QStringList, steps);
        for (const bool forwards : {false, true}) {
            Fixture f("a>b b>a b>c", "a b", "a b c",
                      items + fill(1, 3) + "CREATE TABLE u(x); INSERT INTO u VALUES (1), (2)");
            f.set("b", forwards ? "forward = 'apply'" : "forward = 'none'");
            f.set("a_apply", "allow_duplicate_rows = true");
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            f.flip("b_capture", false);
            f.sql("a", steps[0].toStdString());
            QCOMPARE(f.settle(), BarrierOutcome::Held);
            f.stop();
            f.sql("b", steps[1].toStdString() + checkpoint);
            const QStringList wanted = contents(f.database("b"));
            f.start();
            f.flip("b_apply", true);
            f.flip("c_apply", forwards);
            f.flip("b_capture", true);
            QCOMPARE(f.settle(), forwards ? BarrierOutcome::Reached : BarrierOutcome::Held);
            QCOMPARE(f.errors(), "");
            QCOMPARE(contents(f.database("a")), wanted);
            QCOMPARE(contents(f.database(forwards ? "c" : "b")), wanted);
        }
    }

    void aRestoredNodeHoldsWhatItCannotTellApart() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        backUp(f, "b");
        f.sql("a", fill(3, 4));
        QCOMPARE(f.mismatch(), "");
        f.flip("b_apply", false);
        f.stop();
        restore(f, "b");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QCOMPARE(f.condition("b_capture"), "failed gap_mixed");
        f.engine().ask(command::Resume{"b_capture", true});
        f.flip("b_apply", true);
        QCOMPARE(settledRows(f, "a", "SELECT id FROM t"), "1 2 3 4");
        QCOMPARE(f.mismatch(), "");
    }

    void aDeletedNodeIsRefilledWhileItsCaptureHolds() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        for (const char* name : {"b.db-wal", "b.db-shm", "b.db"}) {
            std::filesystem::remove(f / name);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        EVENTUALLY(f.rows("b", "SELECT id FROM t"), "1 2");
        f.engine().ask(command::Resume{"b_capture"});
        QCOMPARE(f.mismatch(), "");
    }

    void aTagTableThatIsOnlyMovedTagsNothing() {
        Fixture f("a>b", "a", "b",
                  std::string("PRAGMA auto_vacuum = FULL; CREATE TABLE j(x);") + items +
                      "CREATE TABLE _redoweave_tag(tag); INSERT INTO _redoweave_tag VALUES ('x')");
        f.set("a_to_b", "exclude = [{ tag = 'x' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN; DROP TABLE j;" + fill(1, 1) + "COMMIT");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1");
    }

    void aTableThatBothEndsFillIsDroppedOnlyOnRequest() {
        Fixture f("a>b b>a", "a b", "a b", std::string(items) + "CREATE TABLE u(x)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", fill(1, 1));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("a", "DROP TABLE u; DROP TABLE t; CREATE TABLE last(x)");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t table_filled_here");
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 0U);
        QCOMPARE(settledRows(f, "b", "SELECT name FROM sqlite_schema WHERE tbl_name NOT GLOB '_redo*'"),
                 "'u' 'last'"); // No apply made u.
    }

    void aRingOfAppliesEndsWhereItBegan() {
        Fixture f("a>b b>c c>a", "a b c", "a b c");
        for (const char* node : {"a", "b", "c"}) {
            f.set(node, "forward = 'apply'");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 1));
        f.sql("b", fill(2, 2));
        QCOMPARE(settledRows(f, "a", "SELECT id FROM t"), "1 2");
        QCOMPARE(f.mismatch("a", "b c"), "");
        QCOMPARE(f.snapshot().applies.at("c_apply").origins.begin()->first, "b");
    }

    void aTagLastsThroughApplyForwarding() {
        Fixture f("a>b b>c", "a b", "b c", std::string(items) + "CREATE TABLE _redoweave_tag(tag TEXT)");
        f.set("b", "forward = 'apply'");
        f.set("b_to_c", "exclude = [{ tag = 'purge*' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        const auto tagged = [](const std::string& work) {
            return "BEGIN; DELETE FROM _redoweave_tag; INSERT INTO _redoweave_tag VALUES ('purge 1');" + work +
                   "; COMMIT;";
        };
        f.sql("a", fill(1, 4) + tagged("DELETE FROM t WHERE id = 1") + tagged("DELETE FROM t WHERE id = 2") +
                       "DELETE FROM t WHERE id = 3; BEGIN; DELETE FROM _redoweave_tag;" + fill(5, 5) + "COMMIT");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("a_to_b", true);
        QCOMPARE(settledRows(f, "b", "SELECT id FROM t"), "4 5");
        QCOMPARE(f.rows("c", "SELECT id FROM t"), "1 2 4 5");
    }

    void aRowThatIsLateInAMeshIsWaitedFor_data() {
        QTest::addColumn<QString>("handlers");
        QTest::newRow("no handler") << "[]";
        QTest::newRow("a handler that would pass over it") << "[{ table = 't', method = 'maximum', by = 'v' }]";
    }

    void aRowThatIsLateInAMeshIsWaitedFor() {
        QFETCH(QString, handlers);
        Fixture f("a>b b>a a>c c>a b>c c>b", "a b c", "a b c");
        for (const std::string node : {"a", "b", "c"}) {
            f.set(node, "forward = 'none'");
            f.set(node + "_apply", "conflicts = " + handlers.toStdString());
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_c", false);
        f.sql("a", fill(1, 2));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.sql("b", "DELETE FROM t WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t row_missing");
        f.flip("a_to_c", true);
        QCOMPARE(settledRows(f, "c"), "2,'row 2'");
    }

    void aTargetJoinsOriginsThatShareRowsAtOneMoment() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 4));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", "DELETE FROM t WHERE id = 1; UPDATE t SET v = 'a' WHERE id = 2");
        f.sql("b", "DELETE FROM t WHERE id = 3; UPDATE t SET v = 'b' WHERE id = 4");
        f.stop();
        f.wire("a>b b>a a>c b>c", "a b", "a b c");
        f.set("a", "forward = 'none'");
        f.set("b", "forward = 'none'");
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        QCOMPARE(f.rows("c", "SELECT * FROM t") + f.errors(), "2,'a' 4,'b'");
    }

    void rowsCrossAnAlterationOnItsWay_data() {
        QTest::addColumn<QString>("alteration");
        QTest::newRow("a renamed column") << "ALTER TABLE t RENAME v TO w";
        QTest::newRow("a dropped column") << "ALTER TABLE t DROP v";
        QTest::newRow("several") << "ALTER TABLE t RENAME TO r; ALTER TABLE r ADD x; ALTER TABLE r RENAME id TO k";
    }

    void rowsCrossAnAlterationOnItsWay() {
        QFETCH(QString, alteration);
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", alteration.toStdString());
        f.sql("b", fill(3, 3) + "UPDATE t SET v = 0 WHERE id = 1; DELETE FROM t WHERE id = 2");
        f.flipAll("a_to_b b_to_a", true);
        QCOMPARE(f.mismatch(), "");
    }

    void aRowCrossesARenameWhileACopyIsDue() {
        Fixture f("a>b b>a", "a b", "a b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", "ALTER TABLE t RENAME v TO w");
        f.sql("b", "DELETE FROM t WHERE id = 2; UPDATE t SET v = 'b' WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("b_capture", false); // So that the copy stays due.
        f.engine().ask(command::RequestCopy{"a_apply"});
        f.flip("b_to_a", true);
        EVENTUALLY(f.rows("a", "SELECT id, w FROM t"), "1,'b'");
        QCOMPARE(f.errors(), "");
    }

    void anAlterationThatWouldRuinTheSchemaIsRefused() {
        Fixture f("a>b", "a", "b", items + fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE t ADD w");
        f.sql("a", "ALTER TABLE t RENAME v TO w");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT id, v, w FROM t") + " " + f.errors(), "1,'row 1',NULL t change_refused");
    }

    void eachOriginKeepsItsOwnValuesThroughAnUpgrade_data() {
        QTest::addColumn<QString>("upgrade"); // Made at a and then at b, with the node's name for %1.
        QTest::addColumn<QString>("table");
        const auto row = [](const char* name, const char* upgrade, const char* table = "t") {
            QTest::newRow(name) << upgrade << table;
        };
        row("a name is used again", "ALTER TABLE t RENAME v TO old; ALTER TABLE t ADD v DEFAULT '%1'");
        row("a column is added again", "ALTER TABLE t DROP v; ALTER TABLE t ADD v DEFAULT '%1'");
        row("defaults differ", "ALTER TABLE t ADD z NOT NULL DEFAULT '%1'");
        row("a required column goes", "ALTER TABLE t DROP v; INSERT INTO t(id) VALUES (length('%1') + 7)");
        row("the table is renamed", "CREATE INDEX i ON t(v); ALTER TABLE t RENAME TO r; UPDATE r SET v = '%1'", "r");
        row("a rebuild", "CREATE TABLE n(id INTEGER PRIMARY KEY, v NOT NULL, w); INSERT INTO n SELECT *, '%1' FROM t; "
                         "DROP TABLE t; ALTER TABLE n RENAME TO t");
    }

    void eachOriginKeepsItsOwnValuesThroughAnUpgrade() {
        QFETCH(QString, upgrade);
        QFETCH(QString, table);
        Fixture f("a>c b>c", "a b", "c", "CREATE TABLE t(id INTEGER PRIMARY KEY, v NOT NULL);" + fill(1, 2));
        f.set("c_apply", "origin_column = 'shop'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const char* node : {"a", "b"}) {
            f.sql(node, upgrade.arg(node).toStdString());
            if (f.settle() == BarrierOutcome::Blocked && upgrade.contains("DROP TABLE")) {
                QCOMPARE(f.errors(), "t table_shared_by_origins");
                f.engine().ask(command::SettleErrors{});
            }
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
        }
        const std::string name = table.toStdString();
        const std::string columns =
            f.rows("a", "SELECT group_concat(name) FROM pragma_table_info('" + name + "')").remove("'").toStdString();
        for (const std::string node : {"a", "b"}) {
            QCOMPARE(f.rows("c", fmt::format("SELECT {} FROM {} WHERE shop = '{}' ORDER BY id", columns, name, node)),
                     f.rows(node, "SELECT * FROM " + name));
        }
        QCOMPARE(f.rows("c", "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_redo*'"),
                 "'" + table + "'");
    }

    void consolidatedOriginsChangeTheirSchemasOneByOne() {
        Fixture f(
            "a>hub b>hub hub>c", "a b", "c",
            "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, v UNIQUE, old); INSERT INTO t VALUES (1, 1, 1)");
        f.set("c_apply", "origin_column = 'shop'\ninstantiate = 'replace'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::string upgrade = "ALTER TABLE t RENAME v TO w; ALTER TABLE t DROP old; ALTER TABLE t ADD paid "
                                    "DEFAULT 0; CREATE UNIQUE INDEX i ON t(w, paid);";
        f.sql("a", upgrade + "INSERT INTO t VALUES (2, 2, 9)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("b", "INSERT INTO t VALUES (2, 2, 2); UPDATE t SET v = 7 WHERE id = 1");
        QCOMPARE(settledRows(f, "c", "SELECT shop, id, w, old, paid FROM t ORDER BY 1, 2"),
                 "'a',1,1,NULL,0 'a',2,2,NULL,9 'b',1,7,1,0 'b',2,2,2,0");
        f.sql("b", upgrade + "DELETE FROM t WHERE w = 2");
        QCOMPARE(settledRows(f, "c", "SELECT * FROM t ORDER BY shop, id"), "1,1,'a',0 2,2,'a',9 1,7,'b',0");

        f.sql("c", "INSERT INTO t VALUES (5, 5, 'a', 0), (5, 5, 'elsewhere', 0)");
        f.engine().ask(command::RequestCopy{"c_apply"});
        QCOMPARE(settledRows(f, "c", "SELECT shop, id FROM t ORDER BY 1, 2"), "'a',1 'a',2 'b',1 'elsewhere',5");
    }
};

REDOWEAVE_SUITE(NetworkTest)
#include "NetworkTest.moc"
