#pragma once

#include "engine/backends/postgres/target/SchemaWriter.h"

/// Gives a target's tables new files, so that the server keeps no old value and no reader finds a table empty. These
/// need an open transaction with no savepoint, and a role that owns the table. They run on the apply's thread, and
/// throw Error.
namespace redoweave::postgres {

/// A table's OID, which is column 0, and its present files with those of its partitions.
ResultRow filesOf(Connection& connection, const std::string& table);
/// That table's name for SQL, if TRUNCATE or ALTER TABLE has replaced any of the files.
std::optional<std::string> rewrittenSince(Connection& connection, const ResultRow& files);

/// A table that the transaction has rewritten is empty to older snapshots. This writes its rows again, frozen, which
/// all snapshots see, and fires no trigger. Unless the table has been rewritten already, the statements `rewrite` must
/// do so. A table that someone else publishes, or that has a check which is NOT VALID, gets only those.
void freezeRows(const SchemaWriter::Context& context, const std::string& table, const std::string& rewrite = {});

/// Leaves only a table's present rows and columns in its files, frozen, and statistics that quote no others.
void replaceFiles(const SchemaWriter::Context& context, const std::string& table);

} // namespace redoweave::postgres
