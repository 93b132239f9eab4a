#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "tests/app/End.h"
#include "tests/app/Rig.h"
#include "tests/support/Cluster.h"
#include "tests/support/Suite.h"

#include <fmt/core.h>

#include <csignal>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

void writeTopology(const Rig& rig, const End& source, const End& target) {
    replaceFile(rig / "t.toml", fmt::format(R"(format = 1
node.a.{}
node.hub = {{}}
node.b.{}
capture.mine = {{ node = "a", set_replica_identity = true }}
propagation.a_to_hub = {{ from = "a", to = "hub" }}
propagation.hub_to_b = {{ from = "hub", to = "b" }}
apply.put.node = "b"
)",
                                            source.key(), target.key()));
}

} // namespace

class PostgresKillTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void cleanup() { m_cluster.dropSlots(); }

    void nothingIsLostDoubledOrPartlyVisible_data() {
        QTest::addColumn<bool>("fromServer");
        QTest::addColumn<bool>("toServer");
        QTest::newRow("SQLite to SQLite") << false << false;
        QTest::newRow("SQLite to PostgreSQL") << false << true;
        QTest::newRow("PostgreSQL to SQLite") << true << false;
        QTest::newRow("PostgreSQL to PostgreSQL") << true << true;
    }

    /// REDOWEAVE_KILLS sets how many.
    void nothingIsLostDoubledOrPartlyVisible() {
        QFETCH(bool, fromServer);
        QFETCH(bool, toServer);
        const Rig rig;
        End source(fromServer ? &m_cluster : nullptr, rig / "a.db");
        End target(toServer ? &m_cluster : nullptr, rig / "b.db");
        writeTopology(rig, source, target);
        source.write("CREATE TABLE account(id bigint PRIMARY KEY, balance bigint); CREATE TABLE transfer(amount "
                     "bigint, serial bigint);"
                     "INSERT INTO account VALUES (0, 0), (1, 0), (2, 0), (3, 0), (9, 0)");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);

        std::mt19937 random(1);
        int transfers = 0;
        QString audit = "0,0";
        const auto trade = [&] {
            source.write(fmt::format("BEGIN; UPDATE account SET balance = balance - {0} WHERE id = {1}; INSERT INTO "
                                     "transfer VALUES ({0}, {2}); "
                                     "UPDATE account SET balance = balance + {0} WHERE id = 9; COMMIT",
                                     1 + random() % 99, random() % 4, ++transfers));
            const QString found = target.read(
                "SELECT sum(balance), max(balance) - (SELECT coalesce(sum(amount), 0) FROM transfer) FROM account");
            audit = audit == "0,0" ? found : audit;
            return target.read("SELECT count(*) FROM transfer").toInt();
        };
        for (int kill = 0; kill < qEnvironmentVariable("REDOWEAVE_KILLS", "8").toInt(); ++kill) {
            Cli engine = rig.start("run");
            // Half die while they recover, and half while changes flow.
            if (const int before = trade(); kill % 2 == 0) {
                QVERIFY(QTest::qWaitFor([&] { return trade() != before; }, patience));
            }
            for (auto left = random() % 60; left > 0; --left) {
                trade();
            }
            engine.signal(SIGKILL);
            QCOMPARE(engine.finish().status, -1);
        }
        QCOMPARE(audit, "0,0");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(target.read("SELECT * FROM account ORDER BY 1"), source.read("SELECT * FROM account ORDER BY 1"));
        QCOMPARE(target.read("SELECT count(*), count(DISTINCT serial) FROM transfer"), QString("%1,%1").arg(transfers));
    }

    void theCommandLineChecksShowsAndCutsOver() {
        const Rig rig;
        End source(&m_cluster, {});
        End target(&m_cluster, {});
        writeTopology(rig, source, target);
        source.write("CREATE TABLE t(id serial PRIMARY KEY); INSERT INTO t DEFAULT VALUES");
        m_cluster.stop();
        QCOMPARE(rig.cli("check").status, 2);
        Cli engine = rig.start("run");
        QVERIFY(engine.says("Running"));
        m_cluster.start();
        const Outcome cutOver = rig.cli("cutover", {"put", "--timeout", "60"});
        QVERIFY2(cutOver.status == 0 && cutOver.out.contains("public.t_id_seq"), qPrintable(cutOver.err));
        engine.signal(SIGTERM);
        QCOMPARE(engine.finish().status, 0);
        QVERIFY(rig.status("captures", "mine")["held_log_bytes"].isDouble());
    }
};

REDOWEAVE_SUITE(PostgresKillTest)
#include "PostgresKillTest.moc"
