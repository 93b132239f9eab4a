#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/runtime/fleet/CrossSiteBarriers.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <set>
#include <typeindex>

using namespace redoweave;

// moc must meet the class before the raw strings, which it cannot read.
class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void eachIsSentAsEarlierReleasesSendIt();
    void numbersAreUnique();
    void anUnknownKindIsRefused();
    void theStoredStateRefusesWhatNeedsARunningEngine();
    void aSlowSiteLeavesABarrierPending();
};

namespace {

/// How earlier releases send a command with its defaults, and its empty answer: each one's kind and value.
struct Encoding {
    int kind;
    const char* value;
    int answerKind;
    const char* answer;
};

constexpr const char* rowPage =
    R"({"chunks":[],"copied":false,"earliest":0,"has_table":false,"next":null,"omitted":0,"stream":0})";

const std::map<std::string, Encoding> encodings{
    {"SetEnabled", {0, R"({"element":"","enabled":true})", 0, "null"}},
    {"PlaceBarrier", {1, "null", 1, "0"}},
    {"CheckBarrier", {2, R"({"barrier":0})", 2, R"({"passage":0,"waiting_for":[]})"}},
    {"ListErrors", {3, "null", 3, "[]"}},
    {"SettleErrors", {4, R"({"edits":[],"id":null,"method":null,"retry":true})", 3, "[]"}},
    {"RequestCopy", {5, R"({"apply":"","tables":[]})", 0, "null"}},
    {"Resume", {6, R"({"capture":"","without_deletes":false})", 0, "null"}},
    {"ReadLog",
     {7, R"({"capture":"","from":{"part":0,"scn":0},"level":2,"table":""})", 4,
      R"({"end":0,"entries":[],"next":{"part":0,"scn":0}})"}},
    {"DescribeError", {8, R"({"count":200,"from":0,"id":""})", 5, R"({"changes":[],"total":0})"}},
    {"ListConflicts", {9, R"({"apply":"","before":null})", 6, "[]"}},
    {"ClearConflicts", {10, R"({"apply":"","through":0})", 0, "null"}},
    {"Reload", {11, R"({"discard":false,"sweeps":false})", 7, "[]"}},
    {"ReadHistory", {12, R"({"from":0,"points":600,"to":0})", 8, "[]"}},
    {"Enqueue", {13, R"({"batch":0,"queue":"","tag":""})", 0, "null"}},
    {"Dequeue",
     {14, R"({"client":"","most":4294967295})", 9, R"({"lines":[],"receipt":{"batch":0,"count":0},"waiting":0})"}},
    {"Acknowledge", {15, R"({"client":"","receipt":{"batch":0,"count":0}})", 0, "null"}},
    {"BrowseQueue", {16, R"({"count":200,"queue":"","skip":0})", 10, R"({"messages":[],"more":false})"}},
    {"Rewind", {17, R"({"scn":0,"stream":""})", 0, "null"}},
    {"SetSplit", {18, R"({"propagation":"","split":true})", 0, "null"}},
    {"Deploy", {19, R"({"discard":false,"site":"","text":""})", 7, "[]"}},
    {"ListTables", {20, R"({"element":""})", 7, "[]"}},
    {"Drain", {21, R"({"node":"","site":""})", 11, "[]"}},
    {"Release", {22, R"({"node":"","site":""})", 11, "[]"}},
    {"FindRow",
     {23, R"({"capture":"","from":{"part":0,"scn":0},"most":0,"row":{"by":[],"key":[],"table":""}})", 12, rowPage}},
    {"LookUpRow", {24, R"({"element":"","row":{"by":[],"key":[],"table":""}})", 12, rowPage}},
    {"ReadStreamProgress",
     {25, R"({"element":"","source":""})", 13,
      R"({"deleted":[],"eras":[],"errors":[],"instantiated":false,"position":{"part":0,"scn":0},"stream":0})"}},
    {"Compare",
     {26, R"({"action":0,"apply":"","from":0,"job":0,"repair":false,"repair_only":"","tables":[]})", 14,
      R"({"differences":[],"fraction":0.0,"notices":[],"phase":0,"repaired":0,"rows":0,"tables":0,"total":0,)"
      R"("unsettled":0})"}},
    {"ConsultCapture",
     {27, R"({"capture":"","job":0,"offset":0,"question":"","step":0})", 15, R"({"piece":"","ready":false,"size":0})"}},
    {"ReplayArchive",
     {28, R"({"capture":"","edited":"","from":null,"origin":"","running":"","since":0,"through":0})", 16,
      R"({"altered":0,"changes":0,"failing":0,"failure":null,"fewer":0,"more":0,"next":null})"}},
};

std::string tagged(int kind, const std::string& value) {
    return R"({"kind":)" + std::to_string(kind) + R"(,"value":)" + value + "}";
}

/// The code of the notice that `work` throws, or an empty one.
std::string failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.notice().code;
    }
    return {};
}

