#include "tests/support/Suite.h"
#include "ui/features/history/RecentHistory.h"
#include "ui/session/AlarmDetector.h"
#include "ui/session/Diagnosis.h"
#include "ui/theme/Wording.h"

#include <cmath>

using namespace redoweave;
using namespace redoweave::ui;

/// What the window makes of snapshots, on given times.
class HistoryTest : public QObject {
    Q_OBJECT

    static inline const SeriesKey backlogKey{Metric::BacklogMessages, "wire"};

    static Time timeOf(int second) { return Time(std::chrono::seconds(second)); }

    static Snapshot at(int second, std::uint64_t backlog, bool enabled = true) {
        Snapshot snapshot{.time = timeOf(second), .running = true};
        snapshot.propagations["wire"] = {.condition = {enabled ? State::Running : State::Disabled},
                                         .enabled = enabled,
                                         .backlog = {backlog, 0, static_cast<double>(backlog) / 10},
                                         .messages = static_cast<std::uint64_t>(second) * 50};
        return snapshot;
    }

    static QString textOf(const std::vector<ChartPoint>& line) {
        QStringList points;
        for (const ChartPoint& point : line) {
            points << (std::isnan(point.value) ? "gap" : QString("%1=%2").arg(point.time).arg(point.value));
        }
        return points.join(' ');
    }

private slots:
    void samplesStayBoundedAndKeepTheirPeak() {
        RecentHistory history;
        for (int second = 1; second <= 3600; ++second) {
            Snapshot snapshot = at(second, second == 3501 ? 777 : 1);
            snapshot.queues["brief" + std::to_string(second / 1000)] = {};
            history.record(snapshot);
        }
        QCOMPARE(history.series(backlogKey, {0, 3600}, 1).size(), 181U);
        QCOMPARE(history.peak({Metric::QueueMemory, "brief2"}, {0, 3600}), -1.0);
        QCOMPARE(history.peak({Metric::QueueMemory, "brief3"}, {0, 3600}), 0.0);
        const std::vector<ChartPoint> points = history.series(backlogKey, {3000, 3600}, 10);
        QCOMPARE(points.size(), 19U);
        QCOMPARE(std::count_if(points.begin(), points.end(), [](ChartPoint point) { return point.value == 777; }), 1);
        QCOMPARE(history.rateOf("wire"), 50.0);
    }

    void aStopLeavesAGap() {
        RecentHistory history;
        history.record(at(100, 1));
        history.record(Snapshot());
        history.record(at(101, 2));
        QCOMPARE(textOf(history.series(backlogKey, {60, 120}, 0.2)), "100=1 gap 101=2");
        QCOMPARE(history.rateOf("wire"), 0.0);
    }

    void aSpanLastsFromSwitchingOffToSwitchingOn() {
        RecentHistory history;
        for (int second = 100; second < 110; ++second) {
            history.record(at(second, 0, second < 103 || second >= 106));
        }
        QVERIFY(
            (spansOf(history.series({Metric::Disabled, "wire"}, {60, 120}, 0.2)) == std::vector{TimeSpan{103, 106}}));
    }

    void recordingGoesOnWhenTheClockIsSetBack() {
        RecentHistory history;
        history.record(at(5000, 1));
        history.record(at(100, 2));
        QCOMPARE(textOf(history.series(backlogKey, {60, 120}, 0.2)), "100=2");
    }

    void storedSpansBecomeALineWithItsGaps() {
        const Series series{
            .times = {timeOf(0), timeOf(2), timeOf(4), timeOf(50)}, .values = {1, 2, 3, 4}, .seconds = {2, 2, 20, 30}};
        const std::vector<ChartPoint> line = lineOf(series, 60, 1);
        QCOMPARE(textOf(line), "0=1 1=1 3=2 5=3 24=3 gap 50=4 60=4");
        QCOMPARE(pointAt(line, 15, 1).value().value, 3.0);
        QCOMPARE(pointAt(line, 49.5, 1).value().value, 4.0);
        QVERIFY(!pointAt(line, 30, 1) && !pointAt(line, 45, 1) && !pointAt(line, 62, 1));
    }

    void aLevelThatIsHoveredAtRaisesOneAlarm() {
        const Topology topology{
            .propagations = {{.name = "wire", .warnLag = std::chrono::seconds(20), .warnBacklog = 100}}};
        AlarmDetector alarms;
        QStringList raised;
        for (const auto& [second, backlog] :
             {std::pair{1, 100}, {2, 101}, {3, 0}, {20, 101}, {45, 0}, {46, 201}, {47, 201}, {80, 0}, {81, 101}}) {
            for (const Alarm& alarm : alarms.update(topology, at(second, backlog))) {
                raised << QString::number(second) + ' ' + alarm.title;
            }
        }
        QCOMPARE(raised,
                 QStringList({"2 wire has a large backlog", "46 wire is lagging", "81 wire has a large backlog"}));
    }

    void manyFailuresAtOnceAreOneAlarm() {
        Snapshot snapshot = at(1, 0);
        for (const char* name : {"a", "b", "c", "d"}) {
            snapshot.applies[name] = {.condition = {State::Failed}, .errors = 1};
        }
        AlarmDetector alarms;
        const std::vector<Alarm> raised = alarms.update({}, snapshot);
        QCOMPARE(raised.size(), 1U);
        QCOMPARE(raised.front().title, "4 new warnings and failures");
        QVERIFY(alarms.update({}, snapshot).empty());
    }

    void theWorstHoldupIsNamedWithItsCause() {
        const Topology topology{.propagations = {{"wire", "a", "b"}}};
        RecentHistory history;
        const auto verdict = [&](const Snapshot& snapshot) {
            history.record(snapshot);
            const std::optional<Holdup> hop = worstHoldup(topology, snapshot, history);
            return hop ? toQt(hop->element) + ": " + hop->cause : QString();
        };
        QCOMPARE(verdict(at(100, 5)), "");
        QCOMPARE(verdict(at(102, 90)), "wire: Messages come faster than the 50 a second that it passes on.");
        QCOMPARE(verdict(at(108, 60)), "wire: It is catching up, at 50 rows a second.");
        Snapshot snapshot = at(109, 60, false);
        QCOMPARE(verdict(snapshot), "wire: It is switched off.");
        PropagationStatus& wire = snapshot.propagations["wire"];
        wire.enabled = true;
        QCOMPARE(verdict(snapshot), "wire: Its schedule is switched off.");
        wire.condition.state = State::Waiting;
        QCOMPARE(verdict(snapshot), "wire: Its schedule has no window left.");
        wire.condition.state = State::Paused;
        snapshot.queues["b"].heldBy = {"apply"};
        snapshot.applies["apply"] = {.condition = {State::Copying}, .backlog = {1, 1, 2}};
        QCOMPARE(verdict(snapshot), "wire: Queue b is full, and apply holds it.");
        snapshot.applies["apply"].backlog.lagSeconds = 7;
        QCOMPARE(verdict(snapshot), "apply: It is busy with a copy.");
        snapshot = at(110, 500, false);
        snapshot.applies["apply"].errors = 2;
        QCOMPARE(verdict(snapshot), "apply: Transactions in its error queue: 2.");
        snapshot.captures["capture"].condition.state = State::Disabled;
        QCOMPARE(verdict(snapshot), "capture: It is switched off.");
        snapshot.applies["apply"].condition.state = State::Failed;
        QCOMPARE(verdict(snapshot), "apply: Failed");
    }
};

REDOWEAVE_SUITE(HistoryTest)
#include "HistoryTest.moc"
