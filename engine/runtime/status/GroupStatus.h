#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Groups.h"

namespace redoweave {

/// Whichever of two states needs attention sooner.
State mostPressing(State first, State second);

/// Merges the statuses of a group's members into one under the written name, for elements and for applies' origins.
///
/// Counts are summed, and times are the worst. The merged switch is on while any member's is, and the merged state is
/// the most pressing among the members that are not disabled. An element of which the snapshot has only some members,
/// as on one site of several, is not merged.
Snapshot collapsed(Snapshot snapshot, const Groups& groups);

} // namespace redoweave
