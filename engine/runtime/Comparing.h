#pragma once

#include "engine/runtime/Client.h"

#include <functional>

namespace redoweave {

/// Runs a comparison from start to end. `onReport` is given each report: while it works, then one for each page of the
/// differences. It returns whether to go on. Blocks and throws Error.
void runComparison(Client& client, command::Compare request,
                   const std::function<bool(const ComparisonReport&)>& onReport);

/// The values that tell which row it is: its key's, or without one all.
std::vector<LoggedValue> keyOf(const RowDifference& difference);

/// Whether a report's notice is one that the target words for the error queue, so that only its cause holds here.
bool isTargetsRefusal(const Notice& notice);

/// Whether a comparison that is done has left out every table, which must not pass for "equal".
bool allLeftOut(const ComparisonReport& report);

/// Whether a comparison that is done leaves something to be put right.
bool leavesTrouble(const ComparisonReport& report);

} // namespace redoweave
