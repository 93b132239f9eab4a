#pragma once

#include "engine/backends/postgres/cutover/ServerOrigin.h"

namespace redoweave::postgres {

/// Does CutOverTarget::advanceSequences(), where `servers` are the origins that have sequences too. Blocks, and throws
/// Error.
std::vector<AdvancedSequence> advanceSequences(Connection& target, const std::vector<ServerOrigin*>& servers,
                                               const std::map<std::string, std::int64_t>& counters, Findings& findings);

/// Does Inspector::counters().
std::map<std::string, std::int64_t> countersOf(Connection& connection);

} // namespace redoweave::postgres
