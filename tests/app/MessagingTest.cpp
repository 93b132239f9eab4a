#include "engine/platform/File.h"
#include "tests/app/Bank.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <csignal>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

const std::string reader = "client.reader.queue = 'b'\n";

Outcome enqueue(const Rig& rig, const QByteArray& lines, const QString& queue = "a") {
    Cli sender = rig.start("enqueue", {queue});
    sender.feed(lines);
    return sender.finish();
}

/// More than a chunk of lines, each with its batch and its place in that.
QByteArray batchOf(int batch) {
    QByteArray lines;
    for (int i = 0; i < 300; ++i) {
        lines += QString("{\"payload\":[%1,%2,\"%3\"]}\n").arg(batch).arg(i).arg(QString(1000, 'x')).toUtf8();
    }
    return lines;
}

} // namespace

class MessagingTest : public QObject {
    Q_OBJECT

private slots:
    void messagesPassWithOrWithoutAnEngine() {
        const Rig rig;
        rig.write(reader);
        const Outcome refused = enqueue(rig, "{\"payload\":0}\n\n{\"payload\":");
        QCOMPARE(refused.status, 2);
        QVERIFY2(refused.err.contains("stdin:3"), qPrintable(refused.err));
        QCOMPARE(enqueue(rig, "{\"payload\":0}", "nowhere").status, 2);
        QCOMPARE(enqueue(rig, "{\"payload\":1}\n{\"payload\":2}").status, 0);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(rig.status("clients", "reader")["backlog"].toInt(), 2);
        QVERIFY(rig.cli("browse", {"b", "--json"}).out.contains(R"("held_for":["reader"])"));
        QCOMPARE(rig.cli("dequeue", {"reader", "--max", "1"}).out, "{\"payload\":1}\n");
        const Cli engine = rig.start("run");
        QCOMPARE(enqueue(rig, "{\"payload\":3}").status, 0);
        QCOMPARE(rig.wait(), 0);
        QCOMPARE(rig.cli("dequeue", {"reader"}).out, "{\"payload\":2}\n{\"payload\":3}\n");
        QCOMPARE(rig.cli("dequeue", {"reader"}).out, "");
        QCOMPARE(rig.cli("rewind", {"mine", "--scn", "99"}).status, 2);
        QCOMPARE(rig.cli("rewind", {"mine", "--scn", "0"}).status, 0);
        QCOMPARE(rig.cli("split", {"put"}).status, 2);
    }

    void aBatchIsWholeOrAbsentWhoeverIsKilled() {
        const Rig rig;
        rig.write(reader);
        std::vector<bool> confirmed;
        for (int batch = 0; batch < kills(); ++batch) {
            Cli engine = rig.start(batch % 3 == 0 ? "check" : "run"); // A third find no engine.
            QCOMPARE(batch % 3 == 0 ? engine.finish().status : rig.wait(), 0);
            Cli sender = rig.start("enqueue", {"a"});
            sender.feed(batchOf(batch));
            strike(batch % 3 == 1 ? engine : sender, 40ms);
            confirmed.push_back(sender.finish().status == 0);
            QVERIFY(confirmed.back() || batch % 3 != 1);
        }
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QByteArray rest = rig.cli("dequeue", {"reader"}).out.toUtf8();
        for (std::size_t batch = 0; batch < confirmed.size(); ++batch) {
            const QByteArray lines = batchOf(static_cast<int>(batch));
            QVERIFY(rest.startsWith(lines) || !confirmed[batch]);
            rest.remove(0, rest.startsWith(lines) ? lines.size() : 0);
        }
        QCOMPARE(rest.left(100), "");
    }

