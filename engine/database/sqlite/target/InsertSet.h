#pragma once

#include "engine/database/sqlite/target/TableSql.h"

namespace redoweave::sqlite {

/// Gathers one table's inserts, and writes many with one statement, which keeps its place in the table's tree.
///
/// It knows nothing of conflicts. Any refusal throws notices::setRefused, and all is then to be done again row by row.
class InsertSet {
public:
    InsertSet(sql::Database& database, const TableSql& sql) : m_database(database), m_sql(sql) {}

    /// Returns false, having taken nothing, for a row that is too large to gain by it.
    bool add(const Row& row);
    void flush();
    [[nodiscard]] bool empty() const { return m_values.empty(); }

private:
    sql::Statement& prepared(std::optional<sql::Statement>& statement, std::size_t rows);

    sql::Database& m_database;
    const TableSql& m_sql;
    std::size_t m_width = 0;
    std::vector<Value> m_values;
    std::vector<char> m_bytes; ///< Of the values. It never outgrows its first capacity.
    std::optional<sql::Statement> m_many;
    std::optional<sql::Statement> m_one;
};

} // namespace redoweave::sqlite
