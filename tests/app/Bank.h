#pragma once

#include "engine/base/Sqlite.h"

#include <QString>

#include <random>

namespace redoweave::test {

/// An application whose every state can be checked alone. Transfers are numbered without gaps, each moves money
/// between two accounts, and each adds to a table with no key, where a change applied twice would show.
class Bank {
public:
    /// Adds the tables to an existing database. It has no busy timeout, so a lock of ours would make it throw.
    explicit Bank(const std::filesystem::path& file);

    void transfer();
    [[nodiscard]] std::int64_t transfers() const { return m_transfers; }
    [[nodiscard]] sql::Database& database() { return m_database; }

    /// The number of transfers that a database shows, or -1 if it shows no state that the bank ever had.
    static std::int64_t audit(sql::Database& database);

private:
    sql::Database m_database;
    std::mt19937 m_random{1};
    std::int64_t m_transfers = 0;
};

} // namespace redoweave::test
