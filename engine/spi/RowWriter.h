#pragma once

#include "engine/base/Notice.h"
#include "engine/model/StoredRow.h"

#include <functional>

namespace redoweave {

/// The row operations on one table of a target that ConflictResolver needs, for one origin. Each back end implements
/// them. They need the target's open transaction, and run on the target's thread.
class RowWriter {
public:
    /// Called for a row that was set aside and still collides. `moved` says that it comes from an update, and `place`
    /// tries the insert again. Returns whether the collision has been resolved.
    using CollisionHandler = std::function<bool(const Row& row, bool moved, const std::function<bool()>& place)>;

    virtual ~RowWriter() = default;

    /// write() and copy() return why the row does not fit, if it does not. write() *sets aside* a row that violates a
    /// unique index, since a later change of the transaction may free the value.
    virtual std::optional<Notice> write(const RowChange& change) = 0;
    virtual std::optional<Notice> copy(const Row& row) = 0;
    /// Inserts the rows set aside. With `lenient`, those that still do not fit are left out. `onCollision` may be null.
    virtual std::optional<Notice> placeRowsSetAside(bool lenient, const CollisionHandler& onCollision) = 0;
    [[nodiscard]] virtual bool hasRowsSetAside() const = 0;

    /// Returns false, having changed nothing, if the row violates a unique index.
    virtual bool insert(const Row& row) = 0;
    /// The target's row with this row's key. Empty where there is none, or no key.
    virtual StoredRow rowWithKey(const Row& row) = 0;
    /// The target's rows that hold one of this row's unique values.
    virtual std::vector<StoredRow> rowsClashingWith(const Row& row) = 0;
    /// Whether the target's row with this key equals `row`. Absent if there is no such row.
    virtual std::optional<bool> equalsRowWithKey(const Row& row) = 0;

    [[nodiscard]] virtual const TableShape& shape() const = 0;
    /// The substitute key, or else the origin's.
    [[nodiscard]] virtual const std::vector<std::size_t>& key() const = 0;

    /// The columns of each unique index by which rowsClashingWith() finds rows.
    [[nodiscard]] virtual std::vector<std::vector<std::size_t>> uniqueColumns() const { return shape().uniques(); }

    [[nodiscard]] const std::string& table() const { return shape().name(); }
    [[nodiscard]] bool haveSameKey(const Row& left, const Row& right) const;
    /// As Target::currentRow().
    StoredRow rowMetBy(const RowChange& change);
    /// Names a row in a message.
    [[nodiscard]] std::string describe(const Row& row) const;
};

} // namespace redoweave
