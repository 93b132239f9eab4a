#pragma once

#include "engine/api/Client.h"
#include "engine/api/Conflicts.h"
#include "engine/features/compare/CompareCommands.h"

#include <functional>

namespace redoweave {

/// Drives a comparison through a Client, from start to end. `onReport` gets each progress report, then one report for
/// each page of differences, and returns whether to go on. Blocks the calling thread, and throws Error.
void runComparison(Client& client, command::Compare request,
                   const std::function<bool(const ComparisonReport&)>& onReport);

/// The key values of a differing row, or all of its values where the table has no key.
std::vector<LoggedValue> keyOf(const RowDifference& difference);

/// Whether a report's notice came from the target. Its remedy is meant for the error queue, so show only its cause.
bool isTargetsRefusal(const Notice& notice);

/// Whether a finished comparison skipped every table, which must not be reported as "equal".
bool allLeftOut(const ComparisonReport& report);

/// Whether a finished comparison leaves unrepaired differences, or a notice that is more than a remark.
bool needsAttention(const ComparisonReport& report);

} // namespace redoweave
