#include "engine/features/preview/Plan.h"

#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

/// What is said of a target before anything has reached it.
class PlanTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    static PlannedTable planned(const Mixed& f, const std::string& apply, const std::string& table = "t") {
        return planOf(f.topology, {.apply = apply, .table = table}).tables.at(0);
    }

    static QString columnsOf(const PlannedTable& table) {
        QStringList columns;
        for (const PlannedColumn& column : table.columns) {
            columns << (column.target.empty()
                            ? QStringList()
                            : QStringList{QString::fromStdString(column.target + "," + column.targetType)});
        }
        return columns.join(' ');
    }

    static QString leftOutOf(const PlannedTable& table) {
        return QString::fromStdString(fmt::format("{}", fmt::join(table.leftOut, "|")));
    }

private slots:
    /// The apply itself is the judge.
    void theTypesAreThoseThatACopyGives() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, n INT, wide INT, words INT, flag BOOLEAN, many BOOLEAN, loose, day DATE,
                at DATETIME, zoned DATETIME, fine DATETIME, doc JSON, key UUID, b BLOB, zero DEFAULT 0, own TEXT, twice AS (n * 2));
            INSERT INTO t VALUES (1, 1, 1, 1, 1, 1, 2.5, '2024-01-01', '2024-01-01 10:00', '2024-01-01 10:00', NULL, '{}', randomblob(16), x'00', NULL, 'a'),
                (2, 2, 2.5, 'x', 0, 7, 3.5, NULL, NULL, '2024-01-01 10:00+02:00', '2024-01-01 10:00:00.123456789', '[]', NULL, NULL, NULL, 'b'))");
        f.set("q_apply", "column_types = { t = { own = 'character varying(9)' } }");
        const PlannedTable table = planned(f, "q_apply");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
        const std::string types = "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = "
                                  "'t'::regclass AND attnum > 0 ORDER BY attnum";
        QCOMPARE(Application(m_cluster.create(table.ddl)).run(types).join(' '), columnsOf(table));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(columnsOf(table), f.rows("q", types));
        const PlannedTable later = planned(f, "q_apply");
        QVERIFY(later.exists && later.ddl.empty());
    }

    void rowsAreShownBeforeAndAfterTheRules() {
        Mixed f(m_cluster, "a>hub hub>b", "a", "b",
                R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT NOT NULL, fax TEXT, n INT CHECK (n > 0), up INT REFERENCES other);
            CREATE INDEX by_fax ON t(fax); CREATE INDEX by_n ON t(n); CREATE TABLE other(id INTEGER PRIMARY KEY);)" +
                    fill(1, 30, "'v' || i, 'f', i, NULL"));
        f.set("a_to_hub", "include = [{ table = 't', subset = 'id > 5', transform = [{ drop_column = 'fax' }, { "
                          "rename_column = ['n', 'm'] }] }]");
        f.set("hub_to_b",
              "include = [{ transform = [{ set_column = 'v', value = 'upper(v)' }, { rename_table = 'u' }] }]");
        const PlannedTable table = planned(f, "b_apply");
        QCOMPARE(std::tuple(table.target, table.sourceRows, table.rows, table.sample.size()),
                 std::tuple(std::string("u"), 30UL, 25UL, PlannedTable::sampleSize));
        QCOMPARE(table.before.at(0).at(1).text + table.sample.at(0).at(1).text + table.columns.at(1).step,
                 "v6V6upper(v)");
        QCOMPARE(columnsOf(table), "id,INTEGER v,TEXT m,INT up,INT");
        QCOMPARE(leftOutOf(table), "COLUMN fax|v NOT NULL|up REFERENCES other|INDEX by_fax");
        QVERIFY(planned(f, "b_apply", "other").target.empty() && !std::filesystem::exists(f.database("b")));
        createDatabase(f / "tried.db", table.ddl);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::string schema = "SELECT sql FROM sqlite_schema WHERE tbl_name = 'u'";
        QCOMPARE(queryRows(f / "tried.db", schema), queryRows(f.database("b"), schema));
    }

    void whatReplicationLeavesOutOfAServersTableIsListed() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b", "");
        f.sql("p", R"(CREATE TABLE t(id serial PRIMARY KEY, up int REFERENCES t, v varchar(9) UNIQUE CHECK (v <> ''));
            CREATE TRIGGER same BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger())");
        const PlannedTable table = planned(f, "q_apply");
        QCOMPARE(columnsOf(table), "id,integer up,integer v,character varying(9)");
        QCOMPARE(leftOutOf(table), "TRIGGER same|FOREIGN KEY (up) REFERENCES t");
        QCOMPARE(Application(m_cluster.create("CREATE SEQUENCE t_id_seq;" + table.ddl))
                     .run("SELECT conname FROM pg_constraint WHERE conname ~ '^t_v' ORDER BY 1"),
                 QStringList({"t_v_check", "t_v_key"}));
        QVERIFY2(leftOutOf(planned(f, "b_apply")).contains("id DEFAULT nextval"),
                 qPrintable(leftOutOf(planned(f, "b_apply"))));
    }

    void aScanThatIsGivenUpSaysSo() {
        Mixed f(m_cluster, "a>b", "a", "b",
                "CREATE TABLE s(id INTEGER PRIMARY KEY); INSERT INTO s VALUES (1);" + (items + fill(1, 9)));
        int left = 5;
        const Plan plan = planOf(f.topology, {.apply = "b_apply", .giveUp = [&] { return --left < 0; }});
        QCOMPARE(std::tuple(plan.tables.at(0).counted, plan.tables.at(1).counted, plan.tables.at(1).rows),
                 std::tuple(true, false, 4UL));
    }

    void aSubsetThatLeavesOrphansIsPointedOut_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("SQLite") << "a";
        QTest::newRow("PostgreSQL") << "p";
    }
    void aSubsetThatLeavesOrphansIsPointedOut() {
        QFETCH(QString, source);
        Mixed f(m_cluster, source + ">b", source, "b", "");
        const std::string node = source.toStdString();
        f.sql(
            node,
            R"(CREATE TABLE shop(id integer PRIMARY KEY); CREATE TABLE sale(id integer PRIMARY KEY, shop integer REFERENCES shop);
            INSERT INTO shop VALUES (1), (2); INSERT INTO sale VALUES (1, 1), (2, 2), (3, 2), (4, NULL))");
        const auto findingsFor = [&](const std::string& sales) {
            f.set(node + "_to_b", "include = [{ table = 'shop', subset = 'id = 1' }" + sales + "]");
            return f.findings();
        };
        QVERIFY(findingsFor(", { table = 'sale' }").contains("refer by shop to one that does not: 2."));
        QVERIFY(!findingsFor(", { table = 'sale', subset = 'shop = 1' }").contains("refer by"));
        QVERIFY(!findingsFor("").contains("refer by"));
        if (node == "a") {
            f.sql(node, "PRAGMA journal_mode = DELETE");
            QVERIFY(findingsFor(", { table = 'sale' }").contains("to one that does not: 2."));
        }
    }

    void anotherTargetsCopyIsNoBacklog() {
        Fixture f("a>b", "a", "b", items + fill(1, 20'000));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        f.wire("a>b a>c", "a", "b c");
        const auto backlog = [&] { return f.snapshot().propagations.at("a_to_b").backlog; };
        QVERIFY(f.restart() != BarrierOutcome::Pending);
        QCOMPARE(f.rows("c", "SELECT count(*) FROM t"), "20000");
        QCOMPARE(std::tuple(backlog().messages, backlog().lagSeconds), std::tuple(0UL, 0.0));
        f.clock.advance(std::chrono::hours(1));
        f.sql("a", "DELETE FROM t WHERE id < 3");
        QVERIFY(f.restart() != BarrierOutcome::Pending);
        QCOMPARE(backlog().messages, 2U);
        QVERIFY(backlog().lagSeconds < 3000);
    }
};

REDOWEAVE_SUITE(PlanTest)
#include "PlanTest.moc"
