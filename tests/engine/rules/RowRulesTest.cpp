#include "tests/engine/rules/Sieve.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* people = "t(id INTEGER PRIMARY KEY, land TEXT, mail TEXT)";

/// The value of an expression for one row of `table`, as an SQL literal; or the code of the error.
QString evaluated(const QString& table, const QString& values, const QString& expression) {
    ElementRules rules{
        "p", std::vector{Rule{.transform = {{TransformStep::Kind::AddColumn, {"result"}, "", expression.toStdString()},
                                            {TransformStep::Kind::KeepColumns, {"result"}}}}}};
    return Sieve(std::move(rules)).row(table, ">" + values).remove("t(result) >");
}

} // namespace

class RowRulesTest : public QObject {
    Q_OBJECT

private slots:
    void anExpressionMeansWhatItDoesInAQuery_data();
    void anExpressionMeansWhatItDoesInAQuery();
    void anExpressionReachesNothingButItsRow_data();
    void anExpressionReachesNothingButItsRow();
    void anAddedValueIsWhatItsColumnWouldStore();
    void rulesDecideAndTransform_data();
    void rulesDecideAndTransform();
    void rulesTestTagsAndTransactionsDoNotReturn();
    void aFilterGoesOnAfterAFailure();
    void aValueThatVariesHasNoOldOne_data();
    void aValueThatVariesHasNoOldOne();
};

void RowRulesTest::anExpressionMeansWhatItDoesInAQuery_data() {
    QTest::addColumn<QString>("expression");
    for (const char* expression :
         {"i = '5'",
          "s = 5",
          "b = '5'",
          "b = 5",
          "r = '1.5'",
          "n < '10'",
          "s < 10",
          "c = 'ABC'",
          "'ABC' = c",
          "c IN ('ABC')",
          "c = 'ABC' COLLATE BINARY",
          "p = 'x'",
          "z = NULL",
          "z IS NULL",
          "z NOT IN (1)",
          "coalesce(z, i) / 2",
          "typeof(r)",
          "t.i + \"order\"",
          "[a b] || ')'",
          "upper(c) -- remark",
          "CASE WHEN i BETWEEN '1' AND '9' THEN x'00ff' END",
          "''",
          "'{\"a\":[7]}' ->> '$.a[0]'",
          "(SELECT sum(value) FROM json_each('[1,2]') WHERE value < i)",
          "date('2027-01-31', i || ' days')",
          "(WITH RECURSIVE k(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM k WHERE x < i) SELECT sum(x) FROM k)"}) {
        QTest::newRow(expression) << expression;
    }
}

void RowRulesTest::anExpressionMeansWhatItDoesInAQuery() {
    QFETCH(QString, expression);
    const QString table =
        "t(i INT, s TEXT, b, r REAL, n DECIMAL, c TEXT COLLATE NOCASE, p COLLATE RTRIM, z, \"order\", [a b])";
    const QString values = "5, '5', 5, 1.5, 9, 'abc', 'x  ', NULL, 2, '店'";
    sql::Database database;
    database.execute(("CREATE TABLE " + table + "; INSERT INTO t VALUES (" + values + ")").toStdString());
    QCOMPARE(evaluated(table, values, expression),
             database.text("SELECT quote(" + expression.toStdString() + "\n) FROM t").c_str());
}

void RowRulesTest::anExpressionReachesNothingButItsRow_data() {
    QTest::addColumn<QString>("expression");
    QTest::addColumn<QString>("code");
    for (const char* wrong : {"(SELECT count(*) FROM sqlite_schema)",
                              "(SELECT sql FROM sqlite_temp_master)",
                              "(SELECT 1 FROM t)",
                              "(SELECT file FROM pragma_database_list)",
                              "(SELECT count(*) FROM pragma_table_list)",
                              "'x' IN pragma_compile_options",
                              "(SELECT count(*) FROM dbstat)",
                              "(SELECT sql FROM sqlite_stmt)",
                              "(SELECT a FROM _redoweave_row_1)",
                              "load_extension('none')",
                              "fts3_tokenizer('simple')",
                              "1) UNION SELECT (2",
                              "1); SELECT (2",
                              "(1",
                              "1 /* open",
                              "'open",
                              "1, 2",
                              "max(a)",
                              "row_number() OVER ()",
                              "?",
                              ":a",
                              "@a",
                              "$a",
                              "#a",
                              "-- nothing",
                              "a = = 1"}) {
        QTest::newRow(wrong) << wrong << "expression_wrong";
    }
    for (const char* unknown : {"rowid", "\"text\"", "new.a", "g"}) {
        QTest::newRow(unknown) << unknown << "expression_lacks_column";
    }
    QTest::newRow("a function of the shell") << "readfile('none')"
                                             << "function_unknown";
    QTest::newRow("failing") << "json('{')"
                             << "expression_failed";
    QTest::newRow("huge") << "length(randomblob(1e9))"
                          << "expression_failed";
    QTest::newRow("endless") << "(WITH RECURSIVE k(x) AS (SELECT 1 UNION ALL SELECT x FROM k) SELECT count(*) FROM k)"
                             << "expression_too_slow";
}

