#pragma once

#include "engine/support/Clock.h"

#include <optional>
#include <string>
#include <vector>

namespace redoweave::comparing {

/// A place in a target. Sheets are in the order of their tables and then their origins, and rows in that of their keys.
struct Cursor {
    std::string table;
    std::string origin;              ///< Empty where the apply has no origin column.
    std::optional<std::int64_t> key; ///< Absent at the sheet's beginning.
};

/// As much of a target as can be read in a moment: many small tables, or a range of a large one's keys. Each slice is a
/// comparison of its own, so nothing is held between two.
struct Slice {
    Cursor from;
    std::vector<std::string> only; ///< The tables to take. Empty for all.
    Duration budget;               ///< It ends at the first place where reading the target has taken this long.
    std::chrono::seconds snapshotPatience;
};

} // namespace redoweave::comparing
