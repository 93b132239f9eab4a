#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Carries rows that an origin sent in a table's old shape over this node's own alterations of that table, which were
/// still on their way to the origin.
class Refitting {
public:
    /// Follows `alterations` from the last one that began with this shape.
    Refitting(const TableShape& old, const std::vector<SchemaChange>& alterations);

    /// False where none did, or they drop a part of the key.
    [[nodiscard]] bool possible() const { return !m_sources.empty(); }
    /// Nothing for an update of dropped columns alone.
    [[nodiscard]] std::optional<RowChange> refitted(const RowChange& change) const;

private:
    TableShape m_shape;
    std::vector<std::size_t> m_sources; ///< For each of its columns, the old one.
};

} // namespace redoweave
