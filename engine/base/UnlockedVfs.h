#pragma once

namespace redoweave::sql {

/// The name of a VFS whose connections take no lock on the database, and so read a file that another program has
/// locked. Unlike SQLite's "unix-none", closing one keeps the locks of this process's other connections. Thread-safe.
const char* unlockedVfs();

} // namespace redoweave::sql
