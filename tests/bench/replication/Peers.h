#pragma once

#include "tests/bench/replication/Writer.h"

/// Other ways to replicate a SQLite file. Each gets our target's cache and durability, and needs no relay.
namespace redoweave::bench {

/// Triggers fill a typed change table, which a thread reads in batches, applies with prepared statements in one synced
/// transaction with its progress, and prunes once a second. Returns the seconds from the first write to the last apply.
double replicateByTriggers(const Workload& workload);

/// Records a changeset for each transaction, and returns the seconds that sqlite3changeset_apply takes for them all,
/// within one transaction.
double applyChangesets(const Workload& workload);

} // namespace redoweave::bench
