#include "engine/rules/TransformPlan.h"

#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Rules.h"

#include <algorithm>

namespace redoweave {
namespace {

using Kind = TransformStep::Kind;

/// Whether a step that drops, keeps or sets columns matches this column. A hidden column stays hidden under later
/// names.
bool names(const TransformStep& step, const TransformPlan::Output& output) {
    std::vector<std::string> all = output.operand.formerNames;
    all.push_back(output.operand.name);
    return std::ranges::any_of(all, [&](const std::string& name) {
        // Wildcards match only the oldest name here, so that a rename cannot make a pattern keep a column.
        const bool exactly = step.kind == Kind::KeepColumns && &name != all.data();
        return std::ranges::any_of(step.names, [&](const std::string& pattern) {
            return exactly ? sql::sameName(name, pattern) : sql::fits(name, pattern);
        });
    });
}

/// The column that has this name, or else one that had it.
TransformPlan::Output* columnKnownAs(std::vector<TransformPlan::Output>& outputs, const std::string& name) {
    auto* found = firstWhere(outputs, [&](const auto& output) { return sql::sameName(output.operand.name, name); });
    const auto hadIt = [&](const auto& output) { return sql::isAmong(name, output.operand.formerNames); };
    return found != nullptr ? found : firstWhere(outputs, hadIt);
}

void requireFree(const TransformPlan& plan, const std::string& name) {
    if (std::ranges::any_of(plan.outputs, [&](const auto& each) { return sql::sameName(each.operand.name, name); })) {
        throw Error(notices::columnTwice(plan.table, name));
    }
}

void take(TransformPlan& plan, const TransformStep& step, std::size_t inputCount) {
    std::vector<TransformPlan::Output>& outputs = plan.outputs;
    const std::vector<Operand> operands = mapEach(outputs, &TransformPlan::Output::operand);
    const auto compute = [&](Affinity affinity) {
        plan.computations.push_back({step.value.empty() ? "NULL" : step.value, operands, affinity});
        return inputCount + plan.computations.size() - 1;
    };

    if (step.kind == Kind::KeepColumns || step.kind == Kind::DropColumn) {
        std::erase_if(outputs,
                      [&](const auto& output) { return names(step, output) == (step.kind == Kind::DropColumn); });
    } else if (step.kind == Kind::AddColumn && !step.names.empty()) {
        requireFree(plan, step.names.front());
        const Affinity affinity = sql::affinityOf(step.type, true);
        outputs.push_back({{step.names.front(), compute(affinity), {affinity}}, std::nullopt, &step, true});
    }
    for (TransformPlan::Output& output : outputs) {
        if (step.kind == Kind::SetColumn && names(step, output)) {
            output.operand.slot = compute(output.operand.comparison.affinity);
            output.computed = true;
        }
    }
    if (TransformPlan::Output* output = step.kind == Kind::RenameColumn && step.names.size() == 2
                                            ? columnKnownAs(outputs, step.names[0])
                                            : nullptr) {
        output->operand.name.clear();
        requireFree(plan, step.names[1]);
        output->operand.name = step.names[1];
        output->operand.formerNames.clear(); // Later rules know the column only by the step's name.
    }
}

} // namespace

TransformPlan::TransformPlan(const TableName& name, const std::vector<Operand>& inputs,
                             const std::vector<TransformStep>& steps)
    : table(name.name) {
    for (const Operand& input : inputs) {
        outputs.push_back({input, outputs.size()});
    }
    for (const TransformStep& step : steps) {
        take(*this, step, inputs.size());
    }
    if (outputs.empty()) {
        throw Error(notices::noColumnLeft(name.name));
    }
    const TableName renamed = name.after(steps);
    table = renamed.name;
    schema = renamed.schema;
}

std::optional<std::size_t> TransformPlan::outputOf(std::size_t input) const {
    return indexWhere(outputs, [&](const Output& output) { return output.source == input; });
}

Ancestry TransformPlan::ancestryAfter(const Ancestry& before, const std::vector<std::string>& inputNames) const {
    Ancestry after{before.formerNames};
    if (const auto dropped = before.formerColumns.find(""); dropped != before.formerColumns.end()) {
        after.formerColumns.insert(*dropped);
    }
    for (const Output& output : outputs) {
        if (!output.operand.formerNames.empty()) {
            after.formerColumns[output.operand.name] = output.operand.formerNames;
        }
    }
    for (Borrowing borrowing : before.borrowings) {
        if (borrowing.kind == Borrowing::Kind::Values) {
            const std::optional<std::size_t> input = sql::indexIn(inputNames, borrowing.borrower);
            const std::optional<std::size_t> output = input ? outputOf(*input) : std::nullopt;
            if (!output) {
                continue;
            }
            borrowing.borrower = outputs[*output].operand.name;
        }
        after.borrowings.push_back(std::move(borrowing));
    }
    return after;
}

std::optional<std::size_t> TransformPlan::originColumn() const {
    const bool led = outputs.back().addedBy != nullptr && outputs.back().addedBy->leadsKeys;
    return led ? std::optional(outputs.size() - 1) : std::nullopt;
}

std::optional<std::string> exposedNameOf(const TableName& table, const Operand& column,
                                         const std::vector<TransformStep>& steps) {
    try {
        const TransformPlan plan(table, {column}, steps);
        const std::optional<std::size_t> output = plan.outputOf(0);
        return output && !plan.outputs[*output].computed ? std::optional(plan.outputs[*output].operand.name)
                                                         : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // The steps leave no column.
    }
}

} // namespace redoweave
