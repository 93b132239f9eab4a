// Moves between PostgreSQL databases, through the command line.

#include "engine/base/Clock.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "tests/app/End.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <thread>

using namespace redoweave;
using namespace redoweave::test;

class PostgresMoveTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    struct Move {
        Move(Cluster& cluster, const std::string& schema, const std::string& captureKeys = {})
            : old(&cluster, {}), next(&cluster, {}) {
            old.write(schema);
            replaceFile(rig / "t.toml", fmt::format("node.old.{}\nnode.new.{}\npropagation.wire = {{ from = 'old', to "
                                                    "= 'new' }}\napply.new_apply.node = 'new'\n"
                                                    "[capture.mine]\nnode = 'old'\nset_replica_identity = true\n{}\n",
                                                    old.key(), next.key(), captureKeys));
        }

        /// Returns what it has complained of, after its exit status.
        [[nodiscard]] QString cutOver(const QStringList& options = {}, const QString& apply = "new_apply") const {
            const Outcome outcome = rig.cli("cutover", QStringList{apply} + options);
            return (QString::number(outcome.status) + " " +
                    outcome.err.split('\n').filter(QRegularExpression("^(error|accepted)")).join('\n'))
                .trimmed();
        }

        Rig rig;
        End old;
        End next;
    };

    [[nodiscard]] QString schemaOf(const End& database) const {
        QProcess dump;
        dump.start(m_cluster.programs() + "pg_dump", {"--schema-only", database.address().c_str()});
        dump.waitForFinished(patience);
        return QString(dump.readAllStandardOutput()).remove(QRegularExpression(R"(\\(un)?restrict \w+)"));
    }

    static QString firstDifference(const QString& one, const QString& other) {
        const auto at = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first - one.begin();
        return one == other ? ""
                            : one.mid(std::max<qsizetype>(at - 200, 0), 400) + "\n!=\n" +
                                  other.mid(std::max<qsizetype>(at - 200, 0), 400);
    }

