#include "engine/rules/Retiring.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/rules/Matching.h"

namespace redoweave {
namespace {

using Rules = std::vector<Rule>;

bool hasRuleFor(const Rules& rules, const Rule& other) {
    return std::ranges::any_of(rules, [&](const Rule& rule) {
        return rule.table && other.table && sql::sameName(*rule.table, *other.table) && rule.schema == other.schema;
    });
}

/// The protecting rules of one pair of lists whose tables no rule among `others` names.
Rules protectingOnlyIn(const Rules& include, const Rules& exclude, const Rules& others) {
    Rules found;
    for (const Rules* list : {&include, &exclude}) {
        std::ranges::copy_if(*list, std::back_inserter(found), [&](const Rule& rule) {
            return namesOneTable(rule) && protects(rule, list == &exclude) && !hasRuleFor(others, rule);
        });
    }
    return found;
}

/// Whether a rule for the table has a step that drops or sets a column which the table lacks under every name.
bool missesColumn(const Rules& rules, const TableName& table, std::vector<std::string> columns) {
    for (const auto& [column, formerNames] : table.ancestry.formerColumns) {
        appendAllOnce(columns, formerNames);
    }
    const auto misses = [&](const TransformStep& step) {
        return (step.kind == TransformStep::Kind::DropColumn || step.kind == TransformStep::Kind::SetColumn) &&
               std::ranges::none_of(columns,
                                    [&](const std::string& name) { return sql::fits(name, step.names.at(0)); });
    };
    return std::ranges::any_of(rules, [&](const Rule& rule) {
        return namesOneTable(rule) && namesTable(rule, table) && std::ranges::any_of(rule.transform, misses);
    });
}

bool nameInFull(const Rules& rules, const TableName& table) {
    return std::ranges::any_of(rules, [&](const Rule& rule) { return namesOneTable(rule) && namesTable(rule, table); });
}

} // namespace

RetiredRules retiredBy(const ElementRules& before, const ElementRules& now,
                       const std::function<bool(const Rule& former, const Rule& successor)>& exist) {
    const Rules include = before.include.value_or(Rules());
    const Rules present = concatenated(now.include.value_or(Rules()), now.exclude);
    const Rules successors =
        protectingOnlyIn(now.include.value_or(Rules()), now.exclude, concatenated(include, before.exclude));
    Rules formers = protectingOnlyIn(include, before.exclude, present);
    std::erase_if(formers, [&](const Rule& former) {
        return std::ranges::all_of(successors, [&](const Rule& successor) { return exist(former, successor); });
    });
    RetiredRules retired = before.retired;
    for (const auto& [old, kept] :
         {std::pair(&include, &retired.include), std::pair(&before.exclude, &retired.exclude)}) {
        std::erase_if(*kept, [&](const Rule& rule) { return hasRuleFor(present, rule) || hasRuleFor(formers, rule); });
        std::ranges::copy_if(*old, std::back_inserter(*kept),
                             [&](const Rule& rule) { return hasRuleFor(formers, rule); });
    }
    return now.empty() ? RetiredRules() : retired;
}

bool isUnderRetiredRules(const ElementRules& rules, const TableName& table, const std::vector<std::string>& columns) {
    const Rules retired = concatenated(rules.retired.include, rules.retired.exclude);
    const Rules include = rules.include.value_or(Rules());
    if (nameInFull(include, table) || nameInFull(rules.exclude, table)) {
        return nameInFull(retired, table) && missesColumn(include, table, columns) &&
               !missesColumn(rules.retired.include, table, columns);
    }
    TableName present = table;
    present.ancestry = {};
    return nameInFull(retired, present);
}

ElementRules rulesBeforeRetiring(const ElementRules& rules) {
    ElementRules earlier{rules.element, rules.include.value_or(Rules(1)), rules.exclude};
    std::erase_if(*earlier.include, namesOneTable);
    std::erase_if(earlier.exclude, namesOneTable);
    return {rules.element, concatenated(rules.retired.include, *earlier.include),
            concatenated(rules.retired.exclude, earlier.exclude)};
}

} // namespace redoweave
