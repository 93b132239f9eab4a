#include "engine/base/Sqlite.h"
#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/runtime/Fixture.h"

#include <QSet>
#include <fmt/core.h>

#include <array>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id INTEGER PRIMARY KEY, v, at); INSERT INTO t VALUES (1, 0, 5);";
constexpr const char* latestWins = "conflicts = [{ method = 'maximum', by = 'at' }]";

} // namespace

class CrossingTest : public QObject {
    Q_OBJECT

private slots:
    void anInsertAfterADeleteThatItsOriginSawIsNoConflict() {
        Fixture f("a>b b>a", "a b", "a b", table);
        f.set("a_apply", latestWins);
        f.set("b_apply", latestWins);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("b", "DELETE FROM t");
        QCOMPARE(f.mismatch(), "");
        f.sql("a", "INSERT INTO t VALUES (1, 'again', 0)");
        QCOMPARE(f.mismatch(), "");
        QCOMPARE(f.rows("b", "SELECT v FROM t") + f.conflicts("b_apply"), "'again'");
    }

    void anInsertWaitsForTheCaptureThatAloneKnowsOfADelete() {
        Fixture f("a>b b>a", "a b", "a b", table);
        f.set("a_apply", latestWins);
        f.set("b_apply", latestWins);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flip("b_capture", false);
        f.sql("a", "INSERT INTO t VALUES (2, 'a', 7)");
        EVENTUALLY(f.condition("b_apply"), "waiting awaits_capture");
        f.flip("b_capture", true);
        QCOMPARE(f.mismatch(), "");
    }

