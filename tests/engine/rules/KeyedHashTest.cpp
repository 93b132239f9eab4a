#include "engine/rules/KeyedHash.h"

#include "engine/features/check/Check.h"
#include "engine/platform/File.h"
#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

class KeyedHashTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    static std::string hashing(const std::string& table, const std::vector<std::string>& columns,
                               const std::string& key) {
        const auto step = [&](const std::string& column) {
            return fmt::format("{{ set_column = '{0}', value = \"keyed_hash({0}, '{1}')\" }}", column, key);
        };
        return fmt::format("{{ table = '{}', transform = [{}] }}", table, fmt::join(mapEach(columns, step), ", "));
    }

    static QString codesOf(const Problems& problems) {
        return QString::fromStdString(
            fmt::to_string(fmt::join(mapEach(problems, [](const Problem& each) { return each.notice.code; }), " ")));
    }

private slots:
    void joinsHoldAndValuesFitTheirColumns() {
        Mixed f(m_cluster, "p>q", "p", "q", R"(
            CREATE TABLE buyer(id smallint PRIMARY KEY, mail text UNIQUE, token uuid, photo bytea);
            CREATE TABLE sale(id int PRIMARY KEY, buyer bigint, mail text);
            INSERT INTO buyer SELECT i, i || '@example.com', gen_random_uuid(), 'abc' FROM generate_series(-50, 2000) i;
            INSERT INTO sale SELECT id + 70000, id, nullif(mail, '7@example.com') FROM buyer)");
        const std::string key = HashKey::create();
        f.set("p_to_q", "include = [" + hashing("buyer", {"id", "mail", "token", "photo"}, key) + ", " +
                            hashing("sale", {"id", "buyer", "mail"}, key) + "]");
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql("p", "UPDATE buyer SET mail = 'new' WHERE id = 1; UPDATE sale SET mail = 'new' WHERE buyer = 1; DELETE "
                   "FROM sale WHERE buyer = 2");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT count(*), count(*) FILTER (WHERE b.mail = s.mail), count(*) FILTER (WHERE s.mail "
                             "IS NULL) FROM buyer b JOIN sale s ON s.buyer = b.id"),
                 "2050,2049,1");
        QCOMPARE(f.rows("q", "SELECT count(*) FROM buyer WHERE mail LIKE '%@%' OR photo = 'abc'"), "0");
        QCOMPARE(f.rows("q", "SELECT max(id) > 2000, count(*) FILTER (WHERE id < 0) FROM buyer"), "t,50");
    }

    void itsResultsNeverChange() {
        const std::string secret(64, '7');
        createPrivateFolder(HashKey::fileOf("").parent_path());
        File(HashKey::fileOf("7bf9093ed91f7604"), File::Mode::Create).write(0, secret);
        const HashKey key("7bf9093ed91f7604");
        std::string bytes;
        QCOMPARE(std::string(key.hash(Value::ofText("ann@example.com"), bytes).bytes),
                 "620626883157a6397828ae9808235c1e");
        QCOMPARE(key.hash(Value::ofInteger(7), bytes).integer, 5041);
        QCOMPARE(key.hash(Value::ofReal(7), bytes).integer, 5041);
        QCOMPARE(std::string(key.hash(Value::ofText("7"), bytes).bytes), "5041");
        QVERIFY(key.hash(Value::ofInteger(INT64_MIN), bytes).integer < INT32_MIN);
        QVERIFY(HashKey(HashKey::create()).hash(Value::ofText("ann@example.com"), bytes).bytes !=
                "620626883157a6397828ae9808235c1e");
    }

    void withoutItsKeyNothingPasses() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        const std::string key = HashKey::create();
        const std::filesystem::path file = HashKey::fileOf(key);
        f.set("a_to_b", "include = [" + hashing("t", {"v"}, key) + "]");
        QCOMPARE(codesOf(checkDatabases(f.topology)), "");
        std::filesystem::permissions(file, std::filesystem::perms::others_read, std::filesystem::perm_options::add);
        QCOMPARE(codesOf(checkDatabases(f.topology)), "hash_key_open");
        std::filesystem::rename(HashKey::fileOf(HashKey::create()), file);
        QCOMPARE(codesOf(checkDatabases(f.topology)), "hash_key_wrong");
        std::filesystem::remove(file);
        QCOMPARE(codesOf(checkDatabases(f.topology)), "hash_key_missing");
        f.start();
        EVENTUALLY(f.condition("a_to_b"), "failed hash_key_missing");
        QCOMPARE(f.snapshot().applies.at("b_apply").messages, 0U);
        f.set("a_to_b", "include = [" + hashing("t", {"v"}, "../secret") + "]");
        QCOMPARE(codesOf(checkDatabases(f.topology)), "hash_key_unnamed");
    }

    void aKeyThatIsHashedOnOneSideIsFound() {
        Fixture f("a>b", "a", "b", std::string(items) + "CREATE TABLE u(t INT REFERENCES t)");
        const std::string key = HashKey::create();
        f.set("a_to_b", "include = [" + hashing("t", {"id"}, key) + ", { table = 'u' }]");
        QVERIFY(codesOf(checkDatabases(f.topology)).contains("hashed_apart"));
        f.set("a_to_b", "include = [" + hashing("t", {"id"}, key) + ", " + hashing("u", {"t"}, key) + "]");
        QVERIFY(!codesOf(checkDatabases(f.topology)).contains("hashed_apart"));
    }

    void whatAHashCannotDoIsSaidBeforehand() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id char(5) PRIMARY KEY, mail varchar(30)); CREATE TABLE u(id int PRIMARY KEY, t text "
                "REFERENCES t)");
        const std::string key = HashKey::create();
        f.set("p_to_q", "include = [" + hashing("t", {"mail"}, key) + "]");
        QVERIFY(codesOf(checkDatabases(f.topology)).contains("hash_does_not_fit"));
        f.set("q_apply", "column_types = { t = { mail = 'text', id = 'text' } }");
        QVERIFY(!codesOf(checkDatabases(f.topology)).contains("hash"));
        f.set("p_to_q", "include = [" + hashing("t", {"id"}, key) + ", " + hashing("u", {"t"}, key) + "]");
        QVERIFY(codesOf(checkDatabases(f.topology)).contains("hash_may_not_join"));
        f.set("p_to_q", "include = [{ table = 't', subset = \"id > 'm'\", transform = [{ set_column = 'mail', value = "
                        "'NULL' }] }, {}]");
        QVERIFY(codesOf(checkDatabases(f.topology)).contains("mask_bypassed"));
    }

    void aKeyThatIsHashedLaterMeetsNoOtherRow() {
        Fixture f("a>b", "a", "b", items + fill(0, 32767));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.set("a_to_b", "include = [" + hashing("t", {"id"}, HashKey::create()) + "]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "UPDATE t SET v = 'changed' WHERE id = 7; DELETE FROM t WHERE id = 8");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*) FROM t WHERE v = 'row ' || id"), "32768");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT count(*), sum(v = 'changed') FROM t"), "32767,1");
    }

    void aHashedKeysCounterStaysBehind() {
        Fixture f("a>b", "a", "b",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, v); CREATE TABLE u(id INTEGER PRIMARY KEY "
                  "AUTOINCREMENT, v)");
        const std::string key = HashKey::create();
        f.set("a_to_b", "include = [" + hashing("t", {"id"}, key) + ", " + hashing("u", {"v"}, key) + "]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", "INSERT INTO t VALUES (2147483647, 1); INSERT INTO u VALUES (9, 1); DELETE FROM u");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT seq = (SELECT id FROM t) FROM sqlite_sequence WHERE name = 't'"), "1");
        QCOMPARE(f.rows("b", "SELECT seq FROM sqlite_sequence WHERE name = 'u'"), "9");
    }
};

REDOWEAVE_SUITE(KeyedHashTest)
#include "KeyedHashTest.moc"
