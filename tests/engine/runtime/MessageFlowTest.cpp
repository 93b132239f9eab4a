#include "tests/engine/messages/Post.h"

using namespace redoweave;
using namespace redoweave::test;
namespace fs = std::filesystem;

namespace {

const std::string reader = "[client.reader]\nqueue = 'b'\n";
const std::string large = payloads('"' + QString(100'000, 'x') + '"');

} // namespace

class MessageFlowTest : public QObject {
    Q_OBJECT

private slots:
    void aMessageStaysUntilItIsAppliedDequeuedAndPropagated() {
        Fixture f("a>b b>c", "a", "b");
        extend(f, reader + "[client.far]\nqueue = 'c'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("b_apply b_to_c", false);
        f.sql("a", fill(1, 1));
        QCOMPARE(enqueue(f, "b", insertion(7)), "");
        f.flip("b_apply", true);
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 7");
        QCOMPARE(holdings(f, "b"), "1 b_to_c reader");
        const QueuePage page = f.engine().ask(command::BrowseQueue{"b"});
        QCOMPARE(page.messages.size(), 1U);
        QCOMPARE(page.messages[0].heldFor, (std::vector<std::string>{"b_to_c", "reader"}));
        QCOMPARE(delivered(f).toStdString() + "\n", insertion(7));
        QCOMPARE(holdings(f, "b"), "1 b_to_c");
        f.flip("b_to_c", true);
        QCOMPARE(delivered(f, "far").toStdString() + "\n", insertion(7));
        EVENTUALLY(holdings(f, "b") + holdings(f, "c"), "00");
    }

    void whatIsNotAcknowledgedComesAgain() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(enqueue(f, "a", payloads("1 2 3")), "");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const MailboxPage first = f.engine().ask(command::Dequeue{"reader", 2});
        QCOMPARE(first.waiting, 3U);
        f.start(Engine::Mode::Stopped);
        QCOMPARE(f.engine().ask(command::Dequeue{"reader", 2}).lines, first.lines);
        f.engine().ask(command::Acknowledge{"reader", first.receipt});
        f.engine().ask(command::Acknowledge{"reader", first.receipt});
        f.start();
        QCOMPARE(delivered(f), "3");
    }

    void messagesWaitForAFirstSubscriber() {
        Fixture f("a>b", "a", "a");
        f.start();
        QCOMPARE(enqueue(f, "b", payloads("1")), "");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        extend(f, reader);
        f.start();
        QCOMPARE(delivered(f), "1");
    }

    void rulesChooseByPayloadTagAndOrigin() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.set("a_to_hub", "exclude = [{ tag = 'local' }]");
        f.set("reader", R"(include = [{ when = "payload ->> 'n' > 1" }, { origin = 'hub' }])");
        f.start();
        QCOMPARE(enqueue(f, "a", payloads(R"({"n":1} "text" {"n":2})") + insertion(1)), "");
        QCOMPARE(enqueue(f, "a", payloads(R"({"n":3})"), "local"), "");
        QCOMPARE(delivered(f), R"({"n":2})");
        QCOMPARE(enqueue(f, "hub", payloads("0")), "");
        QCOMPARE(delivered(f), "0");
    }

    void withNoEngineAClientFindsItsMessageBehindManyOthers() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.set("reader", "include = [{ tag = 'wanted' }]");
        f.start(Engine::Mode::Stopped);
        const std::string bulky = payloads('"' + QString(4'300'000, 'x') + '"');
        for (int i = 0; i < 4; ++i) {
            QCOMPARE(enqueue(f, "b", bulky), "");
        }
        QCOMPARE(enqueue(f, "b", payloads("1"), "wanted"), "");
        QCOMPARE(dequeue(f).size(), 1);
    }

