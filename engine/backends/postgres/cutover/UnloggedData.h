#pragma once

#include "engine/backends/postgres/cutover/ServerOrigin.h"

/// Carries over what a PostgreSQL origin keeps outside its logical log. Each function copies only what has changed
/// since its last call, blocks on both connections, and throws Error for what is not the fault of one object.
namespace redoweave::postgres {

/// With their owners, privileges and comments.
void carryLargeObjects(ServerOrigin& origin, Connection& target, Findings& findings);

/// Copies unlogged tables, computes the materialised views that the origin has computed, and lists the tables of
/// extensions that have other rows.
void carryUnloggedRelations(ServerOrigin& origin, Connection& target, Findings& findings);

/// Texts that change with the origin's large objects, and with its unlogged tables and its sequences.
std::string versionOfLargeObjects(ServerOrigin& origin);
std::string versionOfUnloggedRelations(ServerOrigin& origin);

} // namespace redoweave::postgres
