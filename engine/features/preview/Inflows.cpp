#include "engine/features/preview/Inflows.h"

#include "engine/rules/Matching.h"
#include "engine/rules/TransformPlan.h"

#include <algorithm>

namespace redoweave {
namespace {

TableOutline reshaped(const TableOutline& table, const std::vector<TransformStep>& steps) {
    std::size_t slot = 0;
    const auto inputs = mapEach(table.columns, [&](const std::string& column) { return Operand{column, slot++}; });
    const TransformPlan plan(table.name, inputs, steps);
    TableOutline result{plan.table, mapEach(plan.outputs, [](const auto& output) { return output.operand.name; })};
    for (const std::string& column : table.key) {
        const auto input = std::find(table.columns.begin(), table.columns.end(), column) - table.columns.begin();
        const std::optional<std::size_t> output = plan.outputOf(static_cast<std::size_t>(input));
        if (!output) {
            result.key.clear();
            break;
        }
        result.key.push_back(result.columns[*output]);
    }
    return result;
}

void addOutcomes(const TableOutline& table, const Deciders& deciders, std::vector<TableOutline>& outcomes) {
    for (const Rule* rule : deciders.admitting) {
        try {
            TableOutline outcome = rule->transform.empty() ? table : reshaped(table, rule->transform);
            if (named(outcomes, outcome.name) == nullptr) {
                outcomes.push_back(std::move(outcome));
            }
        } catch (const Error&) {
            continue; // The check reports it.
        }
    }
}

} // namespace

std::vector<Inflow> inflowsOf(const Topology& topology, const std::string& element) {
    const auto from = [&](const CaptureSpec& capture) {
        const NodeSpec* node = named(topology.nodes, capture.node);
        return node != nullptr ? Inflow{capture.node, {node->address.kind, topology.locationOf(*node)}}
                               : Inflow{capture.node};
    };
    if (const CaptureSpec* capture = named(topology.captures, element)) {
        return {from(*capture)};
    }

    // Routes end at applies, so one with no rules is put where the element delivers.
    Topology probed = topology;
    probed.applies.clear();
    PropagationSpec* wire = named(probed.propagations, element);
    if (const NodeSpec* end = wire != nullptr ? topology.nodeOfQueue(wire->to) : nullptr) {
        wire->rules = {};
        probed.applies.push_back({.name = element, .node = end->name, .queue = wire->to});
    } else if (const ApplySpec* apply = named(topology.applies, element)) {
        probed.applies.push_back({.name = element, .node = apply->node, .queue = apply->queue});
    }
    std::vector<Inflow> inflows;
    for (const Route& route : routesOf(probed)) {
        if (wire == nullptr || (!route.propagations.empty() && route.propagations.back() == element)) {
            inflows.push_back(from(*named(probed.captures, route.capture)));
            inflows.back().rules = rulesOn(probed, route);
        }
    }
    return inflows;
}

std::vector<TableOutline> outlinesOf(const DatabaseSummary& database) {
    std::vector<TableOutline> outlines;
    for (const TableSummary& table : database.tables) {
        if (table.object.owner.empty()) {
            outlines.push_back({table.name, table.columns, table.key});
        }
    }
    for (const SchemaObject& object : database.others) {
        if (object.type == ObjectType::VirtualTable) {
            outlines.push_back({.name = object.name, .isVirtual = true});
        }
    }
    return outlines;
}

std::vector<TableOutline> outlinesAfter(const std::vector<TableOutline>& tables, const ElementRules& rules,
                                        const std::string& origin) {
    std::vector<TableOutline> outcomes;
    for (const TableOutline& table : tables) {
        if (!table.isVirtual) {
            for (const auto operation : {RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete}) {
                addOutcomes(table, decidersOf(rules, origin, table.name, operation), outcomes);
            }
        } else if (passesWhole(rules, origin, table.name)) {
            outcomes.push_back(table);
        }
    }
    return outcomes;
}

} // namespace redoweave
