#include "engine/base/SqlText.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/topology/Spelling.h"
#include "tests/engine/rules/Sieve.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// The word "origin" stands for an apply's origin column.
std::vector<TransformStep> stepsFrom(const QString& list) {
    const ElementRules rules = list == "origin" ? originColumnRule({.originColumn = "shop"}, "a")
                                                : rulesFrom("include = [{ transform = [" + list + "] }]");
    return rules.include->front().transform;
}

/// A statement without the spacing and quoting that do not matter.
QString bare(const std::string& statement) {
    std::vector<std::string> words;
    for (const std::string_view token : sql::tokensOf(statement)) {
        words.push_back(token.starts_with('\'') ? std::string(token) : sql::unquoted(token));
    }
    return QString::fromStdString(joined(words, " "));
}

SchemaObject objectOn(const SchemaObject& table, ObjectType type, const std::string& name, const std::string& sql) {
    return {type,
            name,
            type == ObjectType::View ? name : table.name,
            sql,
            type == ObjectType::View ? std::vector<Column>() : table.columns,
            {},
            {table.name}};
}

} // namespace

class SchemaRulesTest : public QObject {
    Q_OBJECT

private slots:
    void aTransformedTableRunsAndIsWhatItSays_data();
    void aTransformedTableRunsAndIsWhatItSays();
    void indexesFollowTheirColumns_data();
    void indexesFollowTheirColumns();
    void knowsATypeFromMore();
    void alterations_data();
    void alterations();
    void whatIsCreated_data();
    void whatIsCreated();
    void knowsWhenRulesAdmitMore_data();
    void knowsWhenRulesAdmitMore();
    void followsNamesAndStoresRules();
};

