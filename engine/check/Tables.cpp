#include "engine/check/Tables.h"

#include "engine/support/Sqlite.h"
#include "engine/support/notices/Topology.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Spelling.h"

namespace redoweave::check {
namespace {

using sqlite::TableSummary;

bool hasSubstituteKey(const ApplySpec& apply, const std::string& table) {
    return std::any_of(apply.keys.begin(), apply.keys.end(),
                       [&](const auto& key) { return sql::sameName(key.first, table); });
}

void checkKeyless(const Topology& topology, const std::vector<Route>& routes, const CaptureSpec& capture,
                  const TableSummary& table, Problems& found) {
    bool reached = false;
    bool substituted = true;
    for (const Route& route : routes) {
        if (route.capture == capture.name) {
            reached = true;
            substituted = substituted && hasSubstituteKey(*named(topology.applies, route.apply), table.name);
        }
    }
    if (table.key.empty() && !(reached && substituted)) {
        found.push_back(problemAt(capture.name, {}, notices::tableWithoutKey(table.name)));
    }
}

std::optional<Notice> faultOfKey(const std::string& name, const std::vector<std::string>& columns,
                                 const std::vector<TableSummary>& tables) {
    const auto table = std::find_if(tables.begin(), tables.end(),
                                    [&](const TableSummary& each) { return sql::sameName(each.name, name); });
    if (table == tables.end()) {
        const auto near = nearest(name, namesOf(tables));
        return near ? notices::mistypedName("keys", name, *near) : notices::keyOfUnknownTable(name);
    }
    for (const std::string& column : columns) {
        if (std::none_of(table->columns.begin(), table->columns.end(),
                         [&](const std::string& real) { return sql::sameName(real, column); })) {
            return notices::keyOfUnknownColumn(table->name, column, joined(table->columns));
        }
    }
    return std::nullopt;
}

void checkSubstituteKeys(const Topology& topology, const std::vector<Route>& routes, const ApplySpec& apply,
                         const Summaries& summaries, Problems& found) {
    std::vector<std::string> nodes;
    for (const Route& route : routes) {
        if (route.apply == apply.name) {
            nodes.push_back(named(topology.captures, route.capture)->node);
        }
    }
    if (nodes.empty()) {
        return;
    }
    nodes.push_back(apply.node);
    std::vector<TableSummary> tables;
    for (const std::string& node : nodes) {
        const auto summary = summaries.find(node);
        if (summary == summaries.end()) {
            return; // The table may be in the database that could not be looked at.
        }
        tables.insert(tables.end(), summary->second.tables.begin(), summary->second.tables.end());
    }
    for (const auto& [table, columns] : apply.keys) {
        if (const auto fault = faultOfKey(table, columns, tables)) {
            found.push_back(problemAt(apply.name, "keys", *fault));
        }
    }
}

} // namespace

void checkTables(const Topology& topology, const Summaries& summaries, Problems& found) {
    const std::vector<Route> routes = routesOf(topology);
    for (const CaptureSpec& capture : topology.captures) {
        if (const auto summary = summaries.find(capture.node); summary != summaries.end()) {
            for (const TableSummary& table : summary->second.tables) {
                checkKeyless(topology, routes, capture, table, found);
            }
        }
    }
    for (const ApplySpec& apply : topology.applies) {
        checkSubstituteKeys(topology, routes, apply, summaries, found);
    }
}

} // namespace redoweave::check
