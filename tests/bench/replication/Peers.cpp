#include "tests/bench/replication/Peers.h"

#include "tests/bench/replication/Measure.h"
#include "tests/support/Scratch.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <future>
#include <thread>

namespace redoweave::bench {
namespace {

constexpr int columns = 10;

/// Makes a target that equals the source.
sql::Database copyOf(Writer& writer, const std::filesystem::path& file) {
    writer.database().prepare("VACUUM INTO ?").with(file.string()).run();
    sql::Database target(file, sql::Open::ReadWrite);
    target.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32768");
    return target;
}

/// An update leaves out the columns that it did not change, so that their indexes are spared at the target.
void addTriggers(sql::Database& source) {
    source.execute(fmt::format(R"(
CREATE TABLE change(number INTEGER PRIMARY KEY, operation INTEGER, {});
CREATE TRIGGER inserted AFTER INSERT ON t BEGIN
  INSERT INTO change VALUES (NULL, 0, new.id, new.customer, new.kind, new.amount, new.stamp, new.price, new.weight,
                             new.code, new.name, new.note);
END;
CREATE TRIGGER updated AFTER UPDATE ON t BEGIN
  INSERT INTO change(operation, id, customer, amount, note) VALUES (1, new.id, new.customer, new.amount, new.note);
END;
CREATE TRIGGER deleted AFTER DELETE ON t BEGIN INSERT INTO change(operation, id) VALUES (2, old.id); END;
CREATE TRIGGER ended AFTER INSERT ON done BEGIN INSERT INTO change(operation) VALUES (3); END)",
                               columnList));
}

void follow(const std::filesystem::path& file, sql::Database& target) {
    sql::Database source(file, sql::Open::ReadWrite);
    source.execute("PRAGMA synchronous = NORMAL");
    source.setBusyTimeout({}); // Pruning can wait for a moment at which the application does not write.
    sql::Statement changes = source.prepare("SELECT * FROM change WHERE number > ? LIMIT 40000");
    std::array statements{target.prepare("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
                          target.prepare("UPDATE t SET customer = ?2, amount = ?4, note = ?10 WHERE id = ?1"),
                          target.prepare("DELETE FROM t WHERE id = ?"), target.prepare("INSERT INTO done VALUES (?)")};
    std::int64_t position = 0;
    Stopwatch sincePruned;
    for (bool ended = false; !ended;) {
        const Stopwatch batch;
        sql::Transaction transaction(target);
        for (changes.with(position); changes.step();) {
            position = changes.integer(0);
            const std::uint64_t operation = changes.count(1);
            sql::Statement& statement = statements.at(operation);
            for (int i = 0; i < (operation < 2 ? columns : 1); ++i) {
                statement.bind(i + 1, changes.value(i + 2));
            }
            statement.run();
            ended = operation == 3;
        }
        target.cached("UPDATE progress SET position = ?").with(position).run();
        transaction.commit();
        try {
            if (!ended && sincePruned.seconds() > 1) {
                source.cached("DELETE FROM change WHERE number < ?").with(position).run();
                sincePruned = {};
            }
        } catch (const Error& error) {
            require(error.notice().nature() == Nature::Transient, error.what());
        }
        // Reading without a rest would keep the source's log from ever being reset.
        std::this_thread::sleep_for(std::chrono::duration<double>(ended ? 0 : 0.02 - batch.seconds()));
    }
}

} // namespace

double replicateByTriggers(const Workload& workload) {
    const test::Scratch folder;
    Writer writer(folder / "source.db", workload);
    sql::Database target = copyOf(writer, folder / "target.db");
    target.execute("CREATE TABLE progress AS SELECT 0 AS position");
    addTriggers(writer.database());
    writer.database().setBusyTimeout(std::chrono::seconds(10));
    settleDisk(folder.path());

    std::future<void> follower = std::async(std::launch::async, [&] { follow(folder / "source.db", target); });
    const Stopwatch watch;
    writer.run();
    follower.get();
    const double seconds = watch.seconds();
    require(digest(folder / "source.db") == digest(folder / "target.db"), "the triggers' target to equal its source");
    return seconds;
}

double applyChangesets(const Workload& workload) {
    const test::Scratch folder;
    Writer writer(folder / "source.db", workload);
    sql::Database target = copyOf(writer, folder / "target.db");

    std::vector<std::string> changesets;
    std::unique_ptr<sqlite3_session, void (*)(sqlite3_session*)> session(nullptr, sqlite3session_delete);
    const auto record = [&] {
        sqlite3_session* next = nullptr;
        sqlite3session_create(writer.database().handle(), "main", &next);
        session.reset(next);
        require(next != nullptr && sqlite3session_attach(next, "t") == SQLITE_OK, "a session");
    };
    record();
    writer.run([&] {
        int size = 0;
        void* bytes = nullptr;
        require(sqlite3session_changeset(session.get(), &size, &bytes) == SQLITE_OK, "a changeset");
        changesets.emplace_back(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
        sqlite3_free(bytes);
        record();
    });
    settleDisk(folder.path());

    const Stopwatch watch;
    sql::Transaction transaction(target);
    for (std::string& changeset : changesets) {
        const auto giveUp = [](void*, int, sqlite3_changeset_iter*) { return SQLITE_CHANGESET_ABORT; };
        require(sqlite3changeset_apply(target.handle(), static_cast<int>(changeset.size()), changeset.data(), nullptr,
                                       giveUp, nullptr) == SQLITE_OK,
                "a changeset that fits");
    }
    transaction.commit();
    const double seconds = watch.seconds();
    require(digest(folder / "source.db") == digest(folder / "target.db"), "the changesets' target to equal its source");
    return seconds;
}

} // namespace redoweave::bench
