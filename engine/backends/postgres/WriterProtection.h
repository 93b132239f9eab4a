#pragma once

#include "engine/backends/postgres/Connection.h"

#include <set>

/// Undoes what our captures have set up in a database, where it has come to make the application's updates and deletes
/// fail. The server checks a table's replica identity against its publications only when a row is changed. So a later
/// column list, a new virtual column, a dropped key or an upgrade breaks those statements without any warning.
///
/// The functions block on the connection, which must be in no transaction. They need no topology and no slot, and so
/// work for a capture that is off, paused or has failed.
namespace redoweave::postgres {

/// The relations whose updates and deletes fail at present because of our publications or identities. Changes nothing.
std::set<Oid> brokenRelations(Connection& connection);

/// Puts back each FULL identity of ours that the server objects to, and takes each table that is left without a usable
/// identity out of our publications. Returns whether there was anything to do. A failure is thrown after all else.
bool protectWriters(Connection& connection);

} // namespace redoweave::postgres
