#include "engine/features/history/MetricsHistory.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QJsonDocument>

using namespace redoweave;
using namespace redoweave::test;

namespace {

namespace fs = std::filesystem;

/// What one version left, as tests/app/stored/write describes it, in a folder of its own.
class Stored {
public:
    explicit Stored(const QString& folder) {
        fs::copy(folder.toStdString(), m_scratch.path(), fs::copy_options::recursive);
    }

    [[nodiscard]] fs::path operator/(const std::string& name) const { return m_scratch / name; }

    /// What a subcommand prints, after its exit status and complaint if it fails.
    [[nodiscard]] QString cli(const QString& line) const {
        QStringList words = line.split(' ');
        words.insert(1, (m_scratch / "shop.toml").c_str());
        const Outcome outcome = Cli(words).finish();
        return (outcome.status == 0 ? "" : QString("status %1: %2").arg(outcome.status).arg(outcome.err)) + outcome.out;
    }

    [[nodiscard]] QJsonDocument json(const QString& line) const {
        return QJsonDocument::fromJson(cli(line + " --json").toUtf8());
    }

private:
    Scratch m_scratch;
};

} // namespace

class StoredStateTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data();
    void isReadWithNoEngine();
    void keepsItsHistory();
    void isDrained();
};

void StoredStateTest::initTestCase_data() {
    QTest::addColumn<QString>("folder");
    const QDir stored((sourceFolder() / "tests/app/stored").c_str());
    const QStringList versions = stored.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    QVERIFY(versions.contains("0.1.0"));
    for (const QString& version : versions) {
        QTest::newRow(qPrintable(version)) << stored.filePath(version);
    }
}

void StoredStateTest::isReadWithNoEngine() {
    QFETCH_GLOBAL(QString, folder);
    const Stored stored(folder);
    const QJsonDocument status = stored.json("status");
    QCOMPARE(status["propagations"]["hub_to_depot"]["enabled"], false);
    QCOMPARE(status["propagations"]["hub_to_depot"]["backlog"], 6);
    QCOMPARE(status["clients"]["billing"]["backlog"], 1);
    QCOMPARE(stored.json("errors")["table"], "stock");
    QCOMPARE(stored.json("conflicts")["lost"]["price"], 9);
    QVERIFY(stored.json("log shop_capture --table stock")["sql_redo"].toString().contains("= 11"));
}

void StoredStateTest::keepsItsHistory() {
    QFETCH_GLOBAL(QString, folder);
    const Stored stored(folder);
    const Time written(std::chrono::seconds(static_cast<std::int64_t>(stored.json("conflicts")["time"].toDouble())));
    double peak = 0;
    for (const Series& series :
         MetricsHistory(stored / "shop.state").read(written, written + std::chrono::minutes(1), 60)) {
        if (series.element == "hub_to_depot" && series.metric == Series::Metric::BacklogMessages) {
            peak = *std::max_element(series.values.begin(), series.values.end());
        }
    }
    QCOMPARE(peak, 6);
}

void StoredStateTest::isDrained() {
    QFETCH_GLOBAL(QString, folder);
    const Stored stored(folder);
    const QStringList depotBefore = contents(stored / "depot.db");
    const QJsonValue sentBefore = stored.json("status")["propagations"]["hub_to_depot"]["messages"];
    QCOMPARE(stored.cli("dequeue billing"), "{\"payload\":{\"order\":1}}\n");
    QVERIFY(stored.cli("run --once").startsWith("status 1")); // For the error.
    QCOMPARE(contents(stored / "depot.db"), depotBefore);

    QVERIFY(!stored.cli("errors --retry all --method overwrite").startsWith("status"));
    QCOMPARE(stored.cli("enable hub_to_depot"), "");
    runSql(stored / "shop.db", "INSERT INTO stock VALUES ('east', 30)");
    const QString run = stored.cli("run --once");
    QVERIFY2(!run.startsWith("status"), qPrintable(run));

    const QStringList source = contents(stored / "shop.db");
    QVERIFY(source.contains("stock: 'south',21") && source != depotBefore);
    QCOMPARE(contents(stored / "report.db"), source);
    QCOMPARE(contents(stored / "depot.db"), source);
    QCOMPARE(stored.cli("dequeue billing"), "{\"payload\":{\"order\":2}}\n");
    // The backlog and the two later changes made the depot equal, and no new copy did.
    QCOMPARE(stored.json("status")["propagations"]["hub_to_depot"]["messages"], sentBefore.toInt() + 8);
}

REDOWEAVE_SUITE(StoredStateTest)
#include "StoredStateTest.moc"
