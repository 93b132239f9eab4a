#pragma once

#include "engine/backends/postgres/CatalogTable.h"

/// Reads table definitions from a server's system catalog. Each function blocks on the connection and throws Error.
namespace redoweave::postgres {

/// The tables that a capture can replicate: all logged ones but the system's, extensions' and ours, or just table
/// `only`. Leaf::membership refers to `publication`. For a consistent result, call it in a repeatable-read transaction.
CatalogTables readTables(Connection& connection, const std::string& publication = {}, Oid only = 0);

/// The results of readTables() and catalogVersion() in one snapshot.
struct Catalog {
    CatalogTables tables;
    std::string version;
};
/// Uses a transaction of its own, so none may be open.
Catalog readCatalog(Connection& connection, const std::string& publication = {});

/// A fingerprint that changes with every definition that readTables() reads, at a small part of the cost.
std::string catalogVersion(Connection& connection);

/// The OID of the table or partition with this quoted and qualified name, or 0.
Oid relationNamed(Connection& connection, const std::string& name);

} // namespace redoweave::postgres
