#pragma once

#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/backends/sqlite/Text.h"

namespace redoweave::test {

/// Makes up statements for a database as it now is. Many break a constraint, as an application's do.
class RandomSql {
public:
    /// Names are quoted.
    struct Table {
        std::string name;
        Lines columns; ///< Those that can be written.
        Lines types;
        bool generates = false;
    };

    RandomSql(sql::Database& database, Dice& dice) : m_database(database), m_dice(dice) {}

    /// One of the ordinary tables, if there is any.
    std::optional<Table> anyTable();
    std::string createTable() { return createTable(tableName(), {}); }

    Lines changeRows(const Table& table);
    Lines changeSchema(const Table& table);
    /// Create, copy, drop and rename, in either of the usual orders.
    Lines rebuild(const Table& table);
    Lines useVirtualTable();

private:
    std::string tableName();
    std::string columnName();
    std::string columnDefinition(const std::string& name, bool strict);
    std::string createTable(const std::string& name, Lines columns);
    std::string value(const std::string& type);
    std::string valueOfSeries(const std::string& type);
    std::string someRows(const Table& table);
    std::string insert(const Table& table, bool many);
    Lines swapValues(const Table& table);
    std::string dependentObject(const Table& table);

    sql::Database& m_database;
    Dice& m_dice;
};

} // namespace redoweave::test
