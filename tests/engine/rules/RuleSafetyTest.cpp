#include "engine/base/Sqlite.h"
#include "engine/features/check/Check.h"
#include "tests/engine/rules/Sieve.h"
#include "tests/engine/runtime/Fixture.h"

#include <sqlite3.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// The codes of the problems that keep an engine from starting.
QString refusals(const Problems& problems) {
    QStringList codes;
    for (const Problem& problem : problems) {
        if (preventsStart(problem)) {
            codes << QString::fromStdString(problem.notice.code);
        }
    }
    return codes.join(' ');
}

} // namespace

/// Rules that would deliver something else than they say are refused, and the schema follows the others.
class RuleSafetyTest : public QObject {
    Q_OBJECT

private slots:
    void aSubsetMustDependOnTheRowAlone_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("refused");
        const auto row = [](const char* rule, const char* refused) { QTest::newRow(rule) << rule << refused; };
        row(R"-(subset = "v > date('now', '-30 days')")-", "subset_varies");
        row("subset = 'v < unixepoch()'", "subset_varies");
        row("subset = 'v < CURRENT_TIMESTAMP'", "subset_varies");
        row("subset = 'random() % 2', operations = ['insert', 'delete']", "subset_varies");
        row("subset = 'random() % 2', operations = ['insert']", "");
        row(R"-(subset = "date(v) > date('2027-01-01')")-", "");
        row("when = 'new.v < unixepoch()'", "");
    }
    void aSubsetMustDependOnTheRowAlone() {
        QFETCH(QString, rule);
        Fixture f("a>b", "a", "b");
        f.set("a_to_b", "include = [{ table = 't', " + rule.toStdString() + " }]");
        QTEST(refusals(checkStructure(f.topology)), "refused");
    }

    void nothingIsComparedByAnApplicationsCollation_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<bool>("refused");
        const auto row = [](const char* keys, bool refused) { QTest::newRow(keys) << keys << refused; };
        row(R"(include = [{ subset = "name = 'x'" }])", true);
        row(R"-(exclude = [{ when = "new.name IN ('x', 'y')" }])-", true);
        row("include = [{ transform = [{ rename_column = ['name', 'n'] }, { set_column = 'v', value = 'max(n, v)' }] "
            "}]",
            true);
        row(R"(include = [{ subset = "name COLLATE BINARY = 'x'" }])", false);
        row(R"(include = [{ subset = "name LIKE 'x%' AND name NOTNULL AND v = 'x'" }])", false);
        row("include = [{ transform = [{ set_column = 'name', value = 'upper(name)' }] }]", false);
    }
    void nothingIsComparedByAnApplicationsCollation() {
        QFETCH(QString, keys);
        QFETCH(bool, refused);
        const std::string definition = "u(id INTEGER PRIMARY KEY, name TEXT COLLATE localized, v COLLATE nocase)";
        Sieve sieve(rulesFrom(keys));
        QCOMPARE(sieve.pass(SchemaChange{std::nullopt, tableFrom(definition.c_str())}),
                 refused ? "collation_unknown" : "create u");

        Fixture f("a>b", "a", "b");
        {
            sql::Database application(f.database("a"), sql::Open::ReadWrite);
            sqlite3_create_collation(application.handle(), "localized", SQLITE_UTF8, nullptr,
                                     [](void*, int left, const void*, int right, const void*) { return left - right; });
            application.execute("DROP TABLE t; CREATE TABLE " + definition);
        }
        f.set("a_to_b", keys.toStdString());
        QCOMPARE(refusals(checkDatabases(f.topology)), refused ? "collation_unknown" : "");
    }

    void foreignKeysFollowTheirParents() {
        Fixture f("a>b", "a", "b", R"(
            CREATE TABLE shelf(id INTEGER PRIMARY KEY, code UNIQUE, secret UNIQUE);
            CREATE TABLE author(id INTEGER PRIMARY KEY);
            CREATE TABLE genre(id INTEGER PRIMARY KEY);
            CREATE TABLE book(id INTEGER PRIMARY KEY, shelf REFERENCES [shelf] ON DELETE CASCADE,
                author CONSTRAINT wrote REFERENCES author(id) DEFERRABLE INITIALLY DEFERRED NOT NULL,
                genre REFERENCES genre(id), sequel REFERENCES book, code, secret REFERENCES shelf(secret),
                FOREIGN KEY (code) REFERENCES shelf(code));
            INSERT INTO shelf VALUES (1, 'x', 's'))");
        f.set("a_to_b", "exclude = [{ table = 'author' }]\n"
                        "include = [{ table = 'shelf', transform = [{ rename_table = 'rack' }, "
                        "{ rename_column = ['code', 'label'] }, { drop_column = 'secret' }] }, {}]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE book ADD spare REFERENCES shelf(id); ALTER TABLE book ADD editor REFERENCES author");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(
            f.rows("b", R"(SELECT "from", "table", "to" FROM pragma_foreign_key_list('book') ORDER BY 1)"),
            "'code','rack','label' 'genre','genre','id' 'sequel','book',NULL 'shelf','rack',NULL 'spare','rack','id'");
        f.sql("b", "PRAGMA foreign_keys = ON; INSERT INTO book(id, shelf, author, code) VALUES (1, 1, 7, 'x');"
                   "DELETE FROM rack");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM book"), "0");
    }
};

REDOWEAVE_SUITE(RuleSafetyTest)
#include "RuleSafetyTest.moc"
