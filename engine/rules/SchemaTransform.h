#pragma once

#include "engine/rules/TransformPlan.h"

/// Pure functions that apply a rule's steps to definitions. The three that take steps throw Error.
///
/// Whatever depends on a dropped column goes with it: constraints, generated columns and indexes. A column that is set
/// loses its constraints, except those that make it the key, since they say nothing of its new values.
namespace redoweave {

/// Whether `type` is a SQLite column type and no more. The empty type is one.
bool isColumnType(const std::string& type);

SchemaObject transformedTable(const SchemaObject& table, const std::vector<TransformStep>& steps);

/// Nothing where the index is left out. On a renamed table it is named TABLE_INDEX.
std::optional<SchemaObject> transformedIndex(const SchemaObject& index, const std::vector<TransformStep>& steps);

/// The result needs a copy where the table's rows have to be transformed anew.
SchemaChange transformedAlteration(const SchemaChange& alteration, const std::vector<TransformStep>& steps);

} // namespace redoweave
