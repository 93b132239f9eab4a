#pragma once

#include "engine/base/Sqlite.h"

/// The SQLite extensions that the user has given to this process: an application's own functions, collations and
/// virtual tables. They are programs, so only the command line and the window's settings may name them. Thread-safe.
namespace redoweave::sql {

/// Has loadExtensions() load this shared library from now on. Throws Error if SQLite cannot.
void addExtension(const std::filesystem::path& file);

/// For a connection that writes a target, parses a source's definitions or evaluates rules. Throws Error.
void loadExtensions(Database& database);

/// The functions that extensions have added to a connection, and do not declare to be deterministic.
std::vector<std::string> varyingFunctionsOf(Database& database);

} // namespace redoweave::sql
