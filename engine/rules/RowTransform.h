#pragma once

#include "engine/rules/TransformPlan.h"

#include <deque>

namespace redoweave {

/// A rule's transformation steps, compiled for the rows of one table. The evaluator must outlive it, and sets its
/// thread.
class RowTransform {
public:
    /// Throws Error where a step does not fit the table, or would make a key column vary.
    RowTransform(Evaluator& evaluator, const TableShape& input, const std::vector<TransformStep>& steps);

    [[nodiscard]] const TableShape& shape() const { return m_shape; }
    /// Whether the steps add an origin column, so that rows of several origins can share a table.
    [[nodiscard]] bool mixesOrigins() const { return m_mixesOrigins; }
    /// The input columns that an output column is computed or copied from.
    [[nodiscard]] const std::set<std::size_t>& sourcesOf(std::size_t output) const {
        return m_sources[m_slots[output]];
    }
    /// Whether an output column can come out differently for the same row.
    [[nodiscard]] bool varies(std::size_t output) const { return m_varies[m_slots[output]]; }

    /// Transforms an old row. The result's bytes last until the next call. An old value that cannot be computed again
    /// is NotLogged. Throws Error where a value that the target needs is not known.
    void oldRow(const Row& before, Row& result);
    /// Likewise for a new row. `before` is the untransformed old row of an update, and otherwise empty.
    void newRow(const Row& before, const Row& after, Row& result);

private:
    struct Computed {
        Computed(Evaluator& evaluator, const std::string& table, const TransformPlan::Computation& computation);

        Expression expression;
        Affinity affinity;
        std::string oldBytes;
        std::string newBytes;
    };

    void gather(Row& result) const;

    std::string m_table;
    std::vector<std::string> m_inputNames;
    TableShape m_shape;
    bool m_losesKey = false;
    bool m_mixesOrigins = false;
    std::vector<std::size_t> m_slots;             ///< Of each output column.
    std::vector<std::set<std::size_t>> m_sources; ///< Of each slot.
    std::vector<bool> m_varies;                   ///< Of each slot.
    std::deque<Computed> m_computed;
    Row m_work;
};

} // namespace redoweave
