#pragma once

#include "engine/database/postgres/Connection.h"
#include "engine/database/postgres/target/Definer.h"
#include "engine/model/Lcr.h"

/// For tables and rows that stay at a target although their origin no longer has them. All of it joins the caller's
/// transaction.
namespace redoweave::postgres {

/// Whether a table has a column, an index or a trigger that the target's owner made, or something of theirs stands on
/// it. The origin's own indexes are dropped ahead of their table. Where `table` lists no columns, only the rest counts.
bool carriesOwnObjects(Connection& connection, const SchemaObject& table);

/// A name that no relation has, for rows of this table that are set aside. It is in the same schema.
std::string asideNameOf(Connection& connection, const SchemaObject& table);

/// Makes a table of the rows of a query, if it has any, and returns the remark that says so.
std::optional<Notice> setAside(Connection& connection, const SchemaObject& table, const std::string& query);

/// The tables that hold rows which were set aside from this one, as SQL names them.
std::vector<std::string> asidesOf(Connection& connection, const SchemaObject& table);

/// For a dropped column that views or other objects of the target's still use. Its name is then free again.
Notice setColumnAside(Definer& table, const std::string& tableName, const std::string& column);

} // namespace redoweave::postgres
