#include "engine/base/SqlText.h"
#include "ui/document/RuleListEdits.h"
#include "ui/inspector/Pages.h"

namespace redoweave::ui {
namespace {

void addNew(TableOutlines& tables, const TableOutlines& more) {
    const std::vector<std::string> names = mapEach(tables, &TableOutline::name);
    const Names known(names.begin(), names.end());
    appendAll(tables, allWhere(more, [&](const TableOutline& table) { return !known.contains(table.name); }));
}

TableOutlines leaving(const Topology& topology, const std::string& stage, const std::string& origin,
                      const TableOutlines& tables) {
    const RuleSets* sets = ruleSetsOf(topology, stage);
    TableOutlines passed = sets != nullptr ? outlinesAfter(tables, rulesOf(topology, stage, *sets), origin) : tables;
    const ApplySpec* apply = named(topology.applies, stage);
    return apply != nullptr ? outlinesAfter(passed, originColumnRule(*apply, origin), origin) : passed;
}

/// Predicts the tables of an origin with no database yet from its applies. `visited` ends the recursion in a cycle.
std::map<std::string, TableOutlines> comingTo(Workspace& workspace, const std::string& stage, Names& visited) {
    const Topology& topology = workspace.topology();
    std::map<std::string, TableOutlines> arrivals;
    for (const Inflow& inflow : inflowsOf(topology, stage)) {
        TableOutlines tables;
        if (const DatabaseSummary* database = workspace.checker().databaseOf(inflow.origin)) {
            tables = outlinesOf(*database);
        } else if (visited.insert(inflow.origin).second) {
            for (const std::string& apply : namesOn(topology.applies, inflow.origin)) {
                for (const auto& [origin, theirs] : comingTo(workspace, apply, visited)) {
                    addNew(tables, leaving(topology, apply, origin, theirs));
                }
            }
        }
        for (const ElementRules& rules : inflow.rules) {
            tables = outlinesAfter(tables, rules, inflow.origin);
        }
        addNew(arrivals[inflow.origin], tables);
    }
    return arrivals;
}

} // namespace

std::map<std::string, TableOutlines> tablesComingTo(Workspace& workspace, const std::string& stage) {
    Names visited;
    return comingTo(workspace, stage, visited);
}

TableOutlines tablesAt(Workspace& workspace, const std::string& stage, const std::string& pattern, bool passed) {
    TableOutlines all;
    for (const auto& [origin, tables] : tablesComingTo(workspace, stage)) {
        addNew(all, passed ? leaving(workspace.topology(), stage, origin, tables) : tables);
    }
    return allWhere(std::move(all),
                    [&](const auto& table) { return pattern.empty() || sql::fits(table.name, pattern); });
}

QStringList columnsOf(const TableOutlines& tables) {
    QStringList names;
    for (const TableOutline& table : tables) {
        names << toQtList(table.columns);
    }
    names.removeDuplicates();
    return names;
}

} // namespace redoweave::ui