/// Site "far" applies what site "near" captures, and forwards it. Nothing connects to the bus.
constexpr const char* forwarding = R"(
format = 1
[bus]
url = "nats://127.0.0.1:4222"
[node.a]
sqlite = "a.db"
site = "near"
[node.b]
sqlite = "b.db"
site = "far"
forward = "apply"
[capture.a_capture]
node = "a"
[capture.b_capture]
node = "b"
[propagation.ab]
from = "a"
to = "b"
[apply.b_apply]
node = "b"
)";

} // namespace

void CommandsTest::eachIsSentAsEarlierReleasesSendIt() {
    QCOMPARE(std::tuple_size_v<command::All>, encodings.size());
    forEachCommand([]<typename C>(const C& command) {
        const Encoding& pinned = encodings.at(C::spec.name);
        const std::string request = tagged(pinned.kind, pinned.value);
        QCOMPARE(control::encode(control::ControlRequest(command)).c_str(), request.c_str());
        QVERIFY(control::decodeRequest(request).value().getIf<C>() != nullptr);
        const std::string reply = tagged(2, tagged(pinned.answerKind, pinned.answer));
        QCOMPARE(control::encode(control::ControlReply(Answer(AnswerOf<C>()))).c_str(), reply.c_str());
        QVERIFY(std::get<Answer>(control::decodeReply(reply)).holds<AnswerOf<C>>());
    });
    QCOMPARE(control::encode(control::ControlRequest()).c_str(), "null");
    QVERIFY(control::encode(control::ControlReply(control::Greeting{7})) == tagged(0, R"({"run":7})"));
    QVERIFY(control::encode(control::ControlReply(Snapshot())).starts_with(R"({"kind":1,)"));
    QVERIFY(control::encode(control::ControlReply(Notice())).starts_with(R"({"kind":3,)"));
}

void CommandsTest::numbersAreUnique() {
    std::set<std::size_t> numbers;
    std::map<std::size_t, std::type_index> answerTypes;
    std::map<std::type_index, std::size_t> answerNumbers;
    forEachCommand([&]<typename C>(const C& /*command*/) {
        const std::type_index type = typeid(AnswerOf<C>);
        QVERIFY2(numbers.insert(C::spec.number).second, C::spec.name);
        QVERIFY2(answerTypes.emplace(C::spec.answerNumber, type).first->second == type, C::spec.name);
        QVERIFY2(answerNumbers.emplace(type, C::spec.answerNumber).first->second == C::spec.answerNumber, C::spec.name);
    });
}

void CommandsTest::anUnknownKindIsRefused() {
    QVERIFY(failureOf([] { control::decodeRequest(tagged(999, "null")); }) == "control_damaged");
    QVERIFY(failureOf([] { control::decodeReply(tagged(999, "null")); }) == "control_damaged");
    QVERIFY(failureOf([] { control::decodeReply(tagged(2, tagged(999, "null"))); }) == "control_damaged");
}

void CommandsTest::theStoredStateRefusesWhatNeedsARunningEngine() {
    const test::Scratch scratch;
    const auto client =
        attachOrOpenState({.file = scratch / "t.toml", .nodes = {{"a"}, {"b"}}, .propagations = {{"ab", "a", "b"}}});
    QVERIFY(failureOf([&] { client->ask(command::Drain{"", "b"}); }) == "engine_lost");
    QVERIFY(failureOf([&] { client->ask(command::Release{"", "b"}); }) == "engine_lost");
}

void CommandsTest::aSlowSiteLeavesABarrierPending() {
    const test::Scratch scratch;
    const Topology topology = parseTopology(forwarding, scratch / "t.toml").topology;
    CrossSiteBarriers barriers;
    std::promise<void> answer; // Destroyed first, which releases the site if a check below fails.
    const auto ask = [answered = answer.get_future().share()](const std::string& /*site*/, const Command& command) {
        answered.wait();
        return command.getIf<command::PlaceBarrier>() != nullptr ? Answer(std::uint64_t{1})
                                                                 : Answer(BarrierState{BarrierOutcome::Reached});
    };
    const BarrierState state = barriers.check(1, topology, "near", ask);
    QVERIFY(state.passage == BarrierOutcome::Pending && state.waitingFor == std::vector<std::string>{"far"});
    answer.set_value();
    QVERIFY(barriers.check(1, topology, "near", ask).passage == BarrierOutcome::Reached);
}

REDOWEAVE_SUITE(CommandsTest)
#include "CommandsTest.moc"
