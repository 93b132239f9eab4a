#include "tests/engine/migrations/MaskedPeople.h"
#include "tests/support/Search.h"

#include <fmt/format.h>

using namespace redoweave;
using namespace redoweave::test;

/// A rule that is given a table's new name goes on hiding what was written under the old one.
class RetiredRulesTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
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
        QVERIFY(!f.remarks().contains("rule_retired"));
    }

    void aMaskThatMayOnlyHaveBeenRenamedStaysAndNamesTheLineThatEndsIt() {
        Mixed f(m_cluster, "a>b", "a", "b", people);
        f.set("a_to_b", masking);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString moved = QString::fromStdString(masking).replace("person", "staff");
        f.set("a_to_b", moved.toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::string line = "{ table = \"person\" }";
        QVERIFY2(f.remarks().contains(QString::fromStdString("rule_retired a_to_b person " + line)),
                 qPrintable(f.remarks()));
        migrate(f, Timing::Steps, {"INSERT INTO person VALUES (2, 'two', 'closed')"});

        f.set("a_to_b", QString(moved).insert(moved.indexOf('{'), QString::fromStdString(line + ", ")).toStdString());
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QVERIFY(!f.remarks().contains("rule_retired"));
        migrate(f, Timing::Steps, {"INSERT INTO person VALUES (3, 'three', 'open')"});
        QCOMPARE(f.rows("b", "SELECT ssn FROM person"), "hidden hidden open");
    }
};

REDOWEAVE_SUITE(RetiredRulesTest)
#include "RetiredRulesTest.moc"
