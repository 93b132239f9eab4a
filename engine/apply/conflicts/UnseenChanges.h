#pragma once

#include "engine/model/StoredRow.h"

namespace redoweave {

/// A local change to one row, in the shape of the incoming change that crosses it. A column that the table did not have
/// here is NotLogged.
struct UnseenChange {
    Scn scn = 0;
    StoredRow before;        ///< Empty for an insert.
    StoredRow after;         ///< Empty for a delete.
    std::string addedColumn; ///< A column that the change set, which was added here and the origin lacks. Or empty.
};

/// The local application's changes that the origin had not applied when it committed the current incoming transaction.
/// Such concurrent changes *cross*, and both nodes must decide between them alike. Used by the target's thread, in its
/// open transaction. Each function may wait for the local capture. If that wait runs out, the answer is incomplete and
/// the transaction is redone: see ChangeExecutor::awaitedCapture().
class UnseenChanges {
public:
    virtual ~UnseenChanges() = default;

    /// This node's stream, in which the SCNs count.
    [[nodiscard]] virtual StreamId stream() const = 0;
    /// The latest few changes to the row that `incoming` names, oldest first. Empty if no key identifies the row.
    virtual std::vector<UnseenChange> ofRow(const RowChange& incoming) = 0;
    /// Whether the changes gave another row the values that `row` has in these unique columns, and then released them.
    virtual bool heldAndReleased(const TableShape& table, const std::vector<std::size_t>& columns, const Row& row) = 0;
};

} // namespace redoweave
