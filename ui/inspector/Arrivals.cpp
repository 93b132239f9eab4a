#include "engine/support/SqlText.h"
#include "ui/document/RuleEdits.h"
#include "ui/inspector/Pages.h"

namespace redoweave::ui {
namespace {

void addNew(Tables& tables, const Tables& more) {
    Names known;
    for (const TableOutline& table : tables) {
        known.insert(table.name);
    }
    std::copy_if(more.begin(), more.end(), std::back_inserter(tables),
                 [&](const TableOutline& table) { return !known.contains(table.name); });
}

Tables leaving(const Topology& topology, const std::string& stage, const std::string& origin, const Tables& tables) {
    const RuleSets* sets = ruleSetsOf(topology, stage);
    Tables passed = sets != nullptr ? outlinesAfter(tables, rulesOf(topology, stage, *sets), origin) : tables;
    const ApplySpec* apply = named(topology.applies, stage);
    return apply != nullptr ? outlinesAfter(passed, originColumnRule(*apply, origin), origin) : passed;
}

/// `unborn` holds the origins whose files are yet to be made, and whose tables have been asked for.
std::map<std::string, Tables> comingTo(Workspace& workspace, const std::string& stage, Names& unborn) {
    const Topology& topology = workspace.topology();
    std::map<std::string, Tables> arrivals;
    for (const Inflow& inflow : inflowsOf(topology, stage)) {
        Tables tables;
        if (const DatabaseSummary* database = workspace.checker().databaseOf(inflow.origin)) {
            tables = outlinesOf(*database);
        } else if (unborn.insert(inflow.origin).second) {
            for (const std::string& apply : namesOn(topology.applies, inflow.origin)) {
                for (const auto& [origin, theirs] : comingTo(workspace, apply, unborn)) {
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

std::map<std::string, Tables> tablesComingTo(Workspace& workspace, const std::string& stage) {
    Names unborn;
    return comingTo(workspace, stage, unborn);
}

Tables tablesAt(Workspace& workspace, const std::string& stage, const std::string& pattern, bool passed) {
    Tables all;
    for (const auto& [origin, tables] : tablesComingTo(workspace, stage)) {
        addNew(all, passed ? leaving(workspace.topology(), stage, origin, tables) : tables);
    }
    std::erase_if(all, [&](const TableOutline& table) { return !pattern.empty() && !sql::fits(table.name, pattern); });
    return all;
}

QStringList namesOf(const Tables& tables) {
    QStringList names;
    for (const TableOutline& table : tables) {
        names << toQt(table.name);
    }
    return names;
}

QStringList columnsOf(const Tables& tables) {
    QStringList names;
    for (const TableOutline& table : tables) {
        names << toQtList(table.columns);
    }
    names.removeDuplicates();
    return names;
}

} // namespace redoweave::ui
