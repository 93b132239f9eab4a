// Three consumers of one source, each with a slot and a target database of its own, are switched off while a backlog is
// written, and then drain it one after the other.

#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"
#include "tests/support/Cluster.h"

#include <fmt/core.h>

namespace redoweave::bench {
namespace {

using test::Application;

constexpr int bulkRows = 200'000;
constexpr int rowsPerStatement = 10'000;
constexpr int bankTransactions = 30'000;

/// The last setting lets a subscription's worker start at once.
constexpr const char* settings = "fsync = on\nshared_buffers = 512MB\nmax_wal_size = 8GB\nautovacuum = off\n"
                                 "shared_preload_libraries = pglogical\nmax_worker_processes = 20\n"
                                 "wal_retrieve_retry_interval = 1ms\n";

constexpr const char* schema = R"(
CREATE TABLE pgbench_branches(bid int PRIMARY KEY, bbalance int, filler char(88));
CREATE TABLE pgbench_tellers(tid int PRIMARY KEY, bid int, tbalance int, filler char(84));
CREATE TABLE pgbench_accounts(aid int PRIMARY KEY, bid int, abalance int, filler char(84));
CREATE TABLE pgbench_history(tid int, bid int, aid int, delta int, mtime timestamp, filler char(22),
                             id bigserial PRIMARY KEY);
CREATE TABLE t(id bigint PRIMARY KEY, customer int, kind int, amount int, stamp timestamptz, price numeric(10, 2),
               weight float8, code text, name text, note text);
CREATE TABLE done(id serial PRIMARY KEY))";

constexpr const char* bank = "INSERT INTO pgbench_branches SELECT i, 0 FROM generate_series(1, 2) i;"
                             "INSERT INTO pgbench_tellers SELECT i, (i + 9) / 10, 0 FROM generate_series(1, 20) i;"
                             "INSERT INTO pgbench_accounts SELECT i, (i + 99999) / 100000, 0, ''"
                             " FROM generate_series(1, 200000) i";

QStringList digestOf(const std::string& address) {
    Application database(address);
    QStringList sums;
    for (const char* table : {"pgbench_branches", "pgbench_tellers", "pgbench_accounts", "pgbench_history", "t"}) {
        sums += database.run(fmt::format("SELECT count(*), sum(hashtext(r::text)) FROM {} r", table));
    }
    return sums;
}

struct Consumer {
    std::string target;
    std::function<void(bool on)> switchTo;
    std::map<std::string, std::vector<double>> seconds; ///< By the name of the work.
};

Consumer subscription(const std::string& source, const std::string& target) {
    Application(source).run("CREATE PUBLICATION everything FOR TABLE pgbench_branches, pgbench_tellers,"
                            " pgbench_accounts, pgbench_history, t, done");
    Application(target).run(fmt::format(
        "CREATE SUBSCRIPTION peer CONNECTION '{}' PUBLICATION everything WITH (copy_data = false)", source));
    return {target, [database = std::make_shared<Application>(target)](bool on) {
                database->run(fmt::format("ALTER SUBSCRIPTION peer {}", on ? "ENABLE" : "DISABLE"));
            }};
}

Consumer pglogical(const std::string& source, const std::string& target) {
    // Newer servers load only the output plugins that they are told of.
    if (Application server(source);
        !server.run("SELECT 1 FROM pg_settings WHERE name = 'output_plugin_libraries'").empty()) {
        server.run("ALTER SYSTEM SET output_plugin_libraries = pgoutput, pglogical_output");
        server.run("SELECT pg_reload_conf()");
    }
    for (const auto& [node, address] : {std::pair("provider", source), std::pair("subscriber", target)}) {
        Application(address).run("CREATE EXTENSION pglogical");
        Application(address).run(fmt::format("SELECT pglogical.create_node('{}', '{}')", node, address));
    }
    Application(source).run("SELECT pglogical.replication_set_add_all_tables('default', '{public}')");
    const auto database = std::make_shared<Application>(target);
    database->run(
        fmt::format("SELECT pglogical.create_subscription('other', '{}', synchronize_data := false)", source));
    await("pglogical to start", [&] {
        return database->run("SELECT status FROM pglogical.show_subscription_status()") == QStringList{"replicating"};
    });
    return {target, [database](bool on) {
                database->run(
                    fmt::format("SELECT pglogical.alter_subscription_{}('other', true)", on ? "enable" : "disable"));
            }};
}

void drain(Consumer& consumer, const std::string& work, const std::string& source) {
    const QStringList ends = Application(source).run("SELECT count(*) FROM done");
    Application target(consumer.target);
    target.run("VACUUM ANALYZE");
    target.run("CHECKPOINT");
    const Stopwatch watch;
    consumer.switchTo(true);
    await("the end of the backlog", [&] { return target.run("SELECT count(*) FROM done") == ends; });
    consumer.seconds[work].push_back(watch.seconds());
    require(digestOf(consumer.target) == digestOf(source), "a target that equals its source");
    consumer.switchTo(false);
}

/// Moves every slot on to the present, so that nobody decodes the last backlog again.
void advanceSlots(const std::string& source, const Replica& replica) {
    Application origin(source);
    await("the slots to be free",
          [&] { return origin.run("SELECT 1 FROM pg_replication_slots WHERE active").empty(); });
    replica.command("enable", {"capture"});
    for (int twice = 0; twice < 2; ++twice) {
        origin.run("CHECKPOINT");
        origin.run("SELECT pg_replication_slot_advance(slot_name, pg_current_wal_flush_lsn()) "
                   "FROM pg_replication_slots WHERE slot_name NOT LIKE 'redoweave%'");
        replica.command("wait");
    }
    replica.command("disable", {"capture"});
}

} // namespace

