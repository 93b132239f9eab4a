#pragma once

#include "engine/base/Sqlite.h"

namespace redoweave::shop {

/// The demo's application: a small shop on SQLite that keeps its latest 2,000 orders. It knows nothing of replication.
/// One thread at a time may use it.
class Shop {
public:
    /// Opens the database, and creates and fills its tables if it is empty. Throws Error.
    explicit Shop(const std::filesystem::path& file);

    /// Commits one random transaction, and returns how many rows it changed, at least 1. Throws Error.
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
