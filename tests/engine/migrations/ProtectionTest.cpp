#include "tests/engine/migrations/MaskedPeople.h"

using namespace redoweave;
using namespace redoweave::test;

/// What rules hide stays hidden, whatever the application renames or copies.
class ProtectionTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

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

    void aCopyThatTakesTheNameWhichItsOriginalHasJustLeftIsHidden_data() {
        QTest::addColumn<QString>("rules");
        QTest::newRow("an excluded table") << "exclude = [{ table = 'vault' }]";
        QTest::newRow("a masked column")
            << "include = [{ table = 'vault', transform = [{ set_column = 'code' }] }, {}]";
    }
    void aCopyThatTakesTheNameWhichItsOriginalHasJustLeftIsHidden() {
        QFETCH(QString, rules);
        Mixed f(m_cluster, "a>b", "a", "b",
                "CREATE TABLE vault(id INTEGER PRIMARY KEY, code TEXT); INSERT INTO vault VALUES (1, "
                "'secret-442cc2aa1fb24bfc'), (2, 'secret-45e71d4fed6e4ce6')");
        f.set("a_capture", rules.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::vector<std::string> steps = rebuildOf("vault", "id INTEGER PRIMARY KEY, code TEXT NOT NULL");
        migrate(f, Timing::StepsMinedApart, {steps.begin(), steps.end() - 1});
        migrate(f, Timing::OneTransaction, {steps.back(), steps.at(0), steps.at(1)});
        f.settle();
        QVERIFY(!f.rows("b", "SELECT code FROM new__vault").contains("secret-"));
        migrate(f, Timing::StepsMinedApart, {steps.end() - 2, steps.end()});
        QCOMPARE(f.trouble(), "");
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
