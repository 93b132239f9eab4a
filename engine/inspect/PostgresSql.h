#pragma once

#include "engine/model/Lcr.h"
#include "engine/model/LogEntry.h"

/// Words the LCRs of a PostgreSQL origin as its own statements, each on one line.
namespace redoweave {

/// From one state of a row to another. Either may be empty; with both, the table is truncated. Nothing where a value
/// that it needs was not logged.
std::optional<std::string> postgresStatement(const TableShape& table, const Row& from, const Row& to, LogLevel level);

std::string postgresStatement(const SchemaChange& change);

} // namespace redoweave
