#include "engine/features/preview/Rehearsal.h"

#include "engine/base/Sqlite.h"
#include "engine/features/preview/Plan.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;

class RehearsalTest : public QObject {
    Q_OBJECT

    /// Edits the fixture's topology, and leaves its engine as it is.
    static Rehearsal rehearsed(Fixture& f, const std::string& element, const std::string& keys) {
        const Topology running = f.topology;
        f.set(element, keys);
        return rehearse(f.engine(), running, editedRoutes(running, f.topology).at(0), nullptr);
    }

    static QString differencesOf(const RehearsedTable& table) {
        return QString::fromStdString(fmt::format("{}: {} +{} -{} ~{}", table.table,
                                                  fmt::join(mapEach(table.differences, &Notice::code), " "),
                                                  table.added, table.removed, table.rewritten));
    }

    static QString countsOf(const Rehearsal& rehearsal) {
        const ReplayCounts& counts = rehearsal.replayed.value();
        return QString("%1: +%2 -%3 ~%4 !%5")
            .arg(counts.changes)
            .arg(counts.more)
            .arg(counts.fewer)
            .arg(counts.altered)
            .arg(counts.failing);
    }

private slots:
    /// The copy that follows is the judge.
    void itForetellsWhatAnEditDoes() {
        Fixture f("a>hub hub>b", "a", "b",
                  std::string(items) + "CREATE TABLE same(a); INSERT INTO same VALUES (1);" + fill(1, 10));
        f.set("hub_to_b", "include = [{ table = 't', subset = 'id <= 12' }, { table = 'same' }]");
        f.start();
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("a", fill(11, 20) + ";UPDATE t SET v = 'x' WHERE id = 1; INSERT INTO same VALUES (2)");
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        const QString before = f.rows("b", "SELECT * FROM t");

        const Rehearsal rehearsal =
            rehearsed(f, "hub_to_b",
                      "include = [{ table = 't', subset = 'id BETWEEN 3 AND 15', transform = [{ set_column = 'v', "
                      "value = 'iif(id < 12, upper(v), v)' }] }, { table = 'same' }]");
        QCOMPARE(countsOf(rehearsal), "12: +3 -1 ~1 !0");
        QCOMPARE(rehearsal.tables.size(), 1U);
        QCOMPARE(differencesOf(rehearsal.tables.front()), "t: some_rows_come column_comes_set +3 -2 ~9");
        QVERIFY(rehearsal.counted && rehearsal.remarks.empty());
        QCOMPARE(f.rows("b", "SELECT * FROM t"), before);

        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.engine().ask(command::RequestCopy{"b_apply", {"t"}});
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT sum(id > 12), sum(id < 3), sum(v GLOB 'ROW*') FROM t"), "3,0,9");
    }

    void onlyTheLastHourIsReplayed() {
        Fixture f("a>b", "a", "b");
        f.start();
        for (int id = 1; id <= 9; ++id) {
            QCOMPARE(f.settle(), BarrierOutcome::Reached);
            f.clock.advance(std::chrono::minutes(25));
            f.sql("a", fill(id, id));
        }
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        const Rehearsal rehearsal = rehearsed(f, "a_to_b", "exclude = [{ table = 't' }]");
        QCOMPARE(countsOf(rehearsal), "3: +0 -3 ~0 !0");
        QCOMPARE(differencesOf(rehearsal.tables.at(0)), "t: table_goes +0 -9 ~0");
    }

    void aRuleThatWouldFailOrCannotBeReplayedSaysSo() {
        Fixture f("a>b", "a", "b");
        f.set("a_capture", "include = [{ table = 't', subset = 'id > 1' }]");
        f.start();
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 3));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        const Topology running = f.topology;
        const Rehearsal failing = rehearsed(f, "a_to_b", "include = [{ table = 't', subset = 'json(v)' }]");
        QCOMPARE(countsOf(failing), "2: +0 -0 ~0 !2");
        QVERIFY(!failing.counted && failing.remarks.at(0).code == "expression_failed");

        f.topology = running;
        const Rehearsal wider = rehearsed(f, "a_capture", "include = [{ table = 't' }]");
        QVERIFY(!wider.replayed && wider.remarks.at(0).code == "capture_not_replayed");
        QCOMPARE(differencesOf(wider.tables.at(0)), "t: all_rows_come +1 -0 ~0");
    }

    void readingHoldsUpNoWriterOfAFileWithAJournal() {
        Fixture f("a>b", "a", "b", items + fill(1, 5));
        sql::Database application(f.database("a"), sql::Open::ReadWrite);
        application.execute("PRAGMA journal_mode = PERSIST; PRAGMA busy_timeout = 0; UPDATE t SET v = 0");
        int commits = 0;
        planOf(f.topology, {.apply = "b_apply", .giveUp = [&] {
                                application.execute("UPDATE t SET v = v + 1");
                                return ++commits < 0;
                            }});
        QCOMPARE(commits, 5);
    }
};

REDOWEAVE_SUITE(RehearsalTest)
#include "RehearsalTest.moc"
