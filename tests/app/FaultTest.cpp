#include "engine/platform/File.h"
#include "tests/app/Bank.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>

using namespace redoweave;
using namespace redoweave::test;
namespace fs = std::filesystem;

namespace {

/// With no archive, the origin cannot make up for what a target acknowledged and then lost. With little memory, the
/// relay writes too.
constexpr const char* topology = R"(format = 1
node.a.sqlite = "a.db"
node.hub.queue.memory = "1KB"
node.b.sqlite = "b.db"
capture.mine = { node = "a", retention = "0s" }
propagation.a_to_hub = { from = "a", to = "hub" }
propagation.hub_to_b = { from = "hub", to = "b" }
apply.put.node = "b"
)";

QStringList faultyDisk(const QStringList& settings) {
    return settings + QStringList{"LD_PRELOAD=" + QCoreApplication::applicationDirPath() + "/libfaulty_disk.so",
                                  "ASAN_OPTIONS=verify_asan_link_order=0"};
}

QString filesOf(const Rig& rig, const std::string& name) {
    return QString::fromStdString((fs::canonical(rig / ".") / name).string());
}

void trade(Bank& bank, int transfers) {
    for (int i = 0; i < transfers; ++i) {
        bank.transfer();
    }
}

/// Runs the engine with one fault and then without. Returns what went wrong, or "not struck".
QString survive(const QString& phase, const QString& kind, int at) {
    const Rig rig;
    replaceFile(rig / "t.toml", topology);
    Bank bank(rig / "a.db");
    trade(bank, 30);
    const auto runOnce = [&](const QStringList& settings) {
        return rig.start("run", {"--once"}, faultyDisk(settings)).finish();
    };
    if (phase != "copy" && runOnce({}).status != 0) {
        return "the first run failed";
    }
    trade(bank, 30);
    if (phase == "catch-up") {
        bank.database().execute("PRAGMA wal_checkpoint(TRUNCATE)");
    }
    const Outcome faulty = runOnce({"FAULT_FILES=" + filesOf(rig, "t.state") + ":" + filesOf(rig, "b.db"),
                                    "FAULT_KIND=" + kind, "FAULT_AT=" + QString::number(at)});
    if (!faulty.err.contains("fault struck")) {
        return "not struck";
    }
    // The state folder and the switches are written before there is a stage to retry.
    if ((kind == "error" || kind == "full") && faulty.status != 0 &&
        (faulty.out.contains(": running") || !faulty.err.contains("t.state"))) {
        return "it did not recover by itself: " + faulty.out + faulty.err;
    }
    if (phase != "copy") {
        sql::Database target(rig / "b.db", sql::Open::ReadWrite);
        if (const std::int64_t shown = Bank::audit(target); shown < (faulty.status == 0 ? 60 : 30)) {
            return QString("the target showed %1 transfers").arg(shown);
        }
    }
    trade(bank, 3);
    if (const Outcome after = runOnce({}); after.status != 0) {
        return "the next run failed: " + after.out + after.err;
    }
    const bool sound = queryRows(rig / "b.db", "PRAGMA integrity_check") == QStringList{"'ok'"};
    return sound && contents(rig / "b.db") == contents(rig / "a.db") ? "" : "the target differs";
}

} // namespace

class FaultTest : public QObject {
    Q_OBJECT

private slots:
    void eachWriteAndSyncMayFail_data() {
        QTest::addColumn<QString>("phase");
        QTest::addColumn<QString>("kind");
        for (const char* phase : {"copy", "log", "catch-up"}) {
            for (const char* kind : {"error", "full", "cut", "shuffle"}) {
                QTest::addRow("%s %s", phase, kind) << phase << kind;
            }
        }
    }

    /// REDOWEAVE_FAULT_STEP=1 tries every call.
    void eachWriteAndSyncMayFail() {
        QFETCH(QString, phase);
        QFETCH(QString, kind);
        const int step = qEnvironmentVariable("REDOWEAVE_FAULT_STEP", "13").toInt();
        int struck = 0;
        for (int at = 1 + static_cast<int>(qHash(kind, 0) % static_cast<unsigned>(step));; at += step, ++struck) {
            const QString outcome = survive(phase, kind, at);
            if (outcome == "not struck") {
                break;
            }
            QVERIFY2(outcome.isEmpty(), qPrintable(QString("At call %1, %2").arg(at).arg(outcome)));
        }
        QVERIFY(struck * step > 30);
        qInfo("%d faults", struck);
    }

    void aFullDiskPausesAndRecovers_data() {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("element");
        QTest::newRow("target") << "b.db"
                                << "applies"
                                << "put";
        QTest::newRow("state") << "t.state"
                               << "captures"
                               << "mine";
    }

    void aFullDiskPausesAndRecovers() {
        QFETCH(QString, files);
        QFETCH(QString, kind);
        QFETCH(QString, element);
        const Rig rig;
        Bank bank(rig / "a.db");
        const Cli engine = rig.start("run", {},
                                     faultyDisk({"FAULT_FILES=" + filesOf(rig, files.toStdString()),
                                                 "FAULT_FULL_WHILE=" + filesOf(rig, "full")}));
        QCOMPARE(rig.wait(), 0);
        replaceFile(rig / "full", "");
        trade(bank, 2000);
        QTRY_COMPARE_WITH_TIMEOUT(rig.status(kind, element)["code"].toString(), "disk_full", patience);
        QCOMPARE(rig.status(kind, element)["state"].toString(), "retrying");
        trade(bank, 2000);
        fs::remove(rig / "full");
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    }

    void aReadOnlyTargetWaitsAndRecovers() {
        const Rig rig;
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "a.db", "DELETE FROM t WHERE id = 1");
        // Permissions do not bind root, but SQLite also treats a file of a later write version as read-only.
        const auto setWriteVersion = [&](char version) {
            File(rig / "b.db", File::Mode::ReadWrite).write(18, {&version, 1});
        };
        setWriteVersion(3);
        const Cli engine = rig.start("run");
        QTRY_COMPARE_WITH_TIMEOUT(rig.status("applies", "put")["code"].toString(), "database_read_only", patience);
        setWriteVersion(2);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
    }
};

REDOWEAVE_SUITE(FaultTest)
#include "FaultTest.moc"
