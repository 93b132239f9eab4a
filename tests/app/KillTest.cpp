#include "tests/app/Bank.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <atomic>
#include <csignal>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

/// Trades at the source, and audits the target between transfers, until it is destroyed or meets a fault.
class Load {
public:
    Load(Bank& bank, const std::filesystem::path& target)
        : m_target(target, sql::Open::ReadWrite),
          m_thread([this, &bank](const std::stop_token& stop) { run(bank, stop); }) {}

    /// Returns what went wrong.
    QString finish() {
        m_thread.request_stop();
        m_thread.join();
        return m_fault;
    }

    [[nodiscard]] std::int64_t arrived() const { return m_arrived; }
    [[nodiscard]] bool failed() const { return m_failed; }

private:
    void run(Bank& bank, const std::stop_token& stop) {
        try {
            while (!stop.stop_requested() && m_fault.isEmpty()) {
                for (int i = 0; i < 5; ++i) {
                    bank.transfer();
                    std::this_thread::sleep_for(500us); // The pace of the load, not a wait for anything.
                }
                const std::int64_t shown = Bank::audit(m_target);
                m_fault = shown < m_arrived
                              ? QString("The target went from %1 transfers to %2").arg(m_arrived).arg(shown)
                              : "";
                m_arrived = shown;
            }
        } catch (const Error& error) {
            m_fault = error.what();
        }
        m_failed = true;
    }

    sql::Database m_target;
    std::atomic<std::int64_t> m_arrived = 0;
    std::atomic<bool> m_failed = false;
    QString m_fault;
    std::jthread m_thread;
};

} // namespace

class KillTest : public QObject {
    Q_OBJECT

private slots:
    /// REDOWEAVE_KILLS sets how many.
    void nothingIsLostDoubledOrPartlyVisible() {
        const Rig rig;
        Bank bank(rig / "a.db");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        Load load(bank, rig / "b.db");
        std::mt19937 random(1);
        const int kills = qEnvironmentVariable("REDOWEAVE_KILLS", "40").toInt();
        for (int kill = 0; kill < kills && !load.failed(); ++kill) {
            Cli engine = rig.start("run");
            // Half die while they recover, and half while changes flow.
            if (const std::int64_t before = load.arrived(); kill % 2 == 0) {
                QVERIFY(QTest::qWaitFor([&] { return load.arrived() != before || load.failed(); }, patience));
            }
            std::this_thread::sleep_for(1us * (random() % 100'000));
            engine.signal(SIGKILL);
            QCOMPARE(engine.finish().status, -1);
        }
        QCOMPARE(load.finish(), "");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        qInfo("%d kills, %lld transfers", kills, static_cast<long long>(bank.transfers()));
    }

    void aCopyGoesOnAfterEachKill() {
        const Rig rig;
        runSql(rig / "a.db", "CREATE TABLE big AS WITH RECURSIVE s(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM s "
                             "WHERE i < 300000) SELECT i, randomblob(200) FROM s");
        const auto copied = [&] { return queryRows(rig / "b.db", "SELECT max(rowid) FROM big").value(0).toInt(); };
        for (int kill = 0, before = 0; kill < 3; ++kill, before = copied()) {
            const Cli engine = rig.start("run");
            QVERIFY(QTest::qWaitFor([&] { return copied() > std::min(before, 299'999); }, patience));
        }
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(queryRows(rig / "b.db", "SELECT count(*), count(DISTINCT i) FROM big"), QStringList{"300000,300000"});
        QCOMPARE(rig.status("captures", "mine")["messages"].toInt(), 300'005); // One copy, of two tables.
    }

    void theWatchdogFreesTheLogOfASuspendedEngine() {
        const Rig rig;
        Bank bank(rig / "a.db");
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        engine.signal(SIGSTOP);
        const auto logCanBeReset = [&] {
            bank.transfer();
            return bank.database().integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
        };
        for (int resets = 0; resets < 3; ++resets) {
            QVERIFY(QTest::qWaitFor(logCanBeReset, patience));
        }
        bank.transfer();
        engine.signal(SIGCONT);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QVERIFY(engine.says("sent as one transaction"));
    }
};

REDOWEAVE_SUITE(KillTest)
#include "KillTest.moc"
