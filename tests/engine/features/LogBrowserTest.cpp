#include "engine/spi/SqlLiterals.h"
#include "tests/engine/runtime/Fixture.h"

#include <cmath>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

std::vector<LogEntry> logOf(Fixture& f, LogLevel level = LogLevel::All, const std::string& table = {}) {
    std::vector<LogEntry> entries;
    for (LogPage page{{}, {}, 1}; page.next.scn < page.end;) {
        page = f.engine().ask(command::ReadLog{"a_capture", page.next, table, level});
        entries.insert(entries.end(), page.entries.begin(), page.entries.end());
    }
    return entries;
}

QString oldValuesIn(const std::vector<LogEntry>& entries) {
    QStringList lines;
    for (const LogEntry& entry : entries) {
        QStringList values;
        for (const LoggedValue& value : entry.where) {
            values << QString::fromStdString(value.column + "=" + value.text);
        }
        lines << values.join(",");
    }
    return lines.join(" ");
}

} // namespace

class LogBrowserTest : public QObject {
    Q_OBJECT

private slots:
    void redoAndUndoReallyRun_data() {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("changes");
        const QString keyed = QString::fromStdString(items + fill(1, 5));
        const QString seats = "CREATE TABLE t(id INTEGER PRIMARY KEY, v NOT NULL UNIQUE);";
        QTest::newRow("values") << keyed
                                << R"(UPDATE t SET v = 'it''s; --' || char(10, 27, 0, 155) || '好' WHERE id = 1;
            INSERT INTO t VALUES (6, x'00ff'), (7, 0.1 + 0.2), (8, CAST(x'41ff' AS TEXT)), (9, -9e999), (10, ''),
            (-9223372036854775808, replace(printf('%.3000c', 'x'), 'x', 'x' || char(9))); DELETE FROM t WHERE id != 3)";
        QTest::newRow("UTF-16")
            << "PRAGMA encoding = 'UTF-16be';" + keyed
            << "UPDATE t SET v = CAST(x'd8000041' AS TEXT) WHERE id = 1; UPDATE t SET v = '😀' || char(0)";
        QTest::newRow("no key")
            << "CREATE TABLE t(rowid, b COLLATE NOCASE); INSERT INTO t VALUES (1, 'x'), (1, 'x'), (1.0, 'x'), (1, "
               "'X'), (NULL, NULL)"
            << "DELETE FROM t WHERE oid = 3; DELETE FROM t WHERE oid = 4; UPDATE t SET b = 2 WHERE oid IN (2, 5)";
        QTest::newRow("without rowid")
            << R"(CREATE TABLE "a ""b"(k TEXT PRIMARY KEY, "select") WITHOUT ROWID; INSERT INTO "a ""b" VALUES ('k', 1))"
            << R"(UPDATE "a ""b" SET "select" = 2; UPDATE "a ""b" SET k = 'moved')";
        QTest::newRow("swap")
            << seats + "INSERT INTO t VALUES (1, 10), (2, 20), (3, 30)"
            << "BEGIN; UPDATE t SET v = -v; UPDATE t SET v = 30 + v WHERE id < 3; DELETE FROM t WHERE id = 3;"
               "INSERT INTO t VALUES (0, 30); COMMIT";
        QTest::newRow("swap under an expression")
            << keyed + "CREATE UNIQUE INDEX i ON t(lower(v))"
            << "BEGIN; UPDATE t SET v = NULL WHERE id < 3; UPDATE t SET v = 'ROW ' || (3 - id) WHERE id < 3; COMMIT";
        QTest::newRow("shift over many chunks") << seats + QString::fromStdString(fill(1, 30'000, "i"))
                                                << "BEGIN; UPDATE t SET v = -v; UPDATE t SET v = 1 - v; COMMIT";
        QTest::newRow("schema") << keyed << R"(ALTER TABLE t ADD COLUMN w DEFAULT 7; UPDATE t SET w = 8 WHERE id = 1;
            ALTER TABLE t RENAME COLUMN v TO label; ALTER TABLE t RENAME TO u; CREATE INDEX i ON u(w);
            CREATE TABLE n(a, -- a remark
            b); INSERT INTO n VALUES (1, 2); CREATE VIRTUAL TABLE words USING fts5(body); INSERT INTO words VALUES ('heron'))";
    }

