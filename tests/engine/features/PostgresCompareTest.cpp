#include "tests/engine/backends/postgres/EveryType.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/features/Compared.h"

#include <fmt/core.h>

#include <thread>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* stock = R"(
    CREATE TABLE t(id bigint PRIMARY KEY, n bigint, v text, u bigint UNIQUE);
    CREATE TABLE heap(n bigint, v text);
    WITH RECURSIVE s(i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM s WHERE i < 199)
    INSERT INTO t SELECT i, 0, 'v' || i, i FROM s;
    INSERT INTO heap SELECT 100 + id % 5, 'still' FROM t WHERE id < 40)";

/// It counts in rows 0 to 99 of t, fills and moves those from 1000, and leaves the rest of both tables alone.
std::string randomChange(Dice& dice) {
    const std::size_t one = dice.below(100);
    const std::size_t other = dice.below(100);
    return dice.among(
        std::vector{fmt::format("UPDATE t SET n = n + 1 WHERE id BETWEEN {0} AND {0} + 3", one % 97),
                    fmt::format("INSERT INTO t VALUES (1000 + {}, {}, 'new', NULL) ON CONFLICT DO NOTHING", one, other),
                    fmt::format("DELETE FROM t WHERE id BETWEEN 1000 + {0} AND 1005 + {0}", one),
                    fmt::format("UPDATE t SET id = 1000 + {1} WHERE id = 1000 + {0} AND NOT EXISTS "
                                "(SELECT 1 FROM t WHERE id = 1000 + {1})",
                                one, other),
                    fmt::format("INSERT INTO heap VALUES ({} % 9, NULL), ({} % 9, NULL)", one, other),
                    fmt::format("DELETE FROM heap WHERE n = {} % 20", one)});
}

/// Damage that no change of the writer's conflicts with, and what a comparison must say of it.
std::pair<std::string, QString> randomDamage(Dice& dice) {
    std::string script;
    QStringList found;
    const auto add = [&](const std::string& statement, const std::string& difference) {
        script += statement + ";";
        found << QString::fromStdString(difference);
    };
    for (std::size_t id = dice.below(60); id < 300; id += 1 + dice.below(60)) {
        if (id >= 200) {
            add(fmt::format("INSERT INTO t VALUES ({}, 0, 'x', NULL)", id), fmt::format("extra t {}", id));
        } else if (id >= 100 && dice.oneIn(2)) {
            add(fmt::format("DELETE FROM t WHERE id = {}", id), fmt::format("missing t {}", id));
        } else {
            const std::string column = dice.among({"v", "u"});
            add(fmt::format("UPDATE t SET {} = NULL WHERE id = {}", column, id),
                fmt::format("different t {} {}", id, column));
        }
    }
    const std::size_t twin = 100 + dice.below(5);
    add(fmt::format("INSERT INTO heap VALUES ({}, 'still')", twin), fmt::format("extra heap {} still", twin));
    found.sort();
    return {script, found.join("; ")};
}

} // namespace

