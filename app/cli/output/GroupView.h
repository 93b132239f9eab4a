#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Groups.h"

/// Condenses the statuses of a group's members, so that forty members print in a line or two.
namespace redoweave::cli {

/// Such as "north, south, east and 37 more".
std::string someOf(const std::vector<std::string>& names);

/// Keeps one status for each group's element, plus those of members that have errors, fail verification or differ from
/// the majority's state. Many sites with the same reachability and revision become one entry.
Snapshot digestOf(const Snapshot& snapshot, const Groups& groups);

/// Merges the members that have the same notice into one entry, whose name lists them.
Snapshot withTroublesFolded(Snapshot snapshot, const Groups& groups);

} // namespace redoweave::cli
