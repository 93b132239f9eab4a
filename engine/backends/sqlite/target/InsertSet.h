#pragma once

#include "engine/backends/sqlite/target/TableSql.h"

namespace redoweave::sqlite {

/// Gathers one table's inserts and writes 32 with one statement, which keeps its place in the table's b-tree. Used by
/// the apply's thread, which must flush() before the commit or any other use of the table. `sql` must outlive it.
///
/// It knows nothing of conflicts. Once SQLite has refused a row, roll back, and apply the rows one by one.
class InsertSet {
public:
    InsertSet(sql::Database& database, const TableSql& sql) : m_database(database), m_sql(sql) {}

    /// Returns false, having taken nothing, for a row that is too large to gain by it.
    bool add(const Row& row);
    bool flush(); ///< Returns false if this or an earlier set has been refused.
    [[nodiscard]] bool refused() const { return m_refused; }
    [[nodiscard]] bool empty() const { return m_values.empty(); }

private:
    sql::Statement& prepared(std::optional<sql::Statement>& statement, std::size_t rows);

    sql::Database& m_database;
    const TableSql& m_sql;
    std::size_t m_width = 0;
    bool m_refused = false;
    std::vector<Value> m_values;
    std::vector<char> m_bytes; ///< The values' bytes. It never outgrows its first capacity, so they can point into it.
    std::optional<sql::Statement> m_many;
    std::optional<sql::Statement> m_one;
};

} // namespace redoweave::sqlite