    void aThirdNodeDropsAnInsertThatLostToADelete() {
        Fixture f("a>b b>a a>c b>c", "a b", "a b c", table);
        for (const std::string node : {"a", "b", "c"}) {
            f.set(node, "forward = 'none'");
            f.set(node + "_apply", latestWins);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a a_to_c", false);
        f.sql("a", "INSERT INTO t VALUES (2, 'a', 7)");
        f.sql("b", "INSERT INTO t VALUES (2, 'b', 9); DELETE FROM t WHERE id = 2");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flipAll("a_to_b b_to_a a_to_c", true);
        QCOMPARE(f.mismatch("a", "b c"), "");
        QCOMPARE(f.rows("c", "SELECT id FROM t"), "1");
    }

    void aRankThatFallsInARaceOfThreeIsAnError() {
        Fixture f("a>b b>a a>c c>a b>c c>b", "a b c", "a b c", table);
        for (const std::string node : {"a", "b", "c"}) {
            f.set(node, "forward = 'none'");
            f.set(node + "_apply", latestWins);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("a", "UPDATE t SET at = 9; UPDATE t SET at = 3");
        f.sql("b", "UPDATE t SET at = 7");
        f.flipAll("a_to_b b_to_a", true);
        QCOMPARE(f.settle(), BarrierOutcome::Blocked);
        QCOMPARE(f.errors(), "t changes_crossed");
    }

    void aRowCrossesARenamedColumnWhileACopyIsDue() {
        Fixture f("a>b b>a", "a b", "a b", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);
        f.sql("b", "ALTER TABLE t RENAME v TO w");
        f.sql("a", "UPDATE t SET v = 'changed'; INSERT INTO t VALUES (2, 'new', 0)");
        QCOMPARE(f.settle(), BarrierOutcome::Held);
        f.flip("a_capture", false); // So that no copy makes up for them yet.
        f.engine().ask(command::RequestCopy{"b_apply"});
        f.flip("a_to_b", true);
        EVENTUALLY(f.rows("b", "SELECT w FROM t"), "'changed' 'new'");
        f.flip("b_to_a", true);
        EVENTUALLY(f.rows("a", "SELECT w FROM t"), "'changed' 'new'");
        f.flip("a_capture", true);
        QCOMPARE(f.mismatch(), "");
    }

    void randomRacesConvergeOrAreErrors_data() {
        QTest::addColumn<int>("seed");
        const int first = qEnvironmentVariable("REDOWEAVE_SEED", "1").toInt();
        for (int seed = first; seed < first + qEnvironmentVariable("REDOWEAVE_ROUNDS", "5").toInt(); ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    /// Each row has a race of its own. Values come from a small range, so that ranks tie, fall and come back. One wire
    /// at a time delivers in between, so that each node has heard only some of the other's changes.
    void randomRacesConvergeOrAreErrors() {
        QFETCH(int, seed);
        constexpr std::size_t rows = 40;
        const std::array<std::pair<const char*, const char*>, 3> handlers{
            {{latestWins, latestWins},
             {"conflicts = [{ method = 'overwrite' }]", "conflicts = [{ method = 'discard' }]"},
             {"conflicts = [{ method = 'additive' }]", "conflicts = [{ method = 'additive' }]"}}};
        Fixture f("a>b b>a", "a b", "a b", table + fill(2, rows / 2, "0, 2"));
        const auto& [atA, atB] = handlers.at(static_cast<std::size_t>(seed) % handlers.size());
        f.set("a_apply", atA + std::string("\non_error = 'continue'"));
        f.set("b_apply", atB + std::string("\non_error = 'continue'"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("a_to_b b_to_a", false);

        // Open connections spare each statement the log's recovery and its last checkpoint.
        std::array open{sql::Database(f.database("a"), sql::Open::ReadWrite),
                        sql::Database(f.database("b"), sql::Open::ReadWrite)};
        for (sql::Database& database : open) {
            database.integer("SELECT count(*) FROM t");
        }
        Dice dice(static_cast<std::uint64_t>(seed));
        std::map<std::string, std::string> stories;
        for (int round = 0; round < 3; ++round) {
            for (const std::string node : {"a", "b"}) {
                for (std::size_t left = rows * 3 / 2; left > 0; --left) {
                    const std::size_t id = 1 + dice.below(rows);
                    const std::string statement = fmt::format(
                        fmt::runtime(dice.among<std::string>(
                            {"DELETE FROM t WHERE id = {0};", "INSERT OR IGNORE INTO t VALUES ({0}, {1}, {2});",
                             "UPDATE t SET v = {1}, at = {2} WHERE id = {0};", "UPDATE t SET v = {1} WHERE id = {0};",
                             "UPDATE t SET at = {2} WHERE id = {0};"})),
                        id, dice.below(3), dice.below(5));
                    f.sql(node, statement);
                    const QString row = f.rows(node, fmt::format("SELECT v, at FROM t WHERE id = {}", id));
                    stories[std::to_string(id)] += fmt::format("{}({}) ", node, row.toStdString());
                }
            }
            const QString wires = round == 2 ? "a_to_b b_to_a" : dice.oneIn(2) ? "a_to_b" : "b_to_a";
            for (auto& [id, story] : stories) {
                story += wires.toStdString() + " ";
            }
            f.flipAll(wires, true);
            QVERIFY(f.settle() != BarrierOutcome::Pending);
            f.flipAll(wires, false);
        }

        QStringList failed;
        for (const QueuedError& error : f.engine().ask(command::ListErrors{})) {
            failed << QString::fromStdString(error.notice.arguments.at(1));
        }
        QCOMPARE_LT(QSet(failed.begin(), failed.end()).size(), static_cast<qsizetype>(rows / 2));
        QString parted;
        for (const auto& [id, story] : stories) {
            const std::string query = "SELECT * FROM t WHERE id = " + id;
            if (f.rows("a", query) != f.rows("b", query) && !failed.contains(QString::fromStdString("id = " + id))) {
                parted += f.rows("a", query) + " and " + f.rows("b", query) + " after " + story.c_str() + "\n";
            }
        }
        QVERIFY2(parted.isEmpty(), qPrintable(parted));
    }
};

REDOWEAVE_SUITE(CrossingTest)
#include "CrossingTest.moc"
