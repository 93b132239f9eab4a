#include "engine/model/Decimal.h"
#include "tests/engine/backends/postgres/EveryType.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/features/Compared.h"

#include <fmt/core.h>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* oddSettings =
    "DateStyle = 'SQL, DMY'\nIntervalStyle = sql_standard\nextra_float_digits = -5\n"
    "timezone = 'Asia/Kathmandu'\nbytea_output = escape\nstandard_conforming_strings = off";

} // namespace

class PostgresValuesTest : public QObject {
    Q_OBJECT

    Cluster m_cluster{oddSettings};

private slots:
    void decimalsAgreeWithTheServer() {
        Application server(m_cluster.address());
        std::mt19937_64 random(7);
        const auto number = [&] {
            return std::to_string(static_cast<std::int64_t>(random()) >> (random() % 64)) + "." +
                   std::to_string(random() >> (random() % 64));
        };
        for (int i = 0; i < 200; ++i) {
            const std::string left = number();
            const std::string right = i % 10 == 0 ? left + "0" : number();
            const Decimal one = Decimal::of(Value::ofText(left)).value();
            const Decimal other = Decimal::of(Value::ofText(right)).value();
            QCOMPARE(
                QString::fromStdString((one + other).text() + "," + (one - other).text() + (one < other ? ",t" : ",f")),
                server.run(fmt::format("SELECT a + b, a - b, a < b FROM (VALUES ({}, {})) v(a, b)", left, right))
                    .join(""));
        }
    }

