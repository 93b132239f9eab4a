#pragma once

#include "engine/backends/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

/// Creates a source's tables, indexes, views and triggers at a target, as far as our SQLite can maintain them. All that
/// is changed or left out is named in a remark. Functions that take a database need its open write transaction.
///
/// Nothing is written that our SQLite cannot parse, since the target's readers may have no newer one, and one such
/// definition would close the whole database to them.
namespace redoweave::sqlite {

/// A table as the target is to define it. A stored column that we may compute otherwise becomes virtual, so that each
/// reader computes it. `remarks` gets what has changed.
SchemaObject adaptedTable(const SchemaObject& table, std::vector<Notice>& remarks);

/// Runs the CREATE TABLE of an adapted table, whose checks and virtual columns may call functions that we lack.
void createAdapted(sql::Database& database, const SchemaObject& table);

/// Adds one of an adapted table's columns to the target's table.
void addAdapted(sql::Database& database, const std::string& table, const Column& column);

/// Whether we compute an index as its source does, for all the rows that its table at the target has now.
bool canMaintain(sql::Database& database, const SchemaObject& index);

void createViewOrTrigger(WriterContext& context, const SchemaObject& object);

} // namespace redoweave::sqlite
