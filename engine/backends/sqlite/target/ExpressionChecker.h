#pragma once

#include "engine/backends/sqlite/schema/Expressions.h"
#include "engine/model/StoredRow.h"

#include <deque>

namespace redoweave::sqlite {

/// Computes an index's terms or a stored column for one row after another, to find a row for which another release of
/// SQLite may get another result. One thread at a time, since it has scratch databases.
///
/// Releases differ at the edges of what a function accepts: JSON5 and JSONB, a new date modifier in a column, the 31st
/// of February, the last digits of a real number. An ordinary value passes, so an ordinary index stays.
class ExpressionChecker {
public:
    /// Each expression must pass TableExpressions::isSupported().
    ExpressionChecker(const TableExpressions& table, const std::vector<std::string>& expressions);
    ExpressionChecker(const ExpressionChecker&) = delete;
    ExpressionChecker& operator=(const ExpressionChecker&) = delete;

    /// The columns whose values passes() takes.
    [[nodiscard]] const std::vector<std::string>& inputs() const { return m_inputs; }
    bool passes(const Row& inputs);
    bool passesAllRows(sql::Database& database, const std::string& table);

private:
    struct Function {
        ExpressionChecker& checker;
        std::string name;
    };

    [[nodiscard]] bool isDoubtful(const Value& input) const;
    void intercept(const std::string& function);
    /// Calls SQLite's own version of an intercepted function.
    StoredRow call(const std::string& function, const Row& arguments);
    bool isSure(const std::string& function, const Row& arguments, const Value& result);
    bool isSureOfDate(const std::string& function, Row arguments, const Value& result);

    std::vector<std::string> m_inputs;
    bool m_makesText = false;
    bool m_computesReals = false;
    bool m_neverSure = false;
    bool m_formatsReals = false;
    bool m_parses = false;
    sql::Database m_plain;
    std::deque<Function> m_functions;
    sql::ScratchDatabase m_scratch; ///< Its intercepted functions fail where a result is in doubt.
    std::optional<sql::Statement> m_statement;
};

} // namespace redoweave::sqlite
