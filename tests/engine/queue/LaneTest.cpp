#include "engine/base/notices/Storage.h"
#include "engine/queue/Queue.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

LaneConfig configIn(const Scratch& scratch, const std::string& file) {
    return {scratch / file, {0, "a", "mine"}, {{"wire", {"near", "far"}}}};
}

/// Stages a chunk of `rows` inserts as one transaction.
void stage(OriginLane& lane, int rows) {
    const TableShape table("t", {"id"}, {0});
    ChunkWriter writer(lane.nextStart(), [&](ChunkPtr chunk) { lane.stage(std::move(chunk)); });
    writer.begin({.time = Clock::system().now()});
    for (int i = 0; i < rows; ++i) {
        writer.add(RowChange{Operation::Insert, &table, i, {}, {Value::ofInteger(i)}});
    }
    writer.end();
    writer.flush();
}

/// An origin with transactions of 1, 2 and 3 rows.
struct Origin {
    Origin() {
        lane.restart();
        for (int rows = 1; rows <= 3; ++rows) {
            stage(lane, rows);
            lane.commit({"checkpoint " + std::to_string(rows), "UTF-8", 1});
        }
    }

    [[nodiscard]] StreamId stream() const { return lane.heartbeat().stream.id; }

    Scratch scratch;
    Queue queue{"a", {}};
    OriginLane& lane = queue.addOriginLane(configIn(scratch, "origin"), std::chrono::hours(1));
};

/// A copy of 48 MiB behind those, and a relay that has been offered it for as long as it wanted more.
struct Copy : Origin {
    explicit Copy(const Subscribers& subscribers) : transit(relay.addTransitLane(configOf(subscribers))) {
        const TableShape table("t", {"data"}, {});
        const std::string data(64U << 10U, 'x');
        ChunkWriter writer(lane.nextStart(), [&](ChunkPtr chunk) { lane.stage(std::move(chunk)); });
        writer.beginCopy({}, {{"near", 1}, {"far", 1}});
        for (int i = 0; i < 48 * 16; ++i) {
            writer.add(RowChange{Operation::Insert, &table, i, {}, {Value::ofBlob(data)}});
        }
        writer.end();
        lane.commit({"checkpoint 4", "UTF-8", 0});
        lane.acknowledge(stream(), {{"near", {3}}, {"far", {3}}});
        transit.receiveHeartbeat(lane.heartbeat());
        fill();
    }

    [[nodiscard]] LaneConfig configOf(const Subscribers& subscribers) const {
        return {scratch / "transit", {0, "a", "mine"}, subscribers};
    }

    void fill() {
        while (!transit.flowControl().throttled && transit.head() < lane.head()) {
            QVERIFY(transit.offer(lane.read(stream(), transit.head(), 1).at(0)));
        }
    }

    void take(const std::string& subscriber, Position position) { transit.moveTo(subscriber, position, position); }
    [[nodiscard]] std::uint64_t megabytes() const { return relay.status().bytes >> 20U; }
    [[nodiscard]] bool isStored() const {
        return queryRows(scratch / "transit", "SELECT count(*) FROM chunk") != QStringList{"0"};
    }

    Queue relay{"hub", {}};
    TransitLane& transit;
};

} // namespace

class LaneTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsStagedAndNotCommittedIsNeitherSeenNorKept() {
        Origin origin;
        stage(origin.lane, 2'000'000); // Large enough to be written ahead of its commit.
        QCOMPARE(origin.queue.status().messages, 6U);
        QVERIFY(origin.lane.read(origin.stream(), {3, 0}, 1).empty());

