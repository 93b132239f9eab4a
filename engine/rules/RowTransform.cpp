#include "engine/rules/RowTransform.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Rules.h"

#include <algorithm>

namespace redoweave {
namespace {

/// A key's columns among the outputs, after any origin column. Empty where one of them is dropped.
std::vector<std::size_t> mapped(const std::vector<std::size_t>& columns, const TransformPlan& plan) {
    std::vector<std::size_t> outputs;
    for (const std::size_t column : columns) {
        const std::optional<std::size_t> output = plan.outputOf(column);
        if (!output) {
            return {};
        }
        outputs.push_back(*output);
    }
    if (!outputs.empty() && plan.originColumn()) {
        outputs.insert(outputs.begin(), *plan.originColumn());
    }
    return outputs;
}

TableShape shapeAfter(const TableShape& input, const TransformPlan& plan) {
    std::vector<std::string> names;
    TableTraits traits{{}, input.traits().owner, input.traits().originName, input.traits().partial};
    traits.schema = plan.schema;
    traits.sqliteVersion = input.traits().sqliteVersion;
    traits.ancestry = plan.ancestryAfter(input.traits().ancestry, input.columns());
    for (const TransformPlan::Output& output : plan.outputs) {
        names.push_back(output.operand.name);
        traits.comparisons.push_back(output.operand.comparison);
        if (input.isNative()) {
            traits.forms.push_back(output.source ? input.traits().forms[*output.source] : ValueForm::Plain);
        }
    }
    if (traits.originName.empty() && plan.table != input.name()) {
        traits.originName = input.name();
    }
    std::vector<std::vector<std::size_t>> uniques;
    for (const std::vector<std::size_t>& unique : input.uniques()) {
        if (std::vector<std::size_t> columns = mapped(unique, plan); !columns.empty()) {
            uniques.push_back(std::move(columns));
        }
    }
    std::vector<std::size_t> key = mapped(input.key(), plan);
    const bool hasRowids = input.hasRowids() || key.empty();
    return {plan.table, std::move(names), std::move(key), std::move(uniques), hasRowids, std::move(traits)};
}

} // namespace

RowTransform::Computed::Computed(Evaluator& evaluator, const std::string& table,
                                 const TransformPlan::Computation& computation)
    : expression(evaluator, computation.expression, Expression::Scope::Bare, table, computation.operands),
      affinity(computation.affinity) {}

RowTransform::RowTransform(Evaluator& evaluator, const TableShape& input, const std::vector<TransformStep>& steps)
    : m_table(input.name()), m_inputNames(input.columns()) {
    const TransformPlan plan(input, operandsOf(input), steps);
    m_shape = shapeAfter(input, plan);
    m_mixesOrigins = plan.originColumn().has_value();
    m_losesKey = m_shape.key().empty() && !input.key().empty();
    m_slots = mapEach(plan.outputs, [](const TransformPlan::Output& output) { return output.operand.slot; });
    for (std::size_t i = 0; i < input.columns().size(); ++i) {
        m_sources.push_back({i});
    }
    m_varies.resize(m_sources.size());
    for (const TransformPlan::Computation& computation : plan.computations) {
        const Expression& expression = m_computed.emplace_back(evaluator, m_table, computation).expression;
        m_sources.emplace_back();
        m_varies.push_back(expression.varies());
        for (const std::size_t slot : expression.slotsUsed()) {
            m_sources.back().insert(m_sources[slot].begin(), m_sources[slot].end());
            m_varies.back() = m_varies.back() || m_varies[slot];
        }
    }
    if (const auto* column = firstWhere(m_shape.key(), [this](std::size_t each) { return varies(each); })) {
        throw Error(notices::keyVaries(m_table, m_shape.columns()[*column]));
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
        const std::vector<std::size_t>& used = computed.expression.slotsUsed();
        const bool known = !computed.expression.varies() &&
                           std::ranges::all_of(used, [&](std::size_t slot) { return m_work[slot].known(); });
        m_work.push_back(known ? computed.expression.valueFor(m_work, computed.oldBytes, computed.affinity)
                               : Value{ValueType::NotLogged});
    }
    gather(result);
    // What finds the row at the target: its key, or all that is left of a row that lost it.
    const auto require = [&](std::size_t output) {
        if (const auto* source = firstWhere(sourcesOf(output), [&](std::size_t i) { return !before[i].known(); })) {
            throw Error(notices::valueNotLogged(m_table, m_inputNames[*source]));
        }
    };
    std::for_each(m_shape.key().begin(), m_shape.key().end(), require);
    for (std::size_t i = 0; m_losesKey && i < result.size(); ++i) {
        require(i);
    }
}

void RowTransform::newRow(const Row& before, const Row& after, Row& result) {
    m_work = after;
    const auto unknown = [&](std::size_t slot) { return !m_work[slot].known(); };
    const auto unchanged = [&](std::size_t source) {
        return !after[source].known() || (!before.empty() && before[source] == after[source]);
    };
    for (Computed& computed : m_computed) {
        const std::vector<std::size_t>& used = computed.expression.slotsUsed();
        const std::set<std::size_t>& sources = m_sources[m_work.size()];
        const bool asBefore = std::ranges::any_of(used, unknown) && std::ranges::all_of(sources, unchanged);
        m_work.push_back(asBefore ? Value{ValueType::Unchanged}
                                  : computed.expression.valueFor(m_work, computed.newBytes, computed.affinity));
    }
    gather(result);
}

} // namespace redoweave
