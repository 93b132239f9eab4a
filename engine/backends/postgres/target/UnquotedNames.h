#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/spi/Target.h"

/// SQLite's names meet a target's existing tables and columns as unquoted SQL would: `TaskList` is `tasklist`, unless
/// the target has a table of the very name. These functions give what comes from SQLite the target's spelling, and
/// leave what comes from PostgreSQL alone. In a table that is met in this way, new names are in lower case too. Each
/// blocks on the connection.
namespace redoweave::postgres {

std::string metTableName(Connection& connection, const std::string& table);
TableShape metShape(Connection& connection, const TableShape& shape);
SchemaChange metChange(Connection& connection, SchemaChange change);
Refill metRefill(Connection& connection, Refill refill);

} // namespace redoweave::postgres
