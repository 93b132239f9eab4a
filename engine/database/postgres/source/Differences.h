#pragma once

#include "engine/database/postgres/Table.h"
#include "engine/database/postgres/source/Messages.h"

/// Comparisons of a table as it was known with a later state of it.
namespace redoweave::postgres {

/// Whether rows may have come or gone, by a partition or while it was not published, or values read differently now: a
/// label was renamed, or `money` has another scale.
bool missedRows(const Table& known, const Table& later);

/// What a change of a table has done to the rows that were there.
enum class Rows {
    Kept,
    Recomputed, ///< A rewrite may have given them other values, but they are the same rows and fit the new types.
    Replaced,   ///< They are told apart in another way now, or need not fit the new types.
};
Rows fateOfRows(const Table& known, const Table& later);

/// The labels of its columns' enumerations that have been renamed.
std::vector<LabelRename> labelRenames(const Table& known, const Table& later);

/// `known` with all that `later` permits besides: fewer indexes and constraints, more labels and partitions.
Table loosened(const Table& known, const Table& later);

/// `known` with the columns that the log shows on the way to `later`. Nothing where it cannot be told which they are.
std::optional<Table> withColumnsOf(const RelationMessage& relation, const Table& known, const Table& later);

/// What a target could not make of the change with the rows that it has. Nothing where all of it follows.
std::optional<Notice> unfollowed(const Table& known, const Table& later);

bool hasIndex(const Table& table, Oid oid, const SchemaObject& index);

} // namespace redoweave::postgres
