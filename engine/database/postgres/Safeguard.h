#pragma once

#include "engine/database/postgres/Connection.h"

#include <set>

/// Takes back what our captures have set up in a database, where it has come to make the application's updates and
/// deletes fail. The server checks a table's replica identity against its publications only when a row is changed. So a
/// later column list, a new virtual column, a dropped key or an upgrade breaks those statements without any warning.
///
/// It needs no topology and no slot, and so works for a capture that is off, paused or has failed.
namespace redoweave::postgres {

/// The relations that are harmed so. It changes nothing.
std::set<Oid> harmedRelations(Connection& connection);

/// Puts back each FULL identity of ours that the server objects to, and takes each table that is left without a usable
/// identity out of our publications. Returns whether there was anything to do. A failure is thrown after all else.
bool protectWriters(Connection& connection);

} // namespace redoweave::postgres
