#include "engine/spi/OutdatedTable.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Migrations.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/topology/Spelling.h"

#include <algorithm>

namespace redoweave {
namespace {

std::vector<const DeliveredTable*> leadingTo(const std::vector<DeliveredTable>& deliveries, const std::string& table) {
    return allWhere(pointersTo(deliveries), [&](const auto* one) { return sql::sameName(one->table.name, table); });
}

/// Whether one of `others` is sure to deliver all the rows that `delivery` does.
bool isCovered(const DeliveredTable& delivery, const std::vector<const DeliveredTable*>& others) {
    return std::ranges::any_of(others, [&](const DeliveredTable* other) {
        return std::ranges::includes(delivery.conditions, other->conditions);
    });
}

std::string typeIn(const ColumnTypes& types, const std::string& table, const std::string& column) {
    const std::string* type = columnTypeOf(types, table, column);
    return type != nullptr ? sql::folded(*type) : "";
}

void compareColumns(const DeliveredTable& old, const DeliveredTable& now, OutdatedTable& outdated) {
    for (const auto& [name, column] : old.columns) {
        if (const auto next = now.columns.find(name); next == now.columns.end()) {
            sql::addNames(outdated.dropped, {name});
        } else if (next->second != column) {
            sql::addNames(next->second.recipe.empty() && next->second.source == column.source ? outdated.revealed
                                                                                              : outdated.masked,
                          {name});
        }
    }
    for (const auto& [name, column] : now.columns) {
        std::erase(outdated.dropped, name);
        if (!old.columns.contains(name)) {
            sql::addNames(outdated.revealed, {name});
        }
    }
}

/// The candidate that replaces `old`: the one with the same conditions, or else the last.
const DeliveredTable& successorOf(const DeliveredTable& old, const std::vector<const DeliveredTable*>& candidates) {
    const auto* same = firstWhere(candidates, [&](const auto* each) { return each->conditions == old.conditions; });
    return same != nullptr ? **same : *candidates.back();
}

} // namespace

const std::string* columnTypeOf(const ColumnTypes& types, const std::string& table, const std::string& column) {
    // A full name counts for more than any pattern, and a longer pattern for more than a shorter.
    const auto weightOf = [](const std::string& name) {
        return name.find('*') == std::string::npos ? SIZE_MAX : name.size();
    };
    const std::string* best = nullptr;
    std::pair<std::size_t, std::size_t> most;
    for (const auto& [name, columns] : types) {
        for (const auto& [other, type] : columns) {
            if (const std::pair weight(weightOf(other), weightOf(name));
                weight > most && sql::fits(table, name) && sql::fits(column, other)) {
                most = weight;
                best = &type;
            }
        }
    }
    return best;
}

std::vector<Notice> OutdatedTable::alerts(const std::string& origin) const {
    if (whole) {
        return {notices::holdsTable(origin, table, originTable)};
    }
    std::vector<Notice> found;
    if (const std::vector<std::string> columns = concatenated(dropped, masked); !columns.empty()) {
        found.push_back(notices::holdsValues(origin, table, originTable, joined(columns)));
    }
    if (rows) {
        found.push_back(notices::holdsRows(origin, table, originTable));
    }
    if (!retyped.empty()) {
        found.push_back(notices::holdsOldTypes(origin, table, originTable, joined(retyped)));
    }
    return found;
}

std::vector<OutdatedTable> outdatedBy(const DeliverySettings& before, const DeliverySettings& now,
                                      const std::string& origin, const std::vector<SchemaObject>& tables,
                                      std::vector<OutdatedTable> outdated) {
    for (const SchemaObject& table : tables) {
        const std::vector<DeliveredTable> news = deliveriesOf(now.rules, origin, table);
        for (OutdatedTable& known :
             outdated) { // A table that is delivered again has missed changes, deletes among them.
            if (known.whole && known.originTable == table.name && !leadingTo(news, known.table).empty()) {
                known.whole = false;
                known.rows = true;
            }
        }
        for (const DeliveredTable& old : deliveriesOf(before.rules, origin, table)) {
            auto known = std::ranges::find_if(outdated, [&](const OutdatedTable& each) {
                return each.originTable == table.name && each.table == old.table.name;
            });
            OutdatedTable entry =
                known != outdated.end() ? *known : OutdatedTable{table.name, old.table.name, old.table.schema};
            const std::vector<const DeliveredTable*> successors = leadingTo(news, old.table.name);
            entry.whole = successors.empty();
            if (!entry.whole) {
                entry.rows = entry.rows || !isCovered(old, successors);
                const DeliveredTable& next = successorOf(old, successors);
                compareColumns(old, next, entry);
                for (const auto& [name, column] : next.columns) {
                    if (typeIn(before.columnTypes, entry.table, name) != typeIn(now.columnTypes, entry.table, name)) {
                        sql::addNames(entry.retyped, {name});
                    }
                }
            }
            if (known != outdated.end()) {
                *known = std::move(entry);
            } else if (entry.holdsTooMuch() || !entry.revealed.empty() || !entry.retyped.empty()) {
                outdated.push_back(std::move(entry));
            }
        }
    }
    return outdated;
}

std::vector<std::string> lackingAfter(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                                      const std::string& origin, const std::vector<SchemaObject>& tables,
                                      const std::vector<std::string>& lacking) {
    std::vector<std::string> found;
    for (const SchemaObject& table : tables) {
        // A new mask changes values, but admits nothing more.
        const auto onlyHides = [&] {
            const std::vector<OutdatedTable> lost = outdatedBy({before}, {now}, origin, {table}, {});
            const std::vector<OutdatedTable> gained = outdatedBy({now}, {before}, origin, {table}, {});
            return !lost.empty() && std::ranges::all_of(lost, [](const auto& each) { return each.revealed.empty(); }) &&
                   std::ranges::none_of(gained, [](const auto& each) { return each.whole || each.rows; });
        };
        const bool already = std::ranges::count(lacking, table.name) > 0;
        if (already ? !namesAfter(now, origin, table).empty()
                    : admitsMore(before, now, origin, table) && !onlyHides()) {
            found.push_back(table.name);
        }
    }
    return found;
}

} // namespace redoweave
