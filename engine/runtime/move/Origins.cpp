#include "engine/runtime/move/Origins.h"

#include "engine/base/notices/Moves.h"
#include "engine/features/compare/DerivedTable.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/rules/Matching.h"
#include "engine/rules/RuleChain.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/KnownTables.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"

#include <deque>

namespace redoweave {
namespace {

/// Passes an origin's definitions through its rules, as a copy would. Returns the names of those that do not arrive.
std::vector<std::string> deliver(const std::vector<SchemaObject>& definitions, CutOverOrigin& origin) {
    RuleChain chain(origin.rules, origin.node);
    std::vector<std::string> leftOut;
    for (const SchemaObject& object : definitions) {
        // Of a server's other objects there is only the name, and no copy sends them.
        const std::vector<SchemaObject> outcomes =
            object.native && object.type != ObjectType::Table ? std::vector{object} : chain.outcomesOf(object);
        if (outcomes.empty() && object.type != ObjectType::Index && object.owner.empty()) {
            leftOut.push_back(object.name);
        }
        appendAll(origin.objects, outcomes);
    }
    return leftOut;
}

auto contentsReaderOf(const Inspector& inspector, const CutOverOrigin& origin) {
    using Place = std::pair<std::string, std::string>; // A table and its column.
    std::map<Place, Place> sources;
    for (const SchemaObject& table : origin.tables) {
        for (const DeliveredTable& delivery : deliveriesOf(origin.rules, origin.node, table)) {
            for (const auto& [name, column] : delivery.columns) {
                if (!column.source.empty() && column.recipe.empty()) {
                    sources[{delivery.table.name, name}] = {table.name, column.source};
                }
            }
        }
    }
    const auto known = std::make_shared<std::map<Place, ColumnContents>>();
    return
        [&inspector, location = origin.location, sources, known](const std::string& table, const std::string& column) {
            const auto source = sources.find({table, column});
            if (source == sources.end()) {
                return ColumnContents{.blobs = true};
            }
            if (!known->contains(source->second)) {
                (*known)[source->second] = inspector.contentsOf(location, source->second.first, source->second.second);
            }
            return known->at(source->second);
        };
}

/// With the ancestries by which rules know renamed tables.
std::vector<SchemaObject> definitionsOf(const Topology& topology, const NodeSpec& node, bool ruled) {
    std::vector<SchemaObject> definitions = inspectorOf(node).definitions(topology.locationOf(node));
    const DatabaseSummary summary = ruled ? probe(topology, node) : DatabaseSummary();
    for (SchemaObject& object : definitions) {
        if (const TableSummary* table = named(summary.tables, object.table)) {
            object.ancestry = table->object.ancestry;
        }
    }
    return definitions;
}

} // namespace

Origins::Origins(const Topology& topology, const ApplySpec& apply) {
    const Topology stored = asStored(topology);
    const StoredNames names(topology);
    const NodeSpec& target = *named(topology.nodes, apply.node);
    const std::string site = storedSite(topology);
    for (const Route& route : routesOf(stored)) {
        if (route.apply != storedNameOf(apply)) {
            continue;
        }
        captures.push_back(names.shown(route.capture));
        const NodeSpec& node = *named(topology.nodes, named(topology.captures, captures.back())->node);
        if (node.address.isFile() && !site.empty() && node.site != site) {
            findings.push_back(notices::originOutOfReach(node.name));
            continue;
        }
        nodes.push_back(&node);
        CutOverOrigin& origin = reachable.emplace_back(CutOverOrigin{
            storedNameOf(node), node.address.kind, topology.locationOf(node), comparing::rulesTo(stored, route)});
        const std::vector<SchemaObject> definitions = definitionsOf(topology, node, !origin.rules.empty());
        origin.tables = allWhere(definitions, [](const SchemaObject& each) { return each.type == ObjectType::Table; });
        const std::vector<std::string> leftOut = deliver(definitions, origin);
        origin.contentsOf = contentsReaderOf(inspectorOf(node), origin);
        const std::vector<std::string> held =
            leftOut.empty()
                ? leftOut
                : mapEach(inspectorOf(target).definitions(topology.locationOf(target)), &SchemaObject::name);
        for (const std::string& name : leftOut) {
            if (!sql::isAmong(name, held)) {
                appendOnce(findings, notices::leftOutByRules(name));
            }
        }
    }
    if (captures.empty()) {
        throw Error(notices::nothingToCutOver(apply.name));
    }
}

std::vector<SchemaObject> Origins::deliveredTables() const {
    std::map<std::pair<std::string, std::string>, SchemaObject> tables;
    for (const CutOverOrigin& origin : reachable) {
        for (const SchemaObject& object : origin.objects) {
            if (object.type == ObjectType::Table && object.owner.empty()) {
                tables.try_emplace({object.schema, object.name}, object);
            }
        }
    }
    return mapEach(tables, [](const auto& entry) { return entry.second; });
}

std::map<std::string, std::int64_t> Origins::counters() const {
    std::map<std::string, std::int64_t> highest;
    for (std::size_t i = 0; i < reachable.size(); ++i) {
        const CutOverOrigin& origin = reachable[i];
        for (const auto& [table, value] : inspectorOf(*nodes[i]).counters(origin.location)) {
            const SchemaObject* known = named(origin.tables, table);
            for (const std::string& name :
                 known != nullptr ? namesAfter(origin.rules, origin.node, *known) : std::vector<std::string>()) {
                highest[name] = std::max(highest[name], value);
            }
        }
    }
    return highest;
}

} // namespace redoweave
