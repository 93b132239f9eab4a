#include "engine/features/forecast/Forecast.h"

#include "engine/features/forecast/RateWindow.h"
#include "engine/queue/ThroughputMeter.h"
#include "tests/engine/runtime/Fixture.h"

#include <cmath>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

/// a > hub > b and c, with 100 messages of 50 bytes a second. Wires can do 10,100 a second, and applies 1,100.
class Model : public Fixture {
public:
    Model() : Fixture("a>hub hub>b hub>c", "a", "b c") {
        now.running = true;
        now.time = Time(1000h);
        now.captures["a_capture"].condition.state = State::Running;
        now.captures["a_capture"].rate = {100, 5000};
        for (const NodeSpec& node : topology.nodes) {
            now.queues[node.name].maxSize = node.name == "a" ? 5'000'000 : 50'000'000;
        }
        for (const PropagationSpec& wire : topology.propagations) {
            now.propagations[wire.name].condition.state = State::Running;
            now.propagations[wire.name].pace = {10'100, true};
        }
        for (const ApplySpec& apply : topology.applies) {
            now.applies[apply.name].condition.state = State::Running;
            now.applies[apply.name].pace = {1100, true};
        }
    }

    [[nodiscard]] std::map<std::string, Forecast> all() const { return Forecaster(topology).forecasts(now); }
    [[nodiscard]] Forecast of(const std::string& element) const { return all().at(element); }
    PropagationStatus& wire() { return now.propagations["hub_to_b"]; }

    Snapshot now;
};

/// A stream that is sampled once a second.
class Flow {
public:
    /// The messages a second after so many more seconds, or -1 where there is too little to go on.
    double feed(int seconds, std::uint64_t each, bool ordinary = true) {
        for (; seconds > 0; --seconds) {
            m_total += each;
            window.add(m_time += 1s, m_total, 10 * m_total, ordinary);
        }
        return window.rate().value_or(Rate{-1, -1}).messages;
    }

    RateWindow window;

private:
    Time m_time;
    std::uint64_t m_total = 0;
};

} // namespace

class ForecastTest : public QObject {
    Q_OBJECT

private slots:
    void theOriginsQueueFillsForAPauseFurtherDown() {
        Model m;
        m.now.queues["a"].bytes = 1'000'000;
        for (const char* element : {"a_to_hub", "hub_to_b", "b_apply"}) {
            const Forecast::Limit limit = m.of(element).limit.value();
            QCOMPARE(limit.queue, "a");
            QCOMPARE(limit.seconds, 800.0);
            QVERIFY(!limit.disk && !limit.whileRunning);
        }
        m.now.queues["a/hub_to_b"].maxSize = 500'000'000;
        QCOMPARE(m.of("hub_to_b").limit.value().queue, "hub");
        QCOMPARE(m.of("hub_to_c").limit.value().queue, "a");
    }

    void aDiskTakesWhatAllItsQueuesKeep() {
        Model m;
        m.now.queues["a"].diskFree = 3'000'000;
        QVERIFY(m.of("b_apply").limit.value().disk);
        QCOMPARE(m.of("b_apply").limit.value().seconds, 200.0);
        QCOMPARE(m.of("a_to_hub").limit.value().seconds, 600.0);
    }

