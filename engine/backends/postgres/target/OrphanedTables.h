#pragma once

#include "engine/backends/postgres/target/SchemaWriter.h"

/// Handles tables, columns and rows that stay at a target although their origin no longer has them. Each function
/// blocks on the connection, and joins the caller's transaction.
namespace redoweave::postgres {

/// Whether the user has added a column, an index or a trigger to the target's table, or made an object that depends on
/// it. The origin's own indexes are dropped ahead of their table. Where `table` lists no columns, neither columns nor
/// indexes count.
bool carriesOwnObjects(Connection& connection, const SchemaObject& table);

/// An unused name, TABLE_set_aside_N in the table's schema, for rows that are set aside.
std::string asideNameOf(Connection& connection, const SchemaObject& table);

/// Saves the rows of `query`, if it has any, in a new set-aside table, and adds a remark that says so.
void setAside(const SchemaWriter::Context& context, const SchemaObject& table, const std::string& query);

/// The SQL names of the tables that hold rows which were set aside from `table`.
std::vector<std::string> asidesOf(Connection& connection, const SchemaObject& table);

/// Renames a column that the origin has dropped but the target's views or other objects still use, to free its name.
Notice setColumnAside(TableDdl& table, const std::string& tableName, const std::string& column);

} // namespace redoweave::postgres