/// Comparing and repairing in all four pairings of the databases.
class PostgresCompareTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void randomDamageIsFoundExactlyAndRepairedUnderAWriter_data() { addPairings(); }
    void randomDamageIsFoundExactlyAndRepairedUnderAWriter() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string from = source.toStdString();
        const std::string to = target.toStdString();
        const std::uint64_t seed = qEnvironmentVariable("REDOWEAVE_SEED", "1").toULongLong();
        qInfo("REDOWEAVE_SEED=%llu", static_cast<unsigned long long>(seed));
        Mixed f(m_cluster, source + ">hub hub>" + target, source, target, stock);
        f.set(to + "_apply", "allow_duplicate_rows = true");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        {
            const std::jthread writer([&](const std::stop_token& stop) {
                // It ends by itself, or on a slow machine the backlog would outgrow the rounds.
                Dice dice(seed + 1);
                for (int left = 2000; left > 0 && !stop.stop_requested(); --left) {
                    std::this_thread::sleep_for(std::chrono::milliseconds(5));
                    f.sql(from, "BEGIN;" + randomChange(dice) + ";" + randomChange(dice) + "; COMMIT");
                }
            });
            Dice dice(seed);
            for (int round = 0; round < 4; ++round) {
                f.flip("hub_to_" + to, round != 1 && dice.oneIn(2));
                QCOMPARE(compared(f, to + "_apply"), "");
                const auto [script, found] = randomDamage(dice);
                // In PostgreSQL this can deadlock with the apply, which is then the one to give way and recover.
                f.sql(to, (to == "q" ? "SET deadlock_timeout = '1h';" : "") + script);
                QCOMPARE(compared(f, to + "_apply"), found);
                f.flip("hub_to_" + to, round != 1);
                QCOMPARE(repaired(f, to + "_apply"), found);
            }
        }
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY 1", from, target), "");
        QCOMPARE(f.difference("SELECT n, count(*), max(v) FROM heap GROUP BY 1 ORDER BY 1", from, target), "");
    }

    void aMissingTableAndSwappedUniqueValuesAreRepairedWithNoEngine_data() { addPairings(); }
    void aMissingTableAndSwappedUniqueValuesAreRepairedWithNoEngine() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string from = source.toStdString();
        const std::string to = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, stock);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.start(Engine::Mode::Stopped);
        f.sql(from, "UPDATE t SET n = 1, v = 'later'; INSERT INTO heap VALUES (1, 'later')");
        f.sql(to, "DROP TABLE heap; UPDATE t SET u = -u WHERE id IN (1, 2); UPDATE t SET u = 3 + u WHERE u < 0");
        const QString found = repaired(f, to + "_apply");
        QCOMPARE(found.section("; ", 0, 2), "different t 1 u; different t 2 u; missing heap 100 still");
        QCOMPARE(found.count("missing heap"), 40);
        QCOMPARE(compared(f, to + "_apply"), "");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM t UNION ALL SELECT 0, n, v, -1 FROM heap ORDER BY 1, 2, 4", from, target),
                 "");
    }

    void aRowWhoseUniqueValueStaysTakenIsLeftAndTheRestRepaired_data() { addPairings(); }
    void aRowWhoseUniqueValueStaysTakenIsLeftAndTheRestRepaired() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string to = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, stock);
        f.set(to + "_apply", "exclude = [{ table = 't', operations = ['delete'] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(to, "UPDATE t SET id = 900 WHERE id = 2; DELETE FROM t WHERE id = 3; UPDATE t SET n = 5 WHERE id = 4");
        QCOMPARE(repaired(f, to + "_apply"), "compared_keeps_deleted; different t 4 n; missing t 2 unrepaired; "
                                             "missing t 3; repair_refused; row_duplicate");
        QCOMPARE(compared(f, to + "_apply"), "compared_keeps_deleted; missing t 2");
    }

    void everyTypeIsEqualWhereItArrivesAndCanBeRepaired() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", everyType);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (const std::string target : {"q", "b"}) {
            QCOMPARE(compared(f, target + "_apply"), "");
            const QString before = f.rows(target, "SELECT * FROM t ORDER BY 1");
            f.sql(target, "UPDATE t SET id = -id");
            QVERIFY(repaired(f, target + "_apply").contains("missing t 1 "));
            QCOMPARE(f.rows(target, "SELECT * FROM t ORDER BY 1"), before);
        }
    }

    void aNumericKeepsItsScale() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(n numeric); INSERT INTO t VALUES (1.0), (1.00), (2.50)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "INSERT INTO t VALUES (1.000); UPDATE t SET n = 2.5 WHERE n > 2");
        QCOMPARE(repaired(f, "q_apply"), "extra t 1.000; extra t 2.5; missing t 2.50");
        QCOMPARE(f.difference("SELECT n::text FROM t ORDER BY 1"), "");
    }

    void valuesThatTheServerPrintsOtherwiseAreNoDifferences() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(at TEXT PRIMARY KEY, total REAL, paid INT, doc TEXT, small REAL, code TEXT, ok BOOLEAN, n);
            INSERT INTO t VALUES ('2024-01-02T03:04:05Z', 1.5, 86400, '{"b":1,"a":2}', 0.1, 'x', 1, 7),
                                 ('2024-01-03', 100, NULL, '[ ]', 9e999, 'yy', 0, 'text'))");
        f.set("q_apply", "column_types = { t = { at = 'timestamptz', total = 'numeric(12, 2)', doc = 'jsonb', "
                         "paid = 'timestamp from seconds', small = 'real', code = 'char(4)' } }");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(compared(f, "q_apply"), "");
        f.sql("q", "UPDATE t SET total = 1.51, doc = '{}' WHERE ok");
        QCOMPARE(repaired(f, "q_apply"), "different t 2024-01-02T03:04:05Z total doc");
        QCOMPARE(compared(f, "q_apply"), "");
    }

    void tablesOfOneNameInTwoSchemasAreKeptApart() {
        Mixed f(m_cluster, "a>q c>q", "a c", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY, v INT)");
        f.sql("a", "INSERT INTO t VALUES (1, 1), (2, 2)");
        f.sql("c", "INSERT INTO t VALUES (1, 0), (3, 3)");
        f.set("a_to_q", "include = [{ table = 't', subset = 'id = 1', transform = [{ rename_schema = 'one' }] }, "
                        "{ transform = [{ rename_schema = 'east' }] }]");
        f.set("c_to_q", "include = [{ transform = [{ rename_schema = 'west' }] }]");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(compared(f, "q_apply"), "");
        f.sql("q", "UPDATE west.t SET v = 1 WHERE id = 1; DELETE FROM one.t");
        QCOMPARE(compared(f, "q_apply", {"west.t"}), "different west.t 1 v");
        QCOMPARE(repaired(f, "q_apply"), "different west.t 1 v; missing one.t 1");
        QCOMPARE(f.rows("q", "SELECT * FROM east.t"), "2,2");
    }

    void rowsOnTheirWayAreLeftOutWhereOnlyKeysAreLogged() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2)");
        f.set("p_capture", "set_replica_identity = false\nsupplemental_logging = 'key'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("p_capture", false);
        f.sql("p", "UPDATE t SET v = 0 WHERE id = 1");
        f.sql("q", "UPDATE t SET v = 0 WHERE id = 2");
        QCOMPARE(repaired(f, "q_apply"), "different t 2 v; left 1");
        f.sql("p", "TRUNCATE t; INSERT INTO t VALUES (3, 3)");
        QCOMPARE(repaired(f, "q_apply"), "compared_unsettled");
        f.flip("p_capture", true);
        QCOMPARE(f.differenceIn("t"), "");
    }

    void aTwoWayRepairStaysWhereItIsMade() {
        Mixed f(m_cluster, "p>q q>p", "p q", "p q",
                "CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("p_to_q q_to_p", false);
        f.sql("p", "UPDATE t SET v = 2");
        f.sql("q", "UPDATE t SET v = 3");
        QCOMPARE(compared(f, "q_apply"), "left 1");
        f.flipAll("p_to_q q_to_p", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        f.engine().ask(command::SettleErrors{std::nullopt, false});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(repaired(f, "q_apply"), "different t 1 v");
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(f.rows("p", "SELECT v FROM t"), "2");
    }
};

REDOWEAVE_SUITE(PostgresCompareTest)
#include "PostgresCompareTest.moc"