void RowRulesTest::anExpressionReachesNothingButItsRow() {
    QFETCH(QString, expression);
    QFETCH(QString, code);
    QCOMPARE(evaluated("t(a, g AS (a + 1))", "1", expression), code);
}

void RowRulesTest::anAddedValueIsWhatItsColumnWouldStore() {
    for (const QString type : {"", "TEXT", "INTEGER", "REAL", "DECIMAL(9, 2)", "BLOB"}) {
        for (const QString value : {"5", "5.0", "0.1", "'5'", "' 5 '", "'5.0'", "'1e3'", "'5x'", "''", "'0x10'",
                                    "x'35'", "NULL", "1e300", "'9223372036854775808'"}) {
            sql::Database database;
            database.execute(QString("CREATE TABLE t(c %1); INSERT INTO t VALUES (%2)").arg(type, value).toStdString());
            Sieve sieve(
                rulesFrom(QString(R"(include = [{ transform = [{ add_column = "c", type = "%1", value = "%2" }] }])")
                              .arg(type, value)));
            QCOMPARE(type + value + sieve.row("t(a)", ">1"),
                     type + value + "t(a,c) >1," + database.text("SELECT quote(c) FROM t").c_str());
        }
    }
}

void RowRulesTest::rulesDecideAndTransform_data() {
    QTest::addColumn<QString>("rules");
    QTest::addColumn<QString>("change");
    QTest::addColumn<QString>("withAll");
    QTest::addColumn<QString>("withKey");
    QString rules;
    const auto row = [&](const char* change, const QString& withAll, const char* withKey = nullptr) {
        const auto full = [](QString outcome) { return outcome.replace("@", "t(id,land,mail) "); };
        QTest::addRow("%s: %s", qPrintable(rules), change)
            << rules << change << full(withAll) << full(withKey != nullptr ? withKey : withAll);
    };
    const auto steps = [&](const QString& list) { rules = "include = [{ transform = [" + list + "] }]"; };
    const char* insert = ">1,'br','m'";
    const char* remove = "1,'br','m'>";
    const char* newMail = "1,'br','m'>1,'br','n'";
    const char* newLand = "1,'br','m'>1,'fr','m'";
    const char* unlogged = "value_not_logged";

    for (const char* passing :
         {"exclude = []", "include = [{}]", "include = [{ table = 'T', schema = 'main', origin = 'a' }]",
          "include = [{ table = '*t*', origin = '*' }]", "exclude = [{ when = 'new.none = 1' }]",
          "exclude = [{ when = 'old.id = 1' }]", "exclude = [{ when = 'payload IS NOT NULL' }]",
          "exclude = [{ tag = '*' }]", "include = [{ subset = 'none' }, {}]"}) {
        rules = passing;
        row(insert, "@>1,'br','m'");
    }
    for (const char* discarding : {"include = []", "include = [{ table = 't?' }]", "include = [{ origin = 'A' }]",
                                   "include = [{ schema = 'public' }]", "include = [{}]\nexclude = [{ table = 't' }]",
                                   "include = [{ operations = ['update', 'ddl'] }]", "include = [{ when = 'NULL' }]",
                                   "exclude = 's'\n[rule_set.s]\nrules = [{ when = 'new.id = 1' }]"}) {
        rules = discarding;
        row(insert, "");
    }
    rules = "include = [{ table = 't', when = 'new.none' }]";
    row(insert, "expression_lacks_column");
    rules = "include = [{ when = 'old.land IS NOT new.land' }]";
    row(newLand, "@1,'br','m'>1,'fr','m'", "@1,'br',?>1,'fr',?");
    row(newMail, "", unlogged);

    rules = R"(include = [{ subset = "land = 'br'" }])";
    row(insert, "@>1,'br','m'");
    row(">1,NULL,'m'", "");
    row(remove, "@1,'br','m'>", unlogged);
    row(newMail, "@1,'br','m'>1,'br','n'", unlogged);
    row(newLand, "@1,'br','m'>", "@1,'br',?>");
    row("1,'br','m'>1,NULL,'m'", "@1,'br','m'>", "@1,'br',?>");
    row("1,'fr','m'>1,'br','m'", "@>1,'br','m'", unlogged);
    row("1,'fr','m'>1,'de','m'", "");
    rules = R"(include = [{ subset = "land = 'br'", transform = [{ rename_table = "br" }] }, {}])";
    row(newLand, "br(id,land,mail) 1,'br','m'>; @>1,'fr','m'", unlogged);
    rules =
        R"(include = [{ subset = "land = 'fr'", transform = [{ set_column = "mail", value = "'x' || mail" }] }, {}])";
    row(newLand, "@1,'br','m'>1,'fr','xm'", unlogged);
    row("1,'fr','m'>1,'br','m'", "@1,'fr','xm'>1,'br','m'", unlogged);

    steps("{ keep_columns = ['MAIL', 'i*'] }");
    row(newMail, "t(id,mail) 1,'m'>1,'n'");
    row(newLand, "");
    steps("{ drop_column = 'id' }");
    row(remove, "t(land,mail) 'br','m'>", unlogged);
    steps("{ drop_column = '*' }");
    row(insert, "no_column_left");
    steps("{ drop_column = 'none' }, { rename_column = ['none', 'id'] }, { rename_schema = 's' }");
    row(insert, "@>1,'br','m'");
    steps("{ rename_column = ['mail', 'm'] }, { set_column = 'm', value = 'upper(m)' }, { rename_table = 'u' }");
    row(newMail, "u(id,land,m) 1,'br','M'>1,'br','N'", "u(id,land,m) 1,?,'M'>1,?,'N'");
    row(newLand, "u(id,land,m) 1,'br','M'>1,'fr','M'", "u(id,land,m) 1,'br',?>1,'fr',?");
    steps("{ rename_column = ['mail', 'LAND'] }");
    row(insert, "column_twice");
    steps("{ set_column = 'mail' }");
    row(insert, "@>1,'br',NULL");
    row(newMail, "");
    steps("{ add_column = 'both', value = 'land || mail' }, { drop_column = '*l*' }");
    row(newMail, "t(id,both) 1,'brm'>1,'brn'", unlogged);
    row(remove, "t(id,both) 1,'brm'>", "t(id,both) 1,?>");
    steps("{ add_column = 'k', value = '7' }, { set_column = 'mail', value = 'mail || k' }, { drop_column = 'k' }");
    row(newLand, "@1,'br','m7'>1,'fr','m7'", "@1,'br',?>1,'fr',?");
    steps("{ set_column = 'id', value = 'id + length(land)' }");
    row(remove, "@3,'br','m'>", unlogged);
    steps("{ set_column = 'id', value = 'random()' }");
    row(insert, "key_varies");
    steps("{ function = 'f' }, { function = 'f' }");
    rules += "\n[function.f]\nsteps = [{ set_column = 'id', value = 'id * 3' }]";
    row(insert, "@>9,'br','m'");
}

