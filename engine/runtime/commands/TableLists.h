#pragma once

#include "engine/spi/DatabaseSummary.h"

/// Encodes and decodes the answer to command::ListTables, by which a site learns the tables of another's database.
namespace redoweave {

/// Probes a node's database and encodes the result. Blocks the calling thread, and throws Error.
std::vector<std::string> listTables(const Topology& topology, const std::string& node);

/// Decodes what listTables() returned. Throws Error where the answer is damaged.
DatabaseSummary decodeTableList(const std::vector<std::string>& answer);

} // namespace redoweave
