#include "engine/platform/File.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/TargetReader.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/features/Verified.h"
#include "tests/support/Patience.h"

#include <future>

using namespace redoweave;
using namespace redoweave::test;

/// A verification's slices, on each pairing of databases.
class PostgresSliceTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void slicesHoldEachRowOnce_data() { addPairings(); }
    void slicesHoldEachRowOnce() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string from = source.toStdString();
        const std::string to = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, R"(
            CREATE TABLE t(id integer PRIMARY KEY, v text);
            CREATE TABLE words(word text PRIMARY KEY);
            WITH RECURSIVE s(i) AS (VALUES (-100) UNION ALL SELECT i + 1 FROM s WHERE i < 149)
            INSERT INTO t SELECT 7 * i, 'a value long enough to fill several pages of a table, for row ' || i FROM s;
            INSERT INTO words SELECT v FROM t WHERE id < 0)");
        f.set(to + "_apply", "verify_every = 'never'\norigin_column = 'origin'\n"
                             "include = [{ transform = [{ rename_column = ['id', 'number'] }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip(from + "_to_" + to, false);
        f.sql(from, "UPDATE t SET id = -id - 1 WHERE id BETWEEN 400 AND 500; DELETE FROM t WHERE id % 5 = 0");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QVERIFY(sliced(f, to + "_apply") == std::pair(5, RowCounts{.rows = 350}));

        f.sql(to, "DELETE FROM t WHERE number IN (-700, 1043); UPDATE t SET v = 'bent' WHERE number % 70 = 0;"
                  "INSERT INTO t(origin, number) VALUES ('" +
                      from + "', 1), ('other', 2)");
        QVERIFY(sliced(f, to + "_apply") ==
                std::pair(5, RowCounts{.rows = 349, .missing = 2, .different = 24, .extra = 1}));
    }

    void aServerIsVerifiedAgainstAServer() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id uuid PRIMARY KEY, n int); INSERT INTO t VALUES (gen_random_uuid(), 1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(verified(f, "q_apply"), "equal");
        f.sql("q", "ALTER TABLE t DROP n");
        QCOMPARE(verified(f, "q_apply"), "differs compared_column_absent");
        SOON(f.rows("p", "SELECT count(*) FROM pg_replication_slots WHERE temporary"), "0");
    }

    void aLongTransactionIsAwaitedWithoutTheCapture() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY)");
        Application application(f.address("p"));
        application.run("BEGIN; INSERT INTO t VALUES (1)");
        const NodeSpec& node = *named(f.topology.nodes, "p");
        QVERIFY(!inspectorOf(node).awaitOpenWriters(node.address.text, {}, [] {}));
        application.run("COMMIT");
        QVERIFY(inspectorOf(node).awaitOpenWriters(node.address.text, std::chrono::milliseconds(patience), [] {}));
    }

    void aReaderKnowsWhenItKeepsOthersWaiting_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("a rollback journal") << "b";
        QTest::newRow("a server") << "q";
    }
    void aReaderKnowsWhenItKeepsOthersWaiting() {
        QFETCH(QString, target);
        const std::string to = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, items);
        replaceFile(f.database("b"), ""); // An empty database, which is not in WAL mode.
        f.sql(to, "CREATE TABLE own(n int)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        const std::unique_ptr<TargetReader> reader = readerOf(f.topology, f.topology.applies.front(), [] {});
        reader->scan({"own", {"n"}, {}}, "a", {}, [](const Row& /*row*/) {});
        QVERIFY(!reader->keepsOthersWaiting());
        std::future<void> application = std::async(std::launch::async, [&] { f.sql(to, "ALTER TABLE own ADD m int"); });
        const bool noticed = QTest::qWaitFor([&] { return reader->keepsOthersWaiting(); }, patience);
        reader->release();
        application.get();
        QVERIFY(noticed);
    }
};

REDOWEAVE_SUITE(PostgresSliceTest)
#include "PostgresSliceTest.moc"
