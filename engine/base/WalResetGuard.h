#pragma once

namespace redoweave::sql {

/// Keeps every connection that this process opens from now on out of SQLite's WAL-reset race, whichever version is
/// linked here or in the application. Thread-safe, and does nothing the second time.
///
/// The race, in versions before 3.51.3: a checkpointer reads the header of a log that is wholly checkpointed. A writer
/// then resets the log and commits. The checkpointer goes on with the old header, and records the old log's length as
/// checkpointed in the new one. Later checkpoints skip that many frames, and those pages are lost.
///
/// The guard is a VFS that adds one condition to each of the two parties' locks:
///  - Our writer resets the log only while it also holds the checkpoint lock, so no checkpoint can have begun. If
///    another connection has that lock, the writer appends to the log, as it does when a reader is in its way.
///  - Our checkpointer gives up if the log's salt has changed between its taking the checkpoint lock and its taking
///    reader slot 0, from when on no writer can reset the log. That is also the condition of the upstream fix.
///
/// The checkpoint of a closing connection needs neither, since it runs under an exclusive lock on the database.
void guardAgainstWalReset();

} // namespace redoweave::sql
