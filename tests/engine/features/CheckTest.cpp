#include "engine/features/check/Check.h"
#include "engine/backends/sqlite/SqliteProbe.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "engine/topology/Spelling.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <unistd.h>

#include <thread>

using namespace redoweave;
namespace fs = std::filesystem;

namespace {

/// Lines 1 to 5. What a row adds begins on line 6.
constexpr const char* direct = R"(node.a.sqlite = "a.db"
node.b.sqlite = "b.db"
capture.mine.node = "a"
propagation.ab = { from = "a", to = "b" }
apply.put.node = "b"
)";

constexpr const char* keyed = "CREATE TABLE t(id INTEGER PRIMARY KEY, v)";

/// Each problem as "LINE CODE", with a '?' after a warning.
QString digest(const Problems& problems) {
    QStringList parts;
    for (const Problem& problem : problems) {
        parts << QString("%1 %2%3")
                     .arg(problem.line)
                     .arg(problem.notice.code.c_str(), problem.severity == Severity::Warning ? "?" : "");
    }
    return parts.join(", ");
}

Problems checkText(const test::Scratch& scratch, const QString& text) {
    return checkFile(parseTopology(text.toStdString(), scratch / "t.toml"));
}

QStringList listing(const test::Scratch& scratch) {
    return QDir(scratch.path()).entryList(QDir::AllEntries | QDir::System | QDir::Hidden);
}

} // namespace

class CheckTest : public QObject {
    Q_OBJECT

private slots:
    void findsEachMistakeAndLeavesNothingBehind_data();
    void findsEachMistakeAndLeavesNothingBehind();
    void namesMissingPermissions();
    void findsKeys_data();
    void findsKeys();
    void needsNoneOfTheApplicationsExtensions();
    void aLockedDatabaseIsReadUnlessItIsHalfWritten();
    void copesWithADatabaseThatIsBeingWritten();
};

