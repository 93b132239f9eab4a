#include "tests/engine/migrations/Migrating.h"
#include "tests/support/Patience.h"

#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;

/// A table that a SQLite application makes anew is altered at its targets, and a dropped one takes nothing of theirs.
class RebuildTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void theTargetKeepsItsOwnWork_data() { addTimings(); }
    void theTargetKeepsItsOwnWork() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target,
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT, gone TEXT, n TEXT);"
                "INSERT INTO t VALUES (1, 'one', 'x', '10'), (2, NULL, 'y', '20')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine text; UPDATE t SET mine = 'kept'; CREATE INDEX by_mine ON t(mine);"
                 "CREATE VIEW ids AS SELECT id, mine FROM t; INSERT INTO t VALUES (9, 'own', 'z', '90', 'too')");
        migrate(f, timing,
                rebuildOf("t", "id INTEGER PRIMARY KEY, w INT NOT NULL, n INT, name TEXT NOT NULL",
                          "id, 5, n, coalesce(v, 'none')"));
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT id, coalesce(w, 0), n + 1, name, mine FROM t ORDER BY id"),
                 "1,5,11,one,kept 2,5,21,none,kept 9,0,91,own,too");
        QCOMPARE(f.rows(b, "SELECT count(*) FROM ids"), "3");
        f.sql(b, "DROP INDEX by_mine");
        QCOMPARE(
            f.rows(
                b,
                b == "b"
                    ? "SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '_red%'"
                    : "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE '_red%'"),
            "t");
        QVERIFY_THROWS_EXCEPTION(std::exception, f.sql(b, "UPDATE t SET name = NULL"));
    }

    void onlyWhatTheTargetsRowsBreakIsLeftOut_data() {
        QTest::addColumn<QString>("own");
        QTest::addColumn<QString>("kept");
        QTest::addColumn<bool>("strictNamed");
        QTest::newRow("the key") << "(8, 1)"
                                 << "1,0" << false;
        QTest::newRow("the type") << "(8, 'text')"
                                  << "0,1" << true;
        QTest::newRow("both") << "(8, 1), (9, 'text')"
                              << "0,0" << true;
    }
    void onlyWhatTheTargetsRowsBreakIsLeftOut() {
        QFETCH(QString, own);
        Mixed f(m_cluster, "a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY, v INT);" + fill(1, 2, "i"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "INSERT INTO t VALUES " + own.toStdString());
        f.sql("a", "BEGIN; CREATE TABLE x(id INTEGER PRIMARY KEY, v INT UNIQUE) STRICT; INSERT INTO x SELECT * FROM t;"
                   "DROP TABLE t; ALTER TABLE x RENAME TO t; COMMIT");
        QCOMPARE(f.trouble(), "");
        QTEST(f.rows("b", "SELECT sql LIKE '%STRICT%', sql LIKE '%UNIQUE%' FROM sqlite_schema WHERE name = 't'"),
              "kept");
        QTEST(f.remarks().contains("constraint_left_out t STRICT"), "strictNamed");
    }

    void anArchiveKeepsItsRows_data() { addTimings(); }
    void anArchiveKeepsItsRows() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, items + fill(1, 100));
        f.set(b + "_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "DELETE FROM t WHERE id <= 90");
        f.settle();
        migrate(f, timing, rebuildOf("t", "id INTEGER PRIMARY KEY, v TEXT NOT NULL, w INT NOT NULL", "*, 5"));
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*), sum(w) FROM t"), "100,50");

        f.sql("a", "DROP TABLE t");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*) FROM t"), "100");
        QVERIFY(f.remarks().contains("table_left t"));

        f.sql("a", items + fill(1, 2));
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT (SELECT count(*) FROM t), count(*) FROM t_set_aside_1"), "2,100");
    }

    void aRebuildThatChangesNoValueWritesNoRow_data() {
        QTest::addColumn<Timing>("timing");
        QTest::newRow("one transaction") << Timing::OneTransaction;
        QTest::newRow("steps") << Timing::Steps;
        QTest::newRow("a gap") << Timing::Gap;
    }
    void aRebuildThatChangesNoValueWritesNoRow() {
        QFETCH(Timing, timing);
        const int count = timing == Timing::OneTransaction ? 1'000'000 : 2000;
        Mixed f(m_cluster, "a>b a>q", "a", "b q",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v VARCHAR(20));" + fill(1, count));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto storage = [&] {
            return f.rows("b", "SELECT rootpage FROM sqlite_schema WHERE name = 't'") +
                   f.rows("q", "SELECT pg_relation_filenode('t'), max(xmin::text::int8) FROM t");
        };
        const QString before = storage();
        const std::uint64_t messages = f.snapshot().captures.at("a_capture").messages;
        migrate(f, timing,
                rebuildOf("t", "id INTEGER PRIMARY KEY, v VARCHAR(50) NOT NULL CHECK (v <> ''), w TEXT", "*, NULL"));
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.snapshot().captures.at("a_capture").messages - messages, 1U);
        QCOMPARE(storage(), before);
        QCOMPARE(f.difference("SELECT sql FROM sqlite_schema WHERE name = 't'", "a", "b"), "");
    }

    void typesKeysAndEqualRowsFollow_data() { addTimings(); }
    void typesKeysAndEqualRowsFollow() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        Mixed f(m_cluster, "a>" + target, "a", target,
                "CREATE TABLE t(a TEXT, r REAL, u INT); INSERT INTO t VALUES ('same', 1.0, 1), ('same', 1.0, 1), "
                "('other', 2.5, 2)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, timing, rebuildOf("t", "id INTEGER PRIMARY KEY, a TEXT, r TEXT, u INT", "rowid, *"));
        QCOMPARE(f.difference("SELECT id, a, r, u FROM t ORDER BY id", "a", target), "");
        migrate(f, timing, rebuildOf("t", "id INT, a TEXT, r TEXT, u INT NOT NULL PRIMARY KEY", "id, a, r, 10 - id"));
        f.sql("a", "UPDATE t SET id = 1");
        QCOMPARE(f.difference("SELECT id, a, r, u FROM t ORDER BY u", "a", target), "");
        QVERIFY_THROWS_EXCEPTION(std::exception, f.sql(target.toStdString(), "UPDATE t SET u = 1"));
    }

    void aNewDefaultLeavesOldRowsAlone() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "ALTER TABLE t ADD w INT DEFAULT 1");
        QCOMPARE(f.mismatch(), "");
        f.sql("a", "BEGIN; CREATE TABLE n(id INTEGER PRIMARY KEY, v, w INT DEFAULT 2); INSERT INTO n SELECT * FROM t; "
                   "DROP TABLE t; ALTER TABLE n RENAME TO t; COMMIT");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT w FROM t"), "1 1");
    }

    void anArchivesValuesStayUnderTheirNames_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("migration");
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("outcome");
        const auto add = [](const char* name, const QString& migration, const char* query, const char* outcome) {
            for (const char* target : {"b", "q"}) {
                QTest::addRow("%s, %s", name, target) << target << migration << query << outcome;
            }
        };
        const QString rebuild =
            "CREATE TABLE n(%1); INSERT INTO n SELECT * FROM t; DROP TABLE t; ALTER TABLE n RENAME TO t";
        add("renamed among other rows", "DELETE FROM t WHERE id <= 200; ALTER TABLE t RENAME v TO w",
            "SELECT count(w) FROM t", "1000");
        add("renamed while empty", "DELETE FROM t;" + rebuild.arg("id INTEGER PRIMARY KEY, w VARCHAR(9), banned INT"),
            "SELECT count(w) FROM t", "1000");
        add("another table",
            "DROP TABLE t; CREATE TABLE \"city\"(id INTEGER PRIMARY KEY, v TEXT, banned INT); INSERT INTO city VALUES "
            "(1, 'Oslo', NULL)",
            "SELECT (SELECT count(*) FROM t), count(*) FROM city", "1000,1");
        add("another column", "ALTER TABLE t DROP banned; ALTER TABLE t ADD admin INT DEFAULT 0",
            "SELECT sum(admin) FROM t", "0");
        add("a name used again", "ALTER TABLE t RENAME v TO old; ALTER TABLE t ADD v TEXT",
            "SELECT count(old), count(v) FROM t", "1000,0");
        add("all renamed",
            "ALTER TABLE t RENAME v TO w; ALTER TABLE t RENAME banned TO barred; ALTER TABLE t RENAME TO u",
            "SELECT count(w), sum(mine) FROM u", "1000,1000");
        add("a key of text", rebuild.arg("id TEXT PRIMARY KEY, v TEXT, banned INT"),
            "SELECT count(*), sum(mine) FROM t", "1000,1000");
    }
    void anArchivesValuesStayUnderTheirNames() {
        QFETCH(QString, target);
        QFETCH(QString, migration);
        QFETCH(QString, query);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target,
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT, banned INT); WITH RECURSIVE n(i) AS (SELECT 1 UNION "
                "ALL SELECT "
                "i + 1 FROM n WHERE i < 1000) INSERT INTO t SELECT i, 'v' || i, i = 1 FROM n");
        f.set(b + "_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine int; UPDATE t SET mine = 1");
        f.sql("a", "DELETE FROM t WHERE id = 1");
        f.sql("a", "BEGIN;" + migration.toStdString() + "; COMMIT");
        QCOMPARE(f.trouble(), "");
        QTEST(f.rows(b, query.toStdString()), "outcome");
    }

    void theTargetsOwnConstraintsAndViewsOutlastDrops() {
        Mixed f(m_cluster, "a>q", "a", "q",
                "CREATE TABLE t(v TEXT, w TEXT); CREATE TABLE u(v TEXT); CREATE TABLE ours(v TEXT UNIQUE)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "CREATE VIEW whole AS SELECT * FROM t; ALTER TABLE u ADD UNIQUE (v)");
        f.sql("a", "ALTER TABLE t DROP w; DROP TABLE u; DROP TABLE ours; INSERT INTO t VALUES ('x')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT v, to_regclass('u')::text, coalesce(to_regclass('ours')::text, '-') FROM whole"),
                 "x,u,-");
        QVERIFY(f.remarks().contains("column_set_aside t"));
    }

    void aViewThatLosesItsColumnIsNamedAndWorksWhenThatIsBack() {
        Mixed f(m_cluster, "a>b", "a", "b", "CREATE TABLE t(v TEXT, w TEXT); INSERT INTO t VALUES ('x', 'y')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "CREATE VIEW whole AS SELECT * FROM t; CREATE VIEW part AS SELECT w FROM t");
        f.sql("a", "ALTER TABLE t DROP w");
        QCOMPARE(f.trouble(), "");
        QVERIFY(f.remarks().contains("view_lost_column part") && !f.remarks().contains("view_lost_column whole"));
        f.sql("a", "ALTER TABLE t ADD w DEFAULT 'z'");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT count(*) FROM part WHERE w = 'z'"), "1");
    }

    void aTableThatIsRenamedAsideFirstStaysTheSame_data() { addTimings(); }
    void aTableThatIsRenamedAsideFirstStaysTheSame() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine int; UPDATE t SET mine = id");
        migrate(f, timing,
                {"ALTER TABLE t RENAME TO t__old", "CREATE TABLE t(id INTEGER PRIMARY KEY, v NOT NULL)",
                 "INSERT INTO t SELECT * FROM t__old", "DROP TABLE t__old"});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*), sum(mine) FROM t"), "3,6");
    }

    void aGapMayHoldTheEndOfARebuildAndTheNextMigration_data() {
        QTest::addColumn<int>("stepsMined");
        QTest::addColumn<QString>("next");
        QTest::addColumn<QString>("table");
        QTest::newRow("a rename") << 2 << "ALTER TABLE t RENAME TO u"
                                  << "u";
        QTest::newRow("a whole rebuild, and the start of a third")
            << 3
            << "CREATE TABLE new__t(v, id INTEGER PRIMARY KEY); INSERT INTO new__t SELECT v, id FROM t; DROP TABLE t; "
               "ALTER TABLE new__t RENAME TO t; CREATE TABLE new__t(id INTEGER PRIMARY KEY, w TEXT)"
            << "t";
        QTest::newRow("another rebuild") << 3 << "CREATE TABLE new__t(id INTEGER PRIMARY KEY, v TEXT)"
                                         << "t";
    }
    void aGapMayHoldTheEndOfARebuildAndTheNextMigration() {
        QFETCH(int, stepsMined);
        QFETCH(QString, next);
        QFETCH(QString, table);
        Mixed f(m_cluster, "a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE t ADD mine int; UPDATE t SET mine = id");
        const std::vector<std::string> steps = rebuildOf("t", "id INTEGER PRIMARY KEY, v NOT NULL", "*");
        migrate(f, Timing::StepsMinedApart, {steps.begin(), steps.begin() + stepsMined});
        std::vector<std::string> rest(steps.begin() + stepsMined, steps.end());
        rest.push_back(next.toStdString());
        migrate(f, Timing::Gap, rest);
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT count(*), sum(mine) FROM " + table.toStdString()), "3,6");
    }

    void aScratchTableIsKnownAfterAnotherRebuildAndNewNamesForItsColumns() {
        Mixed f(m_cluster, "a>b", "a", "b",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT, w TEXT);" + fill(1, 3, "'v' || i, 'w' || i"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "ALTER TABLE t ADD mine int; UPDATE t SET mine = id");
        const std::vector<std::string> first = rebuildOf("t", "id INTEGER PRIMARY KEY, v TEXT NOT NULL, w TEXT");
        migrate(f, Timing::StepsMinedApart, {first.begin(), first.end() - 1});
        migrate(f, Timing::Gap,
                concatenated(std::vector{first.back()}, rebuildOf("t", "id INTEGER PRIMARY KEY, x TEXT, y TEXT")));
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT x, y, mine FROM t"), "v1,w1,1 v2,w2,2 v3,w3,3");
    }

    void aColumnOfTwoRowsIsKnownByTheOneThatIsUnchanged() {
        Mixed f(
            m_cluster, "a>b", "a", "b",
            "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT, w INT); INSERT INTO t VALUES (0, 'an archived value', 0), "
            "(1, 'the first long value', 1), (2, 'the second long value', 2)");
        f.set("b_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::Steps, {"DELETE FROM t WHERE id = 0"});
        std::vector<std::string> steps = rebuildOf("t", "id INTEGER PRIMARY KEY, w INT, u TEXT", "id, w, v");
        steps.emplace_back("UPDATE t SET u = 'another long value' WHERE id = 2");
        migrate(f, Timing::Gap, steps);
        QCOMPARE(f.rows("b", "SELECT u FROM t WHERE id = 0"), "an archived value");
    }

    void anyScratchTableWillDo_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("steps");
        const QString create = "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT NOT NULL, w INT);";
        for (const char* target : {"b", "q"}) {
            QTest::addRow("TEMP, %s", target) << target
                                              << "CREATE TEMP TABLE x AS SELECT * FROM t; DROP TABLE t;" + create +
                                                     "CREATE INDEX by_v ON t(v); INSERT INTO t SELECT *, 5 FROM x";
            QTest::addRow("renamed aside, %s", target)
                << target << "ALTER TABLE t RENAME TO x;" + create + "INSERT INTO t SELECT *, 5 FROM x; DROP TABLE x";
            QTest::addRow("renamed into place, %s", target)
                << target
                << QString(create).replace(" t(", " x(") +
                       "INSERT INTO x SELECT *, 5 FROM t; DROP TABLE t; ALTER TABLE x RENAME TO t";
        }
    }
    void anyScratchTableWillDo() {
        QFETCH(QString, target);
        QFETCH(QString, steps);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine int; UPDATE t SET mine = id");
        f.sql("a", steps.toStdString());
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*), sum(w), sum(mine) FROM t"), "3,15,6");
    }

    void aScratchTableOfAnyNameIsKnownByItsRows_data() { onlyATableThatIsAllOursIsDropped_data(); }
    void aScratchTableOfAnyNameIsKnownByItsRows() {
        const Timing timing = Timing::StepsMinedApart;
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target, "a", target, items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine int; UPDATE t SET mine = id");
        migrate(f, timing,
                {"CREATE TABLE x(id INTEGER PRIMARY KEY, v TEXT NOT NULL, w INT)", "INSERT INTO x SELECT *, 5 FROM t",
                 "DROP TABLE t", "ALTER TABLE x RENAME TO t"});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*), sum(w), sum(mine) FROM t"), "3,15,6");
        migrate(f, timing,
                {"ALTER TABLE t RENAME TO y", "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT, w INT, z INT)",
                 "INSERT INTO t SELECT *, 7 FROM y", "DROP TABLE y"});
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, "SELECT count(*), sum(z), sum(mine) FROM t"), "3,21,6");
    }

    void aTableThatIsRefreshedFromAnotherIsNoScratchTable() {
        Mixed f(m_cluster, "a>b", "a", "b", items + fill(1, 3));
        f.set("b_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::StepsMinedApart,
                {"CREATE TABLE report(id INTEGER PRIMARY KEY, v NOT NULL)", "INSERT INTO report VALUES (9, 'history')",
                 "BEGIN; DELETE FROM report; INSERT INTO report SELECT * FROM t; COMMIT", "DROP TABLE t"});
        QCOMPARE(f.rows("b", "SELECT (SELECT count(*) FROM t), count(*) FROM report"), "3,4");
    }

    void aSuccessorWithRowsOfItsOwnIsNoScratchTable() {
        Mixed f(m_cluster, "a>b", "a", "b", items + fill(1, 300));
        f.set("b_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        migrate(f, Timing::StepsMinedApart,
                {"CREATE TABLE x(id INTEGER PRIMARY KEY, v NOT NULL)", "INSERT INTO x SELECT * FROM t",
                 "INSERT INTO x VALUES (301, 'kept'), (302, 'stays')", "DELETE FROM x WHERE id = 301", "DROP TABLE t"});
        QCOMPARE(f.rows("b", "SELECT (SELECT count(*) FROM t), count(*) FROM x"), "300,302");
    }

    void aTableThatOnlyLooksLikeAScratchTableIsNotHeldBack() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "CREATE TABLE t2(id INTEGER PRIMARY KEY, v)");
        QVERIFY(QTest::qWaitFor(
            [&] {
                f.sql("a", "INSERT INTO t2(v) VALUES ('more')");
                return f.rows("b", "SELECT count(*) > 0 FROM t2") == "1";
            },
            patience));
    }

    void aTableThatBeginsAgainIsNoRebuild() {
        Mixed f(m_cluster, "a>b", "a", "b", items + fill(1, 100));
        f.set("b_apply", R"(exclude = [{ operations = ["delete"] }])");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", std::string("DROP TABLE t;") + items + "INSERT INTO t VALUES (1, 'another')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("b", "SELECT (SELECT count(*) FROM t), count(*) FROM t_set_aside_1"), "1,100");
    }

    void shopsAreUpgradedOneByOne_data() { addTimings(); }
    void shopsAreUpgradedOneByOne() {
        QFETCH(Timing, timing);
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        Mixed f(m_cluster, "a>" + target + " y>" + target, "a y", target, items + fill(1, 3));
        f.set(b + "_apply", R"(origin_column = "shop")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE t ADD mine int; UPDATE t SET mine = 1");
        migrate(f, timing, rebuildOf("t", "id INTEGER PRIMARY KEY, v, tier INT NOT NULL", "*, 7"));
        f.sql("y", fill(4, 4));
        QCOMPARE(f.trouble(), "");
        const std::string totals = "SELECT shop, count(*), coalesce(sum(tier), 0) FROM t GROUP BY 1 ORDER BY 1";
        QCOMPARE(f.rows(b, totals), "a,3,21 y,4,0");
        for (const std::string& step : rebuildOf("t", "id INTEGER PRIMARY KEY, v, tier INT NOT NULL", "*, 1")) {
            f.sql("y", step);
        }
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows(b, totals), "a,3,21 y,4,4");
        QCOMPARE(f.rows(b, "SELECT sum(mine) FROM t"), "6");
    }

    void onlyATableThatIsAllOursIsDropped_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("SQLite") << "b";
        QTest::newRow("PostgreSQL") << "q";
    }
    void onlyATableThatIsAllOursIsDropped() {
        QFETCH(QString, target);
        const std::string b = target.toStdString();
        std::string creates;
        std::string drops;
        for (const std::string table : {"ours", "theirs", "widened", "indexed", "viewed"}) {
            creates += fmt::format("CREATE TABLE {0}(id INTEGER PRIMARY KEY, v TEXT); INSERT INTO {0} VALUES (1, 'x'); "
                                   "CREATE INDEX by_{0} ON {0}(v);",
                                   table);
            drops += "DROP TABLE " + table + ";";
        }
        Mixed f(m_cluster, "a>" + target, "a", target, creates);
        if (b == "b") {
            createDatabase(f.database(b), "");
        }
        f.sql(b, "CREATE TABLE theirs(id INTEGER PRIMARY KEY, v TEXT)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "ALTER TABLE widened ADD mine int; CREATE INDEX mine ON indexed(v, id); CREATE VIEW view AS SELECT * "
                 "FROM viewed");
        f.sql("a", drops);
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.remarks(), "table_left theirs table_left widened table_left indexed table_left viewed");
        QCOMPARE(f.rows(b, "SELECT count(*) FROM theirs, widened, indexed, view"), "1");
        QVERIFY(f.rows(b, "SELECT * FROM ours").contains("ours"));
    }

    void aQueuedErrorIsRetriedAfterARename_data() { addPairings(); }
    void aQueuedErrorIsRetriedAfterARename() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        const std::string a = source.toStdString();
        const std::string b = target.toStdString();
        Mixed f(m_cluster, source + ">" + target, source, target, "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT)");
        f.set(b + "_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql(b, "INSERT INTO t VALUES (1, 'in the way')");
        f.sql(a, "INSERT INTO t VALUES (1, 'one')");
        f.settle();
        f.sql(a, "ALTER TABLE t RENAME v TO w");
        f.sql(a, "ALTER TABLE t RENAME TO u");
        f.settle();
        f.sql(b, "DELETE FROM u");
        QCOMPARE(f.retryErrors(), 0U);
        QCOMPARE(f.difference("SELECT id, w FROM u", a, target), "");
    }
};

REDOWEAVE_SUITE(RebuildTest)
#include "RebuildTest.moc"
