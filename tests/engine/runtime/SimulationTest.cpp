#include "engine/topology/file/TopologyFile.h"
#include "tests/engine/runtime/Fixture.h"
#include "tests/engine/runtime/RandomNetwork.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

namespace {

/// REDOWEAVE_SEED and REDOWEAVE_ROUNDS choose others.
void addSeeds(int rounds) {
    QTest::addColumn<int>("seed");
    const int first = qEnvironmentVariable("REDOWEAVE_SEED", "1").toInt();
    for (int seed = first; seed < first + qEnvironmentVariable("REDOWEAVE_ROUNDS", QString::number(rounds)).toInt();
         ++seed) {
        QTest::addRow("seed %d", seed) << seed;
    }
}

/// Writes, flips switches and restarts the engine at random. Then it switches all on, and says what keeps it from
/// settling.
QString stir(Fixture& f, Dice dice, const std::vector<std::string>& switches, const std::function<void()>& write) {
    for (int step = 0; step < 70; ++step) {
        if (dice.oneIn(5)) {
            f.flip(switches[dice.below(switches.size())], dice.oneIn(2));
        } else if (dice.oneIn(20)) {
            f.stop();
            write();
            f.start();
        } else {
            write();
        }
    }
    for (const std::string& element : switches) {
        f.flip(element, true);
    }
    const bool settled = f.settle() == BarrierOutcome::Reached && f.errors().isEmpty();
    QString conditions;
    for (const std::string& element : switches) {
        conditions += QString::fromStdString(element) + " " + f.condition(element) + "; ";
    }
    return settled ? "" : conditions + f.errors();
}

std::uint64_t queued(Fixture& f) {
    std::uint64_t messages = 0;
    for (const auto& [name, queue] : f.snapshot().queues) {
        messages += queue.messages;
    }
    return messages;
}

} // namespace

class SimulationTest : public QObject {
    Q_OBJECT

private slots:
    void eachTargetEndsAsTheModelSays_data() { addSeeds(16); }

    void eachTargetEndsAsTheModelSays() {
        QFETCH(int, seed);
        RandomNetwork network(static_cast<std::uint64_t>(seed));
        Fixture& f = network.fixture();
        f.start();
        QString fault = stir(f, Dice(~static_cast<std::uint64_t>(seed)), network.switches(), [&] { network.write(); });
        fault += network.difference();
        QVERIFY2(fault.isEmpty(),
                 qPrintable(fault + "\n" + QString::fromStdString(formatTopology(f.topology)).simplified()));
        EVENTUALLY(queued(f), 0U);
    }

    void writersOfTheSameRowsConverge_data() { addSeeds(8); }

    /// The latest change wins a row of t, and the changes to a counter add up.
    void writersOfTheSameRowsConverge() {
        QFETCH(int, seed);
        Dice dice(static_cast<std::uint64_t>(seed));
        const bool mesh = seed % 2 == 0;
        Fixture f(mesh ? "a>b b>a a>c c>a b>c c>b" : "a>hub hub>a b>hub hub>b c>hub hub>c", "a b c", "a b c",
                  "CREATE TABLE t(id INTEGER PRIMARY KEY, v, at); CREATE TABLE counter(id INTEGER PRIMARY KEY, n); "
                  "INSERT INTO counter VALUES (1, 0);" +
                      fill(1, 6, "0, 0"));
        std::vector<std::string> switches;
        for (const std::string node : {"a", "b", "c"}) {
            f.set(node, "forward = 'none'");
            f.set(node + "_apply", "conflicts = [{ table = 't', method = 'maximum', by = 'at' }, { table = 'counter', "
                                   "columns = ['n'], method = 'additive' }]");
            switches.insert(switches.end(), {node + "_capture", node + "_apply"});
        }
        for (const PropagationSpec& propagation : f.topology.propagations) {
            switches.push_back(propagation.name);
        }
        QCOMPARE(f.restart(), BarrierOutcome::Reached);

        int writes = 0;
        const auto write = [&] {
            const std::string id = std::to_string(1 + dice.below(6 + static_cast<std::size_t>(writes) / 8));
            const std::string number = std::to_string(++writes);
            const std::string work =
                writes % 8 == 0 ? "INSERT INTO t VALUES (" + std::to_string(6 + writes / 8) + ", 0, " + number + ")"
                : dice.oneIn(10)
                    ? "DELETE FROM t WHERE id = " + id
                    : "UPDATE t SET v = " + std::to_string(dice.below(3)) + ", at = " + number + " WHERE id = " + id;
            f.sql(dice.among<std::string>({"a", "b", "c"}),
                  "PRAGMA synchronous = OFF; BEGIN IMMEDIATE; UPDATE counter SET n = n + 1;" + work + "; COMMIT");
        };
        QCOMPARE(stir(f, Dice(~static_cast<std::uint64_t>(seed)), switches, write), "");
        QCOMPARE(f.mismatch("a", "b c"), "");
        QCOMPARE(f.rows("a", "SELECT n FROM counter"), QString::number(writes));
        EVENTUALLY(queued(f), 0U);
    }
};

REDOWEAVE_SUITE(SimulationTest)
#include "SimulationTest.moc"
