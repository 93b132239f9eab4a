#include "engine/transports/nats/Wire.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/transports/nats/ClockSkew.h"
#include "engine/transports/nats/LineMeter.h"
#include "engine/transports/nats/SendWindow.h"
#include "engine/transports/nats/Turns.h"
#include "tests/support/Suite.h"

#include <random>

using namespace redoweave;
using namespace std::chrono_literals;

namespace {

wire::LinkBatch sampleBatch() {
    std::mt19937 random(1);
    std::string noise(5000, '\0');
    std::generate(noise.begin(), noise.end(), [&] { return static_cast<char>(random()); });
    Heartbeat heartbeat{
        {7, "a", "mine", "UTF-8", true}, 9, 3, Time(5s), 2, {{"put", 4}}, {"put"}, 11, {{"put", 12}}, -3s};
    return {{heartbeat}, {{"mine", std::make_shared<Chunk>(ChunkHeader{.stream = 7, .through = 1}, "", noise)}}, true};
}

std::vector<wire::Frame> framesOf(wire::Sender sender, std::size_t longest) {
    std::vector<wire::Frame> frames;
    for (wire::PackedBatch batch(sampleBatch(), 45s, false); !batch.isDone();) {
        frames.push_back(batch.cut(sender, longest));
    }
    return frames;
}

std::vector<std::string> framesFrom(const wire::Sender& sender, std::size_t longest) {
    return mapEach(framesOf(sender, longest), &wire::Frame::bytes);
}

/// The code of the Error, or else whether the frames made a batch.
QString outcomeOf(const std::vector<std::string>& frames) {
    wire::Reassembler reassembler("shop");
    try {
        const auto made =
            std::ranges::count_if(frames, [&](const auto& frame) { return reassembler.add(frame).batch.has_value(); });
        return made > 1 ? "several" : made > 0 ? "batch" : "nothing";
    } catch (const Error& error) {
        return QString::fromStdString(error.notice().code + " " + error.notice().arguments.front());
    }
}

/// With a good checksum.
std::string resealed(const std::string& frame) {
    ByteWriter out;
    out.raw(std::string_view(frame).substr(0, frame.size() - 8));
    return seal(std::move(out));
}

} // namespace

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void aBatchComesOutAsItWentIn() {
        const wire::LinkBatch batch = sampleBatch();
        const std::vector<wire::Frame> frames = framesOf({1, 2, 3}, 1000);
        QCOMPARE(frames.size(), 6U);
        wire::Reassembler reassembler("shop");
        wire::Reassembler::Arrival last;
        for (const wire::Frame& frame : frames) {
            QVERIFY(!last.batch && frame.bytes.size() <= 1000);
            last = reassembler.add(frame.bytes);
            QVERIFY(reassembler.taken() == (wire::Sender{1, 2, frame.end}));
        }
        QVERIFY(last.batch && last.batch->heartbeats == batch.heartbeats && last.batch->wantsTurn &&
                last.nextWithin == 45s);
        QVERIFY(last.batch->chunks.at(0).second->bytes() == batch.chunks[0].second->bytes());
    }

    void aReportComesOutAsItWentIn() {
        const Feedback feedback{7, {8, 2}, true, {{"put", {5, CopyRequest{6, {"t"}}, 11, 12, true}}, {"other", {}}}};
        const wire::LinkReport report{{1, 2, 3}, {{"mine", {4, feedback}}}, Notice{"disk_full", {"x"}}, true, 5, true};
        QVERIFY(wire::decodeReport(wire::encode(report, Time(9s)), "shop") == std::pair(report, Time(9s)));
    }

    void aBatchThatLostAFrameIsDropped() {
        std::vector<std::string> frames = framesFrom({1, 2, 3}, 1000);
        const std::vector<std::string> next = framesFrom({1, 2, 100'000}, 1000);
        frames.erase(frames.begin() + 2);
        QCOMPARE(outcomeOf(frames), "nothing");
        frames.insert(frames.end(), next.begin(), next.end());
        QCOMPARE(outcomeOf(frames), "batch");
    }

    void framesThatAreSentAgainAreTakenOnce() {
        const std::vector<std::string> frames = framesFrom({1, 2, 3}, 1000);
        QCOMPARE(outcomeOf(concatenated(concatenated({frames[0], frames[1], frames[2]}, frames), frames)), "batch");
    }

    void badFramesAreRefusedByName() {
        const std::string good = framesFrom({1, 2, 3}, 10'000).at(0);
        std::string newer = good;
        newer[0] = wire::format + 1;
        QCOMPARE(outcomeOf({resealed(newer)}), "site_too_new shop");
        newer[0] = wire::format - 1;
        QCOMPARE(outcomeOf({resealed(newer)}), "site_too_old shop");
        QCOMPARE(outcomeOf({""}), "frame_refused shop");
        QCOMPARE(outcomeOf({good.substr(0, 100)}), "frame_refused shop");

        ByteWriter huge = beginSealed(wire::format);
        huge.raw(good.substr(1, 18));
        huge.number(std::uint64_t{1} << 40U);
        huge.number(0);
        QCOMPARE(outcomeOf({seal(std::move(huge))}), "frame_refused shop");
    }

    void noChangeToAFrameCrashesOrAltersAChunk() {
        const wire::LinkBatch batch = sampleBatch();
        const std::string good = framesFrom({1, 2, 3}, 10'000).at(0);
        int refused = 0;
        for (std::size_t i = 1; i < good.size() - 8; i += i < 200 ? 1 : 50) {
            std::string bad = good;
            bad[i] = static_cast<char>(~bad[i]);
            try {
                const auto whole = wire::Reassembler("shop").add(resealed(bad)).batch;
                QVERIFY(!whole || whole->chunks.empty() ||
                        whole->chunks[0].second->bytes() == batch.chunks[0].second->bytes());
            } catch (const Error&) {
                ++refused;
            }
        }
        QVERIFY(refused > 100);
    }

    void whatDidNotArriveIsSentAgain() {
        SendWindow window;
        for (const std::uint64_t batch : {1U, 2U, 3U}) {
            window.add({10 * batch, 0});
            window.seal(batch);
        }
        QVERIFY(window.acknowledge(1, {10, 0}));
        QVERIFY(window.end() == (Position{30, 0}));
        QVERIFY(!window.acknowledge(2, {10, 0}));
        QVERIFY(!window.end());
    }

    void theWindowFollowsWhatTheLineHasCarried() {
        nats::LineMeter meter;
        const Steady::time_point start = Steady::now();
        const std::size_t least = meter.window(start);
        meter.count(100'000, start);
        QCOMPARE(meter.window(start + 500ms), least + 100'000);
        QCOMPARE(meter.window(start + 2s), least);
    }

    void backlogsBeginAFewAtATimeAndInOrder() {
        nats::Turns turns;
        const SignalPtr signal = std::make_shared<Signal>();
        std::deque<nats::Turns::Seat> seats;
        const auto waiting = [&] {
            QString marks;
            for (const auto& seat : seats) {
                marks += seat.mustAsk() ? 'w' : '-';
            }
            return marks;
        };
        while (seats.size() < 8) {
            seats.emplace_back(turns, signal);
        }
        QCOMPARE(waiting(), "--------"); // So few need not ask.
        while (seats.size() < 11) {
            seats.emplace_back(turns, signal);
        }
        QCOMPARE(waiting(), "wwwwwwwwwww");
        std::for_each(seats.rbegin(), seats.rend(), [](auto& seat) { seat.setWanted(true); });
        QCOMPARE(waiting(), "www--------");
        signal->take();
        seats[5].setStarting(false);
        QCOMPARE(waiting(), "ww---------");
        QVERIFY(signal->take());
        seats[5].setWanted(false);
        QCOMPARE(waiting(), "ww---w-----");
        seats.pop_back();
        QCOMPARE(waiting(), "w----w----");
    }

    void skewIsToldFromDelay() {
        for (const auto& [ahead, found] : {std::pair<Duration, Duration>{0s, 0s}, {1h, 1h - 20ms}, {-1h, -1h - 20ms}}) {
            ClockSkew skew;
            for (const Duration delay : {900ms, 20ms, 300ms}) {
                skew.note(Time(100h) + ahead, Time(100h) + delay);
            }
            QCOMPARE(skew.ahead().count(), found.count());
        }
    }
};

REDOWEAVE_SUITE(WireTest)
#include "WireTest.moc"
