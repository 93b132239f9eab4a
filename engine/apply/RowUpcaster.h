#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Maps rows in a table's old shape through the alterations that the target has had since: local ones that were still
/// on their way to the origin, or the origin's own that have overtaken a queued error. Immutable.
class RowUpcaster {
public:
    enum class From { First, Last };

    /// Follows `alterations` from the first or the last one that began with this shape.
    RowUpcaster(const TableShape& old, const std::vector<SchemaChange>& alterations, From from = From::Last);

    /// False if no alteration began with the old shape, or the alterations drop a part of the key.
    [[nodiscard]] bool possible() const { return !m_sources.empty(); }
    /// The change in the new shape, which this object owns. Nothing for an update of dropped columns alone.
    [[nodiscard]] std::optional<RowChange> upcast(const RowChange& change) const;

private:
    TableShape m_shape;
    std::vector<std::size_t> m_sources; ///< For each column of m_shape, its index in the old shape.
};

} // namespace redoweave
