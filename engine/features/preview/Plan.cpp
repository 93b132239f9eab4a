#include "engine/features/preview/Plan.h"

#include "engine/base/SqlText.h"
#include "engine/base/TableDefinition.h"
#include "engine/base/notices/Previews.h"
#include "engine/features/check/RouteGraph.h"
#include "engine/features/compare/DerivedTable.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/rules/RuleChain.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/TablePreview.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

namespace redoweave {
namespace {

std::string typeOf(const Column& column) {
    return column.native ? column.native->type : column.type;
}

bool isMissing(const Topology& topology, const NodeSpec& node) {
    std::error_code ignored;
    return node.address.text.empty() ||
           (node.address.isFile() && !std::filesystem::exists(topology.databaseOf(node), ignored));
}

/// The constraints of a table of SQLite's that rules can take away, each with the column that has it, if any.
std::vector<std::pair<std::string, sql::Clause>> constraintsOf(const SchemaObject& table) {
    std::vector<std::pair<std::string, sql::Clause>> found;
    const auto add = [&](const std::string& column, const std::vector<sql::Clause>& clauses) {
        for (const sql::Clause& clause : clauses) {
            if (clause.kind != sql::Clause::Kind::Other) {
                found.emplace_back(column, clause);
            }
        }
    };
    const sql::TableDefinition definition(table.sql, table.columns.size());
    for (const sql::ColumnDefinition& column : definition.columns) {
        add(column.name, column.clauses);
    }
    add({}, definition.constraints);
    return found;
}

/// Lists the constraints of `source` that `arrived` has lost. One that a rename has only respelt is still there.
void listLostConstraints(const SchemaObject& source, const SchemaObject& arrived, PlannedTable& table) {
    auto kept = constraintsOf(arrived);
    auto lost = constraintsOf(source);
    for (const bool exactly : {true, false}) {
        std::erase_if(lost, [&](const auto& old) {
            const PlannedColumn* column =
                firstWhere(table.columns, [&](const PlannedColumn& each) { return each.source == old.first; });
            const auto heir = std::ranges::find_if(kept, [&](const auto& now) {
                return now.second.kind == old.second.kind && (!exactly || now.second.text == old.second.text) &&
                       (old.first.empty() ? now.first.empty()
                                          : !now.first.empty() && column != nullptr && column->target == now.first);
            });
            const bool found = heir != kept.end();
            found ? void(kept.erase(heir)) : void();
            return found || (!old.first.empty() && column != nullptr && column->target.empty());
        });
    }
    for (const auto& [column, clause] : lost) {
        table.leftOut.push_back((column.empty() ? "" : column + " ") + sql::onOneLine(clause.text));
    }
}

/// Plans the tables of one route.
class RoutePlanner {
public:
    RoutePlanner(const Topology& topology, const Route& route, const PlanRequest& request,
                 const std::vector<SchemaObject>& held, bool alone)
        : m_request(request), m_held(held),
          m_node(*named(topology.nodes, named(topology.captures, route.capture)->node)),
          m_location(topology.locationOf(m_node)), m_apply(*named(topology.applies, route.apply)),
          m_target(inspectorOf(*named(topology.nodes, m_apply.node))), m_rules(comparing::rulesTo(topology, route)),
          m_chain(m_rules, m_node.name), m_origin(probe(topology, m_node)), m_terms{m_apply, m_arriving, alone} {}

    std::vector<PlannedTable> run() {
        deliverDefinitions();
        for (Entry& entry : m_entries) {
            entry.preview = entry.arrived ? m_target.previewOf(*entry.arrived, m_terms) : nullptr;
        }
        scan();
        return mapEach(m_entries,
                       [this](const Entry& entry) { return entry.arrived ? completed(entry) : entry.table; });
    }

private:
    struct Entry {
        const TableSummary* source = nullptr;
        std::optional<SchemaObject> arrived;
        PlannedTable table;
        std::unique_ptr<TablePreview> preview;
    };

    using Place = std::pair<std::string, std::string>; ///< A table of the origin's, and its column.

    /// A foreign key may spell a column in another case.
    [[nodiscard]] Place placeOf(const std::string& table, const std::string& column) const {
        const TableSummary* known = named(m_origin.tables, table);
        const std::optional<std::size_t> index =
            known != nullptr && !contains(known->columns, column) ? sql::indexIn(known->columns, column) : std::nullopt;
        return {table, index ? known->columns[*index] : column};
    }

