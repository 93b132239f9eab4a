#pragma once

#include "engine/database/postgres/Table.h"

namespace redoweave::postgres {

/// The tables that a capture can replicate: all logged ones but the system's, extensions' and ours. With `only`, just
/// that one. Their memberships are those in `publication`. For one moment's state, call it in a snapshot.
Tables readTables(Connection& connection, const std::string& publication = {}, Oid only = 0);

/// The same, in a snapshot of its own. `version` is then catalogVersion() in that snapshot.
struct Catalog {
    Tables tables;
    std::string version;
};
Catalog readCatalog(Connection& connection, const std::string& publication = {});

/// Changes with every definition that readTables() reads, at a small part of its cost.
std::string catalogVersion(Connection& connection);

/// The table or partition of that quoted name, or 0.
Oid relationNamed(Connection& connection, const std::string& name);

} // namespace redoweave::postgres
