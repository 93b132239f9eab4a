#pragma once

#include "engine/api/Client.h"
#include "engine/topology/Groups.h"

namespace redoweave {

/// Runs a command whose route fans out, and whose subject is a group's element, for each member, and returns true.
/// Returns false for any other command. Blocks while up to 48 threads call `client`. A member that fails holds up no
/// other: Error is thrown once all have finished.
bool executeForMembers(Client& client, const Groups& groups, const Command& command);

} // namespace redoweave