    [[nodiscard]] std::set<Place> joinsOf(const Place& start) const {
        std::set<Place> found{start};
        for (std::vector<Place> open{start}; !open.empty();) {
            const std::vector<Place> next = entryOrDefault(m_joins, open.back());
            open.pop_back();
            std::ranges::copy_if(next, std::back_inserter(open),
                                 [&](const Place& each) { return found.insert(each).second; });
        }
        found.erase(start);
        return found;
    }

    void deliverDefinitions() {
        for (const TableSummary& table : m_origin.tables) {
            const bool wanted = m_request.table.empty() || table.name == m_request.table;
            const std::vector<SchemaObject> outcomes =
                table.object.owner.empty() ? m_chain.outcomesOf(table.object) : std::vector<SchemaObject>();
            appendAll(m_arriving, outcomes);
            for (std::size_t i = 0;
                 wanted && table.object.owner.empty() && i < std::max<std::size_t>(outcomes.size(), 1); ++i) {
                m_entries.push_back({&table,
                                     outcomes.empty() ? std::nullopt : std::optional(outcomes[i]),
                                     {m_node.name, table.name, outcomes.empty() ? "" : outcomes[i].name}});
            }
        }
        const Inspector& inspector = inspectorOf(m_node);
        for (SchemaObject& object :
             concatenated(inspector.definitions(m_location), inspector.nativeIndexes(m_location))) {
            const TableSummary* table = named(m_origin.tables, object.table);
            const bool onlyNamed = object.native && object.native->definition.empty();
            if (table == nullptr ||
                (object.type != ObjectType::Trigger && (object.type != ObjectType::Index || onlyNamed))) {
                continue;
            }
            object.ancestry = table->object.ancestry;
            const std::vector<SchemaObject> outcomes =
                onlyNamed ? std::vector<SchemaObject>() : m_chain.outcomesOf(object);
            appendAll(m_arriving, outcomes);
            if (outcomes.empty()) {
                m_lost[object.table].push_back((object.type == ObjectType::Index ? "INDEX " : "TRIGGER ") +
                                               object.name);
            }
        }
        for (const Reference& key : inspector.references(m_location)) {
            for (std::size_t i = 0; i < std::min(key.columns.size(), key.parentColumns.size()); ++i) {
                const Place child = placeOf(key.table, key.columns[i]);
                const Place parent = placeOf(key.parent, key.parentColumns[i]);
                m_joins[child].push_back(parent);
                m_joins[parent].push_back(child);
            }
            if (const TableSummary* table = named(m_origin.tables, key.table);
                table != nullptr && table->object.native) {
                m_lost[key.table].push_back(
                    fmt::format("FOREIGN KEY ({}) REFERENCES {}", joined(key.columns), key.parent));
            }
        }
    }

    /// A scan gives one table's rows after another's, so only the last that it has begun can be unfinished.
    void scan() {
        std::map<std::string, std::vector<Entry*>> bySource;
        for (Entry& entry : m_entries) {
            if (entry.arrived) {
                bySource[entry.source->name].push_back(&entry);
            }
        }
        std::vector<std::string> begun;
        CopySink sink;
        sink.onRow = [&](const RowChange& row) { take(row, bySource.at(row.table->name())); };
        const auto isWanted = [&](const SchemaObject& table) {
            begun.push_back(table.name);
            return bySource.contains(table.name);
        };
        if (!inspectorOf(m_node).scan(m_location, isWanted, sink,
                                      [this] { return m_request.giveUp && m_request.giveUp(); })) {
            begun.pop_back();
            for (Entry& entry : m_entries) {
                entry.table.counted = contains(begun, entry.source->name);
            }
        }
    }

    void take(const RowChange& row, const std::vector<Entry*>& entries) {
        // Rules know a renamed table by the ancestry in its summary.
        const TableShape& known = entries.front()->source->shape;
        const bool renamed = !known.traits().ancestry.empty() && known.columns() == row.table->columns();
        for (Entry* entry : entries) {
            ++entry->table.sourceRows;
        }
        m_chain.pass(renamed ? RowChange{.table = &known, .after = row.after} : row, [&](const RowChange& outcome) {
            for (Entry* entry : entries) {
                if (entry->table.target != outcome.table->name()) {
                    continue;
                }
                entry->preview->see(outcome);
                if (++entry->table.rows <= PlannedTable::sampleSize) {
                    entry->table.before.push_back(loggedValuesOf(*row.table, row.after));
                    entry->table.sample.push_back(loggedValuesOf(*outcome.table, outcome.after));
                }
            }
        });
    }