    void aFileIsWholeOrAbsentAfterEachKill() {
        const Rig rig;
        rig.write(reader + "node.a.directories.d = 'from'\nnode.b.directories.d = 'to'\n");
        createPrivateFolder(rig / "from");
        createPrivateFolder(rig / "to");
        std::string content;
        for (int i = 0; content.size() < 8U << 20U; ++i) {
            content += std::to_string(i);
        }
        QStringList names;
        QByteArray sent;
        QString received;
        for (int kill = 0; kill < kills(); ++kill) {
            if (received == sent) {
                names << QString::number(1000 + kill);
                replaceFile(rig / "from" / names.back().toStdString(), content);
                const QByteArray line =
                    QString(R"({"file":{"directory":"d","name":"%1"}})").arg(names.back()).toUtf8() + "\n";
                QCOMPARE(enqueue(rig, line).status, 0);
                sent += line;
            }
            Cli engine = rig.start("run");
            QVERIFY(engine.says("Running"));
            strike(engine, 80ms);
            engine.finish();
            received += rig.cli("dequeue", {"reader"}).out;
            const QStringList there = QDir(rig / "to").entryList(QDir::Files);
            QVERIFY(there.size() >= received.count('\n'));
            QVERIFY(there.isEmpty() || readFile(rig / "to" / there.back().toStdString()) == content);
        }
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(received + rig.cli("dequeue", {"reader"}).out, sent);
        QCOMPARE(QDir(rig / "to").entryList(QDir::Files | QDir::Hidden), names);
    }

    void anApplyEnqueuesEachRowOnceHoweverItIsKilled() {
        const Rig rig;
        rig.write("queue.feed.node = 'b'\nclient.reader.queue = 'feed'\napply.put.include = [{ enqueue_to = 'feed' }]");
        sql::Database application(rig / "a.db", sql::Open::ReadWrite);
        application.execute("PRAGMA synchronous = OFF");
        for (int kill = 0; kill < kills(); ++kill) {
            Cli engine = rig.start("run");
            QCOMPARE(rig.wait(), 0);
            for (auto rows = 1 + m_random() % 40; rows > 0; --rows) {
                application.execute("INSERT INTO t(v) SELECT max(id) + 1 FROM t");
                std::this_thread::sleep_for(1ms); // The pace of the load.
            }
            strike(engine, 5ms);
        }
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QString expected;
        for (std::int64_t id = 1; id <= application.integer("SELECT max(id) FROM t"); ++id) {
            expected += QString(R"({"lcr":{"table":"t","operation":"insert","new":{"id":%1,"v":%1}}})").arg(id) + "\n";
        }
        QCOMPARE(rig.cli("dequeue", {"reader"}).out, expected);
    }

    void splitsAndMergesLoseAndDoubleNothingHoweverTheyAreKilled() {
        const Rig rig;
        rig.write("node.c.sqlite = 'c.db'\npropagation.slow = { from = 'hub', to = 'c' }\napply.late.node = 'c'\n");
        Bank bank(rig / "a.db");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        for (int kill = 0; kill < kills(); ++kill) {
            Cli engine = rig.start("run");
            QCOMPARE(rig.cli(kill % 5 < 3 ? "disable" : "enable", {"slow"}).status, 0);
            Cli command = rig.start(kill % 2 == 0 ? "split" : "merge", {"slow"});
            for (int i = 0; i < 10; ++i) {
                bank.transfer();
            }
            strike(engine, 20ms);
            if (kill % 3 == 0) {
                strike(command, 5ms);
            }
            const bool done = command.finish().status == 0;
            engine.finish();
            QVERIFY(done || kill % 3 == 0);
            QVERIFY(!done || rig.status("propagations", "slow")["split"].toBool() == (kill % 2 == 0));
        }
        QCOMPARE(rig.cli("enable", {"slow"}).status, 0);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        QCOMPARE(contents(rig / "c.db"), contents(rig / "a.db"));
    }

private:
    static int kills() { return qEnvironmentVariable("REDOWEAVE_KILLS", "12").toInt(); }

    void strike(Cli& victim, std::chrono::microseconds within) {
        std::this_thread::sleep_for(within * (m_random() % 1000) / 1000);
        victim.signal(SIGKILL);
    }

    std::mt19937 m_random{1};
};

REDOWEAVE_SUITE(MessagingTest)
#include "MessagingTest.moc"
