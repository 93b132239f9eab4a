#include "tests/engine/migrations/Migrating.h"

#include <QRegularExpression>

using namespace redoweave;
using namespace redoweave::test;

namespace {

const std::string people = "CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT NOT NULL, ssn TEXT NOT NULL UNIQUE);"
                           "INSERT INTO person VALUES (1, 'one', '" +
                           secret + "1'), (2, 'two', '" + secret + "2'), (3, 'three', '" + secret + "3')";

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
