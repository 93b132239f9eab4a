// Cut-overs from SQLite. PostgresMoveTest has those between two servers.

#include "engine/runtime/move/CutOver.h"
#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

class PostgresCutOverTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    /// The code and the arguments of each finding that is no remark.
    static QString prepare(Mixed& f) {
        QStringList lines;
        for (const Notice& finding :
             cutOver(f.engine(), f.topology, {.apply = "q_apply", .prepare = true}, [](CutOverStep, const auto&) {
             }).findings) {
            if (finding.nature() != Nature::Remark) {
                lines << QString::fromStdString(fmt::format("{} {}", finding.code, fmt::join(finding.arguments, "|")));
            }
        }
        return lines.join('\n');
    }

    static bool takes(const Mixed& f, const std::string& node, const std::string& statement) {
        try {
            f.sql(node, statement);
            return true;
        } catch (const std::exception&) {
            return false;
        }
    }

private slots:
    /// SQLite itself is the judge of each translation.
    void viewsGiveWhatTheyGiveInSqlite() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, n INT, r REAL, s TEXT, blind TEXT COLLATE NOCASE, flag BOOLEAN, day DATE, at DATETIME, doc JSON, b BLOB);
            INSERT INTO t VALUES (1, 7, 2.5, 'Ab_c', 'FOX', 1, '2024-02-29', '2024-02-29 23:59:58', '{"a": {"b": ["x"]}, "n": 7, "yes": true}', x'00ff'),
                (2, -7, -0.5, ' é%É ', 'fox', 0, '1999-12-31', '1970-01-01 00:00:01', '[]', x''), (3, 0, 0.25, '', 'Émile', NULL, NULL, NULL, NULL, NULL),
                (4, NULL, NULL, NULL, NULL, 1, '2024-03-01', '2024-03-01 00:00:00', '{}', x'01');
            CREATE TABLE "Odd One"(id INTEGER PRIMARY KEY, n INT, note TEXT); INSERT INTO "Odd One" VALUES (1, 7, 'x'), (2, 7, NULL), (5, 1, 'y'))");
        const std::vector<std::string> expressions{
            "n / 2",
            "n % 3",
            "7 / n",
            "-n * 2 + 1",
            "abs(n)",
            "1 << 2 | n & 1",
            "0x10 + 1e0 > n",
            "r * 2 > .5",
            "CAST(r AS INTEGER)",
            "CAST(round(r) AS INT)",
            "flag + 1",
            "NOT flag",
            "flag = 1",
            "flag IS TRUE",
            "flag IN (0, 1)",
            "n AND flag OR id = 3",
            "NOT n = 7",
            "n IS NOT 7",
            "n NOTNULL",
            "n NOT BETWEEN 0 AND 7",
            "n NOT IN (7, 0)",
            "n = '7'",
            "s < 'a'",
            "s || n",
            "length(s)",
            "length(b)",
            "lower(s)",
            "upper(s)",
            "trim(s)",
            "rtrim(s, 'c')",
            "substr(s, 2, 2)",
            "replace(s, 'b', 'bb')",
            "instr(s, 'c')",
            "hex(b)",
            "b = x'00FF'",
            "s LIKE 'a%'",
            "s LIKE '%é_é%'",
            "s NOT LIKE '%!_%' ESCAPE '!'",
            "s GLOB '[A-Z]?_*'",
            "s GLOB 'a*'",
            "blind = 'Fox'",
            "blind = 'émile'",
            "blind IN ('fOX')",
            "s = 'AB_C' COLLATE NOCASE",
            "coalesce(n, flag, 9)",
            "ifnull(s, 'none')",
            "nullif(n, 7)",
            "iif(n, 'y', 'n')",
            "max(n, 1)",
            "CASE n WHEN 7 THEN 'seven' WHEN 0 THEN s END",
            "CASE WHEN r > 0 THEN 1 ELSE flag END",
            "typeof(n)",
            "day > '2000-01-01'",
            "at >= day",
            "day <> ''",
            "date(at) = day",
            "strftime('%Y/%m', day)",
            "strftime('%s', at) + 0",
            "cast((julianday('2023-12-31 08:10:07') - julianday('2024-01-01')) * 86400 AS integer)",
            "strftime('%M:%f', '2024-01-31 23:59:59.999999')",
            "date(at, '+1 day') || ''",
            "datetime(at, 'start of month') || ''",
            "at < datetime('now')",
            "CAST(julianday(day) AS INT)",
            "json_extract(doc, '$.a.b[0]')",
            "json_extract(doc, '$.n') > 50",
            "doc ->> 'n' IN (7, 'x')",
            "json_extract(doc, '$.yes') = 1",
            "doc ->> '$.a.b[0]' > 3",
            "86400 * 1000 * 365",
            "(SELECT count(*) FROM [Odd One] o WHERE o.n = t.n)",
            "id IN (SELECT id FROM `odd one`)",
            "NOT EXISTS (SELECT 1 FROM \"Odd One\" WHERE id = t.id)"};
        std::vector<std::string> queries = mapEach(expressions, [](const std::string& each) {
            return "SELECT id, (" + each + ") || '' AS v FROM t ORDER BY id";
        });
        appendAll(queries, {"SELECT n FROM t ORDER BY n", "SELECT n AS m FROM t ORDER BY m DESC LIMIT 2 OFFSET 1",
                            "SELECT * FROM [Odd One] a JOIN [Odd One] b USING (n) ORDER BY 1, 4",
                            R"(SELECT t.id, o.* FROM t LEFT OUTER JOIN [Odd One] AS o ON o.id = t.id, (SELECT 1 AS one)
                WHERE one ORDER BY t.id)",
                            R"(SELECT n, count(*), sum(id) / 2 half, max(note), group_concat(DISTINCT n) FROM [Odd One]
                GROUP BY n HAVING half > 0 ORDER BY 1)",
                            "SELECT DISTINCT n FROM [Odd One] UNION SELECT id FROM t INTERSECT SELECT 1 ORDER BY n",
                            "SELECT v FROM v0 WHERE id = 1", "SELECT id FROM t ORDER BY id LIMIT 1, 2"});
        for (std::size_t i = 0; i < queries.size(); ++i) {
            f.sql("a", fmt::format("CREATE VIEW v{} AS {}", i, queries[i]));
        }
        f.start();
        QCOMPARE(prepare(f), "");
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const std::string query = fmt::format("SELECT * FROM v{}", i);
            QVERIFY2(f.rows("q", query) == f.rows("a", query),
                     qPrintable(queries[i].c_str() + (": " + f.rows("q", query) + " against " + f.rows("a", query))));
        }
    }

    /// SQLite compares the texts, so a time at the boundary falls on a side that depends on both spellings.
    void aComparisonOfTimesGivesTheSameRowsOrIsListed() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE t(id INTEGER PRIMARY KEY, day DATE, short DATETIME, plain DATETIME, milli DATETIME, micro DATETIME, iso DATETIME, mixed DATETIME, zoned DATETIME);
            CREATE TABLE later(at DATETIME, due DATE, CHECK (at > due)); CREATE TABLE noon(at DATETIME); INSERT INTO noon VALUES ('2024-01-10 10:15:07');
            CREATE VIEW january AS SELECT at FROM noon WHERE at BETWEEN '2024-01-01' AND '2024-01-31' AND at <= (SELECT max(at) FROM noon);
            INSERT INTO t VALUES
                (1, '2024-01-31', '2024-01-31', '2024-01-31 00:00:00', '2024-01-31 00:00:00.000', '2024-01-31 00:00:00', '2024-01-31T00:00:00Z', '2024-01-31T00:00:00', '2024-01-31 01:00:00+02:00'),
                (2, '2024-01-31', '2024-02-01', '2024-01-31 12:00:00', '2024-01-31 12:00:00.500', '2024-01-31 12:00:00.500000', '2024-01-31T03:00:00Z', '2024-01-31 12:00:00', '2024-01-30 23:30:00+00:00'),
                (3, '2024-01-30', '2024-01-30', '2024-01-30 23:59:59', '2024-01-30 23:59:59.999', '2024-01-30 23:59:59.999999', '2024-01-30T23:59:59Z', '2024-01-31', NULL))");
        const std::vector<std::string> columns{"day", "short", "plain", "milli", "micro", "iso", "mixed", "zoned"};
        std::vector<std::string> queries;
        for (const std::string& column : columns) {
            for (const char* other : {"'2024-01-31'", "'2024-01-31 00:00:00'", "'2024-01-31 12:00'", "day", "plain",
                                      "datetime(micro)", "coalesce(short, milli)"}) {
                for (const char* operation : {"<", "<=", "=", ">=", ">"}) {
                    queries.push_back(fmt::format("id FROM t WHERE {} {} {} ORDER BY id", column, operation, other));
                }
            }
            queries.push_back(fmt::format("id FROM t ORDER BY {}, id", column));
            queries.push_back(fmt::format("count(DISTINCT {}) FROM t", column));
            queries.push_back(fmt::format("id FROM t WHERE {} IN ('2024-01-31') ORDER BY id", column));
            queries.push_back(fmt::format("count(*) FROM (SELECT {} FROM t UNION SELECT plain FROM t)", column));
        }
        for (std::size_t i = 0; i < queries.size(); ++i) {
            f.sql("a", fmt::format("CREATE VIEW v{} AS SELECT {}", i, queries[i]));
        }
        f.start();
        const QString findings = prepare(f);
        std::set<std::string> listed;
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const std::string query = fmt::format("SELECT * FROM v{}", i);
            if (findings.contains(QString("VIEW v%1|").arg(i))) {
                listed.insert(queries[i]);
            } else {
                QVERIFY2(f.rows("q", query) == f.rows("a", query), queries[i].c_str());
            }
        }
        QVERIFY(takes(f, "q", "INSERT INTO later VALUES ('2024-01-31 00:00:00', '2024-01-31')"));
        QCOMPARE(f.rows("q", "INSERT INTO noon VALUES ('2024-01-31 00:00:00'); SELECT count(*) FROM january"), "1");
        for (const char* usual : {"milli <= '2024-01-31'", "iso > '2024-01-31'", "mixed >= '2024-01-31'", "day < plain",
                                  "micro = datetime(micro)", "plain > day"}) {
            QVERIFY2(!listed.contains(fmt::format("id FROM t WHERE {} ORDER BY id", usual)), usual);
        }
    }

    void whatWouldMeanSomethingElseIsNotTranslated() {
        Mixed f(m_cluster, "a>q", "a", "q",
                R"(CREATE TABLE t(id INTEGER PRIMARY KEY, d DECIMAL, r REAL, doc JSON, day DATE, mixed INT, loose);
            INSERT INTO t VALUES (1, 7, 2, '{}', '2024-01-01', 'none', 5), (2, 7, 2, '{}', NULL, 1, 'n/a'))");
        const std::array queries{"d / 2 FROM t",
                                 "r || ' kg' FROM t",
                                 "doc LIKE '%:1%' FROM t",
                                 "max(doc ->> 'n') FROM t",
                                 "id FROM t ORDER BY doc ->> 'n'",
                                 "strftime('%Y', day) = 2024 FROM t",
                                 "mixed > 5 FROM t",
                                 "loose > 7 FROM t",
                                 "typeof(loose) FROM t",
                                 "strftime('%s', day) > 5 FROM t",
                                 "max(strftime('%s', day)) FROM t",
                                 "strftime('%Y', day) IN (2024) FROM t",
                                 "day FROM t UNION ALL SELECT '2024-01-31 10:00:00'",
                                 "coalesce(day, '2024-01-31 10:00:00') FROM t"};
        for (std::size_t i = 0; i < queries.size(); ++i) {
            f.sql("a", fmt::format("CREATE VIEW v{} AS SELECT {}", i, queries.at(i)));
        }
        f.start();
        QCOMPARE(prepare(f).count("object_not_translated VIEW"), std::ssize(queries));
    }

    void aMigrationAfterThePreparationIsNotHeldUpByIt() {
        Mixed f(m_cluster, "a>q", "a", "q",
                R"(CREATE TABLE t(id INTEGER PRIMARY KEY, n INT CHECK (n > 0), CONSTRAINT once UNIQUE (n));
            CREATE VIEW v AS SELECT 1 AS x; CREATE VIEW w AS SELECT x FROM v; INSERT INTO t VALUES (1, 1))");
        f.start();
        QCOMPARE(prepare(f), "");
        f.sql(
            "a",
            R"(DROP VIEW w; DROP VIEW v; BEGIN; CREATE TABLE new_t(id INTEGER PRIMARY KEY, n INT CHECK (n >= 0), CONSTRAINT once UNIQUE (n));
            INSERT INTO new_t SELECT * FROM t; DROP TABLE t; ALTER TABLE new_t RENAME TO t; COMMIT; INSERT INTO t VALUES (2, 0);
            CREATE VIEW v AS SELECT 2 AS x; CREATE VIEW w AS SELECT x FROM v)");
        QCOMPARE(prepare(f), "");
        f.sql("a", "ALTER TABLE t RENAME TO u");
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "SELECT conname, (TABLE w) FROM pg_constraint WHERE conrelid = 'u'::regclass AND contype "
                             "IN ('c', 'u') ORDER BY 1"),
                 "once,2 u_n_check,2");
    }

    void thePreparationNeverStopsARow_data() {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("later");
        QTest::addColumn<QString>("found");
        const auto add = [](const char* name, const char* schema, const char* later, const char* found = "") {
            QTest::newRow(name) << schema << later << found;
        };
        add("a misfit under a check", "t(id INTEGER PRIMARY KEY, s DATETIME, e DATETIME, CHECK (e >= s))",
            "INSERT INTO t(e) VALUES ('2024-01-01 00:00:00.123456789')",
            "object_not_translated CONSTRAINT t t_e_s_check|e / s");
        add("NULL in a parent's key", "t(id TEXT PRIMARY KEY); CREATE TABLE c(t TEXT PRIMARY KEY REFERENCES t)",
            "INSERT INTO t VALUES (NULL)");
        add("a long case-blind value", "t(id INTEGER PRIMARY KEY, u TEXT COLLATE NOCASE UNIQUE)",
            "INSERT INTO t(u) VALUES (hex(randomblob(4000)))");
        add("a long value in a partial index",
            "t(id INTEGER PRIMARY KEY, u TEXT); CREATE INDEX part ON t(u) WHERE id > 0",
            "INSERT INTO t(u) VALUES (hex(randomblob(4000)))");
        add("a dropped column", "t(id INTEGER PRIMARY KEY, gone INT); CREATE VIEW v AS SELECT * FROM t",
            "ALTER TABLE t DROP gone; INSERT INTO t DEFAULT VALUES");
        add("a renamed column", "t(id INTEGER PRIMARY KEY, q INT, g INT AS (q * 2)); CREATE VIEW v AS SELECT * FROM t",
            "ALTER TABLE t RENAME q TO amount; INSERT INTO t(amount) VALUES (2)");
        add("a reference with no type", "t(id INTEGER PRIMARY KEY, up REFERENCES t)", "INSERT INTO t VALUES (1, 1)");
    }
    void thePreparationNeverStopsARow() {
        QFETCH(QString, schema);
        QFETCH(QString, later);
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE " + schema.toStdString());
        f.start();
        QCOMPARE(prepare(f), "");
        f.sql("a", later.toStdString());
        QTEST(prepare(f), "found");
        QCOMPARE(f.rows("q", "SELECT * FROM t"), f.rows("a", "SELECT * FROM t"));
    }

    void blobsAmongOtherValuesArriveInACopyAndLater() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(CREATE TABLE t(id INTEGER PRIMARY KEY, early, late, words TEXT);
            INSERT INTO t VALUES (1, 'a\b', 2.0, 'one'), (2, x'00', 0.5, NULL), (3, 7, NULL, NULL))");
        f.start();
        QCOMPARE(prepare(f), "text_holds_blobs t|early");
        f.sql("a", "INSERT INTO t VALUES (4, 1.5, x'ff', x'01'); UPDATE t SET early = 8 WHERE id = 3");
        QCOMPARE(prepare(f), "text_holds_blobs t|early\ntext_holds_blobs t|late\ntext_holds_blobs t|words");
        QCOMPARE(f.rows("q", "SELECT encode(early, 'hex'), encode(late, 'escape') FROM t WHERE id < 3 ORDER BY id"),
                 "615c62,2.0 00,0.5");
    }

    void namesThatClashLoseNoRule() {
        Mixed f(
            m_cluster, "a>q", "a", "q",
            R"(CREATE TABLE t(id INTEGER PRIMARY KEY, a INT CONSTRAINT big CHECK (a > 0), b INT CONSTRAINT big CHECK (b > 0), v TEXT);
            CREATE UNIQUE INDEX t_pkey ON t(lower(v)); INSERT INTO t(v) VALUES ('a'))");
        f.start();
        QCOMPARE(prepare(f), "");
        QCOMPARE(prepare(f), "");
        for (const std::string row : {"(a) VALUES (0)", "(b) VALUES (0)", "(v) VALUES ('A')"}) {
            QVERIFY2(!takes(f, "q", "INSERT INTO t" + row), row.c_str());
        }
    }

    void consentToRoundingLeavesTheApplicationsOwnTypes() {
        Mixed f(m_cluster, "a>q", "a", "q",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, made_at DATETIME, born_at DATE); INSERT INTO t VALUES (1, "
                "'2024-01-01 00:00:00', NULL)");
        f.sql("q", "CREATE TABLE t(id int PRIMARY KEY, made_at timestamp(3), born_at date)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("q_apply", "column_types = { '*' = { '*_at' = 'timestamptz rounded' } }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.engine().ask(command::RequestCopy{"q_apply"});
        f.sql("a", "UPDATE t SET made_at = '2024-01-01 00:00:00.123456789'");
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "SELECT made_at, pg_typeof(born_at) FROM t"), "2024-01-01 00:00:00.123,date");
    }

    void whatWouldStopTheApplicationIsListed_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("found");
        QTest::newRow("a table in the role's schema") << ""
                                                      << "CREATE SCHEMA postgres; CREATE TABLE postgres.t(id int)"
                                                      << "table_hidden t|postgres";
        QTest::newRow("a sequence of no column") << ""
                                                 << "CREATE SEQUENCE ids"
                                                 << "sequence_unplaced public.ids";
        QTest::newRow("a full sequence") << "INSERT INTO t(id) VALUES (2147483647)"
                                         << "CREATE TABLE t(id serial PRIMARY KEY, v text)"
                                         << "sequence_exhausted public.t_id_seq|2147483647";
        QTest::newRow("Django's fields")
            << "CREATE TABLE django_migrations(id INTEGER PRIMARY KEY); ALTER TABLE t ADD token char(32)"
            << ""
            << "django_expects_type t|token|uuid";
        QTest::newRow("a deferrable key") << "INSERT INTO t VALUES (1, 'a'), (2, 'a')"
                                          << "CREATE TABLE t(id int PRIMARY KEY, v text UNIQUE DEFERRABLE)"
                                          << "errors_queued q_apply|1";
    }
    void whatWouldStopTheApplicationIsListed() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        QFETCH(QString, found);
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT);" + source.toStdString());
        f.sql("q", "SELECT 1;" + target.toStdString());
        f.start();
        const QString findings = prepare(f);
        QVERIFY2(findings.split('\n').contains(found), qPrintable(findings));
    }

    void aSequenceIsFoundByTheNameInADefault() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (5)");
        f.sql("q", "CREATE SEQUENCE ids; CREATE TABLE t(id int PRIMARY KEY DEFAULT nextval('ids'::text))");
        f.start();
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "INSERT INTO t DEFAULT VALUES RETURNING id"), "6");
    }

    void aTableThatARuleHasPutInASchemaIsCompleted() {
        Mixed f(m_cluster, "a>q", "a", "q",
                "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, up INT REFERENCES t); INSERT INTO t VALUES (7, "
                "7); DELETE FROM t");
        f.set("q_apply", "include = [{ transform = [{ rename_schema = 'shop' }] }]");
        f.start();
        QCOMPARE(prepare(f), "");
        QVERIFY(!takes(f, "q", "INSERT INTO shop.t VALUES (1, 2)"));
        QCOMPARE(f.rows("q", "INSERT INTO shop.t DEFAULT VALUES RETURNING id"), "8");
    }

    void constraintsRefuseWhatTheyRefuseInSqlite() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(
            CREATE TABLE team(id INTEGER PRIMARY KEY, code TEXT, UNIQUE (code COLLATE NOCASE));
            CREATE TABLE player(id INTEGER PRIMARY KEY, team INT REFERENCES Team ON DELETE CASCADE, name TEXT COLLATE NOCASE, email TEXT CHECK (email LIKE '%@%'),
                seat INT CHECK (seat > 0) CHECK (seat < 50), gone BOOLEAN DEFAULT FALSE, doc TEXT CHECK (doc IS NULL OR json_valid(doc)), twice INT AS (seat * 2), CONSTRAINT named CHECK (name <> "x"));
            CREATE UNIQUE INDEX by_name ON player(name); CREATE UNIQUE INDEX seated ON player(seat) WHERE NOT gone; CREATE UNIQUE INDEX by_email ON player(lower(email));
            CREATE INDEX by_twice ON player(twice DESC);
            INSERT INTO team VALUES (1, 'Red'); INSERT INTO player(team, name, email, seat) VALUES (1, 'Émile', 'A@b', 1))");
        f.start();
        QCOMPARE(prepare(f), "");
        f.stop();
        for (const char* row :
             {"team(code) VALUES ('RED')", "team(code) VALUES ('Blue')", "player(name) VALUES ('ÉMILE')",
              "player(name) VALUES ('émile')", "player(name) VALUES ('X')", "player(email) VALUES ('a@B')",
              "player(email) VALUES ('nobody')", "player(seat) VALUES (1)", "player(seat, gone) VALUES (1, TRUE)",
              "player(seat) VALUES (0)", "player(seat) VALUES (50)", "player(team) VALUES (9)",
              "player(doc) VALUES ('{')", "player(doc) VALUES ('{}')"}) {
            const std::string insert = std::string("INSERT INTO ") + row;
            const std::string valid = insert.find("doc") == std::string::npos ? "PRAGMA foreign_keys = ON; " : "";
            QVERIFY2(takes(f, "q", insert) == takes(f, "a", valid + insert), row);
        }
        QCOMPARE(f.rows("q", "SELECT twice, to_regclass('by_twice') FROM player WHERE id = 1"), "2,by_twice");
        QCOMPARE(f.rows("q", "DELETE FROM team; SELECT count(*) FROM player WHERE id = 1"), "0");
    }

    void defaultsKeepTheirMeaningInAnyTimeZone() {
        Mixed f(
            m_cluster, "a>q", "a", "q",
            R"(CREATE TABLE t(id INTEGER PRIMARY KEY, made DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP, zoned TIMESTAMP DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
            words TEXT DEFAULT (datetime('now')), day DATE DEFAULT CURRENT_DATE, epoch INT DEFAULT (strftime('%s', 'now')), token TEXT DEFAULT (lower(hex(randomblob(16)))),
            key UUID DEFAULT (randomblob(16)), doc JSON DEFAULT '{}', sum INT DEFAULT (1 + 2), word TEXT DEFAULT draft, flag BOOLEAN DEFAULT 'f', loose DEFAULT 0); INSERT INTO t(flag) VALUES (1))");
        f.start();
        QCOMPARE(prepare(f), "");
        QCOMPARE(
            f.rows(
                "q",
                R"(SET TimeZone = 'Pacific/Kiritimati'; INSERT INTO t DEFAULT VALUES RETURNING id, made = date_trunc('second', now()) AT TIME ZONE 'UTC', zoned = now()::timestamptz(3),
            words::timestamp = date_trunc('second', made), day = made::date, epoch = floor(extract(epoch FROM now())), length(token), pg_typeof(key), doc, sum, word, flag, loose + 1)"),
            "2,t,t,t,t,t,32,uuid,{},3,draft,f,1");
    }

    void theRestIsListedUntilTheTargetHasItsOwn() {
        Mixed f(
            m_cluster, "a>q", "a", "q",
            R"(CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT CHECK (soundex(v) <> 'x'), w UNIQUE ON CONFLICT REPLACE);
            CREATE VIEW deep AS WITH c AS (SELECT 1) SELECT * FROM c; CREATE VIEW above AS SELECT * FROM deep; CREATE VIRTUAL TABLE found USING fts5(v);
            CREATE TRIGGER stamp AFTER INSERT ON t BEGIN SELECT 1; END)");
        f.start();
        QCOMPARE(prepare(f), "object_not_translated CONSTRAINT t t_v_check|soundex()\nobject_refused TABLE t|ON "
                             "CONFLICT REPLACE\nobject_not_translated VIEW deep|WITH\n"
                             "object_not_translated VIEW above|deep\nobject_not_carried VIRTUAL TABLE "
                             "found\nobject_not_carried TRIGGER stamp");
        f.sql(
            "q",
            R"(ALTER TABLE t ADD CONSTRAINT t_v_check CHECK (true); CREATE VIEW deep AS SELECT 1 AS one; CREATE TABLE found(v text);
            CREATE TRIGGER stamp BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger())");
        QCOMPARE(prepare(f), "object_refused TABLE t|ON CONFLICT REPLACE");
        QCOMPARE(f.rows("q", "TABLE above"), "1");
    }

    void rowsThatBreakAConstraintAreNamedWheneverTheyCome() {
        Mixed f(
            m_cluster, "a>q", "a", "q",
            R"(CREATE TABLE shelf(id INTEGER PRIMARY KEY); CREATE TABLE book(id INTEGER PRIMARY KEY, shelf INT REFERENCES shelf, pages INT CHECK (pages > 0));
            INSERT INTO shelf VALUES (1); PRAGMA ignore_check_constraints = ON; INSERT INTO book VALUES (1, 1, 1), (2, 99, 1), (3, NULL, 0))");
        f.start();
        QCOMPARE(prepare(f), "check_violated book|CHECK (pages > 0)|1|(id = 3, \"pages\" = 0)\nrows_orphaned "
                             "book|shelf|1|(id = 2, shelf = 99)");
        f.sql("a", "DELETE FROM book WHERE id > 1");
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "SELECT contype, convalidated FROM pg_constraint WHERE conname LIKE 'book%' AND contype "
                             "IN ('c', 'f') ORDER BY 1"),
                 "c,t f,t");
        f.sql("a", "DELETE FROM shelf");
        QCOMPARE(prepare(f), "rows_orphaned book|shelf|1|(id = 1, shelf = 1)");
    }

    void whatTheOriginDropsAfterThePreparationGoes() {
        Mixed f(m_cluster, "a>q", "a", "q",
                "CREATE TABLE t(id INTEGER PRIMARY KEY, n INT CHECK (n > 0)); CREATE VIEW v AS SELECT 1; CREATE VIEW w "
                "AS SELECT 1 AS x");
        f.start();
        QCOMPARE(prepare(f), "");
        f.sql("a", R"(DROP VIEW v; DROP VIEW w; CREATE VIEW w AS SELECT 2 AS y;
            BEGIN; CREATE TABLE new_t(id INTEGER PRIMARY KEY, n INT); DROP TABLE t; ALTER TABLE new_t RENAME TO t; COMMIT)");
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "INSERT INTO t VALUES (1, 0) RETURNING to_regclass('v'), (SELECT y FROM w)"), "NULL,2");
    }

    void theApplicationsOwnTablesGetOnlyWhatTheyLack() {
        Mixed f(
            m_cluster, "a>q", "a", "q",
            R"(CREATE TABLE TaskList(Id INTEGER PRIMARY KEY AUTOINCREMENT, Title TEXT UNIQUE, Size INT CHECK (Size > 0), Parent INT REFERENCES TaskList, State TEXT DEFAULT 'new');
            CREATE VIEW OpenTasks AS SELECT Title FROM TaskList; INSERT INTO TaskList(Id, Title) VALUES (1, 'one'), (40, 'gone'); DELETE FROM TaskList WHERE Id = 40)");
        f.sql(
            "q",
            "CREATE SEQUENCE loose; CREATE TABLE TaskList(Id int PRIMARY KEY DEFAULT nextval('loose'), Title "
            "varchar(9) CONSTRAINT own UNIQUE, Size int CONSTRAINT big CHECK (((Size)) > 0), Parent int, State text)");
        f.start();
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "SELECT conname FROM pg_constraint WHERE conrelid = 'tasklist'::regclass AND contype <> "
                             "'n' ORDER BY 1"),
                 "big own tasklist_parent_sqlite_fkey tasklist_pkey");
        QCOMPARE(f.rows("q", "INSERT INTO TaskList DEFAULT VALUES RETURNING Id, State, (SELECT Title FROM OpenTasks)"),
                 "41,new,one");
    }

    void theApplicationsOwnConstraintsHideNoneOfTheOrigins() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(CREATE TABLE p(id INTEGER PRIMARY KEY); INSERT INTO p VALUES (1), (2);
            CREATE TABLE t(id INTEGER PRIMARY KEY, n INT CHECK (n < 100), up INT REFERENCES p ON DELETE CASCADE, same INT REFERENCES p ON DELETE SET NULL, v TEXT,
                kept INT REFERENCES p, w INT CONSTRAINT ck CHECK (w < 10), state TEXT);
            CREATE UNIQUE INDEX blind ON t(lower(v)); CREATE UNIQUE INDEX some ON t(w) WHERE id > 0; CREATE VIEW first AS SELECT min(state) FROM t;
            INSERT INTO t(id, v, w, state) VALUES (1, 'a', 1, 'low'), (9, NULL, NULL, 'high'))");
        f.sql("q", R"(CREATE TABLE p(id int PRIMARY KEY); CREATE TYPE level AS ENUM ('low', 'high');
            CREATE TABLE t(id int PRIMARY KEY, n int CHECK (n > 0), up int REFERENCES p, same int REFERENCES p ON DELETE SET NULL, v text,
                kept int REFERENCES p ON DELETE CASCADE, w int CONSTRAINT ck CHECK (w > 0), state level);
            CREATE INDEX "some" ON t(w) WHERE id > 0; CREATE UNIQUE INDEX trimmed ON t(btrim(v)))");
        f.start();
        QCOMPARE(prepare(f), "own_key_lacks t|up|ON DELETE CASCADE\nown_key_lacks t|kept|ON DELETE NO ACTION");
        f.sql("q", "ALTER TABLE t DROP CONSTRAINT t_up_fkey, DROP CONSTRAINT t_kept_fkey");
        QCOMPARE(prepare(f), "");
        QCOMPARE(prepare(f), "");
        QVERIFY(!takes(f, "q", "INSERT INTO t(id, n) VALUES (2, 100)"));
        QVERIFY(!takes(f, "q", "INSERT INTO t(id, v) VALUES (2, 'A')"));
        QVERIFY(!takes(f, "q", "INSERT INTO t(id, w) VALUES (2, 10)"));
        QVERIFY(!takes(f, "q", "INSERT INTO t(id, w) VALUES (2, 1)"));
        QCOMPARE(f.rows("q", "SELECT * FROM first"), "high");
        f.sql("q", "INSERT INTO t(id, up) VALUES (2, 1); DELETE FROM p");
        QCOMPARE(f.rows("q", "SELECT id FROM t ORDER BY id"), "1 9");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM pg_constraint WHERE conrelid = 't'::regclass AND contype = 'f'"),
                 "3");
    }

    void sequencesGoPastEveryOriginAndNeverBack() {
        Mixed f(m_cluster, "p>q a>q", "p a", "q", "");
        f.sql(
            "p",
            R"(CREATE TABLE t(id serial PRIMARY KEY, down int GENERATED ALWAYS AS IDENTITY (INCREMENT -1)); CREATE SEQUENCE tickets;
            INSERT INTO t SELECT FROM generate_series(1, 5); DELETE FROM t WHERE id > 2; SELECT setval('tickets', 70))");
        f.sql("a", "CREATE TABLE u(id INTEGER PRIMARY KEY); INSERT INTO u VALUES (41)");
        f.start();
        QCOMPARE(prepare(f), "");
        QCOMPARE(f.rows("q", "INSERT INTO t DEFAULT VALUES RETURNING *, nextval('tickets')"), "6,-6,71");
        QCOMPARE(prepare(f), "rows_extra t|1|(id = 6)");
        QCOMPARE(f.rows("q", "INSERT INTO u DEFAULT VALUES RETURNING id, nextval('tickets')"), "42,72");
    }
};

REDOWEAVE_SUITE(PostgresCutOverTest)
#include "PostgresCutOverTest.moc"
