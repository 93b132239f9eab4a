#pragma once

#include "engine/support/Value.h"

#include <map>
#include <optional>
#include <string>

namespace redoweave {

/// The rows of a table whose integer key column lies in [from, to). An absent bound is open, and NULL counts as lower
/// than any number, so adjoining ranges hold each row exactly once.
struct KeyRange {
    std::string column;
    std::optional<std::int64_t> from;
    std::optional<std::int64_t> to;

    [[nodiscard]] bool isWhole() const { return !from && !to; }

    /// Only a damaged target has a key of another type, and there condition() has already chosen the rows.
    [[nodiscard]] bool holds(const Value& key) const {
        if (key.type != ValueType::Integer) {
            return key.type != ValueType::Null || !from;
        }
        return (!from || key.integer >= *from) && (!to || key.integer < *to);
    }

    /// For a WHERE clause of SQLite or PostgreSQL. `quoted` is the column as that database names it.
    [[nodiscard]] std::string condition(const std::string& quoted) const {
        const std::string below = to ? quoted + " < " + std::to_string(*to) : "1 = 1";
        if (from) {
            return quoted + " >= " + std::to_string(*from) + " AND " + below;
        }
        return to ? "(" + below + " OR " + quoted + " IS NULL)" : below;
    }
};

/// By table. They spare a source work: one that cannot seek by a range's column gives the whole table.
using KeyRanges = std::map<std::string, KeyRange>;

} // namespace redoweave