        Queue reopened("a", {});
        OriginLane& lane = reopened.addOriginLane(configIn(origin.scratch, "origin"), {});
        QCOMPARE(lane.restart(), "checkpoint 3");
        stage(lane, 4);
        lane.commit({"checkpoint 4", "UTF-8", 1});
        QCOMPARE(reopened.status().messages, 10U);
        QCOMPARE(reopened.status().spilled, 6U);
        QCOMPARE(lane.readArchive({}, 1U << 30U).size(), 4U);
    }

    void aChunkStaysUntilEveryApplyHasIt() {
        Origin origin;
        origin.lane.moveTo("wire", {3, 0}, {});
        origin.lane.acknowledge(origin.stream(), {{"near", {3}}, {"far", {1}}});
        QCOMPARE(origin.lane.statusOf("wire", {}).backlog.messages, 0U);
        QCOMPARE(origin.queue.status().messages, 5U);
        origin.lane.acknowledge(origin.stream() + 1, {{"far", {3}}});
        QCOMPARE(origin.queue.status().heldBy, std::vector<std::string>{"wire"});
        origin.lane.acknowledge(origin.stream(), {{"far", {3}}});
        QCOMPARE(origin.queue.status().messages, 0U);
        QVERIFY(origin.queue.status().heldBy.empty());
    }

    void aReceiverRefusesGapsAndRepeatsAndSaysWhereToResume() {
        Origin origin;
        const std::vector<ChunkPtr> chunks = origin.lane.read(origin.stream(), {}, 1U << 20U);
        Queue relay("hub", {});
        TransitLane& lane = relay.addTransitLane(configIn(origin.scratch, "transit"));
        QVERIFY(!lane.offer(chunks.at(0)));
        lane.receiveHeartbeat(origin.lane.heartbeat());
        QVERIFY(lane.offer(chunks.at(0)));
        QVERIFY(!lane.offer(chunks.at(0)));
        QVERIFY(!lane.offer(chunks.at(2)));
        QCOMPARE(lane.feedback().resumeAt, (Position{1, 0}));
        QVERIFY(lane.offer(chunks.at(1)));
        QCOMPARE(relay.status().messages, 3U);
    }

    void aRelayStoresItsChunksOnlyOnceTheyStandStill() {
        Origin origin;
        Queue relay("hub", {});
        TransitLane& lane = relay.addTransitLane(configIn(origin.scratch, "transit"));
        lane.receiveHeartbeat(origin.lane.heartbeat());
        for (const ChunkPtr& chunk : origin.lane.read(origin.stream(), {}, 1U << 20U)) {
            QVERIFY(lane.offer(chunk));
            lane.countSent("wire", chunk->header());
        }
        lane.acknowledge(origin.stream(), {{"near", {1}}, {"far", {1}}});
        const auto afterKill = [&] {
            lane.maintain({});
            Queue reopened("hub", {});
            const TransitLane& found = reopened.addTransitLane(configIn(origin.scratch, "transit"));
            return QString("resumes after %1, holds %2, has sent %3")
                .arg(found.feedback().resumeAt.scn)
                .arg(reopened.status().messages)
                .arg(found.statusOf("wire", {}).taken);
        };
        QCOMPARE(afterKill(), "resumes after 1, holds 0, has sent 6");
        QCOMPARE(afterKill(), "resumes after 3, holds 5, has sent 6");
    }

    void aCopyPassesARelayAsFastAsItIsTakenAndIsNotStored() {
        Copy copy(Subscribers{{"near", {"near"}}});
        QCOMPARE(copy.megabytes(), 32U);
        for (int second = 0; copy.transit.head() < copy.lane.head(); second += 2) {
            const Position taken{3, copy.transit.flowControl().needsFrom.part + 8};
            copy.take("near", taken);
            QCOMPARE(copy.transit.flowControl().needsFrom, taken);
            copy.fill();
            copy.transit.maintain(Time() + std::chrono::seconds(second));
            copy.transit.maintain(Time() + std::chrono::seconds(second + 1));
            QVERIFY(copy.megabytes() <= 32 && !copy.isStored());
        }
    }

    void aCopyThatStandsStillIsTakenInAndStored() {
        Copy copy(Subscribers{{"near", {"near"}}});
        copy.transit.maintain({});
        QVERIFY(copy.transit.flowControl().throttled);
        copy.transit.maintain(Time() + std::chrono::seconds(4));
        copy.fill();
        QCOMPARE(copy.megabytes(), 48U);
        QVERIFY(copy.isStored());
    }

    void aSlowSubscriberKeepsACopyAndHoldsUpNoOther() {
        Copy copy(Subscribers{{"near", {"near"}}, {"far", {"far"}}});
        copy.take("near", copy.transit.head());
        copy.fill();
        QCOMPARE(copy.megabytes(), 48U);
        copy.take("far", {3, 2});
        QCOMPARE(copy.transit.flowControl().needsFrom, (Position{3, 2}));
        QCOMPARE(copy.transit.read(copy.stream(), {3, 2}, 1).size(), 1U);
    }

    void aRelayResumesACopyWhereverItsSubscriberStands() {
        Copy copy(Subscribers{{"near", {"near"}}});
        copy.take("near", {3, 9});
        copy.take("near", {3, 4}); // As a target that was put back.
        QCOMPARE(copy.transit.feedback().resumeAt, (Position{3, 4}));
        copy.fill();
        const Position head = copy.transit.head();
        copy.transit.maintain({});
        copy.transit.maintain(Time() + std::chrono::seconds(4));

        Queue reopened("hub", {});
        TransitLane& lane = reopened.addTransitLane(copy.configOf({{"near", {"near"}}}));
        lane.receiveHeartbeat(copy.lane.heartbeat());
        QCOMPARE(lane.feedback().resumeAt, head);
        QCOMPARE(lane.read(copy.stream(), {3, 4}, 1).size(), 1U);
        lane.moveTo("near", {3, head.part + 1}, {3, head.part + 1});
        QCOMPARE(lane.feedback().resumeAt, (Position{3, head.part + 1}));
    }

    void aFullQueueStillAdmitsAStreamWithNothingQueued() {
        Origin busy;
        Origin quiet;
        Queue relay("hub", {1U << 20U, 1});
        TransitLane& first = relay.addTransitLane(configIn(busy.scratch, "transit"));
        TransitLane& second = relay.addTransitLane(configIn(quiet.scratch, "transit"));
        first.receiveHeartbeat(busy.lane.heartbeat());
        second.receiveHeartbeat(quiet.lane.heartbeat());
        QVERIFY(first.offer(busy.lane.read(busy.stream(), {}, 1).at(0)));
        QVERIFY(!first.offer(busy.lane.read(busy.stream(), {1, 0}, 1).at(0)));
        QVERIFY(first.feedback().full);
        QVERIFY(second.offer(quiet.lane.read(quiet.stream(), {}, 1).at(0)));
    }

    void aNewerFormatIsRefusedByNameAndLeftAlone() {
        Origin origin;
        const std::string record = seal(beginSealed(200));
        sql::Database(origin.scratch / "origin", sql::Open::ReadWrite)
            .prepare("UPDATE state SET record = ?")
            .with(Value::ofBlob(record))
            .run();
        Queue relay("hub", {});
        try {
            relay.addTransitLane(configIn(origin.scratch, "origin")).receiveHeartbeat(origin.lane.heartbeat());
            QFAIL("It was accepted");
        } catch (const Error& error) {
            QVERIFY(notices::formatTooNew.matches(error.notice()));
        }
        QCOMPARE(queryRows(origin.scratch / "origin", "SELECT count(*) FROM chunk"), QStringList{"3"});
    }
};

REDOWEAVE_SUITE(LaneTest)
#include "LaneTest.moc"
