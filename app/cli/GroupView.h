#pragma once

#include "engine/model/Snapshot.h"
#include "engine/topology/Groups.h"

/// How the command line speaks of forty members in a line or two.
namespace redoweave::cli {

/// "north, south, east and 37 more".
std::string someOf(const std::vector<std::string>& names);

/// One status for each group's element, and beside it those of the members that have errors or are not in the state
/// that most are in. Sites that are reachable and of one revision are one entry, where they are many.
Snapshot digestOf(const Snapshot& snapshot, const Groups& groups);

/// Where members have the same trouble, only the first keeps its notice. The others' names are added to its own.
Snapshot withTroublesFolded(Snapshot snapshot, const Groups& groups);

} // namespace redoweave::cli