void CheckTest::findsEachMistakeAndLeavesNothingBehind_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("words");
    const auto added = [](const char* name, const QString& more, const char* expected, const char* words = "") {
        QTest::newRow(name) << direct + more << expected << words;
    };
    const auto changed = [](const char* from, const char* to, const char* expected, const char* words = "") {
        QTest::addRow("%s as %s", from, to) << QString(direct).replace(from, to) << expected << words;
    };
    added("sound", "", "");
    changed("a.db", "gone.db", "1 database_missing", "gone.db");
    changed("a.db", "folder", "1 database_is_folder");
    changed("a.db", "text.db", "1 not_a_database", "encrypted");
    changed("a.db", "byte.db", "1 not_a_database");
    changed("a.db", "cut.db", "1 database_damaged");
    changed("a.db", "journal.db", "");
    changed("a.db", "empty.db", "");
    changed("a.db", "keyless.db", "3 table_without_key?", "\"log\"");
    changed("a.db", "", "1 no_file_chosen");
    changed("b.db", "journal.db", "");
    changed("b.db", "text.db", "2 not_a_database");
    changed("b.db", "nowhere/b.db", "2 folder_missing", "nowhere");
    changed("b.db", "folder\\\\b.db", "2 windows_path", "forward slashes");
    changed("b.db", "folder\\new.db", "2 windows_path", "folder\\new.db");
    changed("b.db", "./a.db", "2 same_database", "a.db");
    changed("b.db", "soft.db", "2 same_database");
    changed("b.db", "hard.db", "2 same_database");
    added("one new file twice", "node.c.sqlite = 'folder/../b.db'", "6 same_database");
    added("one new file through a link", "node.c.sqlite = 'dangling.db'", "6 same_database");
    QTest::newRow("tags with a rollback journal")
        << QString(direct).replace("a.db", "journal.db") + "capture.mine.exclude=[{tag='purge'}]"
        << "3 tags_may_merge?"
        << "switch_to_wal";
    QTest::newRow("consent to WAL") << QString(direct).replace("a.db", "journal.db") + "capture.mine.switch_to_wal=true"
                                    << ""
                                    << "";
    QTest::newRow("nothing") << ""
                             << "0 empty_topology?"
                             << "";

    changed("to = \"b\"", "to = \"nowhere\"", "4 unknown_queue", "nowhere");
    changed("to = \"b\"", "to = \"B\"", "4 mistyped_name", "Did you mean \"b\"?");
    changed("to = \"b\"", "to = \"a\"", "4 self_propagation");
    changed(", to = \"b\"", "", "4 key_missing", "\"to\"");
    changed("mine.node = \"a\"", "mine.node = \"far\"", "3 unknown_node");
    changed("b.sqlite = \"b.db\"", "b = {}", "5 relay_has_no_database");
    added("name twice", "node.put = {}", "6 duplicate_name");
    added("empty name", "node.'' = {}", "6 empty_name");
    added("long name", "node." + QString(300, 'n') + " = {}", "6 name_too_long");
    added("pair twice", "propagation.again = { from = 'a', to = 'b' }", "6 duplicate_propagation",
          R"("ab" and "again")");
    added("queue of another node", "capture.mine.queue = 'b'", "6 foreign_queue");
    added("two applies", "apply.twin.node = 'b'", "6 applied_twice");
    added("two captures", "capture.twin.node = 'a'", "5 captured_twice");
    added("two routes", "node.h = {}\npropagation.ah = {from='a',to='h'}\npropagation.hb = {from='h',to='b'}",
          "5 two_routes", "forward");
    changed("propagation.ab", "#", "3 capture_reaches_nothing?, 5 apply_not_reached?");

    added("substitute key", "apply.put.keys = { T = ['V'] }", "");
    added("key of no table", "apply.put.keys = { orders = ['v'] }", "6 key_of_unknown_table", "orders");
    added("key of no column", "apply.put.keys = { t = ['w'] }", "6 key_of_unknown_column", "id, v");
    added("empty key", "apply.put.keys = { t = [] }", "6 empty_substitute_key");
    QTest::newRow("keyless but substituted")
        << QString(direct).replace("a.db", "keyless.db") + "apply.put.keys = { log = ['at'] }"
        << ""
        << "";
}

void CheckTest::findsEachMistakeAndLeavesNothingBehind() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    QFETCH(QString, words);
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", keyed);
    test::createDatabase(scratch / "keyless.db", "CREATE TABLE log(at, what)");
    sql::Database(scratch / "journal.db", sql::Open::Create).execute(keyed);
    replaceFile(scratch / "text.db", std::string(5000, 'x'));
    replaceFile(scratch / "byte.db", "x");
    replaceFile(scratch / "empty.db", "");
    replaceFile(scratch / "cut.db", readFile(scratch / "a.db").substr(0, 200));
    fs::create_directory(scratch / "folder");
    fs::create_symlink("a.db", scratch / "soft.db");
    fs::create_symlink("b.db", scratch / "dangling.db");
    fs::create_hard_link(scratch / "a.db", scratch / "hard.db");
    const QStringList before = listing(scratch);

    const Problems found = checkText(scratch, text);
    QCOMPARE(digest(found), expected);
    for (const Problem& problem : found) {
        const QString said = QString::fromStdString(describe(problem.notice));
        QVERIFY2(said.contains(words) && !said.contains('%') && !remedyOf(problem.notice).empty(), qPrintable(said));
    }
    QCOMPARE(listing(scratch), before);
}

void CheckTest::namesMissingPermissions() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", keyed);
    fs::permissions(scratch / "a.db", fs::perms::none);
    fs::permissions(scratch.path(), fs::perms(0555));
    // Root may do anything, so it checks as an ordinary user would.
    const uid_t user = ::geteuid();
    QVERIFY(user != 0 || ::seteuid(65534) == 0);
    const Problems found = checkText(scratch, direct);
    QVERIFY(::seteuid(user) == 0);
    fs::permissions(scratch.path(), fs::perms::owner_all);
    QCOMPARE(digest(found), "1 cannot_read, 2 cannot_write");
}

