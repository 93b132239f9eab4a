#pragma once

#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/RowMatcher.h"

#include <functional>

namespace redoweave {

/// Detects a change that a trace did not find in the archive. Returns the change that leads from the row as `kept` left
/// it to the source's present row, or nothing if the two agree or cannot be compared. `captured` must apply the
/// capture's rules to an insert.
std::optional<RowEvent> changeSince(const RowEvent& kept, const RowPage& source, RowMatcher matcher,
                                    const std::function<RowEvent(const RowEvent&)>& captured);

} // namespace redoweave
