#pragma once

#include "engine/backends/postgres/target/SchemaWriter.h"

/// Gives a target's tables new files, so that the server keeps no old value and no reader finds a table empty. These
/// need an open transaction, and a role that owns the table. They run on the apply's thread, and
/// throw Error.
namespace redoweave::postgres {

/// A table's OID, which is column 0, and its present files with those of its partitions.
ResultRow filesOf(Connection& connection, const std::string& table);
/// That table's name for SQL, if TRUNCATE or ALTER TABLE has replaced any of the files.
std::optional<std::string> rewrittenSince(Connection& connection, const ResultRow& files);

/// A table that the transaction has rewritten is empty to older snapshots. This writes its rows to new files, frozen,
/// which all snapshots see, and fires no trigger. The statements `rewrite` make those files where TRUNCATE cannot.
/// It changes nothing if someone else publishes the table, or the server refuses a step.
void freezeRows(const SchemaWriter::Context& context, const std::string& table, const std::string& rewrite);

/// Freezes a table's rows if it can. With `scrubs`, it also leaves only the present rows and columns in the table's
/// files, and statistics that quote no others.
void replaceFiles(const SchemaWriter::Context& context, const std::string& table, bool scrubs);

} // namespace redoweave::postgres
