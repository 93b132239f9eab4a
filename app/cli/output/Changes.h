#pragma once

#include "engine/api/ChangeValues.h"
#include "engine/features/compare/CompareCommands.h"

/// Formats and prints row changes, conflicts and differences, for `errors --show`, `conflicts`, `compare` and `trace`.
namespace redoweave::cli {

const char* wordFor(ConflictKind kind);
const char* wordFor(ConflictMethod method);

/// Such as "id = 7, name = 'Wei'".
std::string assignmentsOf(const std::vector<LoggedValue>& values);

/// Such as "update orders (id = 7)".
std::string headingOf(const ChangeDetail& change);

/// Prints a change's old, incoming and current values side by side, or the SQL of a schema change.
void sayValues(const ChangeDetail& change);

const char* wordFor(RowDifference::Kind kind);
/// Prints a heading, then the values that the target should have beside those that it has.
void sayDifference(const RowDifference& difference);

} // namespace redoweave::cli
