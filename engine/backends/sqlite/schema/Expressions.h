#pragma once

#include "engine/base/ScratchDatabase.h"
#include "engine/base/TableDefinition.h"

namespace redoweave::sqlite {

/// Whether an expression may turn a real number into text, whose digits differ between releases of SQLite.
bool makesText(std::string_view expression);
/// Whether an expression has a literal or a function that gives a real number.
bool makesReal(std::string_view expression);
/// Whether an expression calls a mathematical function whose last bit depends on the release and the system's library.
bool isApproximate(std::string_view expression);
bool hasArithmetic(std::string_view expression);

/// The functions whose formats and modifiers grow with each release, and which give NULL for one that they do not know.
const std::vector<std::string>& dateFunctions();

/// What a CREATE INDEX stores for a row: each of its terms, under its WHERE clause if it has one.
std::vector<std::string> termsOfIndex(std::string_view createIndex);

/// Classifies expressions over one table's columns by whether our SQLite computes them as the application's does.
///
/// It keeps no list of what newer releases have added. It asks our SQLite what is *supported*, and lists the few
/// operations that are *portable*, which every release computes alike. An expression that is supported and not portable
/// needs an ExpressionChecker for each row. One thread at a time, since it has a scratch database.
class TableExpressions {
public:
    /// Takes a CREATE TABLE that our SQLite parses.
    explicit TableExpressions(std::string_view createTable);

    [[nodiscard]] const sql::TableDefinition& definition() const { return m_table; }
    /// Null for a column that is not generated.
    [[nodiscard]] static const sql::Clause* formulaOf(const sql::ColumnDefinition& column);

    /// The expression in terms of the columns that are not generated. `toText` is what goes before the parenthesis
    /// around a formula whose column converts it to text.
    [[nodiscard]] std::string expanded(std::string_view expression, std::string_view toText = "'' || ") const;
    /// The columns that the expression names, directly or through generated ones.
    [[nodiscard]] std::vector<std::string> columnsIn(std::string_view expression) const;

    /// Whether our SQLite knows the expression's syntax, functions and, as far as it can tell, constant arguments.
    bool isSupported(std::string_view expression);
    [[nodiscard]] bool isPortable(std::string_view expression) const;

private:
    [[nodiscard]] const sql::ColumnDefinition* columnAt(const std::vector<std::string_view>& tokens,
                                                        std::size_t index) const;
    [[nodiscard]] bool isText(const sql::ColumnDefinition& column) const;
    [[nodiscard]] std::string substituted(std::string_view expression, std::string_view toText) const;
    sql::Database& scratch();
    bool knowsArguments(std::string_view call);

    sql::TableDefinition m_table;
    std::optional<sql::ScratchDatabase> m_scratch;
};

} // namespace redoweave::sqlite
