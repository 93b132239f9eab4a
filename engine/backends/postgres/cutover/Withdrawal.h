#pragma once

#include "engine/backends/postgres/target/LongValueIndexes.h"

/// What a preparation has translated from SQLite must not stand in the way of the apply. These functions are for the
/// apply, in its transaction, and do nothing once the cut-over is done. They block, and throw Error.
namespace redoweave::postgres {

/// Removes the translated objects that depend on a table which is about to be altered. The cut-over makes them again.
void withdrawTranslations(Connection& connection, Oid table);

/// The table's translated indexes that a value can be too long for, with the columns that they use and no `removal`.
std::vector<PlainIndex> translatedIndexesOf(Connection& connection, Oid table);

} // namespace redoweave::postgres
