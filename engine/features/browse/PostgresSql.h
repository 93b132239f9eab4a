#pragma once

#include "engine/api/LogEntry.h"
#include "engine/model/Lcr.h"

/// Renders the LCRs of a PostgreSQL origin as PostgreSQL statements, one line for each LCR. Needs no connection.
namespace redoweave {

/// The statement that turns row `from` into `to`. An empty `from` gives INSERT, an empty `to` DELETE, and both
/// TRUNCATE. Returns nothing if a needed value was not logged.
std::optional<std::string> postgresStatement(const TableShape& table, const Row& from, const Row& to, LogLevel level);

std::string postgresStatement(const SchemaChange& change);

} // namespace redoweave
