#include "tests/app/Bus.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QRegularExpression>

using namespace redoweave;
using namespace redoweave::test;

/// Verification as the command line shows it.
class VerifyCommandTest : public QObject {
    Q_OBJECT

private slots:
    void theCheckFailsFromAFindingUntilItsRepair() {
        const Rig rig;
        rig.write("apply.put.verify_every = '1s'");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "b.db", "UPDATE t SET v = 'bent' WHERE id = 2");
        QCOMPARE(rig.cli("rename", {"put", "apply"}).status, 0);
        Cli engine = rig.start("run");
        QVERIFY(engine.says("apply: Table \"t\" differs from its origin. Rows missing: 0, different: 1, extra: 0."));
        QCOMPARE(rig.cli("status", {"--check"}).status, 1);
        QVERIFY(rig.cli("status").out.contains(QRegularExpression("apply +20[-0-9: ]+ differs .* 3 +0 +1 +0 +0\n")));
        const QJsonObject verification = rig.status("applies", "apply")["verification"].toObject();
        QCOMPARE(verification["result"], "differs");
        QCOMPARE(verification["different"], 1);
        QCOMPARE(verification["faults"][0]["code"], "verified_rows_differ");
        QVERIFY(verification["verified"].toDouble() > 0);

        QCOMPARE(rig.cli("compare", {"apply", "--repair"}).status, 0);
        QCOMPARE(rig.cli("status", {"--check"}).out, "All is well.\n");
    }

    void aFindingAtOneSiteShowsAtTheOther() {
        NatsServer bus;
        Sites sites("shop office", "bus.operators = ['shop']\nbus.url = '" + bus.url() + "'\n" +
                                       "node.a = { sqlite = 'a.db', site = 'shop' }\ncapture.mine.node = 'a'\n"
                                       "node.b = { sqlite = 'b.db', site = 'office' }\n"
                                       "apply.put = { node = 'b', verify_every = '1s', instantiate = 'none' }\n"
                                       "propagation.wire = { from = 'a', to = 'b' }\n");
        createDatabase(sites / "shop/a.db", "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        createDatabase(sites / "office/b.db", "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)");
        sites.start("shop office");
        SOON(sites.cli("shop", "status", {"--check"}).out.contains("put: Table \"t\" differs"), true);
    }
};

REDOWEAVE_SUITE(VerifyCommandTest)
#include "VerifyCommandTest.moc"
