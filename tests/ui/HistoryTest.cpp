#include "ui/session/History.h"
#include "tests/support/Suite.h"

#include <cmath>

using namespace redoweave;
using namespace redoweave::ui;

class HistoryTest : public QObject {
    Q_OBJECT

    static Snapshot at(int second, std::uint64_t backlog, bool enabled = true) {
        Snapshot snapshot{.time = Time(std::chrono::seconds(second)), .running = true};
        snapshot.propagations["wire"] = {
            .enabled = enabled, .backlog = {.messages = backlog}, .messages = static_cast<std::uint64_t>(second) * 50};
        return snapshot;
    }

private slots:
    void daysOfSamplesStayBoundedAndKeepTheirPeak() {
        constexpr int day = 86400;
        History history;
        for (int second = 1; second <= 2 * day; second += 2) {
            history.record(at(second, second == day + 5001 ? 777 : 1));
        }
        QVERIFY(history.sampleCount() < 10'000);
        const std::vector<ChartPoint> points = history.series("wire", Metric::Backlog, {day, 2 * day}, 300);
        QVERIFY(points.size() > 250 && points.size() < 310);
        QCOMPARE(std::count_if(points.begin(), points.end(), [](ChartPoint point) { return point.value == 777; }), 1);
        QCOMPARE(history.rateOf("wire"), 50.0);
    }

    void aStopLeavesAGap() {
        History history;
        history.record(at(100, 1));
        history.record(Snapshot());
        history.record(at(101, 2));
        const std::vector<ChartPoint> points = history.series("wire", Metric::Backlog, {60, 120}, 300);
        QCOMPARE(points.size(), 3U);
        QVERIFY(std::isnan(points[1].value));
        QCOMPARE(history.rateOf("wire"), 0.0);
    }

    void aSpanLastsFromSwitchingOffToSwitchingOn() {
        History history;
        for (int second = 100; second < 110; ++second) {
            history.record(at(second, 0, second < 103 || second >= 106));
        }
        const std::vector<TimeSpan> spans = history.disabledSpans("wire", {60, 120});
        QCOMPARE(spans.size(), 1U);
        QCOMPARE(spans[0].from, 103.0);
        QCOMPARE(spans[0].to, 106.0);
    }

    void recordingGoesOnWhenTheClockIsSetBack() {
        History history;
        history.record(at(5000, 1));
        history.record(at(100, 2));
        QCOMPARE(history.series("wire", Metric::Backlog, {60, 120}, 300).at(0).value, 2.0);
    }
};

REDOWEAVE_SUITE(HistoryTest)
#include "HistoryTest.moc"
