// A database of 1,000,000 rows is moved to PostgreSQL while its application commits 20 times a second.

#include "tests/app/End.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

#include <thread>

namespace redoweave::bench {
namespace {

using namespace std::chrono_literals;

constexpr const char* shop = R"(
CREATE TABLE customer(id integer PRIMARY KEY, mail text NOT NULL UNIQUE, joined date);
CREATE TABLE purchase(id integer PRIMARY KEY, customer integer NOT NULL REFERENCES customer(id),
                      amount integer CHECK (amount >= 0), placed timestamp DEFAULT CURRENT_TIMESTAMP, note text);
CREATE INDEX purchase_customer ON purchase(customer);
CREATE VIEW spending AS SELECT customer, sum(amount) AS total FROM purchase GROUP BY customer;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
    INSERT INTO customer SELECT i, i || '@example.com', '2024-05-06' FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900000)
    INSERT INTO purchase(id, customer, amount, note) SELECT i, i % 100000 + 1, i % 977, 'Note ' || i FROM n)";

struct MoveTimes {
    std::vector<double> preparing;
    std::vector<double> last;
};

/// Without `sources`, the source is a SQLite file.
void moveOnce(test::Cluster* sources, test::Cluster& targets, MoveTimes& times) {
    const test::Scratch folder;
    test::End old(sources, folder / "old.db");
    test::End next(&targets, {});
    sources != nullptr ? old.write(shop) : test::createDatabase(folder / "old.db", shop);
    Replica replica(folder.path(), relayed(old.key(), next.key()));
    {
        const std::jthread application([&old](const std::stop_token& stop) {
            for (int id = 900'001; !stop.stop_requested(); ++id, std::this_thread::sleep_for(50ms)) {
                old.write(fmt::format("INSERT INTO purchase(id, customer, amount) VALUES ({}, 7, 1)", id));
            }
        });
        replica.start();
        const Stopwatch watch;
        replica.command("cutover", {"apply", "--prepare"});
        times.preparing.push_back(watch.seconds());
        std::this_thread::sleep_for(5s);
    }
    const Stopwatch watch;
    replica.command("cutover", {"apply"});
    times.last.push_back(watch.seconds());
    const std::string sums = "SELECT count(*), sum(customer), sum(total) FROM spending";
    require(next.read(sums) == old.read(sums), "a target that equals its source");
}

} // namespace

void cutOver(Session& session) {
    test::Cluster sources("fsync = on\n");
    test::Cluster targets("fsync = on\n");
    for (test::Cluster* origin : std::array<test::Cluster*, 2>{nullptr, &sources}) {
        if (const std::string work = origin != nullptr ? "from PostgreSQL" : "from SQLite"; session.wants(work)) {
            MoveTimes times;
            session.interleave({[&] { moveOnce(origin, targets, times); }}, [&] { sources.dropSlots(); });
            session.report("Cut-over, seconds to prepare", work, times.preparing);
            session.report("  seconds for the last step", work, times.last, {.most = 2});
            session.report("  the last step, to preparing", work, times.last / times.preparing);
        }
    }
}

} // namespace redoweave::bench
