#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/engine/features/Compared.h"
#include "tests/engine/features/Verified.h"
#include "tests/support/Patience.h"

#include <fmt/core.h>

#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

Verification statusOf(Fixture& f) {
    return f.snapshot().applies.at("b_apply").verification.value();
}

QString obstacleSoon(Fixture& f) {
    f.clock.advance(20s);
    return QString::fromStdString(statusOf(f).obstacle.value_or(Notice()).code);
}

} // namespace

/// The comparison that each apply runs by itself.
class VerificationTest : public QObject {
    Q_OBJECT

private slots:
    void theKeyTakesADurationOrNever() {
        Fixture f("a>b", "a", "b");
        QVERIFY(f.topology.applies.front().verifyEvery == Duration(24h));
        QVERIFY(formatTopology(f.topology).find("verify_every") == std::string::npos);
        for (const std::string line : {"verify_every = \"never\"", "verify_every = \"2h\""}) {
            f.set("b_apply", line);
            QVERIFY(formatTopology(f.topology).find(line) != std::string::npos);
        }
        for (const char* wrong : {"verify_every = '0s'", "verify_every = false", "verify_every = 'daily'"}) {
            QVERIFY_THROWS_EXCEPTION(Error, f.set("b_apply", wrong));
        }
    }

    void wrongRowsAlertAcrossRestartsUntilTheyAreRepaired() {
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 300));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(verification(f), "unverified");
        QCOMPARE(verified(f), "equal");
        QCOMPARE(statusOf(f).counts.rows, 300U);

        f.sql("b", "DELETE FROM t WHERE id = 7; UPDATE t SET v = 'bent' WHERE id > 298");
        const QString differs = "differs missing=1 different=2 verified_rows_differ";
        QCOMPARE(verified(f), differs);
        f.start();
        QCOMPARE(verification(f), differs);

        f.start(Engine::Mode::Stopped);
        QCOMPARE(verification(f), differs);
        QVERIFY(!repaired(f).isEmpty());
        f.start();
        QCOMPARE(verification(f), "equal");
        QCOMPARE(statusOf(f).counts.rows, 300U);
    }

    void aTableThatIsMendedByOtherMeansIsClearedToo() {
        Fixture f("a>b", "a", "b",
                  items + fill(1, 5) + "CREATE TABLE u(id INTEGER PRIMARY KEY); INSERT INTO u VALUES (1)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t WHERE id = 1; DELETE FROM u");
        QCOMPARE(verified(f), "differs missing=2 verified_rows_differ verified_rows_differ");
        f.sql("b", "INSERT INTO u VALUES (1)");
        QCOMPARE(compared(f, "b_apply", {"u"}), "");
        QCOMPARE(verification(f), "differs missing=1 verified_rows_differ");

        const std::optional<Time> ended = statusOf(f).ended;
        f.engine().ask(command::RequestCopy{"b_apply", {"t"}});
        SOON(verificationSoon(f), "equal");
        QVERIFY(statusOf(f).ended == ended);
    }

    void extraRowsAlertOnlyUnderReplaceOrOnACycle_data() {
        QTest::addColumn<QString>("links");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("expected");
        QTest::newRow("copy") << "a>b"
                              << "note = ''"
                              << "equal extra=1";
        QTest::newRow("replace") << "a>b"
                                 << "instantiate = 'replace'"
                                 << "differs extra=1 verified_rows_differ";
        QTest::newRow("cycle") << "a>b b>a"
                               << "note = ''"
                               << "differs extra=1 verified_rows_differ";
    }
    void extraRowsAlertOnlyUnderReplaceOrOnACycle() {
        QFETCH(QString, links);
        QFETCH(QString, keys);
        const bool cyclic = links.contains("b>a");
        Fixture f(links, cyclic ? "a b" : "a", cyclic ? "a b" : "b");
        f.set("b_apply", keys.toStdString());
        if (cyclic) { // An edited rule leaves the row at b alone.
            f.set("b_to_a", "exclude = [{ operations = ['insert'] }]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "INSERT INTO t VALUES (9, 'own')");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        if (cyclic) {
            f.set("b_to_a", "exclude = []");
            QCOMPARE(f.restart(), BarrierOutcome::Reached);
        }
        QTEST(verified(f), "expected");
    }

    void wrongShapesAlert_data() {
        QTest::addColumn<QString>("damage");
        QTest::addColumn<QString>("expected");
        QTest::newRow("table") << "DROP TABLE t"
                               << "differs compared_table_absent";
        QTest::newRow("column") << "ALTER TABLE t DROP COLUMN code"
                                << "differs compared_column_absent";
        QTest::newRow("generated") << "ALTER TABLE t DROP COLUMN twice"
                                   << "differs compared_column_absent";
        QTest::newRow("type")
            << "DROP TABLE t; CREATE TABLE t(id INTEGER PRIMARY KEY, code INTEGER, twice AS (2 * id));"
               "INSERT INTO t VALUES (1, '007')"
            << "differs compared_column_retyped";
        QTest::newRow("its own") << "ALTER TABLE t ADD COLUMN own; CREATE TABLE mine(a)"
                                 << "equal";
    }
    void wrongShapesAlert() {
        QFETCH(QString, damage);
        Fixture f(
            "a>b", "a", "b",
            "CREATE TABLE t(id INTEGER PRIMARY KEY, code TEXT, twice AS (2 * id)); INSERT INTO t VALUES (1, '007')");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", damage.toStdString());
        QTEST(verified(f), "expected");
    }

    void aRepairOfAMissingTableClearsItsAlert() {
        Fixture f("a>b", "a", "b", items + fill(1, 2));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DROP TABLE t");
        QCOMPARE(compared(f), "compared_table_absent; missing t 1; missing t 2");
        QCOMPARE(verification(f), "differs compared_table_absent");
        QCOMPARE(repaired(f), "missing t 1; missing t 2");
        QCOMPARE(verification(f), "equal");
    }

    void restartsNeitherRepeatNorSkipOne() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const Time first = statusOf(f).next.value();
        QVERIFY(first > f.clock.now() + 1min && first <= f.clock.now() + 10min);
        f.clock.advance(15s);
        SOON(std::filesystem::exists(f.state("b/b_apply.verification")), true);
        f.start();
        QVERIFY(statusOf(f).next == first);
        SOON(verificationSoon(f), "equal");

        const Time ended = statusOf(f).ended.value();
        f.start();
        QVERIFY(statusOf(f).ended == ended && statusOf(f).next == ended + 24h);

        f.stop();
        replaceFile(f.state("b/b_apply.verification"), "damaged");
        f.start();
        QCOMPARE(verification(f), "unverified");
        f.set("b_apply", "verify_every = 'never'");
        f.start();
        QCOMPARE(verification(f), "");
    }

    void whatIsLeftOutIsNamedAndNeverPassesForEqual() {
        Fixture f("a>b", "a", "b", items + fill(1, 3) + "CREATE TABLE u(id INTEGER PRIMARY KEY)");
        f.set("a_to_b", "exclude = [{ table = 't', tag = 'purge' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(verified(f), "partial compared_by_change");
        f.sql("a", "DROP TABLE u");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(verified(f), "unverified compared_by_change");
    }

    void aSchemaChangeOnItsWayNeitherRaisesNorClearsAnAlert() {
        Fixture f("a>b", "a", "b", items + fill(1, 3) + "CREATE TABLE u(id INTEGER PRIMARY KEY)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t WHERE id = 1");
        QCOMPARE(verified(f), "differs missing=1 verified_rows_differ");
        f.flip("a_to_b", false);
        f.sql("a", "ALTER TABLE t ADD COLUMN w; ALTER TABLE u ADD COLUMN g AS (id); CREATE TABLE new(a)");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QCOMPARE(verified(f),
                 "differs missing=1 verified_rows_differ compared_unsettled compared_unsettled compared_unsettled");
        f.flip("a_to_b", true);
        SOON(verificationSoon(f), "differs missing=1 verified_rows_differ");
    }

    void theErrorQueueExcusesItsOwnRowsAlone() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        f.set("b_apply", "on_error = 'continue'\ninclude = [{ transform = [{ rename_table = 'r' }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE r SET v = 'local' WHERE id = 1");
        f.sql("a", "BEGIN; UPDATE t SET v = 'new' WHERE id = 1; INSERT INTO t VALUES (6, 6); COMMIT");
        SOON(f.snapshot().applies.at("b_apply").errors, 1U);
        QCOMPARE(verified(f), "partial missing=1 different=1 verified_with_errors");
        f.sql("b", "DELETE FROM r WHERE id = 2");
        QCOMPARE(verified(f), "differs missing=2 different=1 verified_rows_differ verified_with_errors");

        f.sql("b", "INSERT INTO r VALUES (2, 'row 2')");
        f.engine().ask(command::SettleErrors{std::nullopt, false});
        SOON(verificationSoon(f), "differs missing=1 different=1 verified_rows_differ");
    }

    void handlersExcuseWhatTheyMayHaveWritten() {
        Fixture f("a>b", "a", "b", items + fill(1, 3) + "CREATE TABLE u(id INTEGER PRIMARY KEY)");
        f.set("b_apply", "conflicts = [{ method = 'discard' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "UPDATE t SET v = 'ours' WHERE id = 1");
        QCOMPARE(verified(f), "differs different=1 verified_rows_differ");
        f.sql("a", "UPDATE t SET v = 'theirs' WHERE id = 1");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(verified(f), "partial different=1 verified_with_conflicts");

        f.set("b_apply",
              "conflicts = []\ninclude = [{ table = 'u', handler = 'UPDATE main.\"T\" SET v = :new_id' }, {}]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(verified(f), "partial different=1 verified_with_handler compared_by_change");
    }

    void trafficRaisesNoAlertAndCausesNoCatchUp_data() {
        QTest::addColumn<bool>("cyclic");
        QTest::newRow("one way, through rules") << false;
        QTest::newRow("both ways") << true;
    }
    void trafficRaisesNoAlertAndCausesNoCatchUp() {
        QFETCH(bool, cyclic);
        Fixture f(cyclic ? "a>b b>a" : "a>b", cyclic ? "a b" : "a", cyclic ? "a b" : "b", items + fill(1, 400, "0"));
        if (!cyclic) {
            f.set("a_to_b",
                  "include = [{ subset = 'v % 3 != 1', transform = [{ set_column = 'v', value = 'v * 2' }] }]");
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto write = [&](const std::stop_token& stop, const std::string& node, int parity) {
            sql::Database application(f.database(node), sql::Open::ReadWrite);
            for (int i = parity; !stop.stop_requested(); i += 2) {
                application.execute(
                    fmt::format("UPDATE t SET v = v + 1 WHERE id = {}; INSERT INTO t VALUES (1000 + {}, 0);"
                                "DELETE FROM t WHERE id = 980 + {} AND id >= 1000",
                                i % 400, i, i));
                std::this_thread::sleep_for(10ms);
            }
        };
        const std::jthread atA(write, "a", 0);
        const std::jthread atB = cyclic ? std::jthread(write, "b", 1) : std::jthread();
        for (int round = 0; round < 4; ++round) {
            f.flip("a_to_b", round % 2 == 0);
            QCOMPARE(verified(f), "equal");
        }
        QCOMPARE(f.remarks(), "");
    }

    void oneThatCannotRunSaysWhyAndOneThatKeepsFailingAlerts() {
        Fixture f("a>b", "a", "b", items + fill(1, 3));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(verified(f), "equal");
        f.flipAll("a_capture b_apply", false);
        f.clock.advance(24h);
        SOON(obstacleSoon(f), "verification_awaits_apply");
        f.flip("b_apply", true);
        SOON(obstacleSoon(f), "verification_awaits_capture");
        QCOMPARE(f.snapshot().alerts.size(), 0U);

        f.sql("b", "ALTER TABLE _redoweave_table RENAME origin_name TO other");
        f.flip("a_capture", true);
        const auto resultLater = [&] {
            f.clock.advance(10min);
            return verification(f).section(' ', 0, 1);
        };
        SOON(resultLater(), "failing verification_failing");
        f.start();
        QCOMPARE(verification(f).section(' ', 0, 1), "failing verification_failing");
        f.sql("b", "ALTER TABLE _redoweave_table RENAME other TO origin_name");
        SOON(resultLater(), "equal");
    }
};

REDOWEAVE_SUITE(VerificationTest)
#include "VerificationTest.moc"
