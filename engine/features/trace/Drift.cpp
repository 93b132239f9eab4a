#include "engine/features/trace/Drift.h"

#include "engine/base/Sqlite.h"

namespace redoweave {
namespace {

/// Whether the new values that both changes know are equal.
bool agree(const RowChange& left, const RowChange& right) {
    for (std::size_t i = 0; i < left.after.size(); ++i) {
        const std::optional<std::size_t> other = sql::indexIn(right.table->columns(), left.table->columns()[i]);
        if (other && left.after[i].known() && right.after[*other].known() && left.after[i] != right.after[*other]) {
            return false;
        }
    }
    return true;
}

/// The row that `last` left, in the columns of `present` where those have the same names.
Row lastRowAs(const RowChange& present, const RowChange& last) {
    Row row = present.after;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (const auto other = sql::indexIn(last.table->columns(), present.table->columns()[i]);
            other && last.after[*other].known()) {
            row[i] = last.after[*other];
        }
    }
    return row;
}

} // namespace

std::optional<RowEvent> changeSince(const RowEvent& kept, const RowPage& source, RowMatcher matcher,
                                    const std::function<RowEvent(const RowEvent&)>& captured) {
    if (!source.hasTable || source.chunks.size() > 1) {
        return std::nullopt;
    }
    const RowChange& last = kept.changes().front();
    const bool stays = !last.after.empty() && matcher.matches({.table = last.table, .after = last.after});
    if (source.chunks.empty()) {
        // The capture's rules know the table only by its name at the origin.
        return stays && last.table->traits().originName.empty() && !matcher.asksForComputed(*last.table)
                   ? std::optional(RowEvent(RowChange{Operation::Delete, last.table, 0, last.after}))
                   : std::nullopt;
    }
    RowEvent insert = RowEvent::ofHex(source.chunks.front());
    if (!stays) {
        return insert;
    }
    const RowChange& present = insert.changes().front();
    const RowEvent sent = captured(insert);
    const RowChange update{Operation::Update, present.table, 0, lastRowAs(present, last), present.after};
    return agree(sent.changes().empty() ? present : sent.changes().back(), last) || update.before == update.after
               ? std::nullopt
               : std::optional(RowEvent(update));
}

} // namespace redoweave
