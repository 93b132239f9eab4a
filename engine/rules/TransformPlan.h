#pragma once

#include "engine/rules/Expression.h"
#include "engine/rules/TableName.h"
#include "engine/topology/Rule.h"

namespace redoweave {

/// The table name, columns and expressions that a rule's steps produce from a table's columns. A step on a column that
/// the table lacks does nothing, since one rule may serve many tables, and a table before and after a schema change.
struct TransformPlan {
    struct Output {
        Operand operand;
        std::optional<std::size_t> source; ///< The index among the inputs. Absent for an added column.
        const TransformStep* addedBy = nullptr;
        bool computed = false; ///< A step sets or adds the column.
    };
    /// One expression to evaluate for each row. The inputs have the first slots, and each computation takes the next.
    struct Computation {
        std::string expression;
        std::vector<Operand> operands;
        Affinity affinity = Affinity::Blob; ///< Of the column that gets the result.
    };

    /// `steps` must outlive the plan. Throws Error for a column name that comes twice, or where no column is left.
    TransformPlan(const TableName& name, const std::vector<Operand>& inputs, const std::vector<TransformStep>& steps);

    /// Which output an input became, if any.
    [[nodiscard]] std::optional<std::size_t> outputOf(std::size_t input) const;
    /// The table's ancestry, for the columns as they come out.
    [[nodiscard]] Ancestry ancestryAfter(const Ancestry& before, const std::vector<std::string>& inputNames) const;
    /// The index of the origin column among the outputs, if the steps add one.
    [[nodiscard]] std::optional<std::size_t> originColumn() const;

    std::string table;
    std::string schema;
    std::vector<Output> outputs;
    std::vector<Computation> computations;
};

/// The name under which a column's own values come out of the steps. Nothing where they drop or set it.
std::optional<std::string> exposedNameOf(const TableName& table, const Operand& column,
                                         const std::vector<TransformStep>& steps);

} // namespace redoweave
