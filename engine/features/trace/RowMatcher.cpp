#include "engine/features/trace/RowMatcher.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Tracing.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Spelling.h"

#include <algorithm>
#include <numeric>

namespace redoweave {
namespace {

/// The default schema may be given, or left out.
bool isCalled(const std::string& table, const std::string& name) {
    return sql::sameName(table, name) || sql::sameName("public." + table, name) || sql::sameName("main." + table, name);
}

} // namespace

const std::string& originNameOf(const TableShape& table) {
    return table.traits().originName.empty() ? table.name() : table.traits().originName;
}

RowMatcher::RowMatcher(const Topology& topology, const std::string& element, RowQuery row)
    : m_row(std::move(row)), m_values(m_row.key.begin(), m_row.key.end()) {
    if (const CaptureSpec* capture = named(topology.captures, element)) {
        m_captureRules = rulesOf(topology, element, capture->rules).include.value_or(std::vector<Rule>());
    }
    for (const Route& route : routesOf(topology)) {
        if (route.capture == element) {
            m_origin = named(topology.captures, element)->node;
            m_paths.push_back({rulesOn(topology, route), named(topology.applies, route.apply)->keys});
        }
    }
    for (const RouteRules& path : m_paths) {
        for (const ElementRules& rules : path.rules) {
            for (const Rule& rule : rules.include.value_or(std::vector<Rule>())) {
                for (const TransformStep& step : rule.transform) {
                    if (step.kind == TransformStep::Kind::RenameColumn) {
                        m_renamings.push_back(step.names);
                    }
                }
            }
        }
    }
}

std::vector<std::string> RowMatcher::namesOn(const RouteRules& path, const TableShape& table) const {
    return namesAfter(path.rules, m_origin,
                      table.traits().originName.empty() ? TableName(table) : TableName(originNameOf(table)));
}

bool RowMatcher::namesTable(const TableShape& table) const {
    const auto isAsked = [&](const std::string& name) { return isCalled(name, m_row.table); };
    return isAsked(table.name()) || isAsked(originNameOf(table)) ||
           std::ranges::any_of(
               m_paths, [&](const RouteRules& path) { return std::ranges::any_of(namesOn(path, table), isAsked); });
}

/// Tries the name itself, then those that it is renamed from or to, the nearest first.
std::optional<std::size_t> RowMatcher::columnIn(const TableShape& table, const std::string& name) const {
    std::vector<std::string> names{name};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const std::optional<std::size_t> column = sql::indexIn(table.columns(), names[i])) {
            return column;
        }
        for (const std::vector<std::string>& renaming : m_renamings) {
            if (sql::isAmong(names[i], renaming)) {
                sql::addNames(names, renaming);
            }
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> RowMatcher::columnsIn(const TableShape& table) const {
    std::vector<std::vector<std::size_t>> keys;
    if (!m_row.by.empty()) {
        keys.emplace_back();
    } else if (!table.key().empty()) {
        keys.push_back(table.key());
    }
    for (const std::string& name : m_row.by) {
        const std::optional<std::size_t> column = columnIn(table, name);
        keys.back().push_back(
            column ? *column : throw Error(notices::noColumnToTrace(table.name(), name, joined(table.columns()))));
    }
    for (const RouteRules& path : m_row.by.empty() ? m_paths : std::vector<RouteRules>()) {
        for (const auto& [name, substitute] : path.keys) {
            std::vector<std::size_t> key;
            for (const std::string& each : substitute) {
                if (const std::optional<std::size_t> column = columnIn(table, each)) {
                    key.push_back(*column);
                }
            }
            if (key.size() == substitute.size() && sql::isAmong(name, namesOn(path, table))) {
                keys.push_back(std::move(key));
            }
        }
    }
    if (m_row.by.empty() && table.key().empty()) {
        keys.emplace_back(table.columns().size());
        std::iota(keys.back().begin(), keys.back().end(), 0);
    }

    if (const auto* key = firstWhere(keys, [&](const auto& each) { return each.size() == m_values.size(); })) {
        return *key;
    }
    const std::vector<std::string> names = table.namesAt(keys.front());
    throw Error(notices::keyMisfit(table.name(), joined(names), names.size(), m_values.size()));
}

bool RowMatcher::asksForComputed(const TableShape& table) const {
    const std::vector<std::size_t> asked = columnsIn(table);
    const auto computes = [&](const TransformStep& step) {
        return (step.kind == TransformStep::Kind::SetColumn || step.kind == TransformStep::Kind::AddColumn) &&
               std::ranges::any_of(asked, [&](std::size_t column) {
                   return sql::fits(table.columns()[column], step.names.at(0)) ||
                          columnIn(table, step.names.at(0)) == column;
               });
    };
    return std::ranges::any_of(m_captureRules, [&](const Rule& rule) {
        return redoweave::namesTable(rule, table) && std::ranges::any_of(rule.transform, computes);
    });
}

bool RowMatcher::matches(const RowChange& change) {
    const TableShape& table = *change.table;
    const auto [shape, isNew] = m_shapes.try_emplace(table.id());
    if (isNew && namesTable(table)) {
        m_metTable = true;
        try {
            shape->second = columnsIn(table);
        } catch (const Error&) {
            return false; // The table had other columns at that time.
        }
    }
    const std::vector<std::size_t>& columns = shape->second;
    const auto isWanted = [&](const Row& row) {
        for (std::size_t i = 0; i < columns.size() && !row.empty(); ++i) {
            const std::vector<ColumnComparison>& comparisons = table.traits().comparisons;
            if (!m_values[i].matches(row[columns[i]], columns[i] < comparisons.size()
                                                          ? comparisons[columns[i]].collation
                                                          : Collation::Binary)) {
                return false;
            }
        }
        return !row.empty();
    };
    return !columns.empty() &&
           (change.operation == Operation::Truncate || isWanted(change.before) || isWanted(change.after));
}

} // namespace redoweave
