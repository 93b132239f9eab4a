#pragma once

#include "engine/base/SqlQueries.h"
#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

namespace redoweave::sqlite {

/// What one statement does with each column of the shape: a combination of Use.
using Uses = std::string;
enum Use : std::uint8_t { ByKey = 1, ByValue = 2, Exactly = 4, Assigned = 8 };

/// Builds the SQL that reads and writes an origin's rows in the target's table of the same name. Column i's old value
/// is parameter i + 1, and its new value follows all the old ones. Immutable, and valid until the schema changes.
class TableSql {
public:
    /// Throws Error where the table or one of the columns is missing.
    TableSql(sql::Database& database, const TableShape& shape, const ApplySpec& apply, const std::string& origin);

    /// Adds the function that `Exactly` needs.
    static void prepareConnection(sql::Database& database);

    [[nodiscard]] const std::string& table() const { return m_table; }
    /// The columns of the key that the apply's settings give the table, or else of the origin's key.
    [[nodiscard]] const std::vector<std::size_t>& key() const { return m_key; }
    /// Whether the target's table itself keeps that key unique.
    [[nodiscard]] bool keyEnforced() const { return m_keyEnforced; }

    [[nodiscard]] const std::string& nameOf(std::size_t column) const { return m_columns[column].name; }
    [[nodiscard]] const std::string& typeOf(std::size_t column) const { return m_columns[column].type; }
    [[nodiscard]] Affinity affinityOf(std::size_t column) const { return m_columns[column].affinity; }
    [[nodiscard]] std::string columns() const;
    /// columns(), and then the columns that only the target has.
    [[nodiscard]] std::string allColumns() const;
    [[nodiscard]] std::size_t allColumnCount() const { return m_columns.size() + m_ownColumns.size(); }
    [[nodiscard]] std::string parameters() const;
    [[nodiscard]] std::string assignments(const Uses& uses) const;
    /// allColumns(), with the assigned ones replaced by their new values.
    [[nodiscard]] std::string updatedRow(const Uses& uses) const;
    [[nodiscard]] std::string condition(const Uses& uses) const;
    /// As condition(), but for only one of the rows that meet it.
    [[nodiscard]] std::string conditionForOne(const Uses& uses) const;
    /// A query for the rowid of one row that meets condition(): the guess if that does, else the highest, else NULL.
    [[nodiscard]] std::string rowidOfOne(const Uses& uses) const;
    [[nodiscard]] int guessParameter() const { return static_cast<int>(2 * m_columns.size() + 1); }
    /// A name of the rowid, or without rowids the primary key's columns.
    [[nodiscard]] const std::string& locator() const { return m_locator; }
    /// A condition for the rows that share a unique value with the row in the old values' parameters.
    [[nodiscard]] const std::string& clashCondition() const { return m_clashCondition; }
    /// The columns of an index that serves condition().
    [[nodiscard]] std::string lookupColumns() const;

private:
    struct ColumnInfo {
        std::string name; ///< Quoted.
        std::string collation = "BINARY";
        std::string type;
        Affinity affinity = Affinity::Blob;
    };

    void findKey(sql::Database& database, const TableShape& shape, const std::vector<std::string>& names,
                 const ApplySpec& apply);
    [[nodiscard]] std::string newValue(std::size_t column) const;

    std::string m_table;
    std::vector<ColumnInfo> m_columns;
    std::vector<std::string> m_ownColumns;
    std::vector<std::size_t> m_key;
    bool m_keyEnforced = false;
    std::string m_locator;
    std::string m_clashCondition = "0";
};

} // namespace redoweave::sqlite
