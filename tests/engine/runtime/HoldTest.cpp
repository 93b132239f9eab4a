#include "engine/runtime/wiring/LaneMaintenance.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

class HoldTest : public QObject {
    Q_OBJECT

private slots:
    void aDestinationThatIsAwayTooLongIsLetGoAndNeedsACopy() {
        Fixture f("a>b a>c", "a", "b c");
        f.set("c_apply", "max_hold = '2h'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_c", false);
        f.sql("a", fill(1, 10));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        EVENTUALLY(f.snapshot().queues["a"].heldBy, std::vector<std::string>{"a_to_c"});
        QCOMPARE(f.remarks(), "");

        f.clock.advance(3h);
        EVENTUALLY(f.remarks(), "hold_ended c_apply");
        QCOMPARE(f.snapshot().queues["a"].messages, 0U);
        f.flip("a_to_c", true);
        EVENTUALLY(f.condition("c_apply"), "failed target_behind");
        f.engine().ask(command::RequestCopy{"c_apply"});
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void aFailingPeriodicTaskIsReportedOnceAndTriedAgain() {
        const MovableClock clock;
        EventLog events(clock);
        StageGraph graph;
        std::shared_mutex mutex;
        std::atomic<int> rounds = 0;
        LaneMaintenance maintenance(graph, mutex, events);
        maintenance.start({[&] { throw std::runtime_error(std::to_string(++rounds)); }, [] {}});
        EVENTUALLY(rounds >= 3, true);
        QCOMPARE(events.latest().size(), 1U);
    }

    void anApplyThatStoppedInsideAChunkIsLetGoToo() {
        Fixture f("a>b", "a", "b");
        f.set("b_apply", "max_hold = '2h'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", fill(2, 2));
        f.sql("a", fill(1, 1) + fill(2, 2) + fill(3, 3));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        f.sql("a", fill(4, 4));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        f.clock.advance(3h);
        QTRY_VERIFY_WITH_TIMEOUT(f.remarks().contains("hold_ended b_apply"), 20'000);
    }

    void whatAnotherDestinationNeedsStays() {
        Fixture f("a>b a>c", "a", "b c");
        f.set("c_apply", "max_hold = '2h'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b a_to_c", false);
        f.sql("a", fill(1, 10));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.clock.advance(3h);
        f.flip("a_to_b", true);
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "10");
        EVENTUALLY(f.remarks(), "hold_ended c_apply");
    }
};

REDOWEAVE_SUITE(HoldTest)
#include "HoldTest.moc"
