#include "tests/engine/backends/postgres/Mixed.h"

#include <fmt/core.h>

#include <future>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* stock = "CREATE TABLE t(id bigint PRIMARY KEY, u bigint UNIQUE, v text, at bigint);";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* threeRows = "INSERT INTO t SELECT i, i, 'x', 0 FROM generate_series(1, 3) i";
constexpr const char* countInOrder = "UPDATE t SET at = at + 1 WHERE id = 1; UPDATE t SET at = at + 1 WHERE id = 2; "
                                     "UPDATE t SET at = at + 1 WHERE id = 3";
constexpr const char* lockWaits = "SELECT count(*) FROM pg_locks WHERE NOT granted";

/// One transaction that both databases take alike, over so few keys that its changes keep meeting.
std::string randomTransaction(std::mt19937& random) {
    std::string script = "BEGIN;";
    for (auto left = 1 + random() % 8; left > 0; --left) {
        const auto id = random() % 30;
        const auto other = random() % 30;
        const std::array statements{
            fmt::format("INSERT INTO t VALUES ({0}, {1}, 'v{1}', 0) ON CONFLICT DO NOTHING", id, other),
            fmt::format("INSERT INTO t VALUES ({0}, NULL, NULL, {1}) ON CONFLICT DO NOTHING", id, other),
            fmt::format("UPDATE t SET at = at + 1 WHERE id >= {}", id),
            fmt::format("UPDATE t SET v = 'a\t\"\\{1}' WHERE id % 5 = {0} % 5", id, other),
            fmt::format("UPDATE t SET u = {1} WHERE id = {0} AND NOT EXISTS (SELECT 1 FROM t WHERE u = {1})", id,
                        other),
            fmt::format("UPDATE t SET id = {1} WHERE id = {0} AND NOT EXISTS (SELECT 1 FROM t WHERE id = {1})", id,
                        other),
            fmt::format("DELETE FROM t WHERE id = {} OR u = {}", id, other),
            fmt::format("INSERT INTO heap VALUES ({0} % 4, NULL), ({1} % 4, 'x')", id, other),
            fmt::format("UPDATE heap SET n = {1} % 4 WHERE n = {0} % 4", id, other),
            fmt::format("DELETE FROM heap WHERE n = {} % 8", id),
            fmt::format("INSERT INTO plain VALUES ({0}, {1}) ON CONFLICT (id) DO UPDATE SET n = plain.n + 1", id,
                        other),
            fmt::format("DELETE FROM plain WHERE id BETWEEN {0} AND {0} + 4", id),
        };
        script += statements.at(random() % statements.size()) + ";";
    }
    return script + (random() % 10 == 0 ? "ROLLBACK" : "COMMIT");
}

} // namespace

class PostgresFlowTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aRandomWorkloadArrivesExactly_data() { addPairings(); }

    /// REDOWEAVE_SEED chooses another.
    void aRandomWorkloadArrivesExactly() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const unsigned seed = qEnvironmentVariable("REDOWEAVE_SEED", "1").toUInt();
        qInfo("Seed %u", seed);
        std::mt19937 random(seed);
        const std::string from = source.toStdString();
        Mixed f(m_cluster, source + ">hub hub>" + target, source, target,
                std::string(stock) +
                    "CREATE TABLE heap(n bigint, x text); CREATE TABLE plain(id bigint PRIMARY KEY, n bigint)");
        f.set(target.toStdString() + "_apply", "allow_duplicate_rows = true");
        f.start();
        for (int round = 0; round < 12; ++round) {
            // The first round runs beside the copy. Others make backlogs, which are applied in groups.
            f.flip("hub_to_" + target.toStdString(), round % 3 == 0);
            for (int i = 0; i < 20; ++i) {
                f.sql(from, randomTransaction(random));
            }
            if (round % 4 == 3) {
                f.start();
            }
            f.flip("hub_to_" + target.toStdString(), true);
            QCOMPARE(f.difference("SELECT id, coalesce(u, -1), coalesce(v, '-'), at FROM t UNION ALL SELECT n, -2, "
                                  "coalesce(x, '-'), 0 FROM heap "
                                  "UNION ALL SELECT id, -3, '', n FROM plain ORDER BY 1, 2, 3",
                                  from, target),
                     "");
        }
    }

    void swappedUniqueValuesArrive() {
        Mixed f(m_cluster, "a>q p>q", "a p", "q", "");
        f.sql("a", std::string(stock) + "INSERT INTO t(id, u) VALUES (1, 1), (2, 2)");
        f.sql(
            "p",
            "CREATE TABLE d(id int PRIMARY KEY DEFERRABLE, v text); INSERT INTO d VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "ALTER TABLE t ADD own text; UPDATE t SET own = 'kept'");
        f.sql("a", "BEGIN; UPDATE t SET u = -u; UPDATE t SET u = 3 + u; COMMIT");
        f.sql("p", "UPDATE d SET id = id + 1; UPDATE d SET v = v || id");
        QCOMPARE(f.differenceIn("d"), "");
        QCOMPARE(f.rows("q", "SELECT id, u, own FROM t ORDER BY 1"), "1,2,kept 2,1,kept");
        // The server does not check a deferrable key for a replica.
        f.sql("q", "INSERT INTO d VALUES (9, 'mine')");
        f.sql("p", "INSERT INTO d VALUES (9, 'theirs')");
        f.settle();
        QCOMPARE(f.errors(), "d row_duplicate");
    }

    void aPartitionsOwnDeferrableConstraintIsEnforced() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY, u INT)");
        f.sql("q",
              "CREATE TABLE t(id int PRIMARY KEY, u int) PARTITION BY RANGE (id);"
              "CREATE TABLE low(u int UNIQUE DEFERRABLE, id int NOT NULL); CREATE TABLE high PARTITION OF t DEFAULT;"
              "ALTER TABLE t ATTACH PARTITION low FOR VALUES FROM (0) TO (10)");
        f.set("q_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t VALUES (10, 1), (1, 1), (2, 2), (11, 1)");
        f.sql("a", "UPDATE t SET u = 3 - u WHERE id < 10");
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", "a"), "");
        f.sql("a", "INSERT INTO t VALUES (3, 1)");
        f.settle();
        f.sql("a", "UPDATE t SET u = 1 WHERE id = 1");
        f.settle();
        QCOMPARE(f.errors(), "t row_duplicate, t row_duplicate");
    }

    void aConflictInASetFailsItsTransactionAlone_data() { addPairings(); }

    void aConflictInASetFailsItsTransactionAlone() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string from = source.toStdString();
        const std::string to = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target,
                stock + std::string("INSERT INTO t(id, at) VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)"));
        f.set(to + "_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip(to + "_apply", false);
        f.sql(to, "UPDATE t SET at = 7 WHERE id = 3");
        for (int id = 1; id <= 5; ++id) {
            f.sql(from, fmt::format(
                            "BEGIN; UPDATE t SET at = 1 WHERE id = {0}; INSERT INTO t(id) VALUES (1{0}); COMMIT", id));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip(to + "_apply", true);
        f.settle();
        QCOMPARE(f.errors(), "t row_differs");
        QCOMPARE(f.rows(to, "SELECT count(*), sum(at) FROM t"), "9,11");
        const ErrorDetail detail = f.engine().ask(command::DescribeError{to + "_apply:1"});
        QCOMPARE(detail.total, 2U);
        f.sql(to, "UPDATE t SET at = 0 WHERE id = 3");
        QCOMPARE(f.retryErrors(), 0U);
        QCOMPARE(f.difference(all, from, target), "");
    }

    void aSetIsRefusedWhileTheNextIsGathered_data() {
        QTest::addColumn<QString>("local");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("error");
        QTest::newRow("by its count") << "DELETE FROM t WHERE id = 3"
                                      << "UPDATE t SET v = repeat('x', 400000)"
                                      << "t row_missing";
        QTest::newRow("by the server") << "INSERT INTO t VALUES (10)"
                                       << "INSERT INTO t SELECT generate_series(10, 18), repeat('x', 400000)"
                                       << "t row_duplicate";
    }

    void aSetIsRefusedWhileTheNextIsGathered() {
        QFETCH(QString, local);
        QFETCH(QString, change);
        QFETCH(QString, error);
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t SELECT generate_series(1, 9)");
        f.set("q_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("q_apply", false);
        f.sql("q", local.toStdString());
        f.sql("p", change.toStdString());
        f.sql("p", "INSERT INTO t SELECT generate_series(101, 120), repeat('y', 400000)");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("q_apply", true);
        f.settle();
        QCOMPARE(f.errors(), error);
        QCOMPARE(f.rows("q", "SELECT left(v, 1), count(*) FROM t WHERE v NOTNULL GROUP BY 1"), "y,20");
    }

    void aCopySkipsEqualRowsAndLeavesTriggersSilent() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v json); CREATE TABLE heap(n numeric);"
                "INSERT INTO t SELECT i, '1' FROM generate_series(1, 9) i; INSERT INTO heap VALUES (1.0), (1.0), "
                "(1.00), (NULL)");
        f.sql("q", R"(CREATE TABLE t(id int PRIMARY KEY, v json); CREATE TABLE heap(n numeric);
            INSERT INTO t VALUES (1, '1'), (2, '2'); INSERT INTO heap VALUES (1.0), (NULL);
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
            CREATE TRIGGER refuse BEFORE INSERT ON t EXECUTE FUNCTION refuse())");
        f.start();
        QVERIFY(f.firstError().contains("differs from the origin's row with id = 2"));
        QCOMPARE(f.engine().ask(command::SettleErrors{std::nullopt, true, {}, ConflictMethod::Overwrite}).size(), 0U);
        QCOMPARE(f.differenceIn("t;heap"), "");
    }

    void twoWayConverges_data() {
        QTest::addColumn<QString>("other");
        QTest::newRow("with SQLite") << "a";
        QTest::newRow("with PostgreSQL") << "q";
    }

    void twoWayConverges() {
        QFETCH(QString, other);
        const std::string peer = other.toStdString();
        const QString links = "p>" + other + " " + other + ">p";
        Mixed f(m_cluster, links, "p " + other, "p " + other,
                "CREATE TABLE t(id bigint PRIMARY KEY, v text, at numeric, sum numeric)");
        for (const std::string& node : {peer, std::string("p")}) {
            f.set(
                node + "_apply",
                R"(conflicts = [{ columns = ["v"], method = "maximum", by = "at" }, { columns = ["sum"], method = "additive" }])");
        }
        f.sql("p", "INSERT INTO t VALUES (1, 'first', 1, 0.25)");
        f.sql(peer, "INSERT INTO t VALUES (2, 'second', 1, 0)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString propagations = QString(links).replace(">", "_to_");
        f.flipAll(propagations, false);
        f.sql("p", "UPDATE t SET v = 'earlier', at = 9, sum = sum + 1.5 WHERE id = 1");
        f.sql(peer, "UPDATE t SET v = 'later', at = 10, sum = sum + 2 WHERE id = 1");
        f.flipAll(propagations, true);
        QCOMPARE(f.difference(all, "p", other), "");
        QCOMPARE(f.rows("p", all), "1,later,10,3.75 2,second,1,0");
        QCOMPARE(f.snapshot().applies.at("p_apply").conflicts, 2U);
        QVERIFY(f.conflicts("p_apply").contains("earlier"));

        // Nothing comes back, schema changes included.
        const Scn before = f.snapshot().captures.at("p_capture").scn;
        f.sql(peer, "CREATE TABLE u(id bigint PRIMARY KEY, n bigint); INSERT INTO u VALUES (1, 1); ALTER TABLE t ADD "
                    "more bigint DEFAULT 4");
        QCOMPARE(f.difference(all, "p", other), "");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.snapshot().captures.at("p_capture").scn, before);
        f.sql("p", "UPDATE u SET n = 2; UPDATE t SET more = 5");
        QCOMPARE(f.difference("SELECT more, n FROM t, u", "p", other), "");

        // A truncation takes no row that its origin has not seen.
        f.sql("p", "TRUNCATE t");
        QCOMPARE(f.difference("SELECT count(*) FROM t", "p", other), "");
        f.flipAll(propagations, false);
        f.sql(peer, "INSERT INTO t(id) VALUES (5)");
        f.sql("p", "TRUNCATE t");
        f.flipAll(propagations, true);
        f.settle();
        QCOMPARE(f.errors(), "t table_filled_here");
    }

    void anIntermediateForwardsByApply() {
        Mixed f(m_cluster, "a>p p>q p>b", "a p", "p q b", "");
        f.set("p", R"(forward = "apply")");
        f.set("b_apply", R"(exclude = [{ tag = "quiet" }])");
        f.sql("a", "CREATE TABLE t(id INTEGER PRIMARY KEY, v); CREATE TABLE _redoweave_tag(tag TEXT); INSERT INTO t "
                   "VALUES (1, 5), (2, 'x')");
        f.start();
        QCOMPARE(f.difference(all, "a", "p q b"), "");
        f.sql("a", "ALTER TABLE t ADD n INT DEFAULT 3; UPDATE t SET n = 4 WHERE id = 1; CREATE TABLE u(k TEXT); INSERT "
                   "INTO u VALUES ('k')");
        QCOMPARE(f.difference("SELECT * FROM t, u ORDER BY 1", "a", "p q b"), "");
        f.sql("a", "BEGIN; DELETE FROM u; INSERT INTO _redoweave_tag VALUES ('quiet'); COMMIT");
        QCOMPARE(f.difference("SELECT count(*) FROM u", "a", "q"), "");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM u"), "1");
    }

    void anApplicationTagsATransactionAtAnyPoint() {
        Mixed f(m_cluster, "p>b", "p", "b", stock + std::string("CREATE TABLE _redoweave_tag(tag text)"));
        f.set("b_apply", R"(exclude = [{ tag = "purge" }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t(id) VALUES (1)");
        f.sql("p", "DELETE FROM t; INSERT INTO _redoweave_tag VALUES ('purge'); DELETE FROM _redoweave_tag");
        f.sql("p", "INSERT INTO t(id) VALUES (2)");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 2");
    }

    void handlersGetTypedValuesAndEnqueue() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY, ok bool, n numeric, v text, at date)");
        f.sql("q", "CREATE TABLE audit(what text, ok bool, change numeric, v jsonb, at date)");
        f.topology.queues.push_back({"out", "q"});
        f.topology.clients.push_back({"reader", "out"});
        f.set("q_apply",
              "include = [{ enqueue_to = 'out', handler = '/* :not; */ INSERT INTO audit VALUES (:operation || $$:;$$, "
              ":new_ok, :new_n - coalesce(:old_n, 0), to_jsonb(:new_v::text), :new_at)' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", R"(INSERT INTO t VALUES (1, true, -0.1, 'it''s \', '2024-01-02'); UPDATE t SET n = 0.25)");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT * FROM audit"),
                 R"(insert:;,t,-0.1,"it's \\",2024-01-02 update:;,t,0.35,"it's \\",2024-01-02)");
        EVENTUALLY(f.snapshot().clients.at("reader").backlog.messages, 2U);
    }

    void anApplyThatLosesADeadlockAppliesItsTransactionOnce() {
        Mixed f(m_cluster, "p>q", "p", "q", stock + std::string(threeRows));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        // PostgreSQL aborts the session that finds the cycle. The gate holds the apply up, so that it closes the cycle.
        std::future<QStringList> crossing;
        Application application(f.address("q"));
        application.run("SET deadlock_timeout = '1h'; BEGIN; UPDATE t SET v = 'local' WHERE id = 3");
        {
            Application gate(f.address("q"));
            gate.run("BEGIN; SELECT FROM t WHERE id = 2 FOR UPDATE");
            f.sql("p", countInOrder);
            EVENTUALLY(f.rows("q", lockWaits), "1");
            crossing = std::async(std::launch::async, [session = std::move(application)]() mutable {
                return session.run("UPDATE t SET v = 'local' WHERE id = 1; COMMIT");
            });
            EVENTUALLY(f.rows("q", lockWaits), "2");
        }
        crossing.get();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.errors(), "");
        QCOMPARE(f.rows("q", "SELECT id, v, at FROM t ORDER BY 1"), "1,local,1 2,x,1 3,local,1");
        f.stop(); // A session's statistics show at the latest when it ends.
        EVENTUALLY(f.rows("q", "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"), "1");
    }

    void anApplyThatWinsADeadlockGoesOn() {
        Mixed f(m_cluster, "p>q", "p", "q", stock + std::string(threeRows));
        f.sql("q", "ALTER DATABASE " + f.rows("q", "SELECT current_database()").toStdString() +
                       " SET deadlock_timeout = '1h'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application application(f.address("q"));
        application.run("SET deadlock_timeout = '10ms'; BEGIN; UPDATE t SET v = 'local' WHERE id = 3");
        f.sql("p", countInOrder);
        EVENTUALLY(f.rows("q", lockWaits), "1");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, application.run("UPDATE t SET v = 'local' WHERE id = 1"));
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(f.errors(), "");
    }

    void aLargeBacklogArrivesWhole() {
        Mixed f(m_cluster, "p>q", "p", "q", stock);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql("p", "INSERT INTO t SELECT i, i, 'x', 0 FROM generate_series(1, 3000) i");
        for (int i = 0; i < 3; ++i) { // Each switch wastes a segment of the log.
            f.sql("p", "UPDATE t SET at = at + 1 WHERE id % 3 = 0; SELECT pg_switch_wal()");
        }
        f.sql("p", "DELETE FROM t WHERE id > 2000");
        f.start();
        QCOMPARE(f.differenceIn("t"), "");
        f.sql("p", "DELETE FROM t WHERE id > 1000");
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(f.snapshot().captures.at("p_capture").transactions, 6U);
    }
};

REDOWEAVE_SUITE(PostgresFlowTest)
#include "PostgresFlowTest.moc"
