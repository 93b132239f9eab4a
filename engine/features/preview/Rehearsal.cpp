#include "engine/features/preview/Rehearsal.h"

#include "engine/base/notices/Previews.h"
#include "engine/features/compare/DerivedTable.h"
#include "engine/features/preview/RuleContrast.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/KnownTables.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {
namespace {

using Columns = std::map<std::string, std::pair<std::string, std::string>>;

/// By the origin's name of each column, or an added one's own: its name at the target, and its expressions.
Columns columnsOf(const DeliveredTable& delivery) {
    Columns columns;
    for (const auto& [name, column] : delivery.columns) {
        columns[column.source.empty() ? name : column.source] = {name,
                                                                 column.recipe.substr(0, column.recipe.size() - 1)};
    }
    return columns;
}

void addDifferences(const Columns& before, const Columns& after, std::vector<Notice>& found) {
    for (const auto& [name, column] : before) {
        if (!after.contains(name)) {
            found.push_back(notices::columnGoes(name));
        }
    }
    for (const auto& [name, column] : after) {
        const auto old = before.find(name);
        if (old == before.end()) {
            found.push_back(notices::columnComes(name));
        } else if (old->second.first != column.first) {
            found.push_back(notices::columnComesAs(name, column.first));
        }
        if (column.second != (old != before.end() ? old->second.second : "")) {
            found.push_back(column.second.empty() ? notices::columnComesWhole(name)
                                                  : notices::columnComesSet(name, column.second));
        }
    }
}

/// The rules that each element has for a table, under the names with which it gets there.
std::vector<std::pair<bool, Rule>> rulesFor(const std::vector<ElementRules>& route, const std::string& origin,
                                            const SchemaObject& table) {
    std::vector<std::pair<bool, Rule>> found;
    for (auto element = route.begin(); element != route.end(); ++element) {
        for (const std::string& name : namesAfter({route.begin(), element}, origin, table)) {
            const TableRules rules(*element, origin, name == table.name ? TableName(table) : TableName(name));
            for (const Rule* rule : concatenated(rules.exclude, rules.include)) {
                Rule unnamed = *rule;
                unnamed.table.reset();
                unnamed.schema.reset();
                if (const bool negative = contains(rules.exclude, rule); negative || unnamed != Rule()) {
                    found.emplace_back(negative, unnamed);
                }
            }
        }
    }
    return found;
}

std::vector<Notice> differencesOf(const EditedRoute& route, const SchemaObject& table) {
    const std::vector<DeliveredTable> before = deliveriesOf(route.running, route.origin, table);
    const std::vector<DeliveredTable> after = deliveriesOf(route.edited, route.origin, table);
    std::vector<Notice> found;
    if (before.empty() || after.empty()) {
        return before.size() == after.size()
                   ? found
                   : std::vector{after.empty() ? notices::tableGoes() : notices::tableComes()};
    }
    if (before.size() == 1 && after.size() == 1) {
        if (before.front().table.name != after.front().table.name) {
            found.push_back(notices::tableComesAs(after.front().table.name));
        }
        if (const std::set<std::string>& conditions = after.front().conditions;
            conditions != before.front().conditions) {
            found.push_back(conditions.empty() ? notices::allRowsCome()
                                               : notices::someRowsCome(fmt::to_string(fmt::join(conditions, "; "))));
        }
        addDifferences(columnsOf(before.front()), columnsOf(after.front()), found);
    }
    if (found.empty() && rulesFor(route.running, route.origin, table) != rulesFor(route.edited, route.origin, table)) {
        found.push_back(notices::rulesDiffer());
    }
    return found;
}

void countRows(const Topology& running, const EditedRoute& route, const std::function<bool()>& giveUp,
               Rehearsal& rehearsal) {
    const NodeSpec& node = *named(running.nodes, route.origin);
    if (const std::string site = storedSite(running); node.address.isFile() && !site.empty() && node.site != site) {
        throw Error(notices::originNotPlanned(node.name));
    }
    const DatabaseSummary database = probe(running, node);
    for (const SchemaObject& table : database.replicatedTables()) {
        if (std::vector<Notice> differences = differencesOf(route, table); !differences.empty()) {
            rehearsal.tables.push_back({table.name, std::move(differences)});
        }
    }
    RuleContrast contrast(route.running, route.edited, route.origin);
    RehearsedTable* table = nullptr;
    const TableShape* known = nullptr;
    CopySink sink;
    sink.onRow = [&](const RowChange& row) {
        // Rules know a renamed table by the ancestry in its summary.
        const RuleContrast::Effect effect = contrast.effectOn(known != nullptr && !known->traits().ancestry.empty() &&
                                                                      known->columns() == row.table->columns()
                                                                  ? RowChange{.table = known, .after = row.after}
                                                                  : row);
        table->added += effect == RuleContrast::Effect::PassesNow ? 1 : 0;
        table->removed += effect == RuleContrast::Effect::PassesNoMore ? 1 : 0;
        table->rewritten += effect == RuleContrast::Effect::Altered ? 1 : 0;
    };
    const auto isWanted = [&](const SchemaObject& each) {
        const TableSummary* summary = named(database.tables, each.name);
        known = summary != nullptr ? &summary->shape : nullptr;
        table = firstWhere(rehearsal.tables, [&](const RehearsedTable& one) { return one.table == each.name; });
        return table != nullptr;
    };
    rehearsal.counted = inspectorOf(node).scan(running.locationOf(node), isWanted, sink, giveUp);
}

/// The archive holds what has passed the capture's running rules, so those cannot be tried again.
ReplayCounts replay(Client& client, EditedRoute route, const std::function<bool()>& giveUp) {
    const auto isCaptures = [&](const ElementRules& rules) { return rules.element == route.capture; };
    if (const ElementRules* own = firstWhere(route.running, isCaptures)) {
        if (!contains(route.edited, *own)) {
            throw Error(notices::captureNotReplayed(route.capture));
        }
        std::erase_if(route.running, isCaptures);
        std::erase_if(route.edited, isCaptures);
    }
    // Each element's rules need a name of their own in the text, and an apply may have two lists.
    for (std::size_t number = 0; std::vector<ElementRules> * rules : {&route.running, &route.edited}) {
        for (ElementRules& each : *rules) {
            each.element = fmt::format("rules{}", ++number);
        }
    }
    const Snapshot snapshot = client.snapshot();
    command::ReplayArchive request{route.capture,
                                   route.origin,
                                   formatRules(route.running),
                                   formatRules(route.edited),
                                   snapshot.time - Rehearsal::span,
                                   entryOrDefault(snapshot.captures, route.capture).scn};
    ReplayCounts sum;
    do {
        const ReplayCounts part = client.ask(request);
        sum = {sum.changes + part.changes,
               sum.more + part.more,
               sum.fewer + part.fewer,
               sum.altered + part.altered,
               sum.failing + part.failing,
               sum.failure ? sum.failure : part.failure,
               part.next};
        request.from = part.next;
    } while (sum.next && !giveUp());
    return sum;
}

} // namespace

