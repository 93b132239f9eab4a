#include "tests/engine/migrations/Migrating.h"

#include <QRegularExpression>

using namespace redoweave;
using namespace redoweave::test;

namespace {

const std::string people = "CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT NOT NULL, ssn TEXT NOT NULL UNIQUE);"
                           "INSERT INTO person VALUES (1, 'one', '" +
                           secret + "1'), (2, 'two', '" + secret + "2'), (3, 'three', '" + secret + "3')";

const std::string maskSsn = R"(include = [{ table = "person", transform = [{ set_column = "ssn" }] }, {}])";

/// Names what holds the secret in q's schema public: a table's or an index's file after a checkpoint, or statistics.
QString tracesAtServer(const Mixed& f) {
    return f.rows("q", R"(CHECKPOINT;
        WITH own AS (SELECT oid, reltoastrelid FROM pg_class WHERE relnamespace = 'public'::regnamespace),
            heaps AS (SELECT oid FROM own UNION SELECT reltoastrelid FROM own),
            traces(name, bytes) AS (
                SELECT oid::regclass::text, pg_read_binary_file(pg_relation_filepath(oid))
                FROM (TABLE heaps UNION SELECT indexrelid FROM pg_index WHERE indrelid IN (TABLE heaps)) files
                UNION ALL SELECT 'statistics:' || starelid::regclass, convert_to(s::text, 'UTF8') FROM pg_statistic s)
        SELECT DISTINCT name FROM traces WHERE position(')" +
                           secret + "' IN bytes) > 0 ORDER BY 1");
}

} // namespace

/// A target that holds what edited rules no longer deliver says so, and a copy rewrites it.
class EditedRulesTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    static void edit(Mixed& f, const std::string& element, const std::string& keys) {
        f.stop();
        f.set(element, keys);
        f.restart();
    }

