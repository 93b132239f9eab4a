#include "engine/base/Sqlite.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/engine/messages/Post.h"

#include <sqlite3.h>

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

/// As the sqlite3 shell's .restore does.
bool restoreInPlace(const Fixture& f, const std::string& node) {
    sql::Database from(f / "backup", sql::Open::ReadWrite);
    sql::Database to(f.database(node), sql::Open::ReadWrite);
    to.setBusyTimeout(20s);
    sqlite3_backup* backup = sqlite3_backup_init(to.handle(), "main", from.handle(), "main");
    const bool done = sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    return sqlite3_backup_finish(backup) == SQLITE_OK && done;
}

bool canRewind(Fixture& f, const std::string& stream, Scn scn) {
    try {
        f.engine().ask(command::Rewind{stream, scn});
        return true;
    } catch (const Error& error) {
        return error.notice().code == "rewind_out_of_range" ? false : throw;
    }
}

} // namespace

class RewindAndSplitTest : public QObject {
    Q_OBJECT

private slots:
    void appliesSkipWhatARewindSendsAgain() {
        Fixture f("a>hub hub>b", "a", "b", "CREATE TABLE t(id, v)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 2) + fill(3, 4));
        QCOMPARE(f.mismatch(), "");
        QVERIFY(!canRewind(f, "a_capture", 99));
        f.flip("hub_to_b", false);
        QVERIFY(canRewind(f, "a_capture", 1));
        QCOMPARE(holdings(f, "a"), "4 a_to_hub");
        f.flip("hub_to_b", true);
        EVENTUALLY(holdings(f, "a"), "0");
        f.start(Engine::Mode::Stopped);
        QVERIFY(canRewind(f, "a_capture", 0));
        f.start();
        QCOMPARE(f.mismatch(), "");
    }

    void aRestoredTargetIsRefilledFromTheArchive_data() {
        QTest::addColumn<QString>("how");
        QTest::addColumn<bool>("knewMessages");
        for (const char* how : {"stopped", "renamed", "in place"}) {
            QTest::addRow("%s", how) << how << true;
            QTest::addRow("%s, from before the first message", how) << how << false;
        }
    }

    void aRestoredTargetIsRefilledFromTheArchive() {
        QFETCH(QString, how);
        QFETCH(bool, knewMessages);
        Fixture f("a>hub hub>b", "a", "b", items + fill(1, 1));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "a", knewMessages ? insertion(7) : ""), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        backUp(f, "b");
        f.sql("a", fill(2, 3) + "DELETE FROM t WHERE id = 1");
        QCOMPARE(enqueue(f, "a", (knewMessages ? "" : insertion(7)) + insertion(8)), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        EVENTUALLY(holdings(f, "a"), "0");
        if (how == "stopped") {
            f.stop();
            restore(f, "b");
            f.start();
        } else if (how == "renamed") {
            restore(f, "b");
        } else {
            QVERIFY(restoreInPlace(f, "b"));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT id FROM t") + f.errors(), "2 3 7 8");
    }

    void aNewApplyGetsNoMessagesFromBeforeItsTime() {
        Fixture f("a>b", "a", "b");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "a", insertion(7)), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        EVENTUALLY(holdings(f, "a"), "0");
        f.stop();
        f.wire("a>b a>c", "a", "b c");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(enqueue(f, "a", insertion(8)), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("c", "SELECT id FROM t"), "8");
    }

    void aTargetOlderThanTheArchiveIsOfferedACopy_data() {
        QTest::addColumn<QString>("stream");
        QTest::addColumn<QString>("condition");
        QTest::addColumn<QString>("ids");
        QTest::newRow("changes") << "a_capture"
                                 << "failed target_behind"
                                 << "1 9";
        QTest::newRow("messages") << "a"
                                  << "failed messages_gone"
                                  << "9";
    }

    void aTargetOlderThanTheArchiveIsOfferedACopy() {
        QFETCH(QString, stream);
        Fixture f("a>b", "a", "b");
        f.topology.captures[0].retention = f.topology.nodes[0].queue.retention = 0s;
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        backUp(f, "b");
        const Scn before = stream == "a" ? 0 : f.snapshot().captures.at("a_capture").scn;
        if (stream == "a") {
            QCOMPARE(enqueue(f, "a", insertion(1)), "");
        } else {
            f.sql("a", fill(1, 1));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        EVENTUALLY(holdings(f, "a"), "0");
        f.stop(); // Its last upkeep lets the archive expire.
        restore(f, "b");
        QCOMPARE(f.restart(), BarrierOutcome::Blocked);
        QVERIFY(!canRewind(f, stream.toStdString(), before));
        QTEST(f.condition("b_apply"), "condition");
        f.engine().ask(command::RequestCopy{"b_apply"});
        QCOMPARE(enqueue(f, "a", insertion(9)), "");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QTEST(f.rows("b", "SELECT id FROM t"), "ids");
    }

    void aSplitLetsAFullQueueDrain_data() {
        QTest::addColumn<QString>("links");
        QTest::addColumn<QString>("slow");
        QTest::newRow("direct") << "a>b a>c"
                                << "a_to_c";
        QTest::newRow("behind a relay") << "a>hub hub>b hub>c"
                                        << "hub_to_c";
    }

    void aSplitLetsAFullQueueDrain() {
        QFETCH(QString, links);
        QFETCH(QString, slow);
        const std::string wire = slow.toStdString();
        Fixture f(links, "a", "b c");
        for (NodeSpec& node : f.topology.nodes) {
            node.queue.maxSize = 64 << 10;
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip(wire, false);
        f.sql("a", fill(1, 2, "randomblob(50000)"));
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t"), "2");
        f.sql("a", fill(3, 4, "randomblob(50000)"));
        EVENTUALLY(f.condition("a_capture"), "paused queue_full");

        f.engine().ask(command::SetSplit{wire});
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t") + holdings(f, "a") + holdings(f, "hub"), "400");
        f.start();
        f.set(wire, "exclude = [{ tag = 'x' }]");
        saveTopology(f.topology);
        f.engine().ask(command::Reload{});
        QCOMPARE(enqueue(f, "a", insertion(5)), "");
        EVENTUALLY(f.rows("b", "SELECT count(*) FROM t") + holdings(f, "a"), "50");
        const Snapshot split = f.snapshot();
        QCOMPARE(split.queues.at("a/" + wire).messages, 5U);
        QVERIFY(split.propagations.at(wire).split && !split.propagations.at(wire).enabled);

        f.engine().ask(command::SetSplit{wire, false});
        QVERIFY(holdings(f, "a").startsWith("5 ") && !f.snapshot().queues.contains("a/" + wire));
        f.flip(wire, true);
        QCOMPARE(f.mismatch("b", "c"), "");
        EVENTUALLY(holdings(f, "a"), "0");
    }

    void aSplitHasALimitOfItsOwn() {
        Fixture f("a>b a>c", "a", "b c");
        f.set("a", "queue = { split_max_size = '64KB' }");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("a_to_c", false);
        f.engine().ask(command::SetSplit{"a_to_c"});
        f.sql("a", fill(1, 2, "randomblob(50000)"));
        EVENTUALLY(f.condition("a_capture"), "paused queue_full");
        f.flip("a_to_c", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
    }

    void capturesOfOneNodeGoTheirOwnWays() {
        Fixture f("a>b", "a", "b", items + fill(1, 1) + "CREATE TABLE u(id INTEGER PRIMARY KEY)");
        f.set("a_capture", "include = [{ table = 't' }]");
        extend(f, "[queue.q]\nnode = 'a'\n[capture.second]\nnode = 'a'\nqueue = 'q'\ninclude = [{ table = 'u' }]\n"
                  "[propagation.q_to_b]\nfrom = 'q'\nto = 'b'");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("q_to_b", false);
        f.sql("a", "BEGIN;" + fill(2, 2) + "INSERT INTO u VALUES (1); COMMIT");
        QCOMPARE(f.restart(), BarrierOutcome::Held);
        QCOMPARE(f.rows("b", "SELECT id FROM t UNION ALL SELECT id FROM u") + " " + holdings(f, "q"), "1 2 1 q_to_b");
        f.flip("q_to_b", true);
        QCOMPARE(f.mismatch(), "");
    }
};

REDOWEAVE_SUITE(RewindAndSplitTest)
#include "RewindAndSplitTest.moc"
