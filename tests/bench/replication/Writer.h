#pragma once

#include "engine/base/Sqlite.h"

#include <random>

namespace redoweave::bench {

struct Workload {
    bool mixed = false; ///< Half inserts, 30% updates and 20% deletes on random keys, or else only inserts.
    int rowsPerTransaction = 1;
    bool indexed = false; ///< Has two secondary indexes.
    int rows = 0;
    int preloaded = 100'000;

    [[nodiscard]] std::string name() const;
};

/// Sized so that the application alone takes about a second.
Workload workload(bool mixed, int rowsPerTransaction, bool indexed);

inline constexpr const char* columnList = "id, customer, kind, amount, stamp, price, weight, code, name, note";

/// The application. It has the ten-column table `t`, and a table `done` in which it marks the end of its work. The same
/// workload makes the same changes each time.
class Writer {
public:
    /// Creates the database, with the preloaded rows. It has no busy timeout, so SQLITE_BUSY ends the benchmark.
    Writer(const std::filesystem::path& file, const Workload& workload);

    /// Does the workload and marks its end. Returns the seconds that this took. `committed` follows each transaction.
    double run(const std::function<void()>& committed = {});
    void transact(int rows);

    [[nodiscard]] sql::Database& database() { return m_database; }

private:
    void insert();
    void update();
    void remove();
    std::string_view letters(std::size_t count);

    Workload m_workload;
    sql::Database m_database;
    sql::Statement m_insert;
    sql::Statement m_update;
    sql::Statement m_delete;
    std::mt19937_64 m_random{1};
    std::vector<std::int64_t> m_keys;
    std::int64_t m_lastKey = 0;
};

/// Waits until this many ends of work have reached a target.
void awaitEnd(const std::filesystem::path& target, int ends = 1);

/// A sum that is equal for equal rows, in any order.
std::uint64_t digest(const std::filesystem::path& file, const std::string& query = "SELECT * FROM t");

/// Writes out what setting up has left in the system's cache, so that no contender pays for it.
void settleDisk(const std::filesystem::path& folder);

} // namespace redoweave::bench