    void redoAndUndoReallyRun() {
        QFETCH(QString, schema);
        QFETCH(QString, changes);
        Fixture f("a>b", "a", "b", schema.toStdString());
        f.topology.applies[0].allowDuplicateRows = true;
        createDatabase(f.database("replayed"), schema.toStdString());
        const QStringList before = contents(f.database("replayed"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", changes.toStdString());
        QCOMPARE(f.mismatch(), "");
        const std::vector<LogEntry> entries = logOf(f);
        std::string redo = "BEGIN;";
        std::string undo = "BEGIN;";
        for (std::size_t i = 0; i < entries.size(); ++i) {
            redo += entries[i].redo + ";";
            undo += entries[entries.size() - 1 - i].undo.value() + ";";
        }
        QVERIFY(std::none_of(redo.begin(), redo.end(), [](char c) { return c >= 0 && c < ' '; }));
        f.sql("replayed", redo + "COMMIT");
        QCOMPARE(contents(f.database("replayed")), contents(f.database("a")));
        f.sql("replayed", undo + "COMMIT");
        QCOMPARE(contents(f.database("replayed")), before);
    }

    void anOrdinaryChangeReadsAsOneWouldWriteIt() {
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, v UNIQUE, w); INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = v || '!'");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.start(Engine::Mode::Stopped);
        const std::vector<LogEntry> entries = logOf(f, LogLevel::Key);
        QCOMPARE(entries.size(), 2U);
        QCOMPARE(entries[0].redo, R"(UPDATE "t" SET "v" = 'a!' WHERE "id" = 1 AND "v" = 'a')");
        QCOMPARE(entries[0].undo.value(), R"(UPDATE "t" SET "v" = 'a' WHERE "id" = 1 AND "v" = 'a!')");
    }

    void eachLevelKeepsItsOldValues() {
        for (const SupplementalLogging logging : {SupplementalLogging::All, SupplementalLogging::Key}) {
            Fixture f("a>b", "a", "b",
                      "CREATE TABLE k(a INT PRIMARY KEY, b, c); CREATE TABLE n(a, b, c);"
                      "INSERT INTO k VALUES (7, 8, 9); INSERT INTO n SELECT * FROM k");
            f.topology.captures[0].supplementalLogging = logging;
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
            f.sql("a", "UPDATE k SET c = 0; UPDATE n SET c = 0; DELETE FROM k");
            QCOMPARE(f.mismatch(), "");
            const bool all = logging == SupplementalLogging::All;
            QCOMPARE(oldValuesIn(logOf(f)), all ? "a=7,b=8,c=9 a=7,b=8,c=9 a=7,b=8,c=0" : "a=7,c=9 a=7,b=8,c=9 a=7");
            QCOMPARE(oldValuesIn(logOf(f, LogLevel::Key)), "a=7,c=9 a=7,b=8,c=9 a=7");
            QCOMPARE(oldValuesIn(logOf(f, LogLevel::None, "N")), "c=9,rowid=1");
            QCOMPARE(logOf(f).back().undo.has_value(), all);
        }
    }

    void everyRealComesBackBitForBit() {
        SqlLiterals literals("UTF-8");
        sql::Database database;
        std::mt19937_64 random(1);
        for (int i = 0; i < 5000; ++i) {
            const auto real = std::bit_cast<double>(i < 100 ? random() >> 20U : random());
            const Value value = Value::ofReal(std::isnan(real) ? -0.0 : real);
            sql::Statement read = database.prepare("SELECT " + literals.of(value));
            QVERIFY(read.step());
            QVERIFY2(read.value(0) == value, literals.of(value).c_str());
        }
    }
};

REDOWEAVE_SUITE(LogBrowserTest)
#include "LogBrowserTest.moc"