void SchemaRulesTest::aTransformedTableRunsAndIsWhatItSays_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<QString>("steps");
    QTest::addColumn<QString>("after");
    const auto row = [](const char* before, const char* steps, const char* after) {
        QTest::addRow("%s: %s", before, steps) << before << steps << after;
    };
    const char* dropB = "{ drop_column = 'b' }";
    const char* setB = "{ set_column = 'b' }";
    const char* renameB = "{ rename_column = ['b', 'group'] }";
    row("t(a INTEGER PRIMARY KEY AUTOINCREMENT, b UNIQUE)", dropB, "t(a INTEGER PRIMARY KEY AUTOINCREMENT)");
    row("t(a, b, PRIMARY KEY (a, b)) WITHOUT ROWID", dropB, "t(a)");
    row("t(a, b, UNIQUE (a, 'b'))", dropB, "t(a)");
    row("t(a INT PRIMARY KEY, b ANY) STRICT, WITHOUT ROWID", dropB, "t(a INT PRIMARY KEY) WITHOUT ROWID, STRICT");
    row("t(a CONSTRAINT x CHECK (a < b) CONSTRAINT y NOT NULL, b, CONSTRAINT z CHECK (b) CHECK (a IN ('b')))", dropB,
        "t(a CONSTRAINT y NOT NULL, CHECK (a IN ('b')))");
    row("t(a, b, h AS (g + 1), g GENERATED ALWAYS AS (b) STORED, k AS (a || 'b'))", dropB, "t(a, k AS (a || 'b'))");
    row("t(a CHECK (date(a)), date, g DATE AS (date(a)))", "{ drop_column = 'date' }",
        "t(a CHECK (date(a)), g DATE AS (date(a)))");
    row("t(a REFERENCES p(b), b, FOREIGN KEY (a, b) REFERENCES q)", dropB, "t(a REFERENCES p(b))");
    row("t( -- one, (two\n a /* b, */ DEFAULT ',' , b -- last\n)", dropB, "t(a DEFAULT ',')");
    row("t(a, b NOT NULL UNIQUE CHECK (b))", setB, "t(a, b NOT NULL UNIQUE)");
    row("t(a PRIMARY KEY, b TEXT NOT NULL ON CONFLICT FAIL UNIQUE COLLATE NOCASE DEFAULT NULL CHECK (b))", setB,
        "t(a PRIMARY KEY, b TEXT COLLATE NOCASE DEFAULT NULL)");
    row("t(a, b REFERENCES p ON DELETE SET DEFAULT NOT NULL DEFAULT 1)", setB, "t(a, b DEFAULT 1)");
    row("t(a REFERENCES p ON DELETE SET DEFAULT CHECK (b), b)", dropB, "t(a REFERENCES p ON DELETE SET DEFAULT)");
    row("t(a, always NOT NULL)", "{ set_column = 'always' }", "t(a, always)");
    row("t(a, b, g AS (lower(b)) NOT NULL UNIQUE)", setB, "t(a, b, g AS (lower(b)))");
    row("t(b INTEGER PRIMARY KEY, a)", "{ set_column = 'b', value = 'b + 9' }", "t(b INTEGER PRIMARY KEY, a)");
    row("t(a CHECK (t.b > 0), [b], g AS (b), PRIMARY KEY (b))", renameB,
        "t(a CHECK (t.group > 0), group, g AS (group), PRIMARY KEY (group))");
    row("t(a INT, b TEXT)",
        "{ rename_column = ['a', 'x'] }, { rename_column = ['b', 'a'] }, { rename_column = ['x', 'b'] }",
        "t(b INT, a TEXT)");
    row("t(a PRIMARY KEY, b REFERENCES t(a))", "{ rename_table = 'select' }",
        "select(a PRIMARY KEY, b REFERENCES select(a))");
    row("\"my (\"\"t\"(`check`, 'b')", "{ rename_table = '店' }, { drop_column = 'b' }", "店(check)");
    row("t(a, PRIMARY KEY (a))", "{ add_column = 'n', type = 'DECIMAL(9, 2)' }",
        "t(a, n DECIMAL(9, 2), PRIMARY KEY (a))");
    row("t(a INT) STRICT", "{ add_column = 'n' }", "t(a INT, n ANY) STRICT");
    row("t(a INT) STRICT", "{ add_column = 'n', type = 'DATE' }", "t(a INT, n DATE)");
    row("t(b PRIMARY KEY) WITHOUT ROWID", "{ add_column = 'n', value = 'b' }, { drop_column = 'b' }", "t(n)");
    row("t(a INTEGER PRIMARY KEY AUTOINCREMENT, b CONSTRAINT u UNIQUE, c CONSTRAINT f REFERENCES p(x) ON DELETE "
        "CASCADE)",
        "origin",
        "t(a INTEGER, b, c, shop TEXT NOT NULL, PRIMARY KEY (shop, a), UNIQUE (shop, b), FOREIGN KEY (shop, c) "
        "REFERENCES p(shop, x) ON DELETE CASCADE)");
    row("t(a INTEGER, PRIMARY KEY (a AUTOINCREMENT))", "origin",
        "t(a INTEGER, shop TEXT NOT NULL, PRIMARY KEY (shop, a))");
    row("t(a INT, b INT CHECK (abs(b)), CONSTRAINT k PRIMARY KEY (b DESC, a)) WITHOUT ROWID, STRICT", "origin",
        "t(a INT, b INT CHECK (abs(b)), shop TEXT NOT NULL, CONSTRAINT k PRIMARY KEY (shop, b DESC, a)) WITHOUT ROWID, "
        "STRICT");
    row("t(a)", "origin", "t(a, shop TEXT NOT NULL)");
}

void SchemaRulesTest::aTransformedTableRunsAndIsWhatItSays() {
    QFETCH(QString, before);
    QFETCH(QString, steps);
    QFETCH(QString, after);
    const SchemaObject table = tableFrom(before);
    const SchemaObject result = transformedTable(table, stepsFrom(steps));
    QCOMPARE(bare(result.sql), bare("CREATE TABLE " + after.toStdString()));

    const SchemaObject real = tableFrom(QString::fromStdString(result.sql).remove("CREATE TABLE "));
    QCOMPARE(result.name, real.name);
    QCOMPARE(namesOf(result.columns), namesOf(real.columns));
    QCOMPARE(result.key, real.key);
    Evaluator evaluator;
    const RowTransform rows(evaluator, shapeOf(table), stepsFrom(steps));
    QCOMPARE(rows.shape().columns(), shapeOf(real).columns());
    QCOMPARE(rows.shape().key(), shapeOf(real).key());
}

