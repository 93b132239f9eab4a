#pragma once

#include "engine/backends/postgres/TypeCache.h"
#include "engine/backends/postgres/target/TableOwners.h"
#include "engine/topology/Topology.h"

#include <tuple>

namespace redoweave::postgres {

/// What one statement does with each column: a byte of Use flags for each.
using Uses = std::string;
/// The By flags match a row by the column's old value, Exactly compares numbers as text, Assigned sets the new value.
enum Use : std::uint8_t { ByKey = 1, ByValue = 2, Exactly = 4, ByNull = 8, Assigned = 16 };

inline bool has(const Uses& uses, std::size_t column, unsigned use) {
    return (static_cast<std::uint8_t>(uses[column]) & use) != 0;
}

/// Builds and caches the SQL that writes an origin's rows to the target's table of the same name. Values are sent as
/// text and cast by the server. A set's statement takes arrays where a row's takes values. Only the constructor reads
/// the catalog, so make a new object after DDL on the table. Not thread-safe.
class TableSql {
public:
    struct ColumnInfo {
        std::string name; ///< As the target's table spells it.
        std::string quoted;
        std::string declared;
        BaseType type;
        bool domain = false;
        bool identity = false; ///< It is GENERATED ALWAYS, and so cannot be assigned.
        std::int64_t number = 0;
    };
    enum class Verb : char {
        Insert,
        InsertAbsent, ///< Inserts, unless the row that the old values describe is there.
        Update,
        Delete,
        DeleteReturning, ///< Deletes, and returns all columns as the update would leave them.
        Fetch,
        Clashes, ///< Fetches the rows that hold one of the unique values among the old ones.
        Hash,    ///< Selects the hash of the new values, as hashes() computes it.
    };
    /// Row affects every row that matches, OnlyOne at most one, and Set takes an array for each parameter.
    enum class Scope : char { Row, OnlyOne, Set };
    struct Statement {
        std::string text;
        std::vector<std::size_t> slots; ///< Each parameter's slot: i for column i's old value, count() + i for its new.
    };

    /// Throws Error where the table or one of the columns is missing.
    TableSql(Connection& connection, const TableShape& shape, const ApplySpec& apply, const std::string& origin,
             const TableOwners& owners);

    /// For each table, a fingerprint that changes with its definition.
    static std::map<Oid, std::string> versionsOf(Connection& connection, const std::vector<Oid>& tables);

    [[nodiscard]] Oid oid() const { return m_oid; }
    [[nodiscard]] const std::string& table() const { return m_table; }
    /// The FROM item for the table's rows, without those of tables that inherit from it.
    [[nodiscard]] const std::string& rows() const { return m_rows; }
    /// The origin's shape, with the key that is used here and the forms that the target's columns have.
    [[nodiscard]] const TableShape& shape() const { return m_shape; }
    /// The shape's columns, then those that only the target has.
    [[nodiscard]] const std::vector<ColumnInfo>& columns() const { return m_columns; }
    [[nodiscard]] std::size_t count() const { return m_columns.size(); }
    /// Whether a unique index of the target enforces the shape's key.
    [[nodiscard]] bool keyEnforced() const { return m_keyEnforced; }
    /// Whether a statement with these uses goes by an enforced key, so that its row count shows every mismatch.
    [[nodiscard]] bool findsOneRow(const Uses& uses) const;
    /// The columns of each unique index that is on plain columns of the shape.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& uniques() const { return m_uniques; }
    /// Whether a unique index besides the key's may depend on a column.
    [[nodiscard]] bool isUnique(std::size_t column) const { return m_unique[column]; }
    /// Whether a column is under a deferrable unique constraint, which the server does not check for a replica.
    [[nodiscard]] bool isUnchecked(std::size_t column) const { return m_unchecked[column]; }
    /// Whether the table has triggers or rules that fire even for a replica, and so may depend on the order of changes.
    [[nodiscard]] bool hasEffects() const { return m_hasEffects; }

    /// Valid until the next call. Unless findsOneRow(), a set's update or delete returns how many rows it changed, and
    /// how many of the set's elements changed one.
    const Statement& statement(Verb verb, const Uses& uses, Scope scope);
    /// Whether row security applies, which forbids COPY.
    [[nodiscard]] bool secured() const { return m_secured; }
    [[nodiscard]] std::string copy() const;
    /// A query of the hashes of the rows that the key does not identify.
    [[nodiscard]] std::string hashes() const;

private:
    void findColumns(Connection& connection, const TableShape& shape, const ApplySpec& apply,
                     const std::vector<std::string>& names);
    void findKey(Connection& connection, const TableShape& shape, const ApplySpec& apply);
    [[nodiscard]] std::string value(std::size_t column, bool old, bool full = false) const;
    [[nodiscard]] std::string shapeColumns(const char* prefix) const;
    [[nodiscard]] std::string equality(std::size_t column) const;
    [[nodiscard]] std::string condition(const Uses& uses) const;
    [[nodiscard]] std::string clashCondition(const Uses& uses) const;
    [[nodiscard]] std::string textOf(Verb verb, const Uses& uses, Scope scope, const std::string& source) const;

    Oid m_oid = 0;
    std::string m_table;
    std::string m_rows;
    TableShape m_shape;
    std::vector<ColumnInfo> m_columns;
    std::vector<std::vector<std::size_t>> m_uniques;
    /// The deferrable unique constraints that only a partition has: columns, partition, and its bound as a condition.
    std::vector<std::tuple<std::vector<std::size_t>, Oid, std::string>> m_deferrables;
    std::vector<bool> m_unique;
    std::vector<bool> m_unchecked;
    bool m_keyEnforced = false;
    bool m_hasEffects = false;
    bool m_secured = false;
    std::map<std::string, Statement> m_statements;
};

} // namespace redoweave::postgres
