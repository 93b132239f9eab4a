#pragma once

#include "engine/base/Value.h"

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

    /// A key of another type, found only in a damaged target, counts as inside: condition() has chosen the rows.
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

/// By table. Only a hint: a source that cannot seek by a range's column returns the whole table.
using KeyRanges = std::map<std::string, KeyRange>;

} // namespace redoweave
