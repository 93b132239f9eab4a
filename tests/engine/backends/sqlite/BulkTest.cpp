// The ways that large and busy work takes: each must give what the plain way does.

#include "engine/backends/sqlite/log/WakePolicy.h"
#include "engine/backends/sqlite/pages/Shadow.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::sqlite;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

constexpr std::uint32_t pageSize = 4096;

/// Gives the shadow `count` pages, and fills those from `first` on with one byte.
void grow(Shadow& shadow, PageNumber first, PageNumber count, char byte) {
    const auto block = Spool({}).keep(std::string(pageSize, byte));
    shadow.resize(pageSize, count);
    for (PageNumber number = first; number <= count; ++number) {
        shadow.put(number, {block});
    }
}

bool holds(Shadow& shadow, PageNumber number, char byte) {
    return std::string(shadow.page(number).get(), pageSize) == std::string(pageSize, byte);
}

} // namespace

class BulkTest : public QObject {
    Q_OBJECT

private slots:
    void appendedPagesPassTheJournalByAndAreRecovered() {
        const Scratch scratch;
        Shadow shadow(scratch.path(), std::nullopt);
        grow(shadow, 1, 1000, 'a');
        const Shadow::RecoveryPoint mark = shadow.prepare();
        QCOMPARE(mark.journalSize, 0U);
        Shadow recovered(scratch.path(), mark);
        QVERIFY(holds(recovered, 1, 'a') && holds(recovered, 1000, 'a'));
    }

    void aBatchThatIsNeverCommittedLeavesEveryCommittedPage() {
        const Scratch scratch;
        Shadow first(scratch.path(), std::nullopt);
        grow(first, 1, 2, '\0'); // Zeros need no entry, so after a kill here the file is shorter than the mark says.
        const Shadow::RecoveryPoint mark = first.prepare();

        Shadow second(scratch.path(), mark);
        grow(second, 1, 1000, 'b');
        second.prepare();
        Shadow recovered(scratch.path(), mark);
        QVERIFY(holds(recovered, 1, '\0') && holds(recovered, 2, '\0'));
    }

    void aQuietLogIsReadAtOnceAndABusyOneGathers() {
        sqlite::WakePolicy pace;
        sqlite::WakePolicy::Instant now;
        const auto dueAfter = [&](std::uint64_t bytesPerMillisecond) {
            const sqlite::WakePolicy::Instant start = now;
            do {
                now += 1ms;
                pace.copied(bytesPerMillisecond, now);
            } while (!pace.due(now));
            pace.taken(now);
            return (now - start) / 1ms;
        };
        QVERIFY(!pace.due(now + 1h));
        QCOMPARE(dueAfter(4000) + dueAfter(4000), 2);
        for (int i = 0; i < 5; ++i) {
            dueAfter(100'000);
        }
        QCOMPARE(dueAfter(100'000), 150);

        pace.copied(4000, now);
        QVERIFY(!pace.due(now + 10ms));
        QVERIFY(pace.due(now + 30ms)); // The application has stopped.
    }

    void oneRowOfASetThatDoesNotFitIsNamedAndReplacesNothing() {
        Fixture f("a>b", "a", "b", "CREATE TABLE t(id INTEGER PRIMARY KEY ON CONFLICT REPLACE, v)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("b_apply", false);
        f.sql("b", "INSERT INTO t VALUES (150, 'theirs')");
        f.sql("a", fill(1, 100));
        f.sql("a", fill(101, 200));
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("b_apply", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t row_duplicate");
        QCOMPARE(f.rows("b", "SELECT count(*), max(v) FROM t"), "101,'theirs'");
    }

    void changesSeeTheInsertsThatWerePutOff() {
        Fixture f("a>b", "a", "b", std::string(items) + "CREATE TABLE u(v UNIQUE)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("b_apply", false);
        f.sql("a", fill(1, 70) + "; INSERT INTO u VALUES (''), (x''), (NULL), (zeroblob(5000)), (1.0);" +
                       "UPDATE t SET v = 0 WHERE id > 68; DELETE FROM u WHERE v = '';" + fill(71, 75) +
                       "; ALTER TABLE t ADD COLUMN w DEFAULT 7; INSERT INTO u VALUES (''); ALTER TABLE u RENAME TO x");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("b_apply", true);
        QCOMPARE(f.mismatch(), "");
    }

    void anExpressionKeepsNothingFromTheRowBefore() {
        Fixture f("a>b", "a", "b");
        f.set("a_to_b", "include = [{ when = 'new.id IN (new.id % 2 * new.id, 4)', transform = ["
                        "{ add_column = 'chance', value = 'random()' },"
                        "{ add_column = 'part', value = \"json_extract(v, '$[0]') || (SELECT id * 2)\" },"
                        "{ add_column = 'plain', value = \"json_extract(v, '$[0]')\" }] }]");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("a", fill(1, 6, "json_array(i)"));
        QCOMPARE(f.settle(), BarrierOutcome::Reached);
        QCOMPARE(f.rows("b", "SELECT part, plain FROM t"), "'12',1 '36',3 '48',4 '510',5");
        QCOMPARE(f.rows("b", "SELECT count(DISTINCT chance) FROM t"), "4");
    }
};

REDOWEAVE_SUITE(BulkTest)
#include "BulkTest.moc"
