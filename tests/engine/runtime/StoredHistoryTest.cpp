#include "engine/base/Bytes.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Storage.h"
#include "engine/features/history/MetricsHistory.h"
#include "engine/platform/File.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <numeric>

using namespace redoweave;
using namespace redoweave::test;
using enum Series::Metric;

namespace {

constexpr std::int64_t hour = 3600;
constexpr std::int64_t day = 24 * hour;

Time at(std::int64_t second) {
    return Time(std::chrono::seconds(20'000 * day + second));
}

Snapshot wireAt(std::int64_t second, std::uint64_t backlog, std::uint64_t messages = 0) {
    Snapshot snapshot{at(second), true};
    snapshot.propagations["wire"] = {.backlog = {backlog}, .messages = messages};
    return snapshot;
}

void run(MetricsHistory& history, std::int64_t from, std::int64_t to, std::uint64_t backlog) {
    for (std::int64_t second = from; second <= to; ++second) {
        history.record(wireAt(second, backlog));
    }
}

Series pick(const std::vector<Series>& all, Series::Metric metric) {
    const auto found = std::find_if(all.begin(), all.end(), [&](const Series& one) { return one.metric == metric; });
    return found == all.end() ? Series{} : *found;
}

/// Each span as "from-to=value".
QString spans(const std::vector<Series>& all, Series::Metric metric = BacklogMessages) {
    const Series series = pick(all, metric);
    QStringList list;
    for (std::size_t i = 0; i < series.times.size(); ++i) {
        const auto from = static_cast<std::int64_t>(seconds(series.times[i] - at(0)));
        list << QString("%1-%2=%3").arg(from).arg(from + series.seconds[i]).arg(series.values[i]);
    }
    return list.join(' ');
}

QString stored(const Scratch& scratch, std::int64_t to = 600) {
    return spans(MetricsHistory(scratch.path()).read(at(0), at(to), 600));
}

} // namespace

class StoredHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void readingCreatesNothingAndWritingIsRare() {
        const Scratch scratch;
        QCOMPARE(stored(scratch), "");
        MetricsHistory history(scratch.path());
        run(history, 0, 60, 7);
        QCOMPARE(spans(history.read(at(0), at(60), 600)), "0-60=7");
        QVERIFY(std::filesystem::is_empty(scratch.path()));
        run(history, 61, 100, 7);
        QCOMPARE(stored(scratch), "0-60=7");
    }

    void everyFigureIsKept() {
        const Scratch scratch;
        MetricsHistory history(scratch.path());
        for (const std::uint64_t second : {0, 2}) {
            Snapshot snapshot{at(static_cast<std::int64_t>(second)), true};
            snapshot.queues["q"] = {.messages = 9, .bytes = 900, .spilled = 6, .memory = 300};
            snapshot.applies["a"] = {.enabled = false, .backlog = {1, 2, 3.5}, .messages = 1000 + 4 * second};
            snapshot.applies["a"].origins["o"].stalenessSeconds = 8;
            snapshot.applies["a"].delivery.backlog = {5, 6, 7.5};
            history.record(snapshot);
        }
        QStringList found;
        for (const Series& series : history.read(at(0), at(2), 10)) {
            found << QString::fromStdString(series.element + series.origin) + QString::number(series.values.at(0));
        }
        QCOMPARE(found.join(' '), "a1 a2 a3.5 a4 a1 ao8 q300 q600 a5 a6 a7.5");
    }

    void aRestartCarriesOnAndLeavesAGap() {
        const Scratch scratch;
        for (const std::int64_t from : {0, 30, 200}) {
            MetricsHistory history(scratch.path());
            run(history, from, from + 10, 5);
        }
        QCOMPARE(stored(scratch), "0-10=5 30-40=5 200-210=5");
        QCOMPARE(stored(scratch, 30 * day), "0-210=5");
    }

    void aSleepIsAGapAndACountThatFallsIsNoRate() {
        const Scratch scratch;
        MetricsHistory history(scratch.path());
        for (const auto& [second, messages] : {std::pair{56, 0}, {64, 80}, {100, 5000}, {102, 5006}, {104, 1}}) {
            history.record(wireAt(second, 0, messages));
        }
        QCOMPARE(spans(history.read(at(0), at(200), 600), Series::Metric::Rate), "56-64=10 100-102=3 102-104=0");
    }

    void aClockSetBackDropsTheFuture() {
        const Scratch scratch;
        {
            MetricsHistory history(scratch.path());
            run(history, 300, 400, 1);
            run(history, 100, 110, 2);
        }
        QCOMPARE(stored(scratch), "100-110=2");
    }

    void thirtyDaysKeepPeaksAndMeansInBoundedSpace() {
        const Scratch scratch;
        MetricsHistory history(scratch.path());
        std::uintmax_t sizeWhenFull = 0;
        // Two minutes in every hour, with 50 messages in every other five seconds.
        for (std::int64_t start = 0; start < 70 * day; start += hour) {
            for (std::int64_t second = 0; second <= 120; second += 5) {
                const bool peak = start == 45 * day && second == 35;
                history.record(wireAt(start + second, peak ? 9999 : second % 7, second / 10 * 50));
            }
            sizeWhenFull = start == 33 * day ? std::filesystem::file_size(scratch / "history.db") : sizeWhenFull;
        }
        QVERIFY(std::filesystem::file_size(scratch / "history.db") <= sizeWhenFull * 11 / 10);
        QVERIFY(history.read(at(0), at(38 * day), 600).empty());

        const std::vector<Series> month = history.read(at(40 * day), at(70 * day), 100);
        const Series backlog = pick(month, BacklogMessages);
        QVERIFY(backlog.values.size() <= 101);
        QVERIFY(backlog.times.front() <= at(40 * day));
        QCOMPARE(std::count(backlog.values.begin(), backlog.values.end(), 9999), 1);
        const Series rate = pick(month, Series::Metric::Rate);
        QCOMPARE(std::accumulate(rate.values.begin(), rate.values.end(), 0.0), 5.0 * rate.values.size());
        // A short span long ago comes from the tier that still has it.
        QCOMPARE(pick(history.read(at(45 * day), at(45 * day + 60), 600), BacklogMessages).values, std::vector{9999.0});
    }

    void damageIsHealed_data() {
        QTest::addColumn<QString>("damage");
        QTest::addColumn<QString>("left");
        QTest::newRow("no database") << ""
                                     << "";
        QTest::newRow("stamp") << "UPDATE format SET record = x'09'"
                               << "";
        QTest::newRow("table") << "DROP TABLE block"
                               << "";
        QTest::newRow("block") << "UPDATE block SET record = substr(record, 2) WHERE start % 120 = 0"
                               << "60-80=1";
    }

    void damageIsHealed() {
        QFETCH(QString, damage);
        QFETCH(QString, left);
        const Scratch scratch;
        {
            MetricsHistory history(scratch.path());
            run(history, 0, 80, 1);
        }
        if (damage.isEmpty()) {
            replaceFile(scratch / "history.db", std::string(5000, 'x'));
        } else {
            runSql(scratch / "history.db", damage.toStdString());
        }
        QCOMPARE(stored(scratch), left);
        {
            MetricsHistory history(scratch.path());
            run(history, 200, 210, 2);
        }
        QCOMPARE(stored(scratch), (left + " 200-210=2").trimmed());
    }

    void aNewerFormatIsLeftAlone() {
        const Scratch scratch;
        createDatabase(scratch / "history.db", "CREATE TABLE format(record)");
        sql::Database(scratch / "history.db", sql::Open::ReadWrite)
            .prepare("INSERT INTO format VALUES(?)")
            .with(Value::ofBlob(seal(beginSealed(history::format + 1))))
            .run();
        const std::string before = readFile(scratch / "history.db");
        try {
            MetricsHistory history(scratch.path());
            run(history, 0, 200, 1);
            history.read(at(0), at(200), 10);
            QFAIL("It was read.");
        } catch (const Error& error) {
            QVERIFY(notices::formatTooNew.matches(error.notice()));
        }
        QVERIFY(readFile(scratch / "history.db") == before);
    }

    void aFileOutOfReachCostsOnlyThatTime() {
        const Scratch scratch;
        MetricsHistory history(scratch / "later");
        run(history, 0, 130, 1);
        std::filesystem::create_directory(scratch / "later");
        run(history, 131, 190, 1);
        QCOMPARE(spans(MetricsHistory(scratch / "later").read(at(0), at(600), 600)), "120-180=1");
    }
};

REDOWEAVE_SUITE(StoredHistoryTest)
#include "StoredHistoryTest.moc"
