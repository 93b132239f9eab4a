#include "ui/document/MappingEdits.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/rules/Matching.h"
#include "engine/topology/ElementRules.h"
#include "ui/document/RuleListEdits.h"

#include <fmt/core.h>

namespace redoweave::ui {
namespace {

using Kind = TransformStep::Kind;

bool isFor(const TransformStep& step, Kind kind, const std::string& column) {
    return step.kind == kind && !step.names.empty() && sql::sameName(step.names.front(), column);
}

/// Removes the steps that drop or set a column, before its rename or after.
void restore(Rule& rule, const std::string& column) {
    const TransformStep* rename =
        firstWhere(rule.transform, [&](const TransformStep& step) { return isFor(step, Kind::RenameColumn, column); });
    for (const std::string& name : {column, rename != nullptr ? rename->names.back() : column}) {
        std::erase_if(rule.transform, [&](const TransformStep& step) {
            return isFor(step, Kind::DropColumn, name) || isFor(step, Kind::SetColumn, name);
        });
    }
}

bool mayDecide(const Rule& rule, const MappedTable& table) {
    return namesOrigin(rule, table.origin) && namesTable(rule, table.name);
}

/// A rule for all tables would take the rows that a subset leaves out, so it makes way for one for each other table.
void spellOutCatchAll(std::vector<Rule>& rules, const MappedTable& table) {
    if (rules.back() != Rule()) {
        return;
    }
    rules.pop_back();
    for (const std::string& sibling : table.siblings) {
        const auto takesAll = [&](const Rule& rule) {
            return rule.table == sibling && rule == Rule{.table = rule.table, .transform = rule.transform};
        };
        if (sibling != table.name && std::ranges::none_of(rules, takesAll)) {
            rules.push_back({.table = sibling});
        }
    }
}

} // namespace

std::optional<Route> mappedRouteOf(const Topology& topology, const std::string& element) {
    for (const Route& route : routesOf(topology)) {
        const std::string& target = named(topology.applies, route.apply)->node;
        if ((target == element || contains(route.propagations, element)) && !route.propagations.empty()) {
            return route;
        }
    }
    return std::nullopt;
}

std::optional<Rule> soleRuleOf(const Topology& topology, const MappedTable& table) {
    const RuleSets* sets = ruleSetsOf(topology, table.element);
    if (sets == nullptr) {
        return std::nullopt;
    }
    const std::vector<Rule> rules =
        allWhere(rulesOf(topology, table.element, *sets).include.value_or(std::vector<Rule>(1)),
                 [&](const Rule& rule) { return mayDecide(rule, table); });
    const bool decidesAll = !rules.empty() && !rules.front().operations && !rules.front().tag &&
                            rules.front().when.empty() && (rules.size() == 1 || rules.front().subset.empty());
    return decidesAll ? std::optional(rules.front()) : std::nullopt;
}

bool editRuleOf(Topology& topology, const MappedTable& table, const std::function<void(Rule&)>& edit) {
    if (!soleRuleOf(topology, table)) {
        return false;
    }
    Topology edited = topology;
    RuleSets& sets = *ruleSetsOf(edited, table.element);
    sets.include = sets.include.value_or(RuleList{{Rule()}});
    std::vector<Rule>& rules = *rulesIn(edited, table.element, &RuleSets::include);
    auto own = std::ranges::find_if(rules, [&](const Rule& rule) { return mayDecide(rule, table); });
    if (!namesOneTable(*own)) {
        own = rules.insert(own, Rule(*own));
        own->table = table.name;
        own->note.clear();
    }
    edit(*own);
    if (!own->subset.empty()) {
        spellOutCatchAll(rules, table);
    } else if (*own == Rule{.table = own->table} && rules.back() == Rule() &&
               std::ranges::count_if(rules, [&](const Rule& rule) { return mayDecide(rule, table); }) == 2) {
        rules.erase(own);
    }
    if (sets.include == RuleList{{Rule()}}) {
        sets.include.reset();
    }
    if (!soleRuleOf(edited, table)) {
        return false;
    }
    topology = std::move(edited);
    return true;
}

void setColumnValue(Rule& rule, const std::string& column, const std::string& value) {
    restore(rule, column);
    if (!value.empty()) { // It comes first, so that it can use columns that are dropped or renamed.
        rule.transform.insert(rule.transform.begin(), {.kind = Kind::SetColumn, .names = {column}, .value = value});
    }
}

void hideColumn(Rule& rule, const std::string& column) {
    restore(rule, column);
    renameColumn(rule, column, {});
    rule.transform.push_back({.kind = Kind::DropColumn, .names = {column}});
}

void renameColumn(Rule& rule, const std::string& column, const std::string& name) {
    const auto old = std::ranges::find_if(
        rule.transform, [&](const TransformStep& step) { return isFor(step, Kind::RenameColumn, column); });
    if (old != rule.transform.end()) { // A later mask must not lose its column.
        const std::string former = old->names.back();
        for (auto later = rule.transform.erase(old); later != rule.transform.end(); ++later) {
            if (isFor(*later, Kind::SetColumn, former) || isFor(*later, Kind::DropColumn, former)) {
                later->names = {column};
            }
        }
    }
    if (!name.empty() && name != column) {
        rule.transform.push_back({.kind = Kind::RenameColumn, .names = {column, name}});
    }
}

void renameTable(Rule& rule, const std::string& name) {
    std::erase_if(rule.transform, [](const TransformStep& step) { return step.kind == Kind::RenameTable; });
    if (!name.empty() && name != rule.table) {
        rule.transform.push_back({.kind = Kind::RenameTable, .names = {name}});
    }
}

void setColumnType(ApplySpec& apply, const std::string& table, const std::string& column, const std::string& type) {
    auto& types = apply.columnTypes[table];
    types[column] = type;
    if (type.empty() && types.erase(column) > 0 && types.empty()) {
        apply.columnTypes.erase(table);
    }
}

std::string lastFourOf(const std::string& column) {
    return fmt::format("'****' || substr({0}, -4, iif(length({0}) > 4, 4, 0))", sql::quoted(column));
}

} // namespace redoweave::ui