    static QString rewrite(Mixed& f, const std::string& target) {
        f.engine().ask(command::RequestCopy{target + "_apply", {"person"}});
        const QString trouble = f.trouble();
        return trouble + alertsOf(f);
    }

private slots:
    void aNewMaskIsCarriedOut_data() { addPairings(); }
    void aNewMaskIsCarriedOut() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string a = source.toStdString();
        const std::string b = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, people);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b,
              "ALTER TABLE person ADD mine int; UPDATE person SET mine = id; INSERT INTO person VALUES (9, 'own', '" +
                  secret + "9', 9)");
        f.sql(b, "CREATE TABLE person_set_aside_1 AS SELECT * FROM person; ANALYZE");
        if (b == "b") { // Pages that are free already
            f.sql(b, "PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT printf('%.*c', 20000, 'x') || ssn FROM "
                     "person; DROP TABLE old");
        }
        edit(f, a + "_capture",
             R"(include = [{ table = "person", transform = [{ set_column = "ssn", value = "'hidden'" }] }])");
        QCOMPARE(alertsOf(f), "holds_values");
        QCOMPARE(f.condition(b + "_apply"), "running");
        QCOMPARE(f.snapshot().applies.at(b + "_apply").origins.at(a).excess, std::vector<std::string>{"person"});

        f.sql(a, "DELETE FROM person WHERE id = 3; INSERT INTO person VALUES (4, 'four', 'a'), (5, 'five', 'b')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(rewrite(f, b), "");
        QCOMPARE(f.rows(b, "SELECT id, coalesce(ssn, '-'), coalesce(mine, 0) FROM person ORDER BY id"),
                 "1,hidden,1 2,hidden,2 4,hidden,0 5,hidden,0 9,-,9");
        QVERIFY2(!holdersOf(f, b, secret).contains(QRegularExpression("b\\.db|tables")),
                 qPrintable(holdersOf(f, b, secret)));
        QVERIFY(b == "b" || !f.rows(b, "SELECT histogram_bounds::text FROM pg_stats WHERE tablename = 'person'")
                                 .contains(secret.c_str()));

        edit(f, a + "_capture", R"(include = [{ table = "person" }])");
        QCOMPARE(alertsOf(f), "");
        QCOMPARE(rewrite(f, b), "");
        QCOMPARE(f.difference("SELECT id, ssn FROM person WHERE id < 9 ORDER BY id", a, target), "");
    }

    void columnsRowsAndTablesAreRemoved_data() { addPairings(); }
    void columnsRowsAndTablesAreRemoved() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target,
                people + "; CREATE TABLE other(id INTEGER PRIMARY KEY)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        edit(f, b + "_apply",
             R"(include = [{ subset = "name <> 'two'", transform = [{ drop_column = "ssn" }] }, { table = "other" }])");
        QCOMPARE(alertsOf(f), "holds_values holds_rows");
        QCOMPARE(rewrite(f, b), "");
        QCOMPARE(f.rows(b, "SELECT * FROM person ORDER BY id"), "1,one 3,three");

        edit(f, b + "_apply", R"(exclude = [{ table = "person" }])");
        QCOMPARE(alertsOf(f), "holds_table");
        f.engine().ask(command::RequestCopy{b + "_apply"});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*) FROM person"), "2");
        QCOMPARE(rewrite(f, b), "");
        QVERIFY(f.rows(b, "SELECT count(*) FROM person").contains("person"));
    }

    void anArchiveKeepsItsRowsWithoutTheHiddenValues() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("b_apply", R"(exclude = [{ operations = ["delete"] }]
conflicts = [{ table = "person", method = "overwrite" }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE person SET name = 'uno' WHERE id = 1");
        f.sql("a", "DELETE FROM person WHERE id = 3; UPDATE person SET name = 'eins' WHERE id = 1");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.snapshot().applies.at("b_apply").conflicts, 1U);
        edit(f, "a_capture", R"(include = [{ transform = [{ set_column = "ssn", value = "'hidden'" }] }])");
        QCOMPARE(rewrite(f, "b"), "");
        QCOMPARE(f.rows("b", "SELECT * FROM person ORDER BY id"), "1,eins,hidden 2,two,hidden 3,three,NULL");
        QCOMPARE(f.snapshot().applies.at("b_apply").conflicts, 0U);
        QVERIFY(!holdersOf(f, "b", secret).contains("b.db"));
    }

    void noFileOfAServerKeepsAHiddenValue_data() {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("left");
        QTest::newRow("masked") << maskSsn.c_str() << "3";
        QTest::newRow("dropped") << R"(include = [{ transform = [{ drop_column = "ssn" }] }])"
                                 << "3";
        QTest::newRow("no row is left") << R"(include = [{ subset = "id > 5" }])"
                                        << "0";
        QTest::newRow("left out") << R"(exclude = [{ table = "person" }])"
                                  << "0";
    }
    void noFileOfAServerKeepsAHiddenValue() {
        QFETCH(QString, rules);
        QFETCH(QString, left);
        Mixed f(m_cluster, "a>q", "a", "q", people);
        f.set("q_apply", R"(conflicts = [{ table = "person", method = "overwrite" }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q",
              "ALTER TABLE person ALTER ssn SET STORAGE EXTERNAL; CREATE INDEX mine ON person(left(ssn, 20));"
              "UPDATE person SET ssn = ssn || repeat('x', 2500) WHERE id = 1; UPDATE person SET name = 'due' WHERE id "
              "= 2;"
              "CREATE TABLE visit(person bigint REFERENCES person ON DELETE CASCADE); INSERT INTO visit VALUES (2);"
              "CREATE VIEW names AS SELECT name FROM person; CREATE TABLE person_set_aside_1 AS TABLE person");
        f.sql("a", "UPDATE person SET name = 'zwei', ssn = ssn || 'b' WHERE id = 2");
        QCOMPARE(f.trouble(), "");
        f.sql("q", "ANALYZE");
        for (const char* holder : {"_redoweave_conflict", "mine", "pg_toast", "statistics:person_set_aside_1"}) {
            QVERIFY2(tracesAtServer(f).contains(holder), holder);
        }
        // An old snapshot makes CLUSTER and VACUUM FULL keep deleted rows.
        Application reader(f.address("q"));
        reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");

        edit(f, "a_capture", rules.toStdString());
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(tracesAtServer(f), "");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM names"), left);
        QCOMPARE(f.rows("q", "SELECT person, convalidated FROM visit, pg_constraint WHERE contype = 'f'"), "2,t");
        QCOMPARE(f.rows("q", "SELECT to_regclass('mine') IS NULL"), rules.contains("drop_column") ? "t" : "f");
    }

    void otherOriginsRowsOutlastTheOldFiles() {
        Mixed f(m_cluster, "a>q y>q", "a y", "q", "CREATE TABLE person(id INTEGER PRIMARY KEY, ssn TEXT)");
        f.set("q_apply", R"(origin_column = "shop")");
        f.sql("a", "INSERT INTO person VALUES (1, '" + secret + "')");
        f.sql("y", "INSERT INTO person VALUES (1, 'theirs')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        edit(f, "a_capture", maskSsn);
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(tracesAtServer(f), "");
        QCOMPARE(f.rows("q", "SELECT shop, ssn FROM person ORDER BY 1"), "a,NULL y,theirs");
    }

    void aRewrittenPartitionedTableIsForwarded() {
        Mixed f(m_cluster, "a>q q>b", "a q", "q b", "");
        f.sql("a", people);
        f.sql("q", "CREATE TABLE person(id bigint PRIMARY KEY, name text, ssn text) PARTITION BY RANGE (id);"
                   "CREATE TABLE low PARTITION OF person FOR VALUES FROM (0) TO (3);"
                   "CREATE TABLE high PARTITION OF person DEFAULT; CREATE TABLE visit(id bigint REFERENCES person)");
        f.set("q", R"(forward = "apply")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "ANALYZE");
        edit(f, "a_capture", R"(include = [{ subset = "id < 3", transform = [{ set_column = "ssn" }] }])");
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(tracesAtServer(f), "");
        f.sql("a", "UPDATE person SET name = 'uno' WHERE id = 1");
        QCOMPARE(f.difference("SELECT id, name FROM person WHERE id < 3 ORDER BY id", "a", "q b"), "");
    }

    void anOlderSnapshotSeesTheRewrittenRows_data() {
        QTest::addColumn<QString>("table");
        const QString columns = "CREATE TABLE person(shop text, id bigint, name text, ssn text, PRIMARY KEY (shop, id)";
        QTest::newRow("plain") << columns + ")";
        QTest::newRow("partitioned") << columns + ") PARTITION BY LIST (shop); CREATE TABLE one PARTITION OF person "
                                                  "FOR VALUES IN ('a'); CREATE TABLE rest PARTITION OF person DEFAULT";
        QTest::newRow("with a foreign key and a computed column")
            << columns + ", twice bigint GENERATED ALWAYS AS (2 * id) STORED); CREATE TABLE visit(shop text, id "
                         "bigint, FOREIGN KEY (shop, id) REFERENCES person ON DELETE CASCADE)";
    }
    void anOlderSnapshotSeesTheRewrittenRows() {
        QFETCH(QString, table);
        Mixed f(m_cluster, "a>q y>q", "a y", "q", people);
        f.sql("y", "DELETE FROM person WHERE id > 1; UPDATE person SET ssn = 'a\\b' || char(9) || 'é'");
        f.sql("q", table.toStdString());
        f.set("q_apply", "origin_column = 'shop'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        edit(f, "a_capture", maskSsn);
        Application reader(f.address("q"));
        reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(reader.run("SELECT shop, id, ssn FROM person ORDER BY 1, 2").join(" "),
                 "a,1,NULL a,2,NULL a,3,NULL y,1,a\\b\té");
        reader.run("COMMIT");
        QCOMPARE(tracesAtServer(f), "");
    }

    void otherOriginsRowsAreNotTouchedForTriggersAndLaterTargets() {
        Mixed f(m_cluster, "a>q y>q q>b", "a y q", "q b", "");
        f.sql("a", people);
        f.sql("y", people + "; DELETE FROM person WHERE id > 1; UPDATE person SET ssn = 'theirs'");
        f.sql("q", "CREATE TABLE person(shop text, id bigint, name text, ssn text, PRIMARY KEY (shop, id))");
        f.set("q", "forward = 'apply'");
        f.set("q_apply", "origin_column = 'shop'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE person ADD mine; UPDATE person SET mine = 'kept' WHERE shop = 'y'");
        f.sql("q", "CREATE FUNCTION mark() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.name = NEW.name || 0; RETURN "
                   "NEW; END'; CREATE TRIGGER mark BEFORE INSERT ON person FOR EACH ROW EXECUTE FUNCTION mark();"
                   "ALTER TABLE person ENABLE ALWAYS TRIGGER mark");
        edit(f, "a_capture", maskSsn);
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(f.rows("q", "SELECT name FROM person WHERE id = 1 ORDER BY shop"), "one0 one");
        QCOMPARE(f.rows("q", "SELECT tgenabled FROM pg_trigger WHERE tgname = 'mark'"), "A");
        QCOMPARE(f.rows("b", "SELECT mine FROM person WHERE shop = 'y'"), "kept");
        QCOMPARE(f.difference("SELECT shop, id, name, ssn FROM person ORDER BY 1, 2", "q", "b"), "");
    }

    void aRewriteWaitsForTheRightToReplaceTheFiles() {
        if (m_cluster.version() < 15) {
            QSKIP("Only a superuser can be an apply's role.");
        }
        Mixed f(m_cluster, "a>q", "a", "q", people);
        f.sql("q", "CREATE ROLE writer; GRANT SET ON PARAMETER session_replication_role TO writer;"
                   "CREATE TABLE person(id bigint PRIMARY KEY, name text, ssn text);"
                   "GRANT ALL ON SCHEMA public TO writer; GRANT ALL ON person TO writer;"
                   "ALTER TABLE person ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;"
                   "CREATE POLICY anyone ON person USING (true)");
        const std::string superuser = f.address("q");
        named(f.topology.nodes, "q")->address.text += " options=-crole=writer";
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application(superuser).run("ANALYZE");
        edit(f, "a_capture", R"(include = [{ subset = "id > 5" }])");
        f.engine().ask(command::RequestCopy{"q_apply", {"person"}});
        QTRY_VERIFY2_WITH_TIMEOUT(f.condition("q_apply").endsWith("cannot_scrub"), qPrintable(f.condition("q_apply")),
                                  20'000);
        QVERIFY(alertsOf(f).contains("holds_rows"));
        QCOMPARE(f.rows("q", "SELECT count(*) FROM person"), "3");

        Application(superuser).run("ALTER TABLE person OWNER TO writer");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(alertsOf(f), "");
        QCOMPARE(f.rows("q", "SELECT relforcerowsecurity FROM pg_class WHERE relname = 'person'"), "t");
        f.stop();
        named(f.topology.nodes, "q")->address.text = superuser;
        QCOMPARE(tracesAtServer(f), "");
    }

    void theRightToTruncateIsNotEnoughToRemoveStatistics() {
        if (m_cluster.version() < 15) {
            QSKIP("Only a superuser can be an apply's role.");
        }
        Mixed f(m_cluster, "a>q", "a", "q", people);
        f.sql("q", "CREATE ROLE clerk; GRANT SET ON PARAMETER session_replication_role TO clerk;"
                   "CREATE TABLE person(id bigint PRIMARY KEY, name text, ssn text);"
                   "GRANT ALL ON SCHEMA public TO clerk; GRANT ALL ON person TO clerk");
        const std::string superuser = f.address("q");
        named(f.topology.nodes, "q")->address.text += " options=-crole=clerk";
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application(superuser).run("ANALYZE");
        edit(f, "a_capture", maskSsn);
        f.engine().ask(command::RequestCopy{"q_apply", {"person"}});
        EVENTUALLY(f.condition("q_apply").endsWith("cannot_scrub"), true);
        QVERIFY(alertsOf(f).contains("holds_values"));
    }

    void queuedErrorsLoseTheTablesChanges_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("rules");
        for (const char* target : {"b", "q"}) {
            QTest::addRow("masked at %s", target) << target << maskSsn.c_str();
            QTest::addRow("left out at %s", target) << target << R"(exclude = [{ table = "person" }])";
        }
    }
    void queuedErrorsLoseTheTablesChanges() {
        QFETCH(QString, target);
        QFETCH(QString, rules);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, std::string(items) + "CREATE TABLE human(ssn TEXT UNIQUE)");
        f.set(b + "_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto insert = [](int n) { return "INSERT INTO human VALUES ('" + secret + std::to_string(n) + "');"; };
        f.sql(b, insert(1) + insert(2) + "INSERT INTO t VALUES (0, 'mine')");
        for (const std::string& transaction : {insert(1), insert(2) + fill(1, 3000, "printf('%.200c', 'x')"),
                                               insert(3) + "INSERT INTO t VALUES (0, 'theirs')"}) {
            f.sql("a", "BEGIN;" + transaction + "; COMMIT");
            f.settle();
        }
        f.sql("a", "ALTER TABLE human RENAME TO person");
        f.settle();
        QCOMPARE(f.errors(), "human row_duplicate, human row_duplicate, t row_duplicate");

        edit(f, "a_capture", rules.toStdString());
        rewrite(f, b);
        QCOMPARE(f.errors(), "human changes_superseded, t row_duplicate");
        QVERIFY(b == "b" ? !holdersOf(f, b, secret).contains("b.db") : tracesAtServer(f).isEmpty());
        f.sql(b, "DELETE FROM t");
        QCOMPARE(f.retryErrors(), 0U);
        QCOMPARE(f.difference("SELECT count(*), max(v) FROM t", "a", target), "");
    }

    void aRowWhoseDeleteWasQueuedDoesNotOutlastTheRewrite() {
        Mixed f(m_cluster, "a>b a>q", "a", "b q",
                "CREATE TABLE person(id INTEGER PRIMARY KEY, ssn TEXT); INSERT INTO person VALUES (1, 'x'), (2, 'y')");
        f.set("b_apply", R"(on_error = "continue")");
        f.set("q_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE person SET ssn = '" + secret + "' WHERE id = 2");
        f.sql("q", "UPDATE person SET ssn = '" + secret + "' WHERE id = 2");
        f.sql("a", "DELETE FROM person WHERE id = 2");
        QVERIFY(!f.trouble().isEmpty());
        edit(f, "a_capture", maskSsn);
        for (const std::string target : {"b", "q"}) {
            rewrite(f, target);
            QCOMPARE(f.rows(target, "SELECT id FROM person"), "1");
            QCOMPARE(f.rows(target, "SELECT id FROM person_set_aside_1 WHERE ssn IS NULL"), "2");
        }
    }

    void theQueuedRowsOfAMissingTableLeaveNoTrace() {
        Mixed f(m_cluster, "a>b a>q", "a", "b q", "CREATE TABLE person(id INTEGER PRIMARY KEY, ssn TEXT)");
        f.set("b_apply", R"(on_error = "continue")");
        f.set("q_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DROP TABLE person");
        f.sql("q", "DROP TABLE person");
        f.sql("a", "INSERT INTO person VALUES (1, '" + secret + "')");
        QCOMPARE(f.trouble(), "person table_missing, person table_missing");
        edit(f, "a_capture", maskSsn);
        rewrite(f, "b");
        QCOMPARE(rewrite(f, "q"), "");
        QVERIFY(!holdersOf(f, "b", secret).contains("b.db"));
        QCOMPARE(tracesAtServer(f), "");
    }

    void anEditedTypeIsCarriedOut() {
        Mixed f(m_cluster, "a>q a>b", "a", "q b",
                "CREATE TABLE person(id INTEGER PRIMARY KEY, born INT); INSERT INTO person VALUES (1, 86400)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("b_apply", R"(column_types = { person = { born = "TEXT" } })");
        edit(f, "q_apply", R"(column_types = { person = { born = "timestamp from seconds" } })");
        QCOMPARE(alertsOf(f), "holds_old_types holds_old_types");
        rewrite(f, "b");
        QCOMPARE(rewrite(f, "q"), "");
        QCOMPARE(f.rows("q", "SELECT born FROM person"), "1970-01-02 00:00:00");
        QCOMPARE(f.rows("b", "SELECT typeof(born) FROM person"), "text");
    }

    void aTableThatOthersFillIsNotEmptied() {
        Mixed f(m_cluster, "a>b y>b", "a y", "b", "CREATE TABLE person(id INTEGER PRIMARY KEY, ssn TEXT)");
        f.sql("y", "INSERT INTO person VALUES (1, 'theirs')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        edit(f, "a_capture", R"(include = [{ transform = [{ set_column = "ssn" }] }])");
        f.engine().ask(command::RequestCopy{"b_apply", {"person"}});
        f.settle();
        QCOMPARE(f.errors(), "person cannot_rewrite");
        QCOMPARE(f.rows("b", "SELECT ssn FROM person"), "theirs");
    }
};

REDOWEAVE_SUITE(EditedRulesTest)
#include "EditedRulesTest.moc"
