#pragma once

#include "engine/model/StoredRow.h"
#include "engine/support/Notice.h"

#include <functional>

namespace redoweave {

/// Writes one origin's rows to one table of a target, as conflict resolution needs it of any database.
class RowWriter {
public:
    /// Told of a row that still does not fit, whether an update moved it, and how to try again. Returns whether it has
    /// dealt with it.
    using Arbiter = std::function<bool(const Row& row, bool moved, const std::function<bool()>& place)>;

    virtual ~RowWriter() = default;

    /// Each returns why the change does not fit, if it does not. write() sets a row aside that a unique index objects
    /// to.
    virtual std::optional<Notice> write(const RowChange& change) = 0;
    virtual std::optional<Notice> copy(const Row& row) = 0;
    /// With `lenient`, rows that still do not fit are left out. `arbiter` may be null.
    virtual std::optional<Notice> placeRowsSetAside(bool lenient, const Arbiter& arbiter) = 0;
    [[nodiscard]] virtual bool hasRowsSetAside() const = 0;

    /// Returns false, having changed nothing, where a unique index objects.
    virtual bool insert(const Row& row) = 0;
    /// The target's row with this row's key. Empty where there is none, or no key.
    virtual StoredRow rowWithKey(const Row& row) = 0;
    /// The target's rows that hold one of this row's unique values.
    virtual std::vector<StoredRow> rowsClashingWith(const Row& row) = 0;
    /// Nothing where no row has that key.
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
