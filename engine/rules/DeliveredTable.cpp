#include "engine/rules/DeliveredTable.h"

#include "engine/base/SqlText.h"
#include "engine/rules/TransformPlan.h"

#include <algorithm>

namespace redoweave {
namespace {

std::vector<Operand> operandsOf(const DeliveredTable& delivery) {
    std::size_t slot = 0;
    return mapEach(keysOf(delivery.columns), [&](const std::string& name) {
        return Operand{name, slot++, {}, delivery.table.ancestry.formerNamesOf(name)};
    });
}

/// A rule for many tables does not match one that lacks the columns of its conditions.
bool canMatch(const Rule& rule, const std::vector<Operand>& columns) {
    const std::string conditions = rule.when + " " + rule.subset;
    return (rule.when.empty() && rule.subset.empty()) || namesOneTable(rule) ||
           std::ranges::any_of(columns, [&](const Operand& column) {
               return sql::mentions(conditions, column.name) ||
                      std::ranges::any_of(column.formerNames,
                                          [&](const std::string& name) { return sql::mentions(conditions, name); });
           });
}

/// Throws Error where the steps cannot be applied to the table.
DeliveredTable transformed(const DeliveredTable& input, const std::vector<TransformStep>& steps) {
    const std::vector<Operand> operands = operandsOf(input);
    const TransformPlan plan(input.table, operands, steps);
    DeliveredTable output{input.table.after(steps), {}, input.conditions};
    output.table.ancestry = plan.ancestryAfter(input.table.ancestry, {});
    for (const TransformPlan::Output& each : plan.outputs) {
        DeliveredTable::Column column =
            each.source ? input.columns.at(operands[*each.source].name) : DeliveredTable::Column();
        if (each.computed) {
            column.recipe += plan.computations.at(each.operand.slot - operands.size()).expression + ";";
        }
        output.columns[each.operand.name] = std::move(column);
    }
    return output;
}

void pass(const ElementRules& rules, const std::string& origin, DeliveredTable input,
          std::vector<DeliveredTable>& outputs) {
    const std::vector<Operand> columns = operandsOf(input);
    const Deciders deciders = decidersOf(rules, origin, input.table, RuleOperation::Insert, std::nullopt,
                                         [&](const Rule& rule) { return canMatch(rule, columns); });
    for (const Rule* rule : deciders.narrowing) {
        if (!rule->when.empty()) {
            input.conditions.insert("NOT " + rule->when);
        }
    }
    for (const Rule* rule : deciders.admitting) {
        try {
            DeliveredTable output = transformed(input, rule->transform);
            output.conditions.insert({rule->when, rule->subset});
            output.conditions.erase("");
            outputs.push_back(std::move(output));
        } catch (const Error&) {
            continue; // No row passes steps that cannot be taken.
        }
    }
}

} // namespace

std::vector<DeliveredTable> deliveriesOf(const std::vector<ElementRules>& route, const std::string& origin,
                                         const SchemaObject& table) {
    std::vector<DeliveredTable> deliveries{{table}};
    if (table.type == ObjectType::VirtualTable) {
        const bool passes = std::ranges::all_of(
            route, [&](const ElementRules& rules) { return passesWhole(rules, origin, table.name); });
        return passes ? deliveries : std::vector<DeliveredTable>();
    }
    for (const Column& column : table.columns) {
        deliveries.front().columns[column.name] = {column.name};
    }
    for (const ElementRules& rules : route) {
        std::vector<DeliveredTable> outputs;
        for (const DeliveredTable& input : deliveries) {
            pass(rules, origin, input, outputs);
        }
        deliveries = std::move(outputs);
    }
    return deliveries;
}

} // namespace redoweave
