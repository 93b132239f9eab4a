#pragma once

#include "engine/base/Clock.h"

#include <optional>
#include <string>
#include <vector>

namespace redoweave::comparing {

/// A position in a target's verification. The order is by table name, then by origin, then by key.
struct SliceCursor {
    std::string table;
    std::string origin;              ///< Empty where the apply has no origin column.
    std::optional<std::int64_t> key; ///< Absent at the table's beginning.
};

/// The unit of background verification: as much of a target as can be read in a moment, either many small tables or a
/// key range of a large one. Each slice is a complete comparison, so no snapshot is held between two.
struct Slice {
    SliceCursor from;
    std::vector<std::string> only; ///< The tables to take. Empty for all.
    Duration budget;               ///< The slice ends at the first boundary after the target is read this long.
    std::chrono::seconds snapshotPatience;
};

} // namespace redoweave::comparing
