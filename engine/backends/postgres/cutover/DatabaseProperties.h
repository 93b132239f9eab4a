#pragma once

#include "engine/backends/postgres/cutover/ServerOrigin.h"

/// What belongs to a database as a whole, and so is in no dump of its schema. These functions block on both
/// connections, and throw Error for what is not the fault of one property.
namespace redoweave::postgres {

/// Gives the target the origin's settings and, at the last stage, its owner and grants. Lists what it cannot.
void carryDatabaseProperties(ServerOrigin& origin, Connection& target, MoveStage stage, Findings& findings);

/// Lists a target that cannot take all text of an origin in this encoding.
void checkEncoding(const std::string& origins, Connection& target, Findings& findings);

} // namespace redoweave::postgres
