#include "engine/rules/DownstreamRules.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {
namespace {

bool hasColumn(const SchemaObject& table, const std::string& pattern) {
    const auto fits = [&](const std::string& name) { return sql::fits(name, pattern); };
    return std::ranges::any_of(table.columns, [&](const Column& column) {
        return fits(column.name) || std::ranges::any_of(table.ancestry.formerNamesOf(column.name), fits);
    });
}

} // namespace

template <typename Visit>
void DownstreamRules::forEachRule(const Visit& visit, bool withRetired) const {
    for (const std::vector<ElementRules>& route : m_routes) {
        for (const ElementRules& rules : route) {
            const auto visitAll = [&](const std::vector<Rule>& list, bool negative) {
                std::ranges::for_each(list, [&](const Rule& rule) { visit(rules.element, rule, negative); });
            };
            visitAll(rules.exclude, true);
            if (rules.include) {
                visitAll(*rules.include, false);
            }
            if (withRetired) {
                visitAll(rules.retired.exclude, true);
                visitAll(rules.retired.include, false);
            }
        }
    }
}

DownstreamRules::DownstreamRules(std::vector<std::vector<ElementRules>> routes, std::string origin)
    : m_routes(std::move(routes)), m_origin(std::move(origin)) {
    forEachRule([&](const std::string& /*element*/, const Rule& rule, bool negative) {
        m_hides = m_hides || protects(rule, negative) || (!negative && rule.table.value_or("*") != "*");
    });
}

bool DownstreamRules::knowsTable(const TableName& table, bool inFull) const {
    bool known = false;
    const auto test = [&](const std::string& /*element*/, const Rule& rule, bool /*negative*/) {
        if (inFull && !namesOneTable(rule)) {
            return;
        }
        // A rule further on may know the table in another schema.
        const std::string pattern = rule.table.value_or("*");
        known = known ||
                (pattern != "*" && (sql::fits(table.bare(), pattern) ||
                                    sql::fits(table.bare(), pattern.substr(pattern.find('.') + 1)))) ||
                (rule.schema && table.qualified && namesTable(rule, table));
    };
    forEachRule(test, true);
    return known;
}

bool DownstreamRules::knowsColumn(const std::string& column) const {
    bool known = false;
    const auto test = [&](const std::string& /*element*/, const Rule& rule, bool /*negative*/) {
        known = known || sql::mentions(rule.when, column) || sql::mentions(rule.subset, column);
        for (const TransformStep& step : rule.transform) {
            known = known || step.kind == TransformStep::Kind::KeepColumns || sql::mentions(step.value, column) ||
                    std::ranges::any_of(step.names, [&](const std::string& name) { return sql::fits(column, name); });
        }
    };
    forEachRule(test, true);
    return known;
}

DownstreamRules::Hidden DownstreamRules::hiddenOf(const SchemaObject& table) const {
    Hidden hidden{.names = {table.name}};
    sql::addNames(hidden.names, table.ancestry.formerNames);
    for (const Column& column : table.columns) {
        sql::addNames(hidden.columnNames[column.name] = {column.name}, table.ancestry.formerNamesOf(column.name));
    }
    for (const std::vector<ElementRules>& route : m_routes) {
        std::vector<DeliveredTable> reached = deliveriesOf({}, m_origin, table);
        for (auto last = route.begin(); last != route.end() && !reached.empty(); ++last) {
            const TableRules own(*last, m_origin, reached.front().table);
            const bool excluded = std::ranges::any_of(own.exclude, [](const Rule* rule) { return discardsAll(*rule); });
            reached = deliveriesOf({route.begin(), std::next(last)}, m_origin, table);
            hidden.table = hidden.table || excluded;
            hidden.uncaptured = hidden.uncaptured || (last == route.begin() && reached.empty());
            hidden.unlisted = hidden.unlisted || (reached.empty() && !excluded);
            for (const DeliveredTable& delivery : reached) {
                sql::addNames(hidden.names, {delivery.table.name});
                hidden.renamed = hidden.renamed || delivery.table.bare() != TableName(table).bare();
                hidden.rows = hidden.rows || !delivery.conditions.empty();
                std::vector<std::string> lost = columnNamesOf(table);
                for (const auto& [name, column] : delivery.columns) {
                    if (!column.source.empty() && column.recipe.empty()) {
                        sql::addNames(hidden.columnNames[column.source], {name});
                        std::erase(lost, column.source);
                    }
                }
                hidden.columns.insert(lost.begin(), lost.end());
            }
        }
    }
    return hidden;
}

std::map<DownstreamRules::Guard, bool> DownstreamRules::guardsOver(const std::vector<SchemaObject>& tables) const {
    std::map<Guard, bool> guards;
    forEachRule([&](const std::string& element, const Rule& rule, bool negative) {
        if (!protects(rule, negative) || !namesOrigin(rule, m_origin)) {
            return;
        }
        const auto anyTable = [&](const std::string& column) {
            return std::ranges::any_of(tables, [&](const SchemaObject& table) {
                return namesTable(rule, table) && (column.empty() || hasColumn(table, column));
            });
        };
        if (namesOneTable(rule)) {
            guards[{element, *rule.table}] = anyTable({});
        }
        for (const TransformStep& step : rule.transform) {
            if ((step.kind == TransformStep::Kind::DropColumn || step.kind == TransformStep::Kind::SetColumn) &&
                !step.names.empty()) {
                // A table that has gone is reported once, and not for each of its columns.
                guards[{element, rule.table.value_or("*"), step.names.front()}] =
                    anyTable(step.names.front()) || (namesOneTable(rule) && !anyTable({}));
            }
        }
    });
    return guards;
}

DownstreamRules downstreamRulesOf(const Topology& topology, const std::vector<Route>& routes,
                                  const CaptureSpec& capture) {
    // The capture's own rules count even while no apply is wired to it.
    std::vector<std::vector<ElementRules>> ways{{rulesOf(topology, capture.name, capture.rules)}};
    for (const Route& route : routes) {
        if (route.capture == capture.name) {
            if (std::vector<ElementRules> rules = rulesOn(topology, route);
                !rules.empty() && rules != ways.back() && rules != ways.front()) {
                ways.push_back(std::move(rules));
            }
        }
    }
    return {std::move(ways), capture.node};
}

} // namespace redoweave