void CheckTest::findsKeys_data() {
    QTest::addColumn<QString>("schema");
    QTest::addColumn<QString>("key");
    const QString plain = "(a NOT NULL, b NOT NULL, c); CREATE ";
    QTest::newRow("primary, in its own order") << "(a, b, c, PRIMARY KEY (c, a)) WITHOUT ROWID"
                                               << "c, a";
    QTest::newRow("unique") << plain + "UNIQUE INDEX i ON t(b, a)"
                            << "b, a";
    QTest::newRow("nullable") << plain + "UNIQUE INDEX i ON t(a, c)"
                              << "";
    QTest::newRow("partial") << plain + "UNIQUE INDEX i ON t(a) WHERE b"
                             << "";
    QTest::newRow("expression") << plain + "UNIQUE INDEX i ON t(a, b + 1)"
                                << "";
    QTest::newRow("not unique") << plain + "INDEX i ON t(a)"
                                << "";
}

void CheckTest::findsKeys() {
    QFETCH(QString, schema);
    QFETCH(QString, key);
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", "CREATE TABLE _redoweave_x(x); CREATE TABLE t" + schema.toStdString());
    const DatabaseSummary summary = sqlite::probe(scratch / "a.db");
    QCOMPARE(joined(namesOf(summary.tables)).c_str(), "t");
    QCOMPARE(joined(summary.tables[0].columns).c_str(), "a, b, c");
    QCOMPARE(joined(summary.tables[0].key).c_str(), key);
}

void CheckTest::needsNoneOfTheApplicationsExtensions() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", R"(
        CREATE TABLE t(a TEXT COLLATE nocase NOT NULL UNIQUE CHECK (lower(a)), b AS (lower(a)));
        CREATE TABLE w(a TEXT COLLATE nocase PRIMARY KEY) WITHOUT ROWID;
        CREATE INDEX i ON t(lower(a));
        CREATE VIRTUAL TABLE search USING fts5(body);
        CREATE TABLE search_extra(x);
        PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = replace(replace(replace(sql, 'nocase', 'ours'), 'lower', 'own'), 'fts5', 'mod'))");
    QCOMPARE(digest(checkText(scratch, direct)), "");
    QCOMPARE(joined(namesOf(sqlite::probe(scratch / "a.db").tables)).c_str(),
             "search_config, search_content, search_data, search_docsize, search_extra, search_idx, t, w");
}

void CheckTest::aLockedDatabaseIsReadUnlessItIsHalfWritten() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", keyed);
    sql::Database target(scratch / "b.db", sql::Open::Create);
    target.execute(keyed);
    target.execute("BEGIN EXCLUSIVE; INSERT INTO t VALUES (1, 1)");
    QCOMPARE(digest(checkText(scratch, direct)), "");
    target.execute("PRAGMA cache_size = 2; CREATE TABLE uncommitted AS SELECT zeroblob(1000000)");
    QCOMPARE(digest(checkText(scratch, direct)), "2 database_not_checked?");
}

void CheckTest::copesWithADatabaseThatIsBeingWritten() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", keyed);
    std::atomic<int> commits = 0;
    const std::jthread writer([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            test::runSql(scratch / "a.db",
                         "CREATE TABLE u(id PRIMARY KEY); REPLACE INTO t VALUES (1, randomblob(9000));"
                         "PRAGMA wal_checkpoint; DROP TABLE u");
            ++commits;
        }
    });
    while (commits < 200) {
        const Problems found = checkText(scratch, direct);
        QVERIFY2(!hasErrors(found), qPrintable(digest(found)));
    }
}

REDOWEAVE_SUITE(CheckTest)
#include "CheckTest.moc"
