#pragma once

#include "engine/base/Notice.h"
#include "engine/model/StoredRow.h"

#include <functional>

namespace redoweave {

/// How strictly an LCR has to fit the target.
enum class WriteMode {
    Change,  ///< A misfit is a conflict. An update by key compares only the columns that it changes.
    Lenient, ///< Skipped if it does not fit, because a copy of its table follows.
    Copy,    ///< Part of a copy. What the target has already is skipped.
    Replace, ///< A copy that first empties its table.
    Merge,   ///< A change, but an insert is skipped where an equal row is there already.
    Sparse,  ///< A change whose row may have yet to be copied. No handler resolves its absence, except on a cycle.
};

inline bool isCopy(WriteMode mode) {
    return mode == WriteMode::Copy || mode == WriteMode::Replace;
}

/// Reads and writes one origin's rows in one table of a target. A row that does not fit is reported as a value, and the
/// apply's ConflictResolver decides what follows. Needs the target's open transaction, and runs on the target's thread.
class RowWriter {
public:
    /// A row that was set aside, and still violates a unique index.
    struct Collision {
        StoredRow row;
        bool moved = false;          ///< The row comes from an update.
        std::function<bool()> place; ///< Tries the row again, as insert() does. Valid until the next placeRows().
    };

    /// What offer() has done with a change.
    enum class Offer {
        Gathered, ///< It is part of a set.
        Single,   ///< The caller must write it by itself, and then call finishRow(). The table is ready for that.
        Stale,    ///< The table has been altered to make room. Destroy all writers, and offer the change to a new one.
        Refused,  ///< The database has refused a set, as in Target::writeSets().
    };

    virtual ~RowWriter() = default;

    /// The first call for each incoming change. `mayGather` allows a set. `unsettled` says that some writer of the
    /// target has work left.
    virtual Offer offer(const RowChange& /*change*/, WriteMode /*mode*/, bool /*mayGather*/, bool /*unsettled*/) {
        return Offer::Single;
    }
    /// Whether a change of the `incoming` shape has to be given shape() before it is written.
    [[nodiscard]] virtual bool reshapes(const TableShape& incoming) const = 0;
    /// Completes a single change that has left no conflict. `resolved` says that a handler decided it.
    virtual std::optional<Notice> finishRow(const RowChange& /*change*/, WriteMode /*mode*/, bool /*resolved*/) {
        return std::nullopt;
    }

    /// write() and copy() return why the row does not fit, if it does not. write() *sets aside* a row that violates a
    /// unique index, since a later change of the transaction may free the value.
    virtual std::optional<Notice> write(const RowChange& change) = 0;
    virtual std::optional<Notice> copy(const Row& row) = 0;
    /// Begins a round of placing the rows that have been set aside so far. Returns false if there are none.
    virtual bool takeRowsSetAside() = 0;
    /// Inserts the round's rows in order, and stops at one that collides. The next call goes on after that row.
    virtual std::optional<Collision> placeRows() = 0;
    /// Does the work that is left once all writers have placed their rows.
    virtual std::optional<Notice> settle() { return std::nullopt; }
    /// Whether takeRowsSetAside() and settle() are due before the origin's transaction ends.
    [[nodiscard]] virtual bool hasWorkLeft() const = 0;
    /// Drops temporary objects. Call it before each commit, and before destroying a writer that has been in use.
    virtual void finish() {}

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
    /// The row that a change would meet, in its table's shape. Empty where there is none.
    StoredRow rowMetBy(const RowChange& change);
    /// Inserts a copied row, unless an equal one has its key. With `lookFirst`, no failed insert has to reveal that
    /// one.
    std::optional<Notice> insertUnlessThere(const Row& row, bool lookFirst);
    /// Names a row in a message.
    [[nodiscard]] std::string describe(const Row& row) const;
};

} // namespace redoweave
