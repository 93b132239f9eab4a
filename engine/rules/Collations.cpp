#include "engine/rules/Collations.h"

#include "engine/base/Error.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Rules.h"
#include "engine/rules/TransformPlan.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace redoweave {
namespace {

/// The name of a column's collation. Empty where it is one of SQLite's own.
std::string applicationCollationOf(const Column& column) {
    const std::vector<std::string_view> tokens = sql::tokensOf(column.sql);
    std::string name;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        depth += (tokens[i] == "(" ? 1 : 0) - (tokens[i] == ")" ? 1 : 0);
        if (depth == 0 && sql::sameName(tokens[i], "COLLATE")) {
            name = sql::unquoted(tokens[i + 1]);
        }
    }
    return sql::isAmong(name, {"BINARY", "NOCASE", "RTRIM"}) ? "" : name;
}

/// Has SQLite compile the expression for these columns while their collations are missing. It looks a collation up only
/// where the result depends on it. `collations` go by the operands' slots.
void tryWithout(const std::vector<std::string>& collations, const std::vector<Operand>& operands,
                const std::string& expression, Expression::Scope scope, const std::string& table) {
    if (expression.empty()) {
        return;
    }
    std::vector<std::string> columns;
    for (const Operand& operand : operands) {
        const bool collated = operand.slot < collations.size() && !collations[operand.slot].empty();
        columns.push_back(sql::quoted(operand.name) +
                          (collated ? " COLLATE " + sql::quoted(collations[operand.slot]) : ""));
    }
    sql::ScratchDatabase scratch;
    if (!scratch.tryRun(fmt::format("CREATE TABLE t({})", fmt::join(columns, ", ")))) {
        return;
    }
    sqlite3* const handle = scratch.database().handle();
    sqlite3_collation_needed(handle, nullptr, nullptr);
    for (const std::string& name : collations) {
        sqlite3_create_collation(handle, name.c_str(), SQLITE_UTF8, nullptr, nullptr);
    }
    const std::string from =
        scope == Expression::Scope::Bare ? "t AS " + sql::quoted(table) : "t AS old, t AS new, (SELECT 1 AS payload)";
    try {
        scratch.database().prepare(fmt::format("SELECT ({}\n) FROM {}", expression, from));
    } catch (const Error& error) {
        // Any other fault is reported where the expression is compiled for use.
        constexpr std::string_view lead = "no such collation sequence: ";
        if (const std::string& cause = error.notice().arguments.back(); cause.starts_with(lead)) {
            throw Error(notices::collationUnknown(expression, table, cause.substr(lead.size())));
        }
    }
}

} // namespace

bool hasApplicationCollation(const SchemaObject& table) {
    return table.type == ObjectType::Table && !table.native &&
           std::any_of(table.columns.begin(), table.columns.end(),
                       [](const Column& column) { return !applicationCollationOf(column).empty(); });
}

void requireKnownCollations(const Rule& rule, const SchemaObject& table) {
    if (!hasApplicationCollation(table)) {
        return;
    }
    std::vector<Operand> operands;
    std::vector<std::string> collations;
    for (const Column& column : table.columns) {
        if (!column.generated) {
            operands.push_back({column.name, operands.size()});
            collations.push_back(applicationCollationOf(column));
        }
    }
    tryWithout(collations, operands, rule.when, Expression::Scope::Change, table.name);
    tryWithout(collations, operands, rule.subset, Expression::Scope::Bare, table.name);
    const TransformPlan plan(table, operands, rule.transform);
    for (const TransformPlan::Computation& computation : plan.computations) {
        tryWithout(collations, computation.operands, computation.expression, Expression::Scope::Bare, table.name);
    }
}

} // namespace redoweave
