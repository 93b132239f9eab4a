#include "engine/base/notices/Control.h"
#include "engine/base/Error.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/control/Channel.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/runtime/control/Server.h"
#include "engine/topology/StateFolder.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <sys/socket.h>

#include <future>

using namespace redoweave;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

/// Stands in for an engine. Resume blocks until `release` is set; SetEnabled fails with what it was given.
class Puppet final : public Client {
public:
    Snapshot snapshot() override { return shown; }

    Answer execute(const Command& command) override {
        if (const auto* set = command.getIf<command::SetEnabled>()) {
            throw Error({"no_such_switch", {set->element, set->enabled ? "on" : "off"}, "element"});
        }
        if (const auto* check = command.getIf<command::CheckBarrier>()) {
            return Answer(BarrierState{BarrierOutcome::Held, {std::to_string(check->barrier)}});
        }
        if (command.getIf<command::Resume>() != nullptr) {
            entered.set_value();
            release.get_future().wait();
        }
        return {};
    }

    Snapshot shown{.running = true};
    std::promise<void> entered;
    std::promise<void> release;
};

struct Served {
    explicit Served(const std::string& subfolder = ".") : file(scratch / subfolder / "t.toml") {
        createPrivateFolder(folder);
        server.emplace(folder, puppet);
    }

    test::Scratch scratch;
    fs::path file;
    fs::path folder = stateFolderOf(file);
    Puppet puppet;
    std::optional<control::Server> server;
};

/// The notice that `work` throws, or an empty one.
Notice failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.notice();
    }
    return {};
}

/// Two relays and a wire: a topology that needs no database.
Topology relaysIn(const test::Scratch& scratch) {
    return {.file = scratch / "t.toml", .nodes = {{"a"}, {"b"}}, .propagations = {{"ab", "a", "b"}}};
}

} // namespace

class ControlTest : public QObject {
    Q_OBJECT

private slots:
    void carriesASnapshotWhole();
    void carriesErrorsAsNotices();
    void worksAtTheEndOfAVeryLongPathForItsOwnerAlone();
    void aBadClientHurtsNobody_data();
    void aBadClientHurtsNobody();
    void aSlowCommandHoldsUpNoOtherAndIsAnsweredAtShutdown();
    void aClientDoesNotMistakeTheNextRunForItsOwn();
    void aSocketLeftByADeadEngineIsNoEngine();
    void readingBeforeTheFirstRunCreatesNothing();
    void anEngineWaitsForACommandButNotForAnEngine();
    void commandsThatRaceStartsAndStopsAllTakeEffect();
};

void ControlTest::carriesASnapshotWhole() {
    Served served;
    const Condition failed{State::Failed, Notice{"code", {"one", "店"}, "a"}};
    Snapshot& sent = served.puppet.shown;
    sent.time = Time(123us);
    sent.captures["c"] = {failed, false, UINT64_MAX, 2, 3, CopyProgress{"t", 4, 0.5}};
    sent.queues["q"] = {5, 6, 7, 8, {"p"}};
    sent.propagations["p"] = {failed, false, {9, 10, 0.1}, 11};
    sent.applies["a"] = {failed, false, {12, 13, 1e-7}, 14, 15, {{"o", {failed, 16, 2.5}}, {"new", {}}}, {}};
    sent.events = {{17, Time(18us), "e", State::Running, {}}, {19, {}, "", {}, failed.notice}};

    const Snapshot got = attachToEngine(served.file)->snapshot();
    QVERIFY(got.running && got.time == sent.time);
    const CaptureStatus& capture = got.captures.at("c");
    QVERIFY(capture.condition == failed && !capture.enabled && capture.scn == UINT64_MAX);
    QVERIFY(capture.transactions == 2 && capture.messages == 3);
    QVERIFY(capture.copy && capture.copy->table == "t" && capture.copy->messages == 4 && capture.copy->fraction == 0.5);
    const QueueStatus& queue = got.queues.at("q");
    QVERIFY(queue.messages == 5 && queue.bytes == 6 && queue.spilled == 7 && queue.maxSize == 8);
    QVERIFY(queue.heldBy == sent.queues["q"].heldBy);
    const PropagationStatus& wire = got.propagations.at("p");
    QVERIFY(wire.condition == failed && !wire.enabled && wire.messages == 11);
    QVERIFY(wire.backlog.messages == 9 && wire.backlog.bytes == 10 && wire.backlog.lagSeconds == 0.1);
    const ApplyStatus& apply = got.applies.at("a");
    QVERIFY(apply.condition == failed && !apply.enabled && apply.backlog.messages == 12 && apply.messages == 14);
    QVERIFY(apply.errors == 15 && !apply.copy && !apply.origins.at("new").stalenessSeconds);
    QVERIFY(apply.origins.at("o").scn == 16 && apply.origins.at("o").stalenessSeconds == 2.5);
    const Event& event = got.events.at(0);
    QVERIFY(event.number == 17 && event.time == Time(18us) && event.element == "e" && event.state == State::Running);
    QVERIFY(!event.notice && !got.events.at(1).state && got.events.at(1).notice == failed.notice);
}

void ControlTest::carriesErrorsAsNotices() {
    const Served served;
    const auto client = attachToEngine(served.file);
    const Notice notice = failureOf([&] { client->ask(command::SetEnabled{"caf\xe9!", false}); });
    QVERIFY((notice == Notice{"no_such_switch", {"caf\xef\xbf\xbd!", "off"}, "element"}));
    QCOMPARE(client->ask(command::CheckBarrier{7}).waitingFor.at(0).c_str(), "7");
}

