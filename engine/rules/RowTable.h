#pragma once

#include "engine/rules/Expression.h"

#include <sqlite3.h>

namespace redoweave {

/// A SQLite virtual table that shows one Row to an Expression. A scan never ends, and each step reads `row` afresh. The
/// database must outlive it. Used on the Evaluator's thread.
class RowTable {
public:
    RowTable(sql::Database& database, std::string name, std::vector<Operand> operands);
    ~RowTable();
    RowTable(const RowTable&) = delete;
    RowTable& operator=(const RowTable&) = delete;

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<Operand>& operands() const { return m_operands; }

    const Row* row = nullptr;
    const Operand* unknown = nullptr; ///< The column that was asked for and had no value.

private:
    static sqlite3_module makeModule();
    [[nodiscard]] std::string declaration() const;
    int fetch(sqlite3_context* context, std::size_t column);

    sqlite3* m_database;
    std::string m_name;
    std::vector<Operand> m_operands;
};

} // namespace redoweave