void SchemaRulesTest::indexesFollowTheirColumns_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<QString>("steps");
    QTest::addColumn<QString>("after");
    const auto row = [](const char* before, const char* steps, const char* after) {
        QTest::addRow("%s: %s", before, steps) << before << steps << after;
    };
    for (const char* index :
         {"INDEX i ON t(a, b)", "INDEX i ON t(lower([b]))", "INDEX i ON t(a) WHERE b", "INDEX i ON t(g)"}) {
        row(index, "{ drop_column = 'b' }", "");
    }
    row("INDEX i ON t(a) WHERE a = 'b'", "{ drop_column = 'b' }", "INDEX i ON t(a) WHERE a = 'b'");
    row("UNIQUE INDEX i ON t(lower(b) DESC) WHERE b > a", "{ rename_column = ['b', 'c'] }",
        "UNIQUE INDEX i ON t(lower(c) DESC) WHERE c > a");
    row("UNIQUE INDEX i ON t(b)", "{ set_column = 'b' }", "INDEX i ON t(b)");
    row("UNIQUE INDEX i ON t(g)", "{ set_column = 'b' }", "INDEX i ON t(g)");
    row("UNIQUE INDEX i ON t(a)", "{ rename_table = 'u' }", "UNIQUE INDEX u_i ON u(a)");
    row("UNIQUE INDEX i ON t(lower(a)) WHERE (b)", "origin", "UNIQUE INDEX i ON t(shop, lower(a)) WHERE (b)");
    row("INDEX i ON t(a)", "origin", "INDEX i ON t(a)");
}

void SchemaRulesTest::indexesFollowTheirColumns() {
    QFETCH(QString, before);
    QFETCH(QString, steps);
    QFETCH(QString, after);
    const SchemaObject table = tableFrom("t(a, b, g AS (b + 1))");
    const auto index =
        transformedIndex(objectOn(table, ObjectType::Index, "i", "CREATE " + before.toStdString()), stepsFrom(steps));
    QCOMPARE(index ? bare(index->sql).remove("CREATE ") : "", bare(after.toStdString()));
    if (index) {
        sql::Database database;
        database.execute(transformedTable(table, stepsFrom(steps)).sql + ";" + index->sql);
        QCOMPARE(database.text("SELECT name || tbl_name FROM sqlite_schema WHERE type = 'index'"),
                 index->name + index->table);
    }
}

void SchemaRulesTest::knowsATypeFromMore() {
    for (const char* type : {"", "text", "DOUBLE  PRECISION", "DECIMAL(10, 2)", "TIMESTAMP WITH TIME ZONE"}) {
        QVERIFY2(isColumnType(type), type);
    }
    for (const char* type :
         {"TEXT NOT NULL", "INT, d", "INT); DROP TABLE t; --", "INT) --", "AS (1)", "'a'", "VARCHAR(", "5"}) {
        QVERIFY2(!isColumnType(type), type);
    }
}

