#include "tests/engine/migrations/MaskedPeople.h"
#include "tests/support/Patience.h"

using namespace redoweave;
using namespace redoweave::test;

/// Hidden values that a migration copies to a new table or column stay hidden, and those that meet by chance pass.
class CopiedValuesTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    static bool comesIntoDoubt(Mixed& f, const std::string& source) {
        return QTest::qWaitFor(
            [&] {
                return f.condition(source + "_capture") == "failed column_in_doubt" || alertsOf(f) == "rows_withheld";
            },
            patience);
    }

private slots:
    void hiddenValuesThatMoveStayHidden_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("migration");
        QTest::addColumn<bool>("running");
        const auto add = [](const char* name, const QString& migration, const QString& sources = "ap") {
            for (const QChar source : sources) {
                for (const bool running : {true, false}) {
                    QTest::addRow("%s, %c, %d", name, source.toLatin1(), int{running})
                        << QString(source) << migration << running;
                }
            }
        };
        const QString ident = "CREATE TABLE ident(person int PRIMARY KEY, %1 text); INSERT INTO ident SELECT id, ssn "
                              "FROM person ORDER BY id;";
        add("add, copy, drop",
            "ALTER TABLE person ADD tax text; UPDATE person SET tax = ssn; ALTER TABLE person DROP ssn");
        add("without its dashes", "ALTER TABLE person ADD tax text; UPDATE person SET tax = replace(ssn, '-', '')");
        add("after empty rows", ident.arg("tax"));
        add("moved out", ident.arg("tax") + "ALTER TABLE person DROP ssn");
        add("moved across", "ALTER TABLE pet ADD tax text; UPDATE pet SET tax = (SELECT max(ssn) FROM person); ALTER "
                            "TABLE person DROP ssn");
        add("moved and blanked", ident.arg("ssn") + "UPDATE person SET ssn = NULL");
        add("moved within its row", "ALTER TABLE person ADD tax text; UPDATE person SET tax = ssn, ssn = NULL");
        add("some moved within their rows",
            "ALTER TABLE person ADD tax text; UPDATE person SET tax = ssn, ssn = 'it has moved' WHERE id > 90");
        add("moved out and blanked", ident.arg("tax") + "UPDATE person SET ssn = NULL");
        add("moved out and deleted", ident.arg("tax") + "DELETE FROM person");
        add("moved out and overwritten", ident.arg("tax") + "UPDATE person SET ssn = 'sealed ' || id");
        add("moved across and overwritten",
            "ALTER TABLE pet ADD tax text; UPDATE pet SET tax = (SELECT max(ssn) FROM person); "
            "UPDATE person SET ssn = 'sealed ' || id");
        add("some moved out and deleted",
            "CREATE TABLE former(tax text PRIMARY KEY); INSERT INTO former SELECT ssn FROM "
            "person WHERE id > 90; DELETE FROM person WHERE id > 90");
        add("written, moved out and deleted",
            "INSERT INTO person VALUES (0, '', 'zq9secret-0'); CREATE TABLE former(tax text PRIMARY KEY); "
            "INSERT INTO former SELECT ssn FROM person WHERE id = 0; DELETE FROM person WHERE id = 0",
            "p");
        const QString versions =
            "CREATE TABLE versions(id int PRIMARY KEY, object %1); INSERT INTO versions SELECT id, %2 FROM person";
        add("as JSON", versions.arg("text", "json_object('id', id, 'ssn', ssn)"), "a");
        add("as JSON", versions.arg("jsonb", "to_jsonb(person)"), "p");
        add("as a record", versions.arg("text", "person::text"), "p");
        add("as YAML", versions.arg("text", "'name: ' || name || '\nssn: ' || ssn"));
        add("moved out and truncated", ident.arg("tax") + "TRUNCATE person", "p");
        add("computed for a new type", "ALTER TABLE person ALTER name TYPE varchar(40) USING ssn", "p");
        add("swapped",
            "CREATE TABLE other(id int PRIMARY KEY, name text, tax text); INSERT INTO other SELECT * FROM person; "
            "DROP TABLE person; ALTER TABLE other RENAME TO person");
        add("through a temporary table",
            "CREATE TEMP TABLE kept AS SELECT * FROM person; DROP TABLE person; "
            "CREATE TABLE person(id int PRIMARY KEY, name text, tax text); INSERT INTO person SELECT * FROM kept");
        add("inherited",
            "CREATE TABLE employee(job text) INHERITS (person); INSERT INTO employee VALUES (0, '', 'zq9secret', '')",
            "p");
    }
    void hiddenValuesThatMoveStayHidden() {
        QFETCH(QString, source);
        QFETCH(QString, migration);
        QFETCH(bool, running);
        const std::string a = source.toStdString();
        Mixed f(
            m_cluster, source + ">b", source, "b",
            "CREATE TABLE person(id int PRIMARY KEY, name text, ssn text); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL "
            "SELECT i + 1 FROM n WHERE i < 100) INSERT INTO person SELECT i, 'n' || i, CASE WHEN i > 40 THEN '" +
                secret + "-' || i END FROM n");
        f.sql(a, "CREATE TABLE pet(id int PRIMARY KEY); INSERT INTO pet VALUES (1)");
        f.set(a + "_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        if (!running) {
            f.stop();
        }
        f.sql(a, migration.toStdString());
        running ? f.settle() : f.restart();
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void hiddenValuesInDisguiseWait_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("migration");
        const auto add = [](const char* source, const char* type, const char* value) {
            QTest::addRow("%s in its row", value)
                << source
                << QString("ALTER TABLE person ADD tax %1; UPDATE person SET tax = %2, ssn = 'has gone'")
                       .arg(type, value);
            QTest::addRow("%s in a table", value)
                << source
                << QString(
                       "CREATE TABLE ident(id int PRIMARY KEY, tax %1); INSERT INTO ident SELECT id, %2 FROM person")
                       .arg(type, value);
        };
        const QString late =
            "ALTER TABLE person ADD tax text; WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n "
            "WHERE i < 99) INSERT INTO person SELECT i, '', NULL, 'something ' || i FROM n; UPDATE person SET tax = ";
        QTest::newRow("after many others") << "a" << late + "'1E87489A7EA3C3492DDAEEE9C13F386D' WHERE id = 1";
        QTest::newRow("after many others, on a server")
            << "p" << late + "encode(sha256(ssn::bytea), 'base64') WHERE id = 1";
        QTest::newRow("and then cleared") << "p"
                                          << "CREATE TABLE ident(id int PRIMARY KEY, tax bytea); INSERT INTO ident "
                                             "SELECT id, sha256(ssn::bytea) FROM "
                                             "person; UPDATE person SET ssn = NULL";
        add("p", "text", "'md5$$' || md5(replace(ssn, '-', ''))");
        add("a", "text", "hex(ssn)");
        add("p", "text", "encode(ssn::bytea, 'base64')");
        add("p", "text", "md5(ssn)");
        add("p", "uuid", "md5(ssn)::uuid");
        add("p", "bytea", "sha256(ssn::bytea)");
        add("p", "text", "encode(sha512(ssn::bytea), 'base64')");
    }
    void hiddenValuesInDisguiseWait() {
        QFETCH(QString, source);
        QFETCH(QString, migration);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b",
                "CREATE TABLE person(id int PRIMARY KEY, name text, ssn text); INSERT INTO person VALUES (1, 'one', "
                "'123-45-6789'), (2, 'two', '987-65-4321')");
        f.set(a + "_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, migration.toStdString());
        QVERIFY(comesIntoDoubt(f, a));
    }

    void hiddenValuesThatComeLateStayHidden_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QStringList>("steps");
        const QString create = "CREATE TABLE attribute(person int, kind text, value text, PRIMARY KEY (person, kind));";
        const QString fill = "INSERT INTO attribute SELECT id, '%1', %1 FROM person;";
        const std::vector<std::pair<const char*, QStringList>> migrations{
            {"after others", {"BEGIN;" + create + fill.arg("name") + fill.arg("ssn") + "COMMIT"}},
            {"among others",
             {create + "INSERT INTO attribute SELECT id, kind, CASE kind WHEN 'c' THEN ssn ELSE kind || name END FROM "
                       "person, (SELECT 'a' AS kind UNION SELECT 'b' UNION SELECT 'c') kinds ORDER BY 1, 2"}},
            {"after a restart", {create + fill.arg("name"), fill.arg("ssn")}},
            {"only one", {create + fill.arg("name"), "INSERT INTO attribute SELECT 0, 'x', max(ssn) FROM person"}},
            {"from a column named like a key",
             {"ALTER TABLE person RENAME ssn TO tax_id;" + create + fill.arg("name"), fill.arg("tax_id")}},
            {"and are overwritten",
             {create + fill.arg("name") + fill.arg("ssn") + "UPDATE person SET ssn = 'sealed ' || id"}},
            {"in a new column",
             {"ALTER TABLE person ADD note text; UPDATE person SET note = CASE WHEN id > 90 THEN ssn ELSE name END"}}};
        for (const auto& [name, steps] : migrations) {
            QTest::addRow("%s, SQLite", name) << "a" << steps;
            QTest::addRow("%s, PostgreSQL", name) << "p" << steps;
        }
    }
    void hiddenValuesThatComeLateStayHidden() {
        QFETCH(QString, source);
        QFETCH(QStringList, steps);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b",
                "CREATE TABLE person(id int PRIMARY KEY, name text, ssn text); WITH RECURSIVE n(i) AS (SELECT 1 UNION "
                "ALL SELECT i + 1 FROM n WHERE i < 100) INSERT INTO person SELECT i, 'person ' || i, '" +
                    secret + "-' || i FROM n");
        f.set(a + "_capture", masking);
        for (const QString& step : steps) {
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            f.sql(a, step.toStdString());
            f.settle();
        }
        QVERIFY(comesIntoDoubt(f, a));
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void theLastRowsOfALargeTableStayHidden_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("rows");
        for (const char* source : {"a", "p"}) {
            QTest::addRow("at once, %s", source) << source << "id = 300000";
            QTest::addRow("after others, %s", source) << source << "id < 100 OR id > 299995";
        }
    }
    void theLastRowsOfALargeTableStayHidden() {
        QFETCH(QString, source);
        QFETCH(QString, rows);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b",
                "CREATE TABLE vault(id int PRIMARY KEY, ssn text); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i "
                "+ 1 FROM n WHERE i < 300000) INSERT INTO vault SELECT i, '" +
                    secret + " of the person ' || i FROM n");
        f.set(a + "_capture", "exclude = [{ table = 'vault' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "CREATE TABLE note(number int PRIMARY KEY, body text); INSERT INTO note SELECT id, CASE WHEN id < 100 "
                 "THEN 'a note ' || id ELSE ssn END FROM vault WHERE " +
                     rows.toStdString() + " ORDER BY id");
        f.settle();
        QVERIFY(comesIntoDoubt(f, a));
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void aSearchThatOutlastsTheServersPatienceKeepsItsStream() {
        Mixed f(m_cluster, "p>b", "p", "b",
                people + "CREATE TABLE person2 (LIKE person INCLUDING ALL); INSERT INTO person2 TABLE person");
        f.set("p_capture", QString::fromStdString(masking).replace("person", "person*").toStdString());
        f.sql("p", "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET wal_sender_timeout = 4000', current_database()); "
                   "END $$");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "CREATE TABLE note(id int PRIMARY KEY, body text)");
        QCOMPARE(f.trouble(), "");
        const auto streams = [&] { return f.rows("p", "SELECT pid FROM pg_stat_replication"); };
        EVENTUALLY(streams().isEmpty(), false);
        const QString stream = streams();
        // Each table delays the search for less than its lock_timeout of 5 s, and both for more than the server's 4 s.
        std::map<QString, Application> migrations;
        for (const std::string table : {"person", "person2"}) {
            migrations.try_emplace(table.c_str(), f.address("p")).first->second.run("BEGIN; LOCK " + table);
        }
        f.sql("p", "INSERT INTO note VALUES (1, 'a first note')");
        const auto awaited = [&] { return f.rows("p", "SELECT relation::regclass FROM pg_locks WHERE NOT granted"); };
        while (!migrations.empty()) {
            EVENTUALLY(migrations.contains(awaited()), true);
            migrations.extract(awaited()).mapped().run("SELECT pg_sleep(2.3); COMMIT");
        }
        QCOMPARE(f.difference("SELECT * FROM note", "p", "b"), "");
        QCOMPARE(streams(), stream);
    }

    void backfillsFromVisibleColumnsAndRandomOnesNeedNoOne() {
        Mixed f(
            m_cluster, "a>b", "a", "b",
            "CREATE TABLE person(id int PRIMARY KEY, first text, last text, ssn text); INSERT INTO person VALUES (1, "
            "'Grace', 'Marsh', 'grace.marsh@example.org'), (2, 'Li', 'Weiming', 'li.weiming@example.org')");
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE person ADD slug text; ALTER TABLE person ADD token text; UPDATE person SET slug = "
                   "lower(first || '-' || last), token = hex(randomblob(16))");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT count(token) FROM person WHERE slug LIKE '%-%'"), "2");
        f.sql("a", "ALTER TABLE person ADD tail text; UPDATE person SET tail = substr(ssn, 4)");
        QVERIFY(comesIntoDoubt(f, "a"));
    }

    void aFewSharedWordsAmongManyNeedNoOne() {
        Mixed f(m_cluster, "a>b", "a", "b",
                people + "INSERT INTO person(ssn) VALUES ('Jackson'), ('Lincoln'), ('Madison'), ('Orlando'), (123456)");
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a",
              "CREATE TABLE town(id INTEGER PRIMARY KEY, name TEXT, size INT); WITH RECURSIVE n(i) AS (SELECT 1 UNION "
              "ALL SELECT i + 1 FROM n WHERE i < 600) INSERT INTO town SELECT i, coalesce((SELECT ssn FROM person "
              "WHERE id > 1 AND id * 100 = i), 'town ' || i), 123000 + i FROM n");
        QCOMPARE(f.difference("SELECT * FROM town", "a", "b"), "");
    }

    void anExcludedTablesWordsWithinJsonNeedNoOne() {
        Mixed f(m_cluster, "a>b", "a", "b",
                people + "CREATE TABLE job(kind TEXT); INSERT INTO job VALUES ('created'), ('updated'), ('deleted'), "
                         "('shipped')");
        f.set("a_capture", "exclude = [{ table = 'job' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "CREATE TABLE report(id INTEGER PRIMARY KEY, counts TEXT); INSERT INTO report VALUES (1, "
                   "json_object('created', 1, 'updated', 2, 'deleted', 0, 'shipped', 4))");
        QCOMPARE(f.difference("SELECT * FROM report", "a", "b"), "");
    }

    void aMaskedTableThatHasBecomeEmptyNeedsNoOne() {
        Mixed f(m_cluster, "p>b", "p", "b", people);
        f.set("p_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p",
              "DELETE FROM person; CREATE TABLE note(body text PRIMARY KEY); INSERT INTO note VALUES ('a long note')");
        QCOMPARE(f.difference("SELECT * FROM note", "p", "b"), "");
    }

    void anUncapturedTablesValuesAreKnownUntilADayAfterTheyGo_data() {
        QTest::addColumn<bool>("late");
        QTest::newRow("at once") << false;
        QTest::newRow("days later") << true;
    }
    void anUncapturedTablesValuesAreKnownUntilADayAfterTheyGo() {
        QFETCH(bool, late);
        Mixed f(m_cluster, "p>b", "p", "b", "CREATE TABLE vault(id int PRIMARY KEY, code text)");
        f.set("p_capture", "exclude = [{ table = 'vault' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto after = [&](Duration time, const std::string& script) {
            f.clock.advance(time);
            f.settle();
            f.sql("p", script);
        };
        after(0h, "INSERT INTO vault VALUES (1, '" + secret + "1'), (2, 'another code')");
        after(2h, "DELETE FROM vault WHERE id = 1");
        after(2h, "SELECT");
        after(late ? 25h : 20h,
              "CREATE TABLE note(body text PRIMARY KEY); INSERT INTO note VALUES ('" + secret + "1')");
        f.settle();
        if (late) {
            QCOMPARE(f.difference("SELECT * FROM note", "p", "b"), "");
        } else {
            QVERIFY(comesIntoDoubt(f, "p"));
            QCOMPARE(holdersOf(f, "b", secret), "");
        }
    }

    void valuesStayKnownWhileANewTableAwaitsItsCopy() {
        Mixed f(m_cluster, "p>b", "p", "b",
                "CREATE TABLE vault(code text); INSERT INTO vault VALUES ('" + secret + "1')");
        f.set("p_capture", "exclude = [{ table = 'vault' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("b_apply", false);
        f.sql("p",
              "CREATE TABLE note(body text PRIMARY KEY); INSERT INTO note SELECT code FROM vault; DELETE FROM vault");
        for (const Duration time : {0h, 2h, 25h}) {
            f.clock.advance(time);
            f.settle();
        }
        f.flip("b_apply", true);
        f.settle();
        QVERIFY(comesIntoDoubt(f, "p"));
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void wordsThatAnUncapturedTableOnceHadNeedNoOne() {
        Mixed f(m_cluster, "p>b", "p", "b",
                people + "CREATE TABLE job(id int PRIMARY KEY, state text); INSERT INTO job SELECT g, "
                         "CASE WHEN g = 1 THEN 'cancelled' ELSE 'status ' || chr(97 + g % 5) END FROM "
                         "generate_series(1, 100) g");
        f.set("p_capture", "exclude = [{ table = 'job' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "DELETE FROM job; ALTER TABLE person ADD state text; UPDATE person SET state = 'cancelled';"
                   "CREATE TABLE state(name text PRIMARY KEY); INSERT INTO state SELECT 'status ' || chr(97 + g) FROM "
                   "generate_series(0, 4) g");
        QCOMPARE(f.difference("SELECT state, state.name FROM person, state ORDER BY 2", "p", "b"), "");
    }

    void anUncapturedTablesLongValuesAreNotFetched() {
        Mixed f(m_cluster, "p>b", "p", "b",
                people + "CREATE TABLE file(id int PRIMARY KEY, body text); "
                         "INSERT INTO file VALUES (1, repeat('x', 1000000)), (2, 'a short one')");
        f.set("p_capture", "exclude = [{ table = 'file' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(queryRows(f.state("p") / "p_capture.source/hidden-values", "SELECT sum(length(hashes)) FROM part"),
                 QStringList{"9"});
    }

    void aDamagedHistoryIsNamed() {
        Mixed f(m_cluster, "p>b", "p", "b", people);
        f.set("p_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        const std::filesystem::path file = f.state("p") / "p_capture.source/hidden-values";
        damage(file, 0, 100);
        f.start();
        EVENTUALLY(f.condition("p_capture"), "failed data_damaged");
        f.stop();
        std::filesystem::remove(file);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
    }

    void aLockOnAnUncapturedTableStopsNothing() {
        Mixed f(m_cluster, "p>b", "p", "b", people + "CREATE TABLE vault(id int PRIMARY KEY, code text)");
        f.set("p_capture", "exclude = [{ table = 'vault' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        Application maintenance(f.address("p"));
        maintenance.run("BEGIN; LOCK vault IN ACCESS EXCLUSIVE MODE");
        f.clock.advance(2h);
        f.sql("p", "UPDATE person SET name = 'uno'");
        QCOMPARE(f.difference("SELECT * FROM person", "p", "b"), "");
        QCOMPARE(f.condition("p_capture"), "running");
    }

    void aSmallNumberThatIsCopiedStopsItsElement() {
        Mixed f(m_cluster, "a>b", "a", "b",
                "CREATE TABLE person(id INTEGER PRIMARY KEY, ssn); INSERT INTO person VALUES (1, 51), (2, 52), (3, "
                "5.3), (4, 54)");
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE person ADD pay; UPDATE person SET pay = ssn");
        EVENTUALLY(f.condition("a_capture"), "failed column_in_doubt");
    }

    void aTableIsNoCopyOfItself() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN; CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, ssn TEXT); INSERT INTO "
                   "customer SELECT * FROM person;"
                   "INSERT INTO customer VALUES (2, 'two', NULL); DROP TABLE person; COMMIT; ALTER TABLE customer "
                   "RENAME ssn TO tax; "
                   "INSERT INTO customer VALUES (3, 'three', NULL)");
        QCOMPARE(f.difference("SELECT id, name FROM customer", "a", "b"), "");
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void valuesThatMeetByChanceNeedNoOne() {
        Mixed f(m_cluster, "a>b", "a", "b",
                people +
                    "INSERT INTO person VALUES (2, 'two', 'johnny@example.org');"
                    "CREATE TABLE vault(id INTEGER PRIMARY KEY, state TEXT); INSERT INTO vault VALUES (1, 'active')");
        f.set("a_capture", "exclude = [{ table = 'vault' }]\n" + masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(
            "a",
            "ALTER TABLE person ADD status TEXT; ALTER TABLE person ADD nick TEXT; UPDATE person SET status = 'active';"
            "UPDATE person SET nick = 'johnny' WHERE id = 2");
        QCOMPARE(f.difference("SELECT id, status, nick FROM person", "a", "b"), "");
    }
};

REDOWEAVE_SUITE(CopiedValuesTest)
#include "CopiedValuesTest.moc"
