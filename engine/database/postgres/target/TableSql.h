#pragma once

#include "engine/database/postgres/Types.h"
#include "engine/database/postgres/target/Fillers.h"
#include "engine/topology/Topology.h"

namespace redoweave::postgres {

/// What one statement does with each column: a combination of Use.
using Uses = std::string;
enum Use : std::uint8_t { ByKey = 1, ByValue = 2, Exactly = 4, ByNull = 8, Assigned = 16 };

inline bool has(const Uses& uses, std::size_t column, unsigned use) {
    return (static_cast<std::uint8_t>(uses[column]) & use) != 0;
}

/// The SQL that writes an origin's rows to the target's table of the same name. Values are sent as text and cast by the
/// server. One statement serves for a row and for a set, whose parameters are arrays.
class TableSql {
public:
    struct Known {
        std::string name; ///< As the table has it.
        std::string quoted;
        std::string declared;
        BaseType type;
        bool domain = false;
        bool identity = false; ///< It is GENERATED ALWAYS, and so cannot be assigned.
        std::int64_t number = 0;
    };
    enum class Verb : char {
        Insert,
        InsertAbsent, ///< Unless the row that the old values describe is there.
        Update,
        Delete,
        TakeOut, ///< Deletes, and returns all columns as the update would leave them.
        Fetch,
        Clashes, ///< Fetches the rows that hold one of the unique values among the old ones.
        Hash,    ///< Of the new values, as hashes() has it.
    };
    enum class Scope : char { Row, OnlyOne, Set };
    struct Statement {
        std::string text;
        std::vector<std::size_t> slots; ///< For each parameter: its column's old value, or the new one at count() more.
    };

    /// Throws Error where the table or one of the columns is missing.
    TableSql(Connection& connection, const TableShape& shape, const ApplySpec& apply, const std::string& origin,
             const Fillers& fillers);

    /// The versions of these tables' definitions.
    static std::map<Oid, std::string> versionsOf(Connection& connection, const std::vector<Oid>& tables);

    [[nodiscard]] Oid oid() const { return m_oid; }
    [[nodiscard]] const std::string& table() const { return m_table; }
    /// For a query of its rows.
    [[nodiscard]] const std::string& rows() const { return m_rows; }
    /// The origin's shape, with the key that is used here and the forms that the target's columns have.
    [[nodiscard]] const TableShape& shape() const { return m_shape; }
    /// The shape's columns, then those that only the target has.
    [[nodiscard]] const std::vector<Known>& columns() const { return m_columns; }
    [[nodiscard]] std::size_t count() const { return m_columns.size(); }
    [[nodiscard]] bool keyEnforced() const { return m_keyEnforced; }
    /// Whether a statement with these uses goes by that key, so that its count of rows tells all.
    [[nodiscard]] bool findsOneRow(const Uses& uses) const;
    /// The columns of each unique index that is on plain columns of the shape.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& uniques() const { return m_uniques; }
    /// Whether a unique index besides the key's may depend on a column.
    [[nodiscard]] bool isUnique(std::size_t column) const { return m_unique[column]; }
    /// The server does not check a deferrable constraint for a replica.
    [[nodiscard]] bool isUnchecked(std::size_t column) const { return m_unchecked[column]; }
    /// Triggers or rules fire even for a replica, and may depend on the order of changes.
    [[nodiscard]] bool hasEffects() const { return m_hasEffects; }

    /// A set's update or delete returns how many rows it changed, and how many of the set's did that.
    const Statement& statement(Verb verb, const Uses& uses, Scope scope);
    /// Row security forbids COPY.
    [[nodiscard]] bool secured() const { return m_secured; }
    [[nodiscard]] std::string copy() const;
    /// A query of the hashes of the rows that the key does not identify.
    [[nodiscard]] std::string hashes() const;

private:
    void findColumns(Connection& connection, const TableShape& shape, const ApplySpec& apply,
                     const std::vector<std::string>& names);
    void findKey(Connection& connection, const TableShape& shape, const ApplySpec& apply);
    [[nodiscard]] std::string value(std::size_t column, bool old, bool full = false) const;
    [[nodiscard]] std::string equality(std::size_t column) const;
    [[nodiscard]] std::string condition(const Uses& uses) const;
    [[nodiscard]] std::string clashCondition(const Uses& uses) const;
    [[nodiscard]] std::string textOf(Verb verb, const Uses& uses, Scope scope, const std::string& source) const;

    Oid m_oid = 0;
    std::string m_table;
    std::string m_rows; ///< Without those of tables that inherit from it.
    TableShape m_shape;
    std::vector<Known> m_columns;
    std::vector<std::vector<std::size_t>> m_uniques; ///< Those on plain columns of the shape.
    std::vector<bool> m_unique;
    std::vector<bool> m_unchecked;
    bool m_keyEnforced = false;
    bool m_hasEffects = false;
    bool m_secured = false;
    std::map<std::string, Statement> m_statements;
};

} // namespace redoweave::postgres
