#include "engine/runtime/status/Deliveries.h"

#include "engine/topology/Spelling.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;

/// What each target has yet to get, end to end.
class DeliveriesTest : public QObject {
    Q_OBJECT

    static Delivery deliveryOf(Fixture& f, const std::string& element) {
        Snapshot snapshot = f.snapshot();
        addDeliveries(f.topology, routesOf(f.topology), snapshot);
        return snapshot.applies.contains(element) ? snapshot.applies.at(element).delivery
                                                  : snapshot.propagations.at(element).delivery;
    }

    /// A message that is being handed on counts at both elements for a moment.
    static bool comesTo(Fixture& f, const std::string& element, const std::string& wanted) {
        return QTest::qWaitFor(
            [&] {
                const Delivery delivery = deliveryOf(f, element);
                return fmt::format("{} {}{}{}", delivery.backlog.messages, nameOf(delivery.state),
                                   delivery.holder.empty() ? "" : " ", delivery.holder) == wanted;
            },
            20'000);
    }

private slots:
    void aFailedApplyShowsOnItsWireAndOnNoOther() {
        Fixture f("a>hub hub>b hub>c", "a", "b c");
        f.start();
        QCOMPARE(f.mismatch("a", "b c"), "");
        f.sql("b", fill(1, 1, "'in the way'"));
        f.sql("a", fill(1, 1));
        QVERIFY(comesTo(f, "hub_to_b", "1 failed b_apply"));
        f.clock.advance(std::chrono::seconds(20));
        QVERIFY(deliveryOf(f, "b_apply").backlog.lagSeconds >= 20);
        f.sql("a", fill(2, 4));
        QVERIFY(comesTo(f, "hub_to_b", "4 failed b_apply"));
        EVENTUALLY(f.snapshot().propagations.at("hub_to_b").backlog.messages, 0U);
        QVERIFY(comesTo(f, "b_apply", "4 failed b_apply"));
        QVERIFY(comesTo(f, "a_to_hub", "0 running"));
        QVERIFY(comesTo(f, "hub_to_c", "0 running"));

        f.flip("a_to_hub", false);
        f.sql("a", fill(5, 6));
        QVERIFY(comesTo(f, "c_apply", "2 disabled a_to_hub"));
        QVERIFY(comesTo(f, "b_apply", "6 failed b_apply"));
    }

    void ofSeveralOriginsEachWireHasItsOwnShare() {
        Fixture f("a>c b>c", "a b", "c");
        f.start();
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.flip("c_apply", false);
        f.sql("a", fill(1, 3));
        f.sql("b", fill(4, 4));
        QVERIFY(comesTo(f, "c_apply", "4 disabled c_apply"));
        QVERIFY(comesTo(f, "a_to_c", "3 disabled c_apply"));
        QVERIFY(comesTo(f, "b_to_c", "1 disabled c_apply"));
    }

    void whatNoQueueCountsIsLagAllTheSame() {
        Fixture f("a>b", "a", "b");
        f.start();
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.flip("a_to_b", false);
        QVERIFY(comesTo(f, "b_apply", "0 disabled a_to_b"));
        f.clock.advance(std::chrono::minutes(5));
        QCOMPARE(deliveryOf(f, "b_apply").backlog.lagSeconds, 0.0);
        f.flip("a_capture", false);
        QTRY_VERIFY(deliveryOf(f, "a_to_b").backlog.lagSeconds >= 300 &&
                    deliveryOf(f, "b_apply").backlog.lagSeconds >= 300);
    }

    void aQuickFirstCopyIsSummedUpAndStaysInTheHistory() {
        Fixture f("a>b", "a", "b", std::string(items) + "CREATE TABLE u(a); CREATE INDEX by_v ON t(v);" + fill(1, 500));
        f.start();
        QCOMPARE(f.mismatch(), "");
        QVERIFY(std::ranges::any_of(f.snapshot().events, [](const Event& event) {
            return event.notice && event.notice->code == "copy_ended" &&
                   joined(event.notice->arguments).starts_with("a, 2, 500, ");
        }));
        f.stop();
        f.clock.advance(5s);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.stop();
        f.start(Engine::Mode::Stopped);
        double applied = 0;
        for (const Series& series : f.engine().ask(command::ReadHistory{f.clock.now() - 1min, f.clock.now() + 1min})) {
            for (std::size_t i = 0;
                 series.metric == Series::Metric::Rate && series.element == "b_apply" && i < series.values.size();
                 ++i) {
                applied += series.values[i] * static_cast<double>(series.seconds[i]);
            }
        }
        QCOMPARE(std::lround(applied), 503);
    }
};

REDOWEAVE_SUITE(DeliveriesTest)
#include "DeliveriesTest.moc"