std::vector<EditedRoute> editedRoutes(const Topology& running, const Topology& edited) {
    const Topology before = expanded(running);
    const Topology after = inNamesOf(before, expanded(edited));
    std::map<std::pair<std::string, std::string>, Route> old;
    for (Route& route : routesOf(before)) {
        old[{route.capture, route.apply}] = std::move(route);
    }
    std::vector<EditedRoute> found;
    for (const Route& route : routesOf(after)) {
        if (const auto same = old.find({route.capture, route.apply}); same != old.end()) {
            EditedRoute each{route.capture, named(before.captures, route.capture)->node, route.apply,
                             comparing::rulesTo(before, same->second), comparing::rulesTo(after, route)};
            if (each.running != each.edited) {
                found.push_back(std::move(each));
            }
        }
    }
    return found;
}

Rehearsal rehearse(Client& client, const Topology& running, const EditedRoute& route,
                   const std::function<bool()>& giveUp) {
    const auto givesUp = [&] { return giveUp && giveUp(); };
    Rehearsal rehearsal{.origin = route.origin, .apply = route.apply, .counted = false};
    const auto noting = [&](const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            rehearsal.remarks.push_back(error.notice());
        }
    };
    noting([&] { rehearsal.replayed = replay(client, route, givesUp); });
    noting([&] { countRows(running, route, givesUp, rehearsal); });
    if (rehearsal.replayed && rehearsal.replayed->failure) {
        appendOnce(rehearsal.remarks, *rehearsal.replayed->failure);
    }
    return rehearsal;
}

} // namespace redoweave
