// The parsers and RowDiff, on bytes that no sound database would hand them and with limits that no small one reaches.

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/Schema.h"
#include "engine/backends/sqlite/source/RowDiff.h"
#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/backends/sqlite/RowModel.h"
#include "tests/fuzz/Fuzzers.h"
#include "tests/fuzz/Mining.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::sqlite;
using namespace redoweave::test;

namespace {

constexpr std::uint32_t pageSize = 512;

/// The file's bytes after `script`.
std::string fileAfter(const Scratch& scratch, const std::string& script) {
    sql::Database(scratch / "a.db", sql::Open::Create)
        .execute("PRAGMA page_size = 512; PRAGMA synchronous = OFF;" + script);
    return readFile(scratch / "a.db");
}

DatabaseImage imageOf(std::string file) {
    const auto bytes = std::make_shared<const std::string>(std::move(file));
    return {[bytes](PageNumber number) { return Page(bytes, &(*bytes)[(number - 1) * pageSize]); }, pageSize,
            static_cast<PageNumber>(bytes->size() / pageSize),
            [](PageNumber number) { return notices::pageDamaged("image", number); }};
}

template <typename Work>
QString errorCodeOf(const Work& work) {
    try {
        work();
        return {};
    } catch (const Error& error) {
        return QString::fromStdString(error.notice().code);
    }
}

} // namespace

class PagesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesRowsInSeveralPasses_data() {
        QTest::addColumn<QString>("table");
        QTest::newRow("text key") << "t(a TEXT PRIMARY KEY, b)";
        QTest::newRow("without rowid") << "t(a PRIMARY KEY, b) WITHOUT ROWID";
        QTest::newRow("no key") << "t(a, b)";
    }

    void matchesRowsInSeveralPasses() {
        QFETCH(QString, table);
        const Scratch scratch;
        const DatabaseImage before =
            imageOf(fileAfter(scratch, "CREATE TABLE " + table.toStdString() +
                                           "; WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
                                           "WHERE i < 300) INSERT INTO t SELECT i, 0 FROM n"));
        const DatabaseImage after =
            imageOf(fileAfter(scratch, "DELETE FROM t WHERE a % 7 = 0; UPDATE t SET b = 1 WHERE a % 5 = 0; "
                                       "INSERT INTO t SELECT -a, b FROM t WHERE a % 3 = 0; VACUUM"));
        const StoredTable stored = readSchema(after, {}).tables.at("t");
        const TableLayout& layout = *stored.layout;
        RowModel model;
        model.add(SchemaChange{std::nullopt, layout.object});
        PageMap map([] {});
        const auto mine = [&](const DatabaseImage& from, const DatabaseImage& to) {
            map.beginCommit(to.pageCount());
            const TreeChange change =
                map.follow({1, from.pageCount() > 0 ? stored.root : 0, stored.root, false}, from, to);
            RowDiff({layout.shape, layout.fields, layout.fields, layout.withoutRowid}, from, to, map, model)
                .run(change, 16);
            model.end();
        };
        mine({}, before);
        mine(before, after);
        sql::Database database(scratch / "a.db", sql::Open::ReadWrite);
        QCOMPARE(difference(model.rows(), rowsIn(database)).c_str(), "");
    }

    void refusesASchemaThatSqliteWouldNotWrite_data() {
        QTest::addColumn<QString>("edit");
        QTest::newRow("a shared root") << "rootpage = 2";
        QTest::newRow("a root beyond the file") << "rootpage = 99";
        QTest::newRow("another kind of statement") << "sql = 'VACUUM'";
        QTest::newRow("an endless query")
            << "sql = 'CREATE TABLE u AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n'";
    }

    void refusesASchemaThatSqliteWouldNotWrite() {
        QFETCH(QString, edit);
        const Scratch scratch;
        const DatabaseImage image =
            imageOf(fileAfter(scratch, "CREATE TABLE t(a); CREATE TABLE u(a); PRAGMA writable_schema = ON; "
                                       "UPDATE sqlite_schema SET " +
                                           edit.toStdString() + " WHERE name = 'u'"));
        QCOMPARE(errorCodeOf([&] { readSchema(image, {}); }), "page_damaged");
    }

    void needsLittleMemoryForAnAbsurdPageCount() {
        const Scratch scratch;
        const std::string file = fileAfter(scratch, "CREATE TABLE t(a); INSERT INTO t VALUES (1)");
        const std::shared_ptr<const SpoolBlock> block = Spool(scratch.path()).keep(file);
        // The copy has the table and its row.
        QCOMPARE(mineAll({{{{1, {block, 0}}, {2, {block, pageSize}}}, pageSize, UINT32_MAX}}), std::size_t{2});
    }

    void parsersTakeTheirSeedsAndRefuseDamageWithAnError_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < fuzzers().size(); ++i) {
            QTest::newRow(fuzzers()[i].name) << i;
        }
    }

    void parsersTakeTheirSeedsAndRefuseDamageWithAnError() {
        QFETCH(std::size_t, index);
        const Fuzzer fuzzer = fuzzers()[index];
        Dice dice(index);
        int refused = 0;
        for (const std::string& seed : fuzzer.seeds()) {
            QVERIFY(fuzzer.run(seed) > 0);
            for (int attempt = 0; attempt < 20; ++attempt) {
                std::string input = seed;
                for (std::size_t left = 1 + seed.size() / 500; left > 0; --left) {
                    input[dice.below(input.size())] = static_cast<char>(dice.bits());
                }
                refused += errorCodeOf([&] { fuzzer.run(input); }).isEmpty() ? 0 : 1;
            }
        }
        QVERIFY(refused > 0);
    }
};

REDOWEAVE_SUITE(PagesTest)
#include "PagesTest.moc"