void postgres(Session& session) {
    test::Cluster sources(settings);
    test::Cluster targets(settings);
    const std::string source = sources.create(std::string(schema) + ";" + bank);
    const auto newTarget = [&] { return targets.create(std::string(schema) + ";" + bank); };

    const test::Scratch folder;
    const std::string ourTarget = newTarget();
    Replica replica(folder.path(), relayed("postgres = '" + source + "'", "postgres = '" + ourTarget + "'"));
    replica.start();
    std::array consumers{Consumer{ourTarget, [&](bool on) { replica.command(on ? "enable" : "disable", {"capture"}); }},
                         subscription(source, newTarget()), pglogical(source, newTarget())};
    for (const Consumer& consumer : consumers) {
        consumer.switchTo(false);
    }

    // The statement has a range of keys, from {} to {}.
    const auto inBulk = [&](const char* statement) {
        return [&source, statement] {
            Application application(source);
            for (int done = 0; done < bulkRows; done += rowsPerStatement) {
                application.run(fmt::format(fmt::runtime(statement), done + 1, done + rowsPerStatement));
            }
        };
    };
    const std::vector<std::pair<std::string, std::function<void()>>> works{
        {"TPC-B",
         [&] {
             runProgram("pgbench", {"-n", "-c", "2", "-M", "prepared", "-t", QString::number(bankTransactions / 2),
                                    (source + " options='-c synchronous_commit=off'").c_str()});
         }},
        {"bulk insert",
         inBulk(
             "INSERT INTO t SELECT i, i % 50000, i % 8, i % 977, now() + i * interval '1s', i / 100.0, i / 7.0,"
             " left(md5(i::text), 10), left(md5((-i)::text), 16), md5((i * 3)::text) FROM generate_series({}, {}) i")},
        {"bulk update", inBulk("UPDATE t SET amount = amount + 1, note = upper(note) WHERE id BETWEEN {} AND {}")},
        {"bulk delete", inBulk("DELETE FROM t WHERE id BETWEEN {} AND {}")}};

    // Each round does all four kinds of work, since each bulk statement needs the one before.
    std::size_t turn = 0;
    session.interleave({[&] {
        for (const auto& [name, write] : works) {
            if (!session.wants(name.substr(0, 5))) {
                continue;
            }
            advanceSlots(source, replica);
            write();
            Application(source).run("INSERT INTO done DEFAULT VALUES");
            for (std::size_t i = 0; i < consumers.size(); ++i) {
                drain(consumers.at((turn + i) % consumers.size()), name, source);
            }
        }
        ++turn;
    }});
    auto& [ours, builtIn, extension] = consumers;
    for (const auto& [name, seconds] : ours.seconds) {
        const bool banking = name == "TPC-B";
        session.report(banking ? "PostgreSQL, transactions a second" : "PostgreSQL, rows a second", name,
                       (banking ? bankTransactions : bulkRows) / seconds);
        session.report("  to a built-in subscription", name, builtIn.seconds[name] / seconds, {banking ? 1.5 : 1.1});
        session.report("  pglogical, to a built-in subscription", name,
                       builtIn.seconds[name] / extension.seconds[name]);
    }
}

} // namespace redoweave::bench
