#include "engine/backends/sqlite/SqliteProbe.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;

class CopyTest : public QObject {
    Q_OBJECT

private slots:
    void aTargetCanTakeItsSourcesPlace() {
        Fixture f("a>b", "a", "b", R"(PRAGMA encoding = 'UTF-16le'; PRAGMA user_version = 7;
            CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, v); CREATE INDEX by_v ON t(v);
            CREATE VIEW vs AS SELECT v FROM t; CREATE TABLE audit(v);
            CREATE TRIGGER noted AFTER INSERT ON t BEGIN INSERT INTO audit VALUES (new.v); END;
            INSERT INTO t(v) VALUES ('é'), ('gone'); DELETE FROM t WHERE id = 2)");
        f.start();
        QCOMPARE(f.mismatch(), "");
        for (const char* query :
             {"SELECT type, name, sql FROM sqlite_schema WHERE tbl_name NOT GLOB '_redo*' ORDER BY 2",
              "SELECT * FROM sqlite_sequence", "PRAGMA user_version", "PRAGMA encoding"}) {
            QCOMPARE(f.rows("b", query), f.rows("a", query));
        }
    }

    void eachModeMeetsExistingRows_data() {
        QTest::addColumn<Instantiate>("mode");
        QTest::addColumn<QString>("rows");
        QTest::addColumn<QString>("errors");
        QTest::newRow("copy") << Instantiate::Copy << "1,'row 1' 2,'mine' 3,'row 3' 9,'own'"
                              << "t row_seeded";
        QTest::newRow("replace") << Instantiate::Replace << "1,'row 1' 2,'row 2' 3,'row 3' 4,'row 4'"
                                 << "";
        QTest::newRow("none") << Instantiate::None << "1,'row 1' 2,'mine' 4,'row 4' 9,'own'"
                              << "";
    }

    void eachModeMeetsExistingRows() {
        QFETCH(Instantiate, mode);
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3));
        createDatabase(f.database("b"), items + fill(1, 1) + "INSERT INTO t VALUES (2, 'mine'), (9, 'own')");
        f.topology.applies[0].instantiate = mode;
        QVERIFY(f.restart() != BarrierOutcome::Pending);
        f.sql("a", fill(4, 4));
        QVERIFY(f.settle() != BarrierOutcome::Pending);
        QTEST(f.rows("b", "SELECT * FROM t"), "rows");
        QTEST(f.errors(), "errors");
    }

    void aCopyConflictIsRetriedAsACopy() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        createDatabase(f.database("b"), "CREATE TABLE t(id, v); INSERT INTO t VALUES (1, 'x'), (2, 'y')");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        f.sql("b", "UPDATE t SET v = 'row 1' WHERE id = 1; DELETE FROM t WHERE id = 2");
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 0U);
        QCOMPARE(f.mismatch(), "");
    }

    void equalRowsWithNoKeyAreCounted() {
        Fixture f("a>b", "a", "b", "CREATE TABLE t(x); INSERT INTO t VALUES (1), (1), (1), (2), (2.0), (NULL)");
        createDatabase(f.database("b"), "CREATE TABLE t(x); INSERT INTO t VALUES (1), (1), (2), (NULL)");
        f.start();
        QCOMPARE(f.mismatch(), "");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.mismatch(), "");
    }

    void aTargetAddedLaterGetsACopyThatOthersAreSpared() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 3000, "randomblob(300)"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.wire("a>hub hub>b hub>c", "a", "b c");
        f.start();
        f.sql("a", "DELETE FROM t WHERE id = 7");
        QCOMPARE(f.mismatch("a", "b c"), "");
        QCOMPARE(f.snapshot().applies.at("b_apply").messages, 3002U);
        EVENTUALLY(f.snapshot().propagations.at("hub_to_b").messages, 3002U);
    }

    void oneTableIsCopiedAgainWhileTheOthersGoOn() {
        Fixture f("a>b", "a", "b", items + fill(1, 3) + "CREATE TABLE other(id INTEGER PRIMARY KEY)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.sql("b", "DELETE FROM t WHERE id = 2; INSERT INTO other VALUES (5)");
        f.sql("a", "UPDATE t SET v = 'new'; INSERT INTO other VALUES (1)");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.engine().ask(command::RequestCopy{"b_apply", {"T"}});
        f.flip("a_to_b", true);
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM t"), "1,'new' 2,'new' 3,'new'");
        QCOMPARE(f.rows("b", "SELECT * FROM other"), "1 5");
    }

    void aVirtualTableBringsOnlyItsShadowTables() {
        Fixture f("a>b", "a", "b", R"(CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('word');
            CREATE TABLE docs_archive AS SELECT 1 AS n; CREATE TABLE docs_stat AS SELECT 2 AS n)");
        QStringList keyless;
        for (const TableSummary& table : sqlite::probe(f.database("a")).tables) {
            keyless << QString::fromStdString(table.key.empty() ? table.name : "");
        }
        QCOMPARE(keyless.join(' ').simplified(), "docs_archive docs_stat");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM docs_archive; DELETE FROM docs_stat; DELETE FROM docs_content");
        f.engine().ask(command::RequestCopy{"b_apply", {"docs"}});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM docs_archive UNION SELECT * FROM docs_stat UNION SELECT * FROM docs"),
                 "'word'");
    }

    void anInterruptedCopyGoesOnWhereItWas() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 60'000, "randomblob(500)"));
        f.start();
        for (int stops = 0; stops < 3; ++stops) {
            const std::uint64_t before = f.snapshot().applies.at("b_apply").messages;
            EVENTUALLY(f.snapshot().applies.at("b_apply").messages > std::min<std::uint64_t>(before, 60'000), true);
            f.stop();
            std::filesystem::remove_all(f.state("hub"));
            f.start();
        }
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.snapshot().applies.at("b_apply").messages, 60'001U);
        QCOMPARE(f.snapshot().captures.at("a_capture").messages, 60'001U);
    }
};

REDOWEAVE_SUITE(CopyTest)
#include "CopyTest.moc"