    void theSlowestStageDecidesTheCatchingUp() {
        Model m;
        m.wire().condition.state = State::Disabled;
        m.wire().backlog.messages = 20'000;
        Forecast forecast = m.of("hub_to_b");
        QVERIFY(forecast.held && forecast.catchUp.value().firm);
        QCOMPARE(forecast.catchUp.value().slowest, "b_apply");
        QCOMPARE(forecast.catchUp.value().seconds, 20.0);
        QCOMPARE(forecast.catchUp.value().perHour, 360.0);
        QCOMPARE(forecast.curve.back().seconds, 1000.0);
        QCOMPARE(forecast.curve.back().messages, 120'000.0);
        QVERIFY(m.of("b_apply").curve.empty());

        m.wire().pace.value().share = {0.5, 0.5};
        QCOMPARE(m.of("hub_to_b").catchUp.value().seconds, 10'000.0 / 1050);
        m.now.applies["b_apply"].pace = {40, true};
        QVERIFY(std::isinf(m.of("hub_to_b").catchUp.value().seconds));
        QCOMPARE(m.of("b_apply").limit.value().whileRunning.value(), 5000.0);
    }

    void followsTheWindowsOfASchedule() {
        Model m;
        m.set("hub_to_b", "schedule = { duration = '100s', every = '600s' }");
        m.wire().condition.state = State::Waiting;
        m.wire().window = {m.now.time + 300s, m.now.time + 400s};
        Forecast forecast = m.of("hub_to_b");
        QVERIFY(!forecast.held && !forecast.limit.value().whileRunning);
        QCOMPARE(forecast.catchUp.value().seconds, 330.0);
        QCOMPARE(forecast.curve.at(1).messages, 30'000.0);
        QCOMPARE(forecast.curve.at(2).seconds, 303.0);

        m.wire().window = {m.now.time + 1200s, m.now.time + 1300s};
        QCOMPARE(m.of("hub_to_b").limit.value().whileRunning.value(), 1000.0);

        m.wire().window = {m.now.time + 300s, m.now.time + 400s};
        m.wire().pace = {300, true};
        forecast = m.of("hub_to_b");
        QVERIFY(std::isinf(forecast.catchUp.value().seconds));
        QCOMPARE(forecast.limit.value().whileRunning.value(), 1900.0);
    }

    void saysNothingWithTooLittleToGoOn() {
        Model m;
        m.now.applies["b_apply"].pace.reset();
        m.now.applies["c_apply"].pace = {90, false};
        QVERIFY(!m.of("hub_to_b").catchUp && !m.of("hub_to_c").catchUp && !m.of("c_apply").limit.value().whileRunning);
        m.now.applies["c_apply"].pace = {200, false};
        QVERIFY(!m.of("hub_to_c").catchUp.value().firm);
        m.now.captures["a_capture"].rate = Rate();
        QVERIFY(m.all().empty());
        m.now.captures["a_capture"].rate.reset();
        m.wire().backlog.messages = 5;
        QVERIFY(m.all().empty());
    }

    void aRateNeedsTimeAndNoSingleBurst() {
        Flow flow;
        QCOMPARE(flow.feed(10, 0), -1.0);
        QCOMPARE(flow.feed(50, 0), 0.0);
        QCOMPARE(flow.feed(9, 20), -1.0);
        QCOMPARE(flow.feed(1, 20), 20.0);
        QCOMPARE(flow.feed(1, 1'000'000, false), 20.0);
        QCOMPARE(flow.feed(1, 1'000'000), -1.0);
        QCOMPARE(flow.feed(300, 7), 7.0);
        QCOMPARE(flow.window.rate().value().bytes, 70.0);
    }

    void aLightLoadIsNotThinnedByWhatCameBeforeIt() {
        Flow flow;
        flow.feed(100, 0);
        flow.feed(1, 1);
        flow.feed(100, 0);
        for (int write = 1; write < 5; ++write) {
            flow.feed(3, 0);
            flow.feed(1, 20);
        }
        QCOMPARE(flow.feed(3, 0), -1.0);
        QCOMPARE(flow.feed(1, 20), 5.0);
    }

    void aLoadThatHasEndedHasNoRate() {
        Flow flow;
        QCOMPARE(flow.feed(31, 10), 10.0);
        QCOMPARE(flow.feed(9, 0), 290.0 / 38);
        QCOMPARE(flow.feed(21, 0), 0.0);
        flow.feed(10, 10);
        QCOMPARE(flow.feed(30, 0), 4.0);
    }

    void aPaceComesFromTheLargestSteps() {
        ThroughputMeter meter;
        for (int step = 0; step < 1000; ++step) {
            QCOMPARE(meter.pace().has_value(), step >= 4);
            meter.add({{2, 200}, {1, 50}, 4ms});
        }
        QCOMPARE(meter.pace().value().messages, 500.0);
        QCOMPARE(meter.pace().value().share.bytes, 0.25);
        QVERIFY(!meter.pace().value().firm);
        meter.add({{10'000, 1e6}, {5000, 25e4}, 100ms});
        meter.add({{2, 200}, {1, 50}, 4ms});
        QCOMPARE(meter.pace().value().messages, 100'000.0);
        QVERIFY(meter.pace().value().firm);
    }

    void anEngineMeasuresBacklogsButNoCopies() {
        Fixture f("a>b", "a", "b", items + fill(1, 3000, "zeroblob(500)"));
        f.set("a_to_b", "exclude = [{ when = 'new.id % 4 = 0' }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QVERIFY(!f.snapshot().propagations.at("a_to_b").pace && !f.snapshot().applies.at("b_apply").pace);
        f.sql("a", fill(3001, 7000, "zeroblob(500)"));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        EVENTUALLY(f.snapshot().applies.at("b_apply").pace.value_or(Pace()).firm, true);
        QCOMPARE(f.snapshot().propagations.at("a_to_b").pace.value().share.messages, 0.75);
        EVENTUALLY(f.snapshot().queues.at("a").diskFree.has_value(), true);
    }
};

REDOWEAVE_SUITE(ForecastTest)
#include "ForecastTest.moc"
