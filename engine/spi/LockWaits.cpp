#include "engine/spi/LockWaits.h"

#include "engine/backends/postgres/Connection.h"

#include <thread>

namespace redoweave {

std::function<bool()> lockWaitCheckOf(const NodeSpec& node, const std::function<void()>& checkInterrupt) {
    if (!node.postgres) {
        return {};
    }
    return [address = *node.postgres, checkInterrupt, connection = std::shared_ptr<postgres::Connection>()]() mutable {
        connection = connection ? connection : std::make_shared<postgres::Connection>(address, checkInterrupt);
        const postgres::QueryResult waiting = connection->run(R"(
            SELECT FROM pg_locks AS wanted JOIN pg_locks AS held USING (database, relation)
                JOIN pg_stat_activity AS holder ON holder.pid = held.pid
            WHERE NOT wanted.granted AND wanted.mode = 'AccessExclusiveLock'
                AND held.granted AND held.mode = 'AccessShareLock'
                AND holder.application_name = current_setting('application_name'))");
        return !waiting.empty();
    };
}

bool awaitOpenWriters(const NodeSpec& node, Duration patience, const std::function<void()>& checkInterrupt) {
    if (!node.postgres) {
        return true;
    }
    // Each writer holds a lock on its own transaction id, which any role may see.
    const std::string writers = "FROM pg_locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' AND granted";
    postgres::Connection connection(*node.postgres, checkInterrupt);
    const std::string first =
        connection.run("SELECT coalesce(array_agg(transactionid::text), '{}') " + writers).first().text(0);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!connection.run("SELECT " + writers + " AND transactionid::text = ANY ($1::text[])", {first}).empty()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        checkInterrupt();
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    return true;
}

} // namespace redoweave