private slots:
    void initTestCase() { Application(m_cluster.address()).run("CREATE ROLE mover_owner; CREATE ROLE mover_reader"); }
    void cleanup() { m_cluster.dropSlots(); }

    void everyCommonKindOfObjectArrives_data() {
        QTest::addColumn<bool>("byMove");
        QTest::newRow("into tables that the apply creates") << false;
        QTest::newRow("into tables that move has loaded") << true;
    }

    void everyCommonKindOfObjectArrives() {
        QFETCH(bool, byMove);
        Move m(m_cluster, readFile(sourceFolder() / "tests/app/EveryObject.sql"));
        const QString before = schemaOf(m.old);
        QVERIFY(before.contains("CREATE EVENT TRIGGER"));
        Cli engine =
            byMove
                ? Cli({"move", m.old.address().c_str(), m.next.address().c_str(), "--file", (m.rig / "t.toml").c_str()})
                : m.rig.start("run");
        QVERIFY(engine.says(byMove ? "Following the changes" : "Running"));
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write(
            R"(INSERT INTO event VALUES (3); INSERT INTO payment VALUES (3, '2025-03-03', 1, 30); REFRESH MATERIALIZED VIEW totals;
            UPDATE cache SET key = 'l'; SELECT lo_put(photo, 4, 's') FROM store.customer)");
        QCOMPARE(m.cutOver(), "0");
        QCOMPARE(m.rig.cli("finish").status, 0);
        QCOMPARE(firstDifference(schemaOf(m.old), before), "");
        QCOMPARE(firstDifference(schemaOf(m.next), before), "");
        QCOMPARE(
            Application(m.next.address())
                .run(
                    R"(SELECT (SELECT count(*) FROM log), (TABLE totals), (SELECT key FROM cache), nextval('ticket'), nextval('shared'),
            (SELECT encode(lo_get(photo), 'escape') || short FROM customer), (SELECT count(*) > 0 FROM pg_stats WHERE tablename = 'payment'))"),
            QStringList{"2,42.00,l,15,2,deedsAnnB,t"});
    }

    void whatChangesAfterThePreparationIsFollowed() {
        Move m(
            m_cluster,
            R"(CREATE TABLE t(id serial PRIMARY KEY, v int); INSERT INTO t(v) VALUES (1); SELECT lo_create(7), lo_create(8);
            CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'; CREATE VIEW gone AS SELECT 1; CREATE VIEW v AS SELECT f();
            CREATE TABLE c(id int PRIMARY KEY, t int CONSTRAINT link REFERENCES t))");
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write(
            R"(CREATE OR REPLACE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 2'; DROP VIEW gone; SELECT lo_unlink(7);
            ALTER TABLE c DROP CONSTRAINT link, ADD CONSTRAINT link FOREIGN KEY (t) REFERENCES t ON DELETE CASCADE; ALTER TABLE t ALTER v SET DEFAULT f())");
        QCOMPARE(m.cutOver(), "0");
        QCOMPARE(m.rig.cli("finish").status, 0);
        QCOMPARE(firstDifference(schemaOf(m.next), schemaOf(m.old)), "");
        QCOMPARE(m.next.read("SELECT oid FROM pg_largeobject_metadata"), "8");
    }

    void aTargetThatOthersWriteAfterThePreparationIsComparedAgain_data() {
        QTest::addColumn<QString>("damage");
        QTest::addColumn<QString>("found");
        QTest::newRow("update") << "UPDATE t SET v = 9"
                                << "differ from the origin's: 1, such as (id = 1)";
        QTest::newRow("as a replica") << "SET session_replication_role = replica; DELETE FROM t"
                                      << "lacks: 1, such as (id = 1)";
        QTest::newRow("partition") << "INSERT INTO p1 VALUES (4)"
                                   << "does not have: 1, such as (id = 4)";
        QTest::newRow("rewrite") << "ALTER TABLE t ALTER v TYPE int USING 5"
                                 << "differ from the origin's: 1";
    }

    void aTargetThatOthersWriteAfterThePreparationIsComparedAgain() {
        QFETCH(QString, damage);
        QFETCH(QString, found);
        Move m(m_cluster, R"(CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1);
            CREATE TABLE p(id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p DEFAULT)");
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.next.write(damage.toStdString());
        const QString said = m.cutOver();
        QVERIFY2(said.startsWith("1 ") && said.contains(found), qPrintable(said));
        QCOMPARE(m.cutOver(), said);
    }

    void anOpenTransactionAndASwitchedOffWireStopIt() {
        Move m(m_cluster, "CREATE TABLE t(id int PRIMARY KEY)");
        QCOMPARE(m.rig.cli("disable", {"wire"}).status, 0);
        QVERIFY(m.cutOver({"--accept"}).contains("The first copy to new_apply has not ended"));
        QCOMPARE(m.rig.cli("enable", {"wire"}).status, 0);
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write("BEGIN; INSERT INTO t VALUES (1)");
        QVERIFY(m.cutOver().contains("has a transaction open"));
        m.old.write("COMMIT");
        QCOMPARE(m.cutOver(), "0");
        QCOMPARE(m.next.read("TABLE t"), "1");
    }

    void writesThatNoLogShowsStopIt_data() {
        QTest::addColumn<QString>("write");
        QTest::newRow("an unlogged table") << "INSERT INTO cache VALUES (1)";
        QTest::newRow("a sequence") << "SELECT nextval('s')";
        QTest::newRow("a large object") << "SELECT lo_put(7, 0, 'x')";
    }
    void writesThatNoLogShowsStopIt() {
        QFETCH(QString, write);
        Move m(m_cluster, "CREATE TABLE t(id int PRIMARY KEY); CREATE UNLOGGED TABLE cache(n int); CREATE SEQUENCE s; "
                          "SELECT lo_create(7)");
        const std::jthread application([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(50ms)) {
                m.old.write(write.toStdString());
            }
        });
        QVERIFY(m.cutOver().contains("old is still being written to"));
    }

    void anOpenTransactionInSqliteAndAKeyWithNoWayBackStopIt() {
        const Rig rig;
        const End next(&m_cluster, {});
        createDatabase(rig / "old.db", "PRAGMA journal_mode = WAL; CREATE TABLE t(id INTEGER PRIMARY KEY)");
        std::filesystem::remove(rig / "t.toml");
        QCOMPARE(Cli({"move", (rig / "old.db").c_str(), next.address().c_str(), "--once", "--file",
                      (rig / "t.toml").c_str()})
                     .finish()
                     .status,
                 0);
        sql::Database application(rig / "old.db", sql::Open::ReadWrite);
        application.execute("BEGIN; INSERT INTO t VALUES (1)");
        QVERIFY(rig.cli("cutover", {"new_apply"}).err.contains("old.db has a transaction open"));
        QVERIFY(rig.cli("finish").err.contains("There has been no cut-over to new"));
        application.execute("COMMIT");
        QCOMPARE(rig.cli("cutover", {"new_apply"}).status, 0);
        application.execute(
            "CREATE TABLE u(at DATETIME PRIMARY KEY); INSERT INTO u VALUES ('2024-01-01T10:00:00+02:00')");
        QVERIFY(rig.cli("cutover", {"new_apply", "--reverse"}).err.contains("the way back would spell otherwise"));
        application.execute(
            "DROP TABLE u; CREATE TABLE v(id INTEGER PRIMARY KEY, loose); INSERT INTO v VALUES (1, 7), (2, 2.5)");
        QVERIFY(rig.cli("cutover", {"new_apply", "--reverse"}).err.contains("the way back would return as TEXT"));
    }

    void goingBackListsAnIndexThatTriggersFill() {
        const Rig rig;
        const End next(&m_cluster, {});
        createDatabase(
            rig / "old.db",
            "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT); CREATE VIRTUAL TABLE found USING fts5(v, content = t);"
            "CREATE TRIGGER fill AFTER INSERT ON t BEGIN INSERT INTO found(rowid, v) VALUES (new.id, new.v); END");
        std::filesystem::remove(rig / "t.toml");
        QCOMPARE(Cli({"move", (rig / "old.db").c_str(), next.address().c_str(), "--once", "--file",
                      (rig / "t.toml").c_str()})
                     .finish()
                     .status,
                 1);
        QCOMPARE(rig.cli("cutover", {"new_apply", "--accept", "--reverse"}).status, 0);
        const Outcome back = rig.cli("cutover", {"old_apply"});
        QVERIFY2(back.status == 1 && back.err.contains("Triggers fill the virtual table"), qPrintable(back.err));
    }

    void theDatabasesOwnerAndSettingsFollow() {
        Move m(m_cluster, "CREATE TABLE t(id serial PRIMARY KEY); INSERT INTO t VALUES (DEFAULT), (2147483647); CREATE "
                          "INDEX one ON t(id)");
        const std::string alter = "ALTER DATABASE " + m.old.read("SELECT current_database()").toStdString();
        m.old.write(fmt::format(
            "{0} OWNER TO mover_owner; {0} SET timezone = 'Europe/Paris'; {0} SET statement_timeout = '50s'", alter));
        Cli engine = m.rig.start("run");
        QVERIFY(engine.says("Running"));
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write(fmt::format(
            "{0} SET timezone = 'Asia/Tokyo'; {0} RESET statement_timeout; ALTER INDEX one RENAME TO two", alter));
        QCOMPARE(m.cutOver(), "0");
        QCOMPARE(m.next.read("SELECT datdba::regrole, setconfig, nextval('t_id_seq') FROM pg_db_role_setting JOIN "
                             "pg_database d ON d.oid = setdatabase WHERE datname = current_database()"),
                 "mover_owner,{TimeZone=Asia/Tokyo},2");
    }

    void whatTheOriginTakesBackAfterThePreparationIsListed() {
        Move m(m_cluster,
               R"(CREATE TABLE t(id int PRIMARY KEY); GRANT SELECT, UPDATE ON t TO mover_reader; CREATE SEQUENCE s;
            CREATE TRIGGER same BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
            ALTER TABLE t DISABLE TRIGGER same; CREATE TABLE gone(id int PRIMARY KEY))");
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write(
            "REVOKE UPDATE ON t FROM mover_reader; ALTER TABLE t ENABLE TRIGGER same; DROP SEQUENCE s; DROP TABLE gone;"
            "REVOKE CONNECT ON DATABASE " +
            m.old.read("SELECT current_database()").toStdString() + " FROM PUBLIC");
        const QString said = m.cutOver();
        for (const char* words : {"GRANT SELECT,UPDATE", "DISABLE TRIGGER same", "SEQUENCE s is gone",
                                  "TABLE gone is gone", "GRANT CONNECT"}) {
            QVERIFY2(said.contains(words), qPrintable(said));
        }
    }

    void aFunctionThatNeedsASearchPathIsNamed() {
        Move m(m_cluster, R"(CREATE FUNCTION inner_one(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';
            CREATE FUNCTION outer_one(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';
            CREATE TABLE t(id int PRIMARY KEY); CREATE INDEX ON t(outer_one(id)); INSERT INTO t VALUES (1);
            CREATE OR REPLACE FUNCTION outer_one(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT inner_one($1)')");
        const Outcome stopped = m.rig.cli("cutover", {"new_apply"});
        QVERIFY2(stopped.status == 1 && stopped.err.contains("outer_one"), qPrintable(stopped.err));
        m.old.write("ALTER FUNCTION outer_one SET search_path FROM CURRENT");
        QCOMPARE(m.cutOver(), "0");
    }

    void aBrokenMoveCanBeGivenUp() {
        Move m(m_cluster, "CREATE TABLE t(id int PRIMARY KEY)");
        QCOMPARE(m.cutOver({"--prepare"}), "0");
        m.old.write("CREATE TABLE p(id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE UNLOGGED TABLE c PARTITION OF "
                    "p DEFAULT");
        QCOMPARE(m.rig.cli("finish", {"--discard"}).status, 0);
        QCOMPARE(m.old.read("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void rolesThatTheTargetLacksAreListed() {
        Cluster other;
        Move m(m_cluster, "CREATE TABLE t(id int PRIMARY KEY); ALTER TABLE t OWNER TO mover_owner; GRANT SELECT ON t "
                          "TO mover_reader");
        End far(&other, {});
        replaceFile(m.rig / "t.toml", QString::fromStdString(readFile(m.rig / "t.toml"))
                                          .replace(m.next.address().c_str(), far.address().c_str())
                                          .toStdString());
        const QString said = m.cutOver();
        QVERIFY2(said.count("error") == 2 && said.contains("\"mover_owner\"") && said.contains("\"mover_reader\""),
                 qPrintable(said));
        far.write("CREATE ROLE mover_owner; CREATE ROLE mover_reader");
        QCOMPARE(m.cutOver(), "0");
        QCOMPARE(far.read("SELECT relowner::regrole, has_table_privilege('mover_reader', oid, 'SELECT') FROM pg_class "
                          "WHERE relname = 't'"),
                 "mover_owner,t");
    }

    void whatRulesHideIsListedAndNotCarried() {
        Move m(
            m_cluster,
            R"(CREATE TABLE t(id int PRIMARY KEY); CREATE TABLE secret(id int PRIMARY KEY, scan oid DEFAULT lo_from_bytea(0, 'x'));
            INSERT INTO secret VALUES (1); CREATE UNLOGGED TABLE secret_too AS SELECT 1 AS id)",
            "exclude = { table = 'secret*' }");
        const QString said = m.cutOver();
        QVERIFY2(said.count("The rules leave out") == 3, qPrintable(said));
        QVERIFY(m.cutOver({"--accept"}).startsWith("0 accepted"));
        QCOMPARE(m.next.read("SELECT relname::text FROM pg_class WHERE relname LIKE 'secret%' UNION SELECT oid::text "
                             "FROM pg_largeobject_metadata"),
                 "");
    }

    void theTargetsOwnDefinitionsAreListedAndLeft() {
        Move m(m_cluster, "CREATE TABLE t(id int PRIMARY KEY, v int DEFAULT 1); CREATE INDEX ON t(v); CREATE VIEW v AS "
                          "SELECT 1 AS one");
        m.next.write("CREATE TABLE t(id bigint PRIMARY KEY, v int DEFAULT 2); CREATE VIEW v AS SELECT 2 AS one");
        const QString said = m.cutOver();
        QVERIFY2(said.contains("TABLE t is not defined") && said.contains("VIEW v is not defined"), qPrintable(said));
        QCOMPARE(m.next.read("INSERT INTO t VALUES (1) RETURNING v, (TABLE v), to_regclass('t_v_idx')"), "2,2,t_v_idx");
    }

    void theOldDatabaseFollowsWithNoCopyAndCanBeGoneBackTo() {
        Move m(
            m_cluster,
            R"(CREATE TABLE t(id serial PRIMARY KEY, v text); CREATE TABLE bag(v text); INSERT INTO t(v) VALUES ('a'), ('b');
            INSERT INTO bag VALUES ('x'), ('x'); SELECT lo_from_bytea(7, 'old'); CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1')");
        Cli engine = m.rig.start("run");
        QVERIFY(engine.says("Running"));
        QCOMPARE(m.cutOver({"--reverse"}), "0");
        const QString untouched = m.old.read("SELECT xmin FROM t WHERE id = 2");
        m.next.write(
            R"(UPDATE t SET v = 'c' WHERE id = 1; INSERT INTO t(v) VALUES ('d'); DELETE FROM bag WHERE ctid = (SELECT min(ctid) FROM bag);
            SELECT lo_put(7, 0, 'new'); CREATE OR REPLACE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 2')");
        QCOMPARE(m.rig.wait(), 0);
        QCOMPARE(m.old.read("SELECT * FROM t UNION ALL SELECT 9, v FROM bag ORDER BY 1"), "1,c 2,b 3,d 9,x");
        QCOMPARE(m.old.read("SELECT xmin FROM t WHERE id = 2"), untouched);

        QCOMPARE(m.cutOver({"--reverse"}, "old_apply"), "0");
        QCOMPARE(m.old.read("INSERT INTO t(v) VALUES ('e') RETURNING id, f(), encode(lo_get(7), 'escape')"), "4,2,new");
        QCOMPARE(m.rig.wait(), 0);
        QCOMPARE(m.next.read("SELECT string_agg(v, '' ORDER BY id) FROM t"), "cbde");
        QCOMPARE(m.old.read("SELECT count(*) FROM pg_replication_slots"), "1");
    }

    void aPasswordIsNeitherWrittenNorShown() {
        const Rig rig;
        const Outcome outcome = Cli({"move", (rig / "a.db").c_str(), "postgresql://ann:sesame@127.0.0.1:1/shop",
                                     "--file", (rig / "new.toml").c_str()})
                                    .finish();
        QCOMPARE(outcome.status, 2);
        QVERIFY(outcome.err.contains("holds a password") && !outcome.err.contains("sesame") &&
                !std::filesystem::exists(rig / "new.toml"));
        const std::string before = readFile(rig / "t.toml");
        QCOMPARE(Cli({"move", (rig / "a.db").c_str(), (rig / "c.db").c_str(), "--file", (rig / "t.toml").c_str()})
                     .finish()
                     .status,
                 2);
        QCOMPARE(readFile(rig / "t.toml"), before);
    }
};

REDOWEAVE_SUITE(PostgresMoveTest)
#include "PostgresMoveTest.moc"
