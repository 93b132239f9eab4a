#include "tests/engine/migrations/Migrating.h"
#include "tests/support/Patience.h"
#include "tests/support/Search.h"

#include <fmt/format.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

const std::string people =
    "CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT, ssn TEXT); INSERT INTO person VALUES (1, 'one', '" +
    secret + "1');";
const std::string mask = R"({ table = "person", transform = [{ set_column = "ssn", value = "'hidden'" }] })";
const std::string masking = "include = [" + mask + R"(, { table = "*" }])";

/// The rows of a test for each kind of source, with the rules at each stage.
void addStages() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("element");
    for (const QString source : {"a", "p"}) {
        for (const QString& element : {source + "_capture", source + "_to_b", QString("b_apply")}) {
            QTest::addRow("%s", qPrintable(source + ", " + element)) << source << element;
        }
    }
}

} // namespace

/// What rules hide stays hidden, whatever the application renames or copies.
class ProtectionTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    /// The target's own queue has what its apply's rules have yet to see.
    static QString leaks(Mixed& f, const QString& element) {
        const QString holders = holdersOf(f, "b", secret);
        return element == "b_apply" && !holders.contains("b.db") ? QString() : holders;
    }

private slots:
    void rulesFollowRenames_data() { addStages(); }
    void rulesFollowRenames() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b",
                people + "CREATE TABLE vault(id INTEGER PRIMARY KEY, code TEXT); INSERT INTO vault VALUES (1, '" +
                    secret + "2')");
        f.set(element.toStdString(), R"(exclude = [{ table = "vault" }, { table = "person", when = "new.name = 'out'" }]
)" + masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "ALTER TABLE person RENAME TO customer; ALTER TABLE vault RENAME TO aside");
        QCOMPARE(f.trouble(), "");
        f.stop();
        f.sql(a, "ALTER TABLE customer RENAME ssn TO tax_id; ALTER TABLE customer RENAME name TO called; ALTER TABLE "
                 "aside RENAME TO further");
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "INSERT INTO customer VALUES (2, 'two', '" + secret +
                     "3'), (3, 'out', NULL); INSERT INTO further VALUES (2, '" + secret + "4')");
        QCOMPARE(f.trouble(), "");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT id, called, tax_id FROM customer"), "1,one,hidden 2,two,hidden");
        QCOMPARE(leaks(f, element), "");
        QCOMPARE(alertsOf(f), "");
        QVERIFY2(!f.findings().contains("person") && !f.findings().contains("ssn"), qPrintable(f.findings()));
    }

    void aRuleMayTakeTheNewNamesAtOnce_data() { addStages(); }
    void aRuleMayTakeTheNewNamesAtOnce() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b", people);
        f.set(element.toStdString(), masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql(a, "INSERT INTO person VALUES (2, 'two', '" + secret + "2')");
        f.sql(a, "ALTER TABLE person RENAME TO customer; ALTER TABLE customer RENAME ssn TO tax_id");
        f.sql(a, "INSERT INTO customer VALUES (3, 'three', '" + secret + "3')");
        f.set(element.toStdString(),
              R"(include = [{ table = "customer", transform = [{ set_column = "tax_id", value = "'hidden'" }] }, {}])");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(leaks(f, element), "");
        QCOMPARE(element.endsWith("capture") ? filesWith(secret.c_str(), {f.state(a).c_str()}) : "", "");
        QCOMPARE(f.rows("b", "SELECT id, tax_id FROM customer"), "1,hidden 2,hidden 3,hidden");
        QCOMPARE(alertsOf(f), "");
    }

    void aBacklogUnderOldNamesStaysHiddenWhenItsRuleTakesTheNewOnes_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("element");
        for (const QString source : {"a", "p"}) {
            for (const QString& element : {source + "_to_b", QString("b_apply")}) {
                QTest::addRow("%s", qPrintable(source + ", " + element)) << source << element;
            }
        }
    }
    void aBacklogUnderOldNamesStaysHiddenWhenItsRuleTakesTheNewOnes() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        const std::string a = source.toStdString();
        const std::string name = element.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b",
                people + "CREATE TABLE vault(id INTEGER PRIMARY KEY, code TEXT)");
        f.set(name, "exclude = [{ table = 'vault' }]\n" + masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.engine().ask(command::SetEnabled{name, false});
        int id = 1;
        for (const auto& [migration, table] : {std::pair("INSERT INTO vault VALUES (1, 'zq9secret')", "person"),
                                               {"ALTER TABLE person RENAME TO customer", "customer"},
                                               {"ALTER TABLE vault RENAME TO safe", "customer"},
                                               {"ALTER TABLE customer RENAME ssn TO tax_id", "customer"}}) {
            f.sql(a, migration);
            f.sql(a, fmt::format("INSERT INTO {} VALUES ({}, '', '{}')", table, ++id, secret));
            f.settle();
        }
        f.set(name, R"(exclude = [{ table = "safe" }]
include = [{ table = "customer", transform = [{ set_column = "tax_id", value = "'hidden'" }] }, {}])");
        f.restart();
        f.restart();
        f.engine().ask(command::SetEnabled{name, true});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(leaks(f, element), "");
        QCOMPARE(f.rows("b", "SELECT count(*), min(tax_id), max(tax_id) FROM customer"), "5,hidden,hidden");
    }

    void aRetiredRuleGivesWayToLaterMasks() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::Steps, {"ALTER TABLE person RENAME TO customer"});
        f.set("a_capture",
              R"(include = [{ table = "customer", transform = [{ set_column = "ssn", value = "'hidden'" }, )"
              R"({ set_column = "name", value = "'hidden'" }] }, {}])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::StepsMinedApart,
                {"ALTER TABLE customer RENAME name TO called", "INSERT INTO customer VALUES (2, 'zq9secret', '')",
                 "ALTER TABLE customer RENAME TO person", "INSERT INTO person VALUES (3, 'zq9secret', '')"});
        QCOMPARE(f.rows("b", "SELECT called FROM person WHERE id > 1"), "hidden hidden");
    }

    void aRuleMayTakeTheNewNameBeforeTheTableDoes() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("a_capture", QString::fromStdString(masking).replace("person", "customer").toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::StepsMinedApart,
                {"INSERT INTO person VALUES (2, 'two', 'zq9secret2')", "CREATE TABLE spare AS SELECT * FROM person",
                 "ALTER TABLE person RENAME TO customer", "INSERT INTO customer VALUES (3, 'three', 'zq9secret3')"});
        QCOMPARE(f.rows("b", "SELECT ssn FROM customer"), "hidden hidden hidden");
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void aMaskThatMovesToAnotherTableLeavesTheFirst() {
        Mixed f(m_cluster, "a>b", "a", "b", people + "CREATE TABLE staff(id INTEGER PRIMARY KEY, ssn TEXT)");
        f.set("a_to_b", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("a_to_b", QString::fromStdString(masking).replace("person", "staff").toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO person VALUES (2, 'two', 'open'); INSERT INTO staff VALUES (2, 'closed')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT person.ssn, staff.ssn FROM person JOIN staff USING (id)"), "open,hidden");
    }

    void aGapMayEndARebuildAndRenameMostColumns() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::vector<std::string> steps = rebuildOf("person", "id INTEGER PRIMARY KEY, name TEXT, ssn TEXT", "*");
        migrate(f, Timing::StepsMinedApart, {steps.begin(), steps.end() - 1});
        f.stop();
        f.sql("a",
              steps.back() + "; ALTER TABLE person RENAME ssn TO tax_id; ALTER TABLE person RENAME name TO called");
        QVERIFY2(!f.findings().contains("ssn"), qPrintable(f.findings()));
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT called, tax_id FROM person"), "one,hidden");
    }

    void aMaskSurvivesARenameInsideARebuild_data() { addTimings(); }
    void aMaskSurvivesARenameInsideARebuild() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, timing,
                rebuildOf("person", "id INTEGER PRIMARY KEY, age INT NOT NULL, name TEXT, tax_id TEXT",
                          "id, 0, name, ssn"));
        f.sql("a", "INSERT INTO person VALUES (2, 7, 'two', '" + secret + "2')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT id, age, name, tax_id FROM person ORDER BY id"), "1,0,one,hidden 2,7,two,hidden");
        QCOMPARE(holdersOf(f, b, secret) + alertsOf(f), "");
    }

    void aCopyWaitsUntilARuleNamesIt_data() { addStages(); }
    void aCopyWaitsUntilARuleNamesIt() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b", people);
        f.set(element.toStdString(), masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "CREATE TABLE snapshot AS SELECT * FROM person; CREATE TABLE codes AS SELECT upper(ssn) AS code FROM "
                 "person;"
                 "CREATE TABLE pet(id INTEGER PRIMARY KEY, name TEXT); INSERT INTO pet VALUES (1, 'Garfield')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT (SELECT count(*) FROM snapshot), (SELECT count(*) FROM codes), name FROM pet"),
                 "0,0,Garfield");
        QCOMPARE(alertsOf(f), "rows_withheld rows_withheld");
        QVERIFY(describe(f.snapshot().alerts.front()).find(R"({ table = "codes" })") != std::string::npos);
        QCOMPARE(leaks(f, element), "");

        f.stop();
        f.set(element.toStdString(), "include = [" + mask + R"(, { table = "*" }, { table = "codes" }]
exclude = [{ table = "snapshot" }])");
        f.start();
        QCOMPARE(f.difference("SELECT * FROM codes", a, "b"), "");
        QCOMPARE(alertsOf(f) + leaks(f, element), "");
    }

    void aColumnThatIsFilledFromAHiddenOneStopsItsElement_data() { addStages(); }
    void aColumnThatIsFilledFromAHiddenOneStopsItsElement() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">b", source, "b", people);
        f.set(element.toStdString(), masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "ALTER TABLE person ADD tax_id TEXT; ALTER TABLE person ADD motto TEXT");
        f.sql(a, "UPDATE person SET motto = 'harmless words'");
        QCOMPARE(f.trouble(), "");
        f.sql(a, "UPDATE person SET tax_id = 'no. ' || ssn");
        EVENTUALLY(f.condition(element.toStdString()), "failed column_in_doubt");
        QCOMPARE(leaks(f, element), "");

        f.stop();
        f.set(
            element.toStdString(),
            R"(include = [{ table = "person", transform = [{ set_column = "ssn", value = "'hidden'" }, { keep_columns = ["*", "tax_id"] }] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.difference("SELECT id, tax_id, motto FROM person", a, "b"), "");
    }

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
        QVERIFY(QTest::qWaitFor(
            [&] { return f.condition(a + "_capture") == "failed column_in_doubt" || alertsOf(f) == "rows_withheld"; },
            patience));
        QCOMPARE(holdersOf(f, "b", secret), "");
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

    void aScratchTableThatIsThereAtFirstWaitsForARuleThatIsReached() {
        Mixed f(m_cluster, "a>b", "a", "b", people + "CREATE TABLE person_backup AS SELECT * FROM person");
        const std::string line = R"({ table = "person_backup", transform = [{ drop_column = "ssn" }] })";
        f.set("a_capture", "include = [" + mask + ", {}, " + line + "]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(alertsOf(f) + holdersOf(f, "b", secret), "rows_withheld");
        f.stop();
        f.set("a_capture", "include = [" + mask + ", " + line + ", {}]");
        f.start();
        QCOMPARE(f.difference("SELECT id, name FROM person_backup", "a", "b"), "");
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void aHiddenColumnThatIsDroppedKeepsNoEngineFromStarting_data() { addStages(); }
    void aHiddenColumnThatIsDroppedKeepsNoEngineFromStarting() {
        QFETCH(QString, source);
        QFETCH(QString, element);
        Mixed f(m_cluster, source + ">b", source, "b", people);
        f.set(element.toStdString(), masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.sql(source.toStdString(), "ALTER TABLE person DROP ssn");
        for (int start = 0; start < 2; ++start) {
            QVERIFY2(!f.findings().contains("ssn"), qPrintable(f.findings()));
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            QCOMPARE(alertsOf(f), "rule_lost_column");
            f.stop();
        }
    }

    void aColumnThatTakesAHiddenOnesPlaceStopsItsElement() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_capture", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::OneTransaction,
                rebuildOf("person", "id INTEGER PRIMARY KEY, name TEXT, code TEXT", "id, name, hex(ssn)"));
        EVENTUALLY(f.condition("a_capture"), "failed column_in_doubt");
        f.stop();
        f.set("a_capture", R"(include = [{ table = "person", transform = [{ drop_column = "code" }] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT * FROM person"), "1,one");
    }

    void aHiddenTableThatTakesAnothersNameStopsItsElement() {
        Mixed f(m_cluster, "a>b", "a", "b",
                people + "CREATE TABLE shown(id INTEGER PRIMARY KEY, name TEXT, ssn TEXT NOT NULL)");
        f.set("a_capture", R"(exclude = [{ table = "person" }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "BEGIN; DROP TABLE shown; ALTER TABLE person RENAME TO shown; COMMIT");
        EVENTUALLY(f.condition("a_capture"), "failed table_in_doubt");
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void aTableThatLeavesAPatternWaits() {
        Mixed f(m_cluster, "a>b", "a", "b", people + "ALTER TABLE person RENAME TO private_people; CREATE TABLE t(id)");
        f.set("a_capture", R"(exclude = [{ table = "private_*" }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE private_people RENAME TO folk");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(alertsOf(f), "rows_withheld");
        QCOMPARE(holdersOf(f, "b", secret), "");
    }

    void anIndexRevealsNothing_data() {
        QTest::addColumn<QString>("index");
        QTest::addColumn<bool>("passes");
        const QString rebuild = "; INSERT INTO found(found) VALUES ('rebuild')";
        QTest::newRow("content")
            << "CREATE VIRTUAL TABLE found USING fts5(name, ssn, content = person, content_rowid = id)" + rebuild
            << false;
        QTest::newRow("a view") << "CREATE VIEW texts AS SELECT id, ssn AS body FROM person; CREATE VIRTUAL TABLE "
                                   "found USING fts5(body, content = texts, content_rowid = id)" +
                                       rebuild
                                << false;
        QTest::newRow("a trigger")
            << "CREATE VIRTUAL TABLE found USING fts5(body); CREATE TRIGGER fill AFTER UPDATE ON person BEGIN INSERT "
               "INTO found VALUES (new.ssn); END; UPDATE person SET name = 'uno'"
            << false;
        QTest::newRow("the application")
            << "CREATE VIRTUAL TABLE found USING fts5(ssn); INSERT INTO found SELECT ssn FROM person" << false;
        QTest::newRow("other columns")
            << "CREATE VIRTUAL TABLE found USING fts5(name, content = person, content_rowid = id)" + rebuild << true;
    }
    void anIndexRevealsNothing() {
        QFETCH(QString, index);
        QFETCH(bool, passes);
        for (const bool later : {false, true}) {
            Mixed f(m_cluster, "a>b", "a", "b", people + (later ? "" : index.toStdString()));
            f.set("a_to_b", masking);
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            f.sql("a", later ? index.toStdString() : "");
            QCOMPARE(f.trouble(), "");
            QCOMPARE(f.rows("b", "SELECT count(*) > 0 FROM sqlite_schema WHERE name LIKE 'found%' OR name = 'fill'"),
                     passes ? "1" : "0");
            QCOMPARE(holdersOf(f, "b", secret), "");
            QCOMPARE(f.remarks().contains("index_withheld found person"), !passes);
        }
    }

    void aRuleThatStopsMatchingRaisesAnAlert_data() { addPairings(); }
    void aRuleThatStopsMatchingRaisesAnAlert() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string a = source.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, people);
        f.set(target.toStdString() + "_apply", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(a, "ALTER TABLE person DROP ssn");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(alertsOf(f), "rule_lost_column");
        f.sql(a, "DROP TABLE person");
        f.settle();
        f.stop();
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(alertsOf(f), "rule_lost_table");
    }
};

REDOWEAVE_SUITE(ProtectionTest)
#include "ProtectionTest.moc"
