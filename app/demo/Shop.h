#pragma once

#include "engine/support/Sqlite.h"

namespace redoweave::shop {

/// The demo's application: a small shop that keeps its latest few thousand orders. It knows nothing of replication.
class Shop {
public:
    /// Creates and stocks the database, unless that has been done. Throws Error.
    explicit Shop(const std::filesystem::path& file);

    /// Commits one piece of business, and returns how many rows it changed. Throws Error.
    int trade();

private:
    void stock();
    void doBusiness();
    void addCustomer();
    void takeOrder();
    void advanceOrder(const char* from, const char* to);

    template <typename... Arguments>
    void write(const char* statement, const Arguments&... arguments) {
        m_database.cached(statement).with(arguments...).run();
        m_changed += static_cast<int>(m_database.changes());
    }

    /// A random number from 0 to `bound` - 1.
    std::size_t below(std::size_t bound);

    sql::Database m_database;
    int m_changed = 0;
};

} // namespace redoweave::shop
