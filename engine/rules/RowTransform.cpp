#include "engine/rules/RowTransform.h"

#include "engine/support/Error.h"
#include "engine/support/notices/Rules.h"

#include <algorithm>

namespace redoweave {
namespace {

/// Empty where one of the columns is gone.
std::vector<std::size_t> mapped(const std::vector<std::size_t>& columns, const Reshaping& reshaping) {
    std::vector<std::size_t> outputs;
    for (const std::size_t column : columns) {
        const std::optional<std::size_t> output = reshaping.outputOf(column);
        if (!output) {
            return {};
        }
        outputs.push_back(*output);
    }
    if (!outputs.empty() && reshaping.leader()) {
        outputs.insert(outputs.begin(), *reshaping.leader());
    }
    return outputs;
}

TableShape shapeAfter(const TableShape& input, const Reshaping& reshaping) {
    std::vector<std::string> names;
    TableTraits traits{{}, input.traits().owner, input.traits().originName};
    for (const Reshaping::Output& output : reshaping.outputs) {
        names.push_back(output.operand.name);
        traits.comparisons.push_back(output.operand.comparison);
    }
    if (traits.originName.empty() && reshaping.table != input.name()) {
        traits.originName = input.name();
    }
    std::vector<std::vector<std::size_t>> uniques;
    for (const std::vector<std::size_t>& unique : input.uniques()) {
        if (std::vector<std::size_t> columns = mapped(unique, reshaping); !columns.empty()) {
            uniques.push_back(std::move(columns));
        }
    }
    std::vector<std::size_t> key = mapped(input.key(), reshaping);
    const bool hasRowids = input.hasRowids() || key.empty();
    return {reshaping.table, std::move(names), std::move(key), std::move(uniques), hasRowids, std::move(traits)};
}

} // namespace

RowTransform::Computed::Computed(Evaluator& evaluator, const std::string& table,
                                 const Reshaping::Computation& computation)
    : expression(evaluator, computation.expression, Expression::Scope::Bare, table, computation.operands),
      slotsUsed(expression.slotsUsed()) {}

RowTransform::RowTransform(Evaluator& evaluator, const TableShape& input, const std::vector<Step>& steps)
    : m_table(input.name()) {
    const Reshaping reshaping(input.name(), operandsOf(input), steps);
    m_shape = shapeAfter(input, reshaping);
    m_losesKey = m_shape.key().empty() && !input.key().empty();
    for (const Reshaping::Output& output : reshaping.outputs) {
        m_slots.push_back(output.operand.slot);
    }
    for (const Reshaping::Computation& computation : reshaping.computations) {
        m_computed.emplace_back(evaluator, m_table, computation);
    }
}

void RowTransform::gather(Row& result) const {
    result.resize(m_slots.size());
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        result[i] = m_work[m_slots[i]];
    }
}

void RowTransform::oldRow(const Row& before, Row& result) {
    m_work = before;
    for (Computed& computed : m_computed) {
        const bool known =
            !computed.expression.varies() && std::all_of(computed.slotsUsed.begin(), computed.slotsUsed.end(),
                                                         [&](std::size_t slot) { return m_work[slot].known(); });
        m_work.push_back(known ? computed.expression.valueFor(m_work, computed.oldBytes) : Value{ValueType::NotLogged});
    }
    gather(result);
    for (std::size_t i = 0; m_losesKey && i < result.size(); ++i) {
        if (m_slots[i] < before.size() && !result[i].known()) {
            throw Error(notices::valueNotLogged(m_table, m_shape.columns()[i]));
        }
    }
}

void RowTransform::newRow(const Row& before, const Row& after, Row& result) {
    m_work = after;
    const auto unknown = [&](std::size_t slot) { return !m_work[slot].known(); };
    const auto unchanged = [&](std::size_t slot) {
        return unknown(slot) || (slot < before.size() && before[slot] == after[slot]);
    };
    for (Computed& computed : m_computed) {
        const std::vector<std::size_t>& used = computed.slotsUsed;
        const bool asBefore =
            std::any_of(used.begin(), used.end(), unknown) && std::all_of(used.begin(), used.end(), unchanged);
        m_work.push_back(asBefore ? Value{ValueType::Unchanged}
                                  : computed.expression.valueFor(m_work, computed.newBytes));
    }
    gather(result);
}

} // namespace redoweave