void SchemaRulesTest::alterations_data() {
    QTest::addColumn<QString>("rules");
    QTest::addColumn<QString>("after");
    QTest::addColumn<QString>("outcome");
    const auto row = [](const QString& rules, const char* after, const char* outcome) {
        QTest::addRow("%s: %s", qPrintable(rules), after) << rules << after << outcome;
    };
    const auto steps = [](const QString& list) { return "include = [{ transform = [" + list + "] }]"; };
    row("include = [{ table = 't' }]", "t(a, b, c)", "alter t(a,b,c)");
    row("include = [{ table = 't' }]", "u(a, b)", "drop t");
    row("include = [{ table = 'u' }]", "u(a, b)", "copy u");
    row("include = [{ table = 'v' }]", "u(a, b)", "");
    row("exclude = [{ operations = ['ddl'] }]", "t(a, b, c)", "");
    row("include = [{ subset = 'c > 0' }]", "t(a, b, c)", "copy t");
    row("include = [{ subset = 'a > 0' }]", "t(a, b, c)", "alter t(a,b,c)");
    row(steps("{ keep_columns = ['a'] }"), "t(a, b, c)", "");
    row(steps("{ add_column = 'n' }, { rename_table = 'x' }"), "t(a, b, c)", "alter x(a,b,c,n)");
    row(steps("{ rename_table = 'x' }"), "u(a, b)", "alter x(a,b)");
    row(steps("{ set_column = 'c', value = '1' }"), "t(a, b, c)", "alter t(a,b,c)");
    row(steps("{ set_column = 'b' }"), "t(a, c)", "ruled_column_renamed");
    row(steps("{ drop_column = 'b' }"), "t(a, c)", "ruled_column_renamed");
    row(steps("{ drop_column = 'b*' }, { drop_column = 'c' }"), "t(a, c)", "");
    row(steps("{ drop_column = 'a' }"), "t(a, c)", "alter t(c)");
}

void SchemaRulesTest::alterations() {
    QFETCH(QString, rules);
    QFETCH(QString, after);
    SchemaChange change{tableFrom("t(a, b)"), tableFrom(after), {0, 1}};
    change.columnSources.resize(change.after->columns.size());
    Sieve sieve(rulesFrom(rules));
    QTEST(sieve.pass(change), "outcome");
    for (const SchemaChange& outcome : sieve.schemaChanges) {
        for (std::size_t i = 0; i < outcome.columnSources.size(); ++i) {
            const std::string& name = outcome.after->columns[i].name;
            const std::optional<std::size_t> source = outcome.columnSources[i];
            const char* ofC = after == "t(a, c)" ? "b" : "";
            QCOMPARE(source ? outcome.before->columns[*source].name : "", name == "c" ? ofC : name);
        }
    }
}

void SchemaRulesTest::whatIsCreated_data() {
    QTest::addColumn<QString>("rules");
    QTest::addColumn<bool>("copy");
    QTest::addColumn<QString>("created");
    const auto row = [](const char* rules, const char* inCopy, const char* later = nullptr) {
        QTest::addRow("%s, in a copy", rules) << rules << true << inCopy;
        QTest::addRow("%s, later", rules) << rules << false << (later != nullptr ? later : inCopy);
    };
    row("include = [{}]", "t i v g f f_data");
    row("exclude = [{ table = 't' }]", "f f_data");
    row("include = [{ table = 't' }]", "t i g");
    row("include = [{ table = 'f' }]", "f f_data");
    row("include = [{ table = 't', operations = ['insert'] }]", "t i g", "");
    row("exclude = [{ operations = ['delete'] }, { when = 'new.a' }]", "t i v g f f_data");
    row("exclude = [{ table = 'f', operations = ['delete'] }]", "t i v g");
    row("include = [{ transform = [{ drop_column = 'a' }] }]", "t");
    row("include = [{ table = 't', transform = [{ set_column = 'b' }] }, {}]", "t i v g f f_data");
    row("include = [{ table = 't', subset = 'a', transform = [{ rename_table = 'u' }] }, { table = 't' }]",
        "u t u_i i g");
}

void SchemaRulesTest::whatIsCreated() {
    QFETCH(QString, rules);
    QFETCH(bool, copy);
    const SchemaObject table = tableFrom("t(a, b)");
    SchemaObject shadow = tableFrom("f_data(id INTEGER PRIMARY KEY, block)");
    shadow.owner = "f";
    Sieve sieve(rulesFrom(rules));
    sieve.header.copied = copy;
    QStringList created;
    for (const SchemaObject& object :
         {table, objectOn(table, ObjectType::Index, "i", "CREATE INDEX i ON t(a)"),
          objectOn(table, ObjectType::View, "v", "CREATE VIEW v AS SELECT a FROM t"),
          objectOn(table, ObjectType::Trigger, "g", "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT new.a; END"),
          SchemaObject{ObjectType::VirtualTable, "f", "f", "CREATE VIRTUAL TABLE f USING fts5(x)"}, shadow}) {
        created << sieve.pass(SchemaChange{std::nullopt, object}).remove("create ").split("; ", Qt::SkipEmptyParts);
    }
    QTEST(created.join(' '), "created");
}