    void noSettingChangesAValue() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", everyType);
        const std::string exactly = "SET extra_float_digits = 3; SELECT t::text FROM t ORDER BY 1";
        f.start();
        QCOMPARE(f.difference(exactly), "");
        // With no key, each change must find its row by all those values.
        f.sql("p", "UPDATE t SET id = id + 10; INSERT INTO t SELECT * FROM seed; DELETE FROM t WHERE id > 10");
        QCOMPARE(f.difference(exactly), "");
        QCOMPARE(
            f.Fixture::rows("b", "SELECT b, f4, f8 = 0.1 + 0.2, n, hex(y), d, tz, datetime(tz), i FROM t WHERE id = 1"),
            "1,0.10000000000000001r,1,'98765432109876543210.0123456789','00FF','2024-02-03','2024-02-03 "
            "03:05:06.5+00:00','2024-02-03 "
            "03:05:06','P-1Y2DT-3H'");
        QCOMPARE(f.rows("b", "SELECT f4, f8 < -1e308, n, ts, tz FROM t WHERE id = 2"), "NaN,1,NaN,-infinity,infinity");
    }

    void aNegativeZeroIsKeptOrRefused() {
        Mixed f(m_cluster, "p>q p>b p>c", "p", "q b c", "CREATE TABLE t(id int PRIMARY KEY, x float8)");
        f.set("c_apply", "column_types = { t = { x = 'BLOB' } }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (1, '-0')");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t value_unfit");
        QCOMPARE(f.rows("q", "SELECT x::text FROM t"), "-0");
        QCOMPARE(f.rows("c", "SELECT atan2(x, -1) < 0 FROM t"), "1");
    }

    void unchangedToastIsKept_data() {
        QTest::addColumn<bool>("full");
        QTest::newRow("full identity") << true;
        QTest::newRow("default identity") << false;
    }

    void unchangedToastIsKept() {
        QFETCH(bool, full);
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE TABLE t(id int PRIMARY KEY, n int, body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL");
        f.topology.captures.front().setReplicaIdentity = full;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (1, 0, repeat('q', 50000)); UPDATE t SET n = 1; UPDATE t SET n = n; UPDATE t "
                   "SET id = 2");
        QCOMPARE(f.difference("SELECT id, n, length(body) FROM t", "p", "q b"), "");
        QCOMPARE(f.rows("p", "SELECT relreplident FROM pg_class WHERE relname = 't'"), full ? "f" : "d");
    }

    void realValuesChooseTheTypes() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, i INT, r INT, s INT, u, w, b BOOLEAN, c BOOLEAN, at DATETIME, secs DATETIME, n DECIMAL(4, 1));
            INSERT INTO t VALUES (1, 1, 9007199254740993, 1, NULL, 0.1 + 0.2, 1, 1, '2024-01-02', 5, 0.25),
                                 (2, 5000000000, 0.5, 'two', x'01', 1, 0, 2, 'soon', 6, 12345))");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT string_agg(atttypid::regtype::text, ' ' ORDER BY attnum) FROM pg_attribute WHERE "
                             "attrelid = 't'::regclass AND attnum > 1"),
                 "bigint numeric text bytea numeric boolean bigint text bigint numeric");
        QCOMPARE(f.rows("q", "SELECT r, s, w, c, n FROM t ORDER BY id"),
                 "9007199254740993,1,0.30000000000000004,1,0.25 0.5,two,1,2,12345");
    }

    void aValueArrivesExactlyOrIsAnError() {
        struct Case {
            const char* type;
            const char* fits;
            const char* arrives;
            const char* unfit;
            std::string code = "value_unfit";
        };
        const std::vector<Case> cases{
            {"text", "'表'", "表", "CAST(x'410042' AS TEXT)"},
            {"text", "1.5", "1.5", "CAST(x'ff' AS TEXT)"},
            {"varchar(3)", "'表表表'", "表表表", "'abc '"},
            {"int", "2.0", "2", "2.5"},
            {"int", "'7'", "7", "'007'"},
            {"smallint", "-1", "-1", "40000"},
            {"boolean", "1", "t", "2"},
            {"real", "0.1", "0.1", "0.123456789"},
            {"float8", "9007199254740992", "9.007199254740992e+15", "9007199254740993"},
            {"numeric(5, 2)", "1.5", "1.50", "1.005"},
            {"numeric(5, 2)[]", "'{1.5}'", "{1.50}", "'{1.005}'"},
            {"date", "'2024-01-02T00:00'", "2024-01-02", "'2024-01-02 10:00'"},
            {"timestamp(0)", "'2024-01-02 10:00:00.0Z'", "2024-01-02 10:00:00", "'2024-01-02 10:00:00.5'"},
            {"timestamp", "'2024-01-02'", "2024-01-02 00:00:00", "'2024-01-02 10:00+01:00'"},
            {"timestamptz", "'2024-01-02 10:00'", "2024-01-02 10:00:00+00", "'now'"},
            {"timestamptz", "'infinity'", "infinity", "1700000000", "unit_unknown"},
            {"timestamptz", "'2024-05-06 07:08:09.120 +02:00'", "2024-05-06 05:08:09.12+00",
             "'2024-05-06 07:08:09.123456789'"},
            {"timestamptz rounded", "'2024-05-06 07:08:09.123456789'", "2024-05-06 07:08:09.123457+00", "'now'"},
            {"timestamp(0) rounded from milliseconds", "1700000000623", "2023-11-14 22:13:21", "1e18"},
            {"timestamptz from microseconds", "1700000000000001", "2023-11-14 22:13:20.000001+00", "0.5"},
            {"interval", "0", "00:00:00", "90000000", "unit_unknown"},
            {"interval", "'PT90S'", "00:01:30", "'90'", "unit_unknown"},
            {"interval from microseconds", "-90000000001", "-25:00:00.000001", "0.5"},
            {"interval from seconds rounded", "0.1 + 0.2", "00:00:00.3", "1e18"},
            {"interval(0) from milliseconds", "'2000'", "00:00:02", "2500"},
            {"time", "'12:34:56'", "12:34:56", "123456", "unit_unknown"},
            {"time from seconds", "3661.5", "01:01:01.5", "-1"},
            {"numeric(5, 2) rounded", "1.005", "1.01", "1000"},
            {"int rounded", "-2.5", "-3", "'two'"},
            {"real rounded", "0.123456789", "0.12345679", "1e300"},
            {"varchar(3) rounded", "'abc'", "abc", "'abcd'"},
            {"uuid", "x'000102030405060708090a0b0c0d0e0f'", "00010203-0405-0607-0809-0a0b0c0d0e0f", "x'0001'"},
            {"timestamptz from seconds", "-0.25", "1969-12-31 23:59:59.75+00", "1e18"},
            {"timestamp from milliseconds", "1700000000123", "2023-11-14 22:13:20.123", "'01/02/03'"},
            {"date from julian days", "2460311.5", "2024-01-02", "2460311.75"},
            {"uuid", "NULL", "NULL", "'no uuid'"},
            {"bytea", "x''", "\\x", "5"},
        };
        Mixed f(m_cluster, "a>q", "a", "q", "");
        f.set("q_apply", R"(on_error = "continue")");
        for (std::size_t i = 0; i < cases.size(); ++i) {
            f.sql("a", "CREATE TABLE t" + std::to_string(i) + "(id INTEGER PRIMARY KEY, odd)");
            f.topology.applies.front().columnTypes["t" + std::to_string(i)]["odd"] = cases[i].type;
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        for (std::size_t i = 0; i < cases.size(); ++i) {
            f.sql("a", "INSERT INTO t" + std::to_string(i) + " VALUES (1, " + cases[i].fits + ")");
            f.sql("a", "INSERT INTO t" + std::to_string(i) + " VALUES (2, " + cases[i].unfit + ")");
        }
        f.settle();
        const std::vector<QueuedError> errors = f.engine().ask(command::ListErrors{});
        for (std::size_t i = 0; i < cases.size(); ++i) {
            const std::string table = "t" + std::to_string(i);
            QCOMPARE(f.rows("q", "SET DateStyle = ISO; SET TimeZone = UTC; SET extra_float_digits = 3; SET "
                                 "bytea_output = hex; SET IntervalStyle = postgres; SELECT odd FROM " +
                                     table),
                     cases[i].arrives);
            QVERIFY(i < errors.size());
            QCOMPARE(errors[i].notice.code + errors[i].table + errors[i].notice.arguments.at(1) +
                         errors[i].notice.arguments.at(2),
                     cases[i].code + table + "id = 2odd");
        }
    }

    void patternsGiveUnitsAndConsentForChangesAndComparisonsToo() {
        Mixed f(m_cluster, "a>q", "a", "q",
                "CREATE TABLE job(id BLOB PRIMARY KEY, took, made_at, price, due_at); INSERT INTO job VALUES "
                "(x'000102030405060708090a0b0c0d0e0f', 90000000, '2024-05-06 07:08:09.987654321', 0.1 + 0.2, 86400)");
        f.sql("q", "CREATE TABLE job(id uuid PRIMARY KEY, took interval, made_at timestamptz(0), price numeric(6, 2), "
                   "due_at date)");
        f.restart();
        QCOMPARE(f.engine().ask(command::ListErrors{}).at(0).notice.arguments.back(),
                 R"(column_types = { "job" = { "took" = "interval from UNIT" } })");
        f.set(
            "q_apply",
            R"(column_types = { "*" = { "*_at" = "timestamptz(0) rounded", id = "uuid" }, "j*" = { "due*" = "text", )"
            R"(due_at = "date from seconds", took = "interval from microseconds", price = "numeric(6, 2) rounded" } })");
        f.restart();
        QCOMPARE(f.engine().ask(command::SettleErrors{std::nullopt, true}).size(), 0U);
        const std::string row = "SELECT extract(epoch FROM took)::int, extract(epoch FROM made_at)::int, price, due_at "
                                "- '1970-01-01' FROM job";
        QCOMPARE(f.rows("q", row), "90,1714979290,0.30,1");
        f.engine().ask(command::RequestCopy{"q_apply"});
        QCOMPARE(f.trouble(), "");
        f.sql("a", "UPDATE job SET took = 2 * took, made_at = '2024-05-06 07:08:11.4', price = price + 0.006");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", row), "180,1714979291,0.31,1");
        QCOMPARE(compared(f, "q_apply"), "");
        f.sql("a", "DELETE FROM job");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", row), "");
    }

    void aSqliteColumnNeverRoundsANumeric() {
        Mixed f(m_cluster, "p>b", "p", "b",
                "CREATE TABLE t(id int PRIMARY KEY, n numeric); INSERT INTO t VALUES (1, 0.50)");
        f.set("b_apply", R"(column_types = { t = { n = "REAL" } })");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "UPDATE t SET n = 0.12345678901234567890");
        QVERIFY(f.firstError().contains(R"(id = 1 has '0.12345678901234567890' in column "n")"));
        QCOMPARE(f.rows("b", "SELECT n, typeof(n) FROM t"), "0.5,real");
    }

    void theLogsStatementsRunAsPrinted() {
        Mixed f(m_cluster, "p>b", "p", "b", everyType);
        const std::string copy = m_cluster.create(everyType);
        const std::string exactly = "SET extra_float_digits = 3; SELECT to_jsonb(t) - 'u' FROM t ORDER BY 1";
        f.sql("p", "DELETE FROM t");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "TRUNCATE t; INSERT INTO t SELECT * FROM seed; UPDATE t SET b = NOT b, x = x || 'é'; DELETE FROM t "
                   "WHERE id = 3");
        f.sql("p", "ALTER TABLE t ADD more int DEFAULT 3");
        QCOMPARE(f.trouble(), "");
        Application replay(copy);
        replay.run("SET standard_conforming_strings = on; SET IntervalStyle = iso_8601; SET DateStyle = ISO; SET "
                   "extra_float_digits = 3");
        for (const LogEntry& entry : f.engine().ask(command::ReadLog{"p_capture"}).entries) {
            replay.run(entry.redo);
        }
        QCOMPARE(Application(copy).run(exactly).join(" "), f.rows("p", exactly));
    }
};

REDOWEAVE_SUITE(PostgresValuesTest)
#include "PostgresValuesTest.moc"
