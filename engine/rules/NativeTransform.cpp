#include "engine/rules/NativeTransform.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {
namespace {

using NativeKind = NativeObject::Kind;

/// Gives the columns in the server's SQL their new names.
class Rewriter {
public:
    struct Outcome {
        std::string text;
        bool lost = false;     ///< The text uses a column that a step drops.
        bool computed = false; ///< The text uses a column that a step sets.
    };

    Rewriter(const SchemaObject& object, const std::vector<TransformStep>& steps)
        : m_inputs(inputsOf(object)), m_plan(object, m_inputs, steps) {}

    [[nodiscard]] const TransformPlan& plan() const { return m_plan; }

    [[nodiscard]] Outcome rewrite(std::string_view text) const {
        Outcome outcome;
        const std::vector<std::string_view> tokens = sql::tokensOf(text);
        const char* done = text.data();
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const std::string_view token = tokens[i];
            outcome.text.append(done, token.data());
            done = token.data() + token.size();
            // SQLite takes an array's brackets for quotes.
            if (token.front() == '[') {
                const Outcome inner = rewrite(token.substr(1));
                outcome = {outcome.text + '[' + inner.text, outcome.lost || inner.lost,
                           outcome.computed || inner.computed};
                continue;
            }
            const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1] : "";
            const std::string_view last = i > 0 ? tokens[i - 1] : "";
            const bool other =
                token.front() == '\'' || next == "(" || next == "." || last == ":" || last == "." || last == "COLLATE";
            const auto* input = firstWhere(
                m_inputs, [&](const Operand& column) { return !other && column.name == sql::unquoted(token); });
            const std::optional<std::size_t> output = input != nullptr ? m_plan.outputOf(input->slot) : std::nullopt;
            const TransformPlan::Output* column = output ? &m_plan.outputs[*output] : nullptr;
            outcome.lost = outcome.lost || (input != nullptr && column == nullptr);
            outcome.computed = outcome.computed || (column != nullptr && column->computed);
            outcome.text += column != nullptr && column->operand.name != input->name ? sql::quoted(column->operand.name)
                                                                                     : std::string(token);
        }
        outcome.text.append(done, text.data() + text.size());
        return outcome;
    }

private:
    static std::vector<Operand> inputsOf(const SchemaObject& object) {
        std::vector<Operand> inputs = operandsOf(object);
        for (const GeneratedColumn& column : object.native->generated) {
            inputs.push_back({column.name, inputs.size()});
        }
        return inputs;
    }

    std::vector<Operand> m_inputs;
    TransformPlan m_plan;
};

} // namespace

std::optional<NativeObject> transformedNative(const SchemaObject& object, const std::vector<TransformStep>& steps) {
    const Rewriter rewriter(object, steps);
    const TransformPlan& plan = rewriter.plan();
    NativeObject native = *object.native;
    native.generated.clear();
    std::vector<std::string> lost;
    for (std::size_t i = 0; i < object.native->generated.size(); ++i) {
        GeneratedColumn column = object.native->generated[i];
        const std::optional<std::size_t> output = plan.outputOf(object.columns.size() + i);
        const Rewriter::Outcome formula = rewriter.rewrite(column.native.defaultSql);
        if (output && !plan.outputs[*output].computed && !formula.lost) {
            column.name = plan.outputs[*output].operand.name;
            column.native.defaultSql = formula.text;
            native.generated.push_back(std::move(column));
        } else {
            lost.push_back(column.name);
        }
    }

    const Rewriter::Outcome definition = rewriter.rewrite(native.definition);
    if (native.kind == NativeKind::Table) {
        bool intact = plan.table == object.table && !plan.originColumn() && !definition.lost && !definition.computed;
        for (Partition& partition : native.partitions) {
            const Rewriter::Outcome own = rewriter.rewrite(partition.partitioning);
            intact = intact && !own.lost && !own.computed;
            partition.partitioning = own.text;
        }
        native.definition = intact ? definition.text : "";
        native.partitions.resize(intact ? native.partitions.size() : 0);
        return native;
    }
    const bool constraint = native.kind == NativeKind::Constraint;
    if (definition.lost || (constraint && definition.computed) ||
        (plan.originColumn() && native.definition.starts_with("EXCLUDE")) ||
        std::ranges::any_of(lost, [&](const std::string& name) { return sql::mentions(native.definition, name); })) {
        return std::nullopt;
    }
    native.kind = definition.computed ? NativeKind::Index : native.kind;
    native.definition = definition.text;
    if (plan.originColumn() && native.kind != NativeKind::Index && !native.definition.starts_with("CHECK")) {
        native.definition.insert(native.definition.find('(') + 1, sql::quoted(plan.outputs.back().operand.name) + ", ");
    }
    return native;
}

} // namespace redoweave