void SchemaRulesTest::knowsWhenRulesAdmitMore_data() {
    QTest::addColumn<QString>("less");
    QTest::addColumn<QString>("more");
    QTest::addColumn<bool>("differ");
    // A bar parts the elements of a route.
    const auto row = [](const char* less, const char* more, bool differ = true) {
        QTest::addRow("%s, then %s", less, more) << less << more << differ;
    };
    row("include = []", "");
    row("exclude = [{ table = 't' }]", "include = [{ subset = 'a' }]");
    row("include = [{ subset = 'a' }]", "");
    row("include = [{ subset = 'a' }]", "include = [{ subset = 'a' }, { subset = 'b' }]");
    row("exclude = [{ when = 'new.a' }, { when = 'new.b' }]", "exclude = [{ when = 'new.b' }]");
    row("include = [{ transform = [{ drop_column = 'a' }] }]", "");
    row("include = [{ subset = 'a', transform = [{ drop_column = 'b' }] }, {}]", "include = [{}]");
    row("include = [{ subset = 'a' }]|include = [{ subset = 'b' }]", "include = [{ subset = 'b' }]");
    row("include = [{ transform = [{ rename_table = 'u' }] }]|exclude = [{ table = 'u' }]",
        "include = [{ transform = [{ rename_table = 'u' }] }]");
    row("include = [{ subset = 'a', transform = [{ rename_table = 'u' }] }, {}]|include = []",
        "include = [{ subset = 'a', transform = [{ rename_table = 'u' }] }, {}]|include = [{ table = 'u' }]");
    row("include = [{ table = 't' }]", "include = [{ table = 't' }, { table = 'u' }]", false);
    row("exclude = [{ operations = ['delete'] }]", "", false);
    row("include = [{ subset = 'a' }]|", "|include = [{ subset = 'a' }]", false);
    row("include = [{ subset = 'a' }, { subset = 'b' }]", "include = [{ subset = 'b' }, { subset = 'a' }]", false);
}

void SchemaRulesTest::knowsWhenRulesAdmitMore() {
    QFETCH(QString, less);
    QFETCH(QString, more);
    const auto routeOf = [](const QString& text) {
        std::vector<ElementRules> route;
        for (const QString& keys : text.split('|')) {
            route.push_back(rulesFrom(keys));
        }
        return route;
    };
    QTEST(admitsMore(routeOf(less), routeOf(more), "a", TableName::plain("t")), "differ");
    QVERIFY(!admitsMore(routeOf(more), routeOf(less), "a", TableName::plain("t")));
    QVERIFY(!admitsMore(routeOf(less), routeOf(less), "a", TableName::plain("t")));
    QVERIFY(!admitsMore(routeOf(more), routeOf(more), "a", TableName::plain("t")));
}

void SchemaRulesTest::followsNamesAndStoresRules() {
    std::vector route{
        rulesFrom("include = [{ origin = 'a', subset = 'x', transform = [{ rename_table = 'u' }] }, {}]"),
        rulesFrom("include = [{ table = 'U', transform = [{ rename_table = 'v' }] }]\nexclude = [{ tag = '' }]")};
    route.back().element = "q";
    QCOMPARE(joined(namesAfter(route, "a", TableName::plain("t"))), "v");
    QCOMPARE(joined(namesAfter(route, "b", TableName::plain("t"))), "");
    QCOMPARE(Sieve(route.front()).pass(CounterChange{CounterType::Sequence, "t", 1, 2}), "counter u; counter t");
    QVERIFY(parseRules(formatRules(route)) == route);
}

REDOWEAVE_SUITE(SchemaRulesTest)
#include "SchemaRulesTest.moc"
