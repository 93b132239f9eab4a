#include "engine/base/Extensions.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <csignal>

using namespace redoweave;
using namespace redoweave::test;

class ExtensionTest : public QObject {
    Q_OBJECT

    QString m_library = QCoreApplication::applicationDirPath() + "/libsample_extension.so";

    void runAsApplication(const std::filesystem::path& file, const std::string& script) const {
        sql::addExtension(m_library.toStdString());
        sql::Database database(file, sql::Open::ReadWrite);
        sql::loadExtensions(database);
        database.execute(script);
    }

private slots:
    void aTargetGetsTheApplicationsIndexesAndCollations() {
        const Rig rig;
        runAsApplication(rig / "a.db", R"(
            CREATE TABLE word(text TEXT COLLATE rhyme PRIMARY KEY, n) WITHOUT ROWID;
            CREATE INDEX by_end ON t(backwards(v)); INSERT INTO word VALUES ('ab', 1), ('ba', 2))");
        Cli engine = rig.start("run", {"--extension", m_library});
        QCOMPARE(rig.wait(), 0);
        runAsApplication(rig / "a.db", "UPDATE t SET v = 'x' || v; UPDATE word SET n = 3 WHERE text = 'ab'");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("compare", {"put"}).status, 0);
        engine.signal(SIGTERM);
        QCOMPARE(engine.finish().status, 0);
        sql::Database target(rig / "b.db", sql::Open::ReadWrite);
        sql::loadExtensions(target);
        QCOMPARE(target.text("PRAGMA integrity_check"), "ok");
        QCOMPARE(target.text("SELECT group_concat(text || n) FROM word"), "ba2,ab3");
        QCOMPARE(target.integer("SELECT id FROM t INDEXED BY by_end WHERE backwards(v) = '2x'"), 2);
    }

    void rulesCallItsFunctions() {
        const Rig rig;
        rig.write("apply.put.include = [{ transform = [{ set_column = 'v', value = \"backwards('x' || v)\" }] }]\n");
        const Outcome without = rig.cli("run", {"--once"});
        QVERIFY2(without.status == 2 && without.err.contains("--extension"), qPrintable(without.err));
        QCOMPARE(rig.cli("check", {"--extension", m_library}).status, 0);
        const Cli engine = rig.start("run", {"--extension", m_library});
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(queryRows(rig / "b.db", "SELECT v FROM t").join(' '), "'1x' '2x' '3x'");
        QCOMPARE(rig.cli("reload").status, 0);

        rig.write("apply.put.include = [{ subset = 'ticket() > 1' }]\n");
        QCOMPARE(rig.cli("check", {"--extension", m_library}).status, 2);
    }

    void onlyTheUserCanLoadOne() {
        const Rig rig;
        const Outcome missing = rig.cli("run", {"--extension", (rig / "t.toml").c_str()});
        QVERIFY2(missing.status == 2 && missing.err.contains("cannot be loaded"), qPrintable(missing.err));
        const std::string call = "load_extension('" + m_library.toStdString() + "')";
        rig.write("apply.put.include = [{ when = \"" + call + " IS NULL\" }]\n");
        QCOMPARE(rig.cli("check", {"--extension", m_library}).status, 2);
        QVERIFY_THROWS_EXCEPTION(Error, runAsApplication(rig / "a.db", "SELECT " + call));
    }
};

REDOWEAVE_SUITE(ExtensionTest)
#include "ExtensionTest.moc"