    void aTypedQueueRefusesAtEveryDoor() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.set("b", "queue = { payload = 'text' }");
        f.start();
        for (const std::string& other : {payloads("1"), insertion(1), std::string(R"({"bytes":""})")}) {
            QCOMPARE(enqueue(f, "b", other), "in:1 payload_refused");
        }
        QCOMPARE(enqueue(f, "a", payloads("1 \"x\"")), "");
        QCOMPARE(delivered(f), "");
        QCOMPARE(f.condition("hub_to_b"), "failed payload_refused");
        f.set("hub_to_b", "exclude = [{ when = \"payload = '1'\" }]");
        f.start();
        QCOMPARE(delivered(f), "\"x\"");
    }

    void aClientThatFallsBehindFillsItsQueueAndHoldsUpNoWait() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.set("b", "queue = { max_size = '64KB' }");
        f.start();
        for (int i = 0; i < 2; ++i) {
            QCOMPARE(enqueue(f, "b", large), "");
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
        }
        QCOMPARE(enqueue(f, "b", large), "enqueue_refused");
        QCOMPARE(dequeue(f).size(), 2);
        QCOMPARE(enqueue(f, "b", large), "");
    }

    void aMessageThatNothingHandlesIsKeptAndHoldsUpNoChange() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "a", payloads("5")), "");
        f.sql("a", fill(1, 1));
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors() + f.rows("b", "SELECT id FROM t"), " message_unhandled1");
        f.set("b_apply", "include = [{ operations = 'message', handler = 'INSERT INTO t(id) SELECT :payload' }, {}]");
        f.start(Engine::Mode::Stopped);
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 0U);
        QCOMPARE(f.rows("b", "SELECT id FROM t"), "1 5");
    }

    void aUsersLcrNamesOnlySomeColumns() {
        Fixture f("a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY, v DEFAULT 9, w)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const auto change = [&](const std::string& rest) { return R"({"lcr":{"table":"t",)" + rest + "}}\n"; };
        QCOMPARE(enqueue(f, "a",
                         insertion(1) + insertion(2) + change(R"("operation":"update","old":{"id":1},"new":{"w":3})") +
                             change(R"("operation":"delete","old":{"id":2})")),
                 "");
        QCOMPARE(enqueue(f, "a", insertion(4) + change(R"("operation":"update","old":{"id":1,"v":0},"new":{"v":1})")),
                 "");
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.rows("b", "SELECT * FROM t") + " " + f.errors(), "1,9,3 t row_differs");
    }

    void everyNodeOfACycleGetsAMessageOnce_data() {
        QTest::addColumn<QString>("links");
        QTest::addColumn<QString>("forward");
        QTest::newRow("mesh") << "a>b b>a a>c c>a b>c c>b"
                              << "none";
        QTest::newRow("ring") << "a>b b>c c>a"
                              << "queue";
        QTest::newRow("ring of applies") << "a>b b>c c>a"
                                         << "apply";
        QTest::newRow("hub") << "a>b b>a b>c c>b"
                             << "apply";
    }

    void everyNodeOfACycleGetsAMessageOnce() {
        QFETCH(QString, links);
        QFETCH(QString, forward);
        Fixture f(links, "a b c", "a b c");
        for (const std::string node : {"a", "b", "c"}) {
            f.set(node, "forward = '" + forward.toStdString() + "'");
            f.topology.clients.push_back({node + "_reader", node});
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "a", insertion(1) + payloads("2")), "");
        QCOMPARE(f.mismatch("a", "b c"), "");
        QCOMPARE(f.rows("c", "SELECT id FROM t") + f.errors(), "1");
        for (const ClientSpec& client : f.topology.clients) {
            QCOMPARE(dequeue(f, client.name).size(), 2);
        }
    }

    void messagesInFlightSurviveADeadRelay() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.start();
        QCOMPARE(enqueue(f, "a", payloads("1")), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.flip("hub_to_b", false);
        QCOMPARE(enqueue(f, "a", payloads("2 3")), "");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.stop();
        fs::remove_all(f.state("hub"));
        f.topology.propagations = {{"a_to_b", "a", "b"}};
        f.start();
        QCOMPARE(delivered(f), "1 2 3");
    }

    void aLostMailboxIsAnnounced() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        f.start();
        QCOMPARE(enqueue(f, "hub", payloads("1")), "");
        QCOMPARE(delivered(f), "1");
        QCOMPARE(f.remarks(), "");
        EVENTUALLY(holdings(f, "hub"), "0");
        f.stop();
        fs::remove_all(f.state("b"));
        f.start();
        QCOMPARE(enqueue(f, "hub", payloads("2")), "");
        QCOMPARE(delivered(f), "2");
        QCOMPARE(f.remarks(), "mailbox_lost hub 1");
    }

    void aQueueWhoseStateIsLostOrOldDoublesAndSkipsNothing_data() {
        QTest::addColumn<bool>("restored");
        QTest::addColumn<QString>("later");
        QTest::newRow("lost") << false << "4";
        QTest::newRow("old, and behind") << true << "4";
        QTest::newRow("old, and ahead again") << true << "4 5 6 7";
    }

    void aQueueWhoseStateIsLostOrOldDoublesAndSkipsNothing() {
        QFETCH(bool, restored);
        QFETCH(QString, later);
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        const auto sendEach = [&](const QString& words) {
            f.start(Engine::Mode::Stopped);
            for (const QString& word : words.split(' ')) {
                enqueue(f, "a", payloads(word));
            }
            f.start();
            QString got = delivered(f);
            f.stop();
            return got;
        };
        QCOMPARE(sendEach("1"), "1");
        fs::copy(f.state("a"), f / "backup");
        QCOMPARE(sendEach("2 3"), "2 3");
        fs::remove_all(f.state("a"));
        if (restored) {
            fs::rename(f / "backup", f.state("a"));
        }
        QCOMPARE(sendEach(later), later);
    }
};

REDOWEAVE_SUITE(MessageFlowTest)
#include "MessageFlowTest.moc"
