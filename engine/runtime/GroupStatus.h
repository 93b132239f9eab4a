#pragma once

#include "engine/model/Snapshot.h"
#include "engine/topology/Groups.h"

namespace redoweave {

/// The state that needs attention sooner.
State mostPressing(State first, State second);

/// The snapshot with one status, under its written name, for all members of an element or of an apply's origins.
///
/// Counts are summed, and times are the worst. Its switch is on while any member's is, and its state is the most
/// pressing of those members that are not switched off. An element of which the snapshot has only some members, as on
/// one site of several, stays as it is.
Snapshot collapsed(Snapshot snapshot, const Groups& groups);

} // namespace redoweave
