#include "engine/features/compare/HandlerEffects.h"

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

bool writesTo(std::string_view script, const std::string& table) {
    const std::vector<std::string_view> tokens = sql::tokensOf(script);
    const auto is = [&](std::size_t i, std::string_view word) {
        return i < tokens.size() && sql::sameName(sql::unquoted(tokens[i]), word);
    };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool deletes = is(i, "DELETE") && is(i + 1, "FROM");
        if (!deletes && !is(i, "INTO") && !is(i, "UPDATE")) {
            continue;
        }
        std::size_t name = deletes ? i + 2 : i + 1;
        name += is(name, "OR") ? 2 : 0; // As in UPDATE OR IGNORE.
        name += is(name, "ONLY") ? 1 : 0;
        name += is(name + 1, ".") ? 2 : 0;
        if (is(name, table)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool isWrittenByHandler(const ElementRules& rules, const TableShape& table) {
    const std::string name = bareName(table.traits().schema, table.name());
    return rules.include && std::any_of(rules.include->begin(), rules.include->end(),
                                        [&](const Rule& rule) { return writesTo(rule.handler, name); });
}

std::set<std::size_t> columnsKeptByHandlers(const ApplySpec& apply, const TableShape& table) {
    const ConflictPolicy handlers(apply.conflicts, table, std::nullopt);
    std::set<std::size_t> columns;
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        if (handlers.methodFor(i).value_or(ConflictMethod::Overwrite) != ConflictMethod::Overwrite) {
            columns.insert(i);
        }
    }
    return columns;
}

} // namespace redoweave::comparing
