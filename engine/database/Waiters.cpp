#include "engine/database/Waiters.h"

#include "engine/database/postgres/Connection.h"

namespace redoweave {

std::function<bool()> waitersAt(const NodeSpec& node, const std::function<void()>& checkInterrupt) {
    if (!node.postgres) {
        return {};
    }
    return [address = *node.postgres, checkInterrupt, connection = std::shared_ptr<postgres::Connection>()]() mutable {
        connection = connection ? connection : std::make_shared<postgres::Connection>(address, checkInterrupt);
        const postgres::Result waiting = connection->run(R"(
            SELECT FROM pg_locks AS wanted JOIN pg_locks AS held USING (database, relation)
                JOIN pg_stat_activity AS holder ON holder.pid = held.pid
            WHERE NOT wanted.granted AND wanted.mode = 'AccessExclusiveLock'
                AND held.granted AND held.mode = 'AccessShareLock'
                AND holder.application_name = current_setting('application_name'))");
        return !waiting.empty();
    };
}

} // namespace redoweave
