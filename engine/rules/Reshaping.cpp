#include "engine/rules/Reshaping.h"

#include "engine/support/Error.h"
#include "engine/support/SqlText.h"
#include "engine/support/notices/Rules.h"

#include <algorithm>

namespace redoweave {
namespace {

using Kind = Step::Kind;

bool names(const Step& step, const Reshaping::Output& output) {
    return std::any_of(step.names.begin(), step.names.end(),
                       [&](const std::string& name) { return sql::fits(output.operand.name, name); });
}

void requireFree(const Reshaping& reshaping, const std::string& name) {
    for (const Reshaping::Output& output : reshaping.outputs) {
        if (sql::sameName(output.operand.name, name)) {
            throw Error(notices::columnTwice(reshaping.table, name));
        }
    }
}

void take(Reshaping& reshaping, const Step& step, std::size_t inputCount) {
    std::vector<Reshaping::Output>& outputs = reshaping.outputs;
    std::vector<Operand> operands;
    std::transform(outputs.begin(), outputs.end(), std::back_inserter(operands),
                   [](const auto& output) { return output.operand; });
    const auto compute = [&](Affinity affinity) {
        reshaping.computations.push_back({step.value.empty() ? "NULL" : step.value, operands, affinity});
        return inputCount + reshaping.computations.size() - 1;
    };

    if (step.kind == Kind::KeepColumns || step.kind == Kind::DropColumn) {
        std::erase_if(outputs,
                      [&](const auto& output) { return names(step, output) == (step.kind == Kind::DropColumn); });
    } else if (step.kind == Kind::AddColumn && !step.names.empty()) {
        requireFree(reshaping, step.names.front());
        const Affinity affinity = sql::affinityOf(step.type, true);
        outputs.push_back({{step.names.front(), compute(affinity), {affinity}}, std::nullopt, &step, true});
    }
    for (Reshaping::Output& output : outputs) {
        if (step.kind == Kind::SetColumn && names(step, output)) {
            output.operand.slot = compute(output.operand.comparison.affinity);
            output.computed = true;
        } else if (step.kind == Kind::RenameColumn && step.names.size() == 2 &&
                   sql::sameName(output.operand.name, step.names[0])) {
            output.operand.name.clear();
            requireFree(reshaping, step.names[1]);
            output.operand.name = step.names[1];
        }
    }
}

} // namespace

Reshaping::Reshaping(const TableName& name, const std::vector<Operand>& inputs, const std::vector<Step>& steps)
    : table(name.name) {
    for (const Operand& input : inputs) {
        outputs.push_back({input, outputs.size()});
    }
    for (const Step& step : steps) {
        take(*this, step, inputs.size());
    }
    if (outputs.empty()) {
        throw Error(notices::noColumnLeft(name.name));
    }
    const TableName renamed = name.after(steps);
    table = renamed.name;
    schema = renamed.schema;
}

std::optional<std::size_t> Reshaping::outputOf(std::size_t input) const {
    const auto found =
        std::find_if(outputs.begin(), outputs.end(), [&](const Output& output) { return output.source == input; });
    return found == outputs.end() ? std::nullopt : std::optional<std::size_t>(found - outputs.begin());
}

std::optional<std::size_t> Reshaping::leader() const {
    const bool led = outputs.back().addedBy != nullptr && outputs.back().addedBy->leadsKeys;
    return led ? std::optional(outputs.size() - 1) : std::nullopt;
}

} // namespace redoweave
