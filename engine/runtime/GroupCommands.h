#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Groups.h"

namespace redoweave {

/// Where a switch, a split or a copy names a group's element, has `client` carry it out for each member, and returns
/// true. A member that fails holds up no other: Error is thrown once all have had their turn.
bool executeForMembers(Client& client, const Groups& groups, const Command& command);

} // namespace redoweave
