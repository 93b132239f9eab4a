#include "tests/app/Bus.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

/// `compare` as a process, on one machine and across sites.
class CompareCommandTest : public QObject {
    Q_OBJECT

private slots:
    void listsDifferencesSideBySideAndRepairsThem() {
        const Rig rig;
        const QStringList before = rig.files();
        QCOMPARE(rig.cli("compare", {"put"}).status, 1);
        QCOMPARE(rig.files(), before);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        Outcome outcome = rig.cli("compare", {"put"});
        QCOMPARE(outcome.out, "No differences in 3 rows of 1 table.\n");
        QCOMPARE(outcome.status, 0);

        runSql(rig / "b.db", "UPDATE t SET v = 'x' || char(27) WHERE id = 2; DELETE FROM t WHERE id = 3");
        outcome = rig.cli("compare", {"put"});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(
            outcome.out.simplified().startsWith(
                "different in t (id = 2) COLUMN EXPECTED AT THE TARGET id 2 2 * v 2 'x\\x1b' missing in t (id = 3)"),
            qPrintable(outcome.out));
        QCOMPARE(rig.cli("compare", {"put", "--repair", "--only", ""}).status, 2);
        outcome = rig.cli("compare", {"put", "--repair", "--json"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out.section('\n', 1).remove('"'), "{table:t,key:{id:3},kind:missing,expected:{id:3,v:3},found:"
                                                           "null,columns:[],repaired:true,id:6a8e49805f1cf0b2}\n");
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));

        runSql(rig / "b.db", "ALTER TABLE t RENAME v TO w");
        QCOMPARE(rig.cli("compare", {"put"}).err, "error: The target's table \"t\" has no column \"v\".\n");
    }

    void refusesWrongNamesAndWarnsOfWhatItLeavesOut() {
        const Rig rig;
        rig.write("apply.put.exclude = [{ tag = 'purge' }]");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(rig.cli("compare", {"mine"}).status, 2);
        QCOMPARE(rig.cli("compare", {"put", "u"}).status, 2);
        const Outcome outcome = rig.cli("compare", {"put", "--json"});
        QCOMPARE(outcome.out, "");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(rig.cli("compare", {"put"}).out, "No table could be compared.\n");
        QVERIFY2(outcome.err.contains("is not compared") && outcome.err.contains("`tag`"), qPrintable(outcome.err));
    }

    void comparesAcrossSitesFromAnyOfThemWithRowsLargerThanAMessage() {
        NatsServer bus;
        Sites sites("shop office", "bus.operators = ['shop']\nbus.url = '" + bus.url() + "'\n" +
                                       "node.a = { sqlite = 'a.db', site = 'shop' }\ncapture.mine.node = 'a'\n"
                                       "node.b = { sqlite = 'b.db', site = 'office' }\napply.put.node = 'b'\n"
                                       "propagation.wire = { from = 'a', to = 'b' }\n");
        createDatabase(sites / "shop/a.db", "CREATE TABLE t(id INTEGER PRIMARY KEY, v);"
                                            "INSERT INTO t VALUES (1, randomblob(3000000)), (2, 2), (3, 3)");
        sites.start("office shop");
        QCOMPARE(sites.wait("shop"), 0);
        QCOMPARE(sites.cli("shop", "disable", {"wire"}).status, 0);
        runSql(sites / "shop/a.db", "UPDATE t SET v = 0 WHERE id = 3");
        QCOMPARE(sites.cli("office", "compare", {"put"}).status, 0);

        runSql(sites / "office/b.db", "UPDATE t SET v = randomblob(2000000) WHERE id < 3");
        QCOMPARE(sites.cli("shop", "compare", {"put", "--json"}).out.count("different"), 2);
        QCOMPARE(sites.cli("shop", "compare", {"put", "--repair"}).status, 0);
        QCOMPARE(sites.cli("shop", "enable", {"wire"}).status, 0);
        QCOMPARE(sites.wait("shop"), 0);
        QVERIFY(contents(sites / "office/b.db") == contents(sites / "shop/a.db"));
    }
};

REDOWEAVE_SUITE(CompareCommandTest)
#include "CompareCommandTest.moc"
