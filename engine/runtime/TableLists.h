#pragma once

#include "engine/database/Probe.h"

/// How one site learns the tables of another's database.
namespace redoweave {

/// The answer to command::ListTables. Throws Error.
std::vector<std::string> listTables(const Topology& topology, const std::string& node);

/// Reads that answer. Throws Error where it is damaged.
DatabaseSummary summaryIn(const std::vector<std::string>& answer);

} // namespace redoweave