void RowRulesTest::rulesDecideAndTransform() {
    QFETCH(QString, rules);
    QFETCH(QString, change);
    QTEST(Sieve(rulesFrom(rules)).row(people, change), "withAll");
    QTEST(Sieve(rulesFrom(rules), false).row(people, change), "withKey");
}

void RowRulesTest::rulesTestTagsAndTransactionsDoNotReturn() {
    Sieve sieve(rulesFrom("exclude = [{ tag = 'purge*' }]"));
    sieve.header.tag = "purge 2027";
    QCOMPARE(sieve.row("t(a)", "1>"), "");
    sieve.header.tag = "other";
    sieve.header.path = {"c"};
    QCOMPARE(sieve.row("t(a)", "1>"), "t(a) 1>");
    sieve.header.path = {"c", "b"};
    QCOMPARE(sieve.row("t(a)", "1>"), "");
}

void RowRulesTest::aFilterGoesOnAfterAFailure() {
    Sieve sieve(rulesFrom("include = [{ subset = 'json_array_length(a)' }]"));
    QCOMPARE(sieve.row("t(a)", ">'['"), "expression_failed");
    QCOMPARE(sieve.row("u(b)", ">'[1]'"), "");
    QCOMPARE(sieve.row("t(b, a)", ">1,'[1]'"), "t(b,a) >1,'[1]'");
    QCOMPARE(sieve.row("t(a)", ">'[1]'"), "t(a) >'[1]'");
}

void RowRulesTest::aValueThatVariesHasNoOldOne_data() {
    QTest::addColumn<QString>("expression");
    QTest::addColumn<bool>("varies");
    for (const char* expression :
         {"random()", "CURRENT_TIMESTAMP", "a || datetime('NOW')", "a || date()", "a || strftime('%s')"}) {
        QTest::newRow(expression) << expression << true;
    }
    for (const char* expression : {"date(a)", "date('2027-01-01')", "strftime('%Y', a)", "'now'"}) {
        QTest::newRow(expression) << expression << false;
    }
}

void RowRulesTest::aValueThatVariesHasNoOldOne() {
    QFETCH(QString, expression);
    Sieve sieve(
        rulesFrom(QString(R"(include = [{ transform = [{ add_column = "c", value = "%1" }] }])").arg(expression)));
    const QString outcome = sieve.row("t(a)", "1>");
    QVERIFY2(outcome.startsWith("t(a,c) 1,"), qPrintable(outcome));
    QTEST(outcome.endsWith("?>"), "varies");
}

REDOWEAVE_SUITE(RowRulesTest)
#include "RowRulesTest.moc"