    [[nodiscard]] std::vector<PlannedColumn> columnsOf(const Entry& entry, const TableDraft& draft,
                                                       const SchemaObject* held) const {
        const std::vector<DeliveredTable> deliveries = deliveriesOf(m_rules, m_node.name, entry.source->object);
        const DeliveredTable* delivery =
            firstWhere(deliveries, [&](const DeliveredTable& each) { return each.table.name == entry.table.target; });
        std::vector<PlannedColumn> columns = mapEach(entry.source->object.columns, [&](const Column& column) {
            return PlannedColumn{.source = column.name,
                                 .sourceType = typeOf(column),
                                 .joins = joinsOf({entry.source->name, column.name})};
        });
        for (std::size_t i = 0; i < entry.arrived->columns.size(); ++i) {
            const std::string& name = entry.arrived->columns[i].name;
            const DeliveredTable::Column origin = delivery != nullptr && delivery->columns.contains(name)
                                                      ? delivery->columns.at(name)
                                                      : DeliveredTable::Column{name};
            PlannedColumn* known = firstWhere(columns, [&](const PlannedColumn& each) {
                return !each.source.empty() && each.source == origin.source;
            });
            PlannedColumn& column = known != nullptr ? *known : columns.emplace_back();
            const Column* there =
                held != nullptr
                    ? firstWhere(held->columns, [&](const Column& each) { return sql::sameName(each.name, name); })
                    : nullptr;
            column.step = origin.recipe.substr(0, origin.recipe.size() - 1); // Each expression ends in a semicolon.
            column.target = held == nullptr && draft.types[i].empty() ? "" : name;
            column.targetType = held == nullptr          ? draft.types[i]
                                : there == nullptr       ? ""
                                : typeOf(*there).empty() ? "BLOB"
                                                         : typeOf(*there);
        }
        return columns;
    }

    [[nodiscard]] PlannedTable completed(const Entry& entry) const {
        PlannedTable table = entry.table;
        const TableDraft draft = entry.preview->draft();
        const SchemaObject* held = firstWhere(m_held, [&](const SchemaObject& each) {
            return each.type == ObjectType::Table &&
                   (entry.arrived->native && each.native ? each.name == table.target
                                                         : sql::sameName(each.name, table.target));
        });
        table.exists = held != nullptr;
        table.columns = columnsOf(entry, draft, held);
        for (const PlannedColumn& column : table.columns) {
            if (column.target.empty()) {
                table.leftOut.push_back("COLUMN " + column.source);
            }
        }
        if (!table.exists) {
            table.ddl = joined(draft.statements, ";\n") + ";";
            listLostConstraints(entry.source->object, *entry.arrived, table);
            appendAllOnce(table.leftOut, concatenated(entryOrDefault(m_lost, table.source), draft.leftOut));
        }
        return table;
    }

    const PlanRequest& m_request;
    const std::vector<SchemaObject>& m_held;
    const NodeSpec& m_node;
    std::string m_location;
    const ApplySpec& m_apply;
    const Inspector& m_target;
    std::vector<ElementRules> m_rules;
    RuleChain m_chain;
    DatabaseSummary m_origin;
    std::vector<SchemaObject> m_arriving;
    DraftTerms m_terms;
    std::deque<Entry> m_entries;
    std::map<Place, std::vector<Place>> m_joins;
    std::map<std::string, std::vector<std::string>> m_lost; ///< By the origin's table, its objects that do not arrive.
};

} // namespace

Plan planOf(const Topology& topology, const PlanRequest& request) {
    const NodeSpec& target = *named(topology.nodes, named(topology.applies, request.apply)->node);
    Plan plan;
    std::vector<SchemaObject> held;
    try {
        held = isMissing(topology, target)
                   ? held
                   : mapEach(inspectorOf(target).probe(topology.locationOf(target)).tables, &TableSummary::object);
    } catch (const Error&) {
        plan.remarks.push_back(notices::targetNotPlanned(target.name));
    }
    const check::RouteGraph graph(topology);
    const std::vector<Route> routes =
        allWhere(routesOf(topology), [&](const Route& route) { return route.apply == request.apply; });
    for (const Route& route : routes) {
        const NodeSpec& origin = *named(topology.nodes, named(topology.captures, route.capture)->node);
        if (!request.origin.empty() && origin.name != request.origin) {
            continue;
        }
        if (isMissing(topology, origin)) {
            appendOnce(plan.remarks, notices::originNotPlanned(origin.name));
        } else {
            const bool alone = routes.size() == 1 && !graph.leads(target.name, origin.name);
            appendAll(plan.tables, RoutePlanner(topology, route, request, held, alone).run());
            if (!request.giveUp && !std::ranges::all_of(plan.tables, &PlannedTable::counted)) {
                appendOnce(plan.remarks, notices::rowsNotAllRead(origin.name));
            }
        }
    }
    return plan;
}

} // namespace redoweave
