#pragma once

#include "engine/database/sqlite/Probe.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

namespace redoweave::check {

/// By node. A database that could not be looked at is absent.
using Summaries = std::map<std::string, sqlite::DatabaseSummary>;

/// Finds tables without a key, and substitute keys that name what does not exist.
void checkTables(const Topology& topology, const Summaries& summaries, Problems& found);

} // namespace redoweave::check
