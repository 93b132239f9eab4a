#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Carries rows in a table's old shape over alterations that the target has had since: this node's own, which were
/// still on their way to the origin, or the origin's that have overtaken a queued error.
class Refitting {
public:
    enum class From { First, Last };

    /// Follows `alterations` from the first or the last one that began with this shape.
    Refitting(const TableShape& old, const std::vector<SchemaChange>& alterations, From from = From::Last);

    /// False where none did, or they drop a part of the key.
    [[nodiscard]] bool possible() const { return !m_sources.empty(); }
    /// Nothing for an update of dropped columns alone.
    [[nodiscard]] std::optional<RowChange> refitted(const RowChange& change) const;

private:
    TableShape m_shape;
    std::vector<std::size_t> m_sources; ///< For each of its columns, the old one.
};

} // namespace redoweave
