#pragma once

#include "engine/model/StoredRow.h"

namespace redoweave {

/// A change of this node's own to one row, in the shape of the incoming change that crosses it. A column that the
/// table did not have here is NotLogged.
struct UnseenChange {
    Scn scn = 0;
    StoredRow before;        ///< Empty for an insert.
    StoredRow after;         ///< Empty for a delete.
    std::string addedColumn; ///< One that it set, which this node has added and the origin lacks. Or empty.
};

/// The changes of this node's application that the origin of the transaction in hand had not applied when it committed
/// that. The two *cross* on their ways, and each node has to decide between them as the other does.
///
/// Each function may throw notices::awaitsCapture.
class UnseenChanges {
public:
    virtual ~UnseenChanges() = default;

    /// This node's stream, in which the SCNs count.
    [[nodiscard]] virtual StreamId stream() const = 0;
    /// The latest few to the row that an incoming change names, oldest first. None where no key identifies the row.
    virtual std::vector<UnseenChange> ofRow(const RowChange& incoming) = 0;
    /// Whether they gave another row the values that `row` has in these columns, and took them back.
    virtual bool tookBack(const TableShape& table, const std::vector<std::size_t>& columns, const Row& row) = 0;
};

} // namespace redoweave