void ControlTest::worksAtTheEndOfAVeryLongPathForItsOwnerAlone() {
    Served served(std::string(200, 'x') + "/" + std::string(200, 'y'));
    QVERIFY(attachToEngine(served.file)->snapshot().running);
    QVERIFY(fs::status(control::socketPathIn(served.folder)).permissions() == fs::perms(0600));
    served.server.reset();
    QVERIFY(fs::is_empty(served.folder));
}

void ControlTest::aBadClientHurtsNobody_data() {
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("answer");
    const auto frame = [](const char* formatAndLength) {
        return "RWCS" + QByteArray::fromHex(formatAndLength) + "checksum" + "null";
    };
    QTest::newRow("silent") << QByteArray() << "";
    QTest::newRow("half a frame") << QByteArray("RWCS") << "";
    QTest::newRow("garbage") << QByteArray(100, 'g') << "control_damaged";
    QTest::newRow("wrong checksum") << frame("01000000 04000000") << "control_damaged";
    QTest::newRow("huge") << frame("01000000 ffffffff") << "control_damaged";
    QTest::newRow("newer") << frame("02000000 04000000") << "format_too_new";
}

void ControlTest::aBadClientHurtsNobody() {
    QFETCH(QByteArray, bytes);
    QFETCH(QString, answer);
    Served served;
    Descriptor socket = connectTo(control::socketPathIn(served.folder));
    QCOMPARE(::send(socket.get(), bytes.data(), static_cast<std::size_t>(bytes.size()), 0), bytes.size());
    control::Channel channel(std::move(socket));
    const auto next = [&] { return control::decodeReply(channel.receive(1000, control::ioTimeout).value()); };
    QVERIFY(std::holds_alternative<control::Greeting>(next()));
    if (!answer.isEmpty()) {
        QCOMPARE(std::get<Notice>(next()).code.c_str(), answer);
    }
    QVERIFY(attachToEngine(served.file)->snapshot().running);
    const auto start = std::chrono::steady_clock::now();
    served.server.reset();
    QVERIFY(std::chrono::steady_clock::now() - start < control::ioTimeout / 2);
}

void ControlTest::aSlowCommandHoldsUpNoOtherAndIsAnsweredAtShutdown() {
    Served served;
    const auto client = attachToEngine(served.file);
    auto slow = std::async(std::launch::async, [&] { return failureOf([&] { client->ask(command::Resume{}); }); });
    served.puppet.entered.get_future().wait();
    const bool answered = client->snapshot().running;
    const std::jthread stopping([&] { served.server.reset(); });
    const bool closed = QTest::qWaitFor([&] { return attachToEngine(served.file) == nullptr; });
    served.puppet.release.set_value();
    QVERIFY(answered && closed);
    QCOMPARE(slow.get().code.c_str(), "");
}

void ControlTest::aClientDoesNotMistakeTheNextRunForItsOwn() {
    Served served;
    const auto client = attachToEngine(served.file);
    served.server.emplace(served.folder, served.puppet);
    for (int call = 0; call < 2; ++call) { // On the old connection, then on a new one.
        QVERIFY(notices::engineLost.matches(failureOf([&] { client->snapshot(); })));
    }
}

void ControlTest::aSocketLeftByADeadEngineIsNoEngine() {
    Served served;
    served.server.reset();
    listenAt(control::socketPathIn(served.folder));
    QVERIFY(fs::is_socket(control::socketPathIn(served.folder)));
    QVERIFY(!attachToEngine(served.file));
    served.server.emplace(served.folder, served.puppet);
    QVERIFY(attachToEngine(served.file));
}

void ControlTest::readingBeforeTheFirstRunCreatesNothing() {
    const test::Scratch scratch;
    const auto client = attachOrOpenState(relaysIn(scratch));
    QVERIFY(!client->snapshot().running);
    QVERIFY(client->ask(command::ListErrors{}).empty());
    QVERIFY(fs::is_empty(scratch.path()));
}

void ControlTest::anEngineWaitsForACommandButNotForAnEngine() {
    const test::Scratch scratch;
    const Topology topology = relaysIn(scratch);
    auto command = attachOrOpenState(topology);
    command->ask(command::SetEnabled{"ab", false});
    QVERIFY(fs::status(scratch / "t.state").permissions() == fs::perms::owner_all);
    auto starting = std::async(std::launch::async, [&] { return hostEngine(topology); });
    const bool waited = starting.wait_for(200ms) == std::future_status::timeout;
    command.reset();
    QVERIFY(waited);
    const auto engine = starting.get();
    QVERIFY(!engine->snapshot().propagations.at("ab").enabled);
    QVERIFY(notices::engineRunning.matches(failureOf([&] { hostEngine(topology); })));
    QVERIFY(attachOrOpenState(topology)->snapshot().running);
}

void ControlTest::commandsThatRaceStartsAndStopsAllTakeEffect() {
    const test::Scratch scratch;
    const Topology topology = relaysIn(scratch);
    auto engines = std::async(std::launch::async, [&] {
        for (int run = 0; run < 30; ++run) {
            hostEngine(topology)->snapshot();
        }
    });
    for (bool on = false; engines.wait_for(1ms) == std::future_status::timeout; on = !on) {
        attachOrOpenState(topology)->ask(command::SetEnabled{"ab", on});
        QCOMPARE(attachOrOpenState(topology)->snapshot().propagations.at("ab").enabled, on);
    }
    engines.get();
}

REDOWEAVE_SUITE(ControlTest)
#include "ControlTest.moc"
