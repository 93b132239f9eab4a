#pragma once

#include "engine/spi/DatabaseSummary.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {

// Checks a topology and its databases, for `check`, the window and the start of an engine. The checks take a topology
// as written, and report a problem that a group's members share once. They keep no state, so any thread may call them.

/// Finds the problems that need no database to see. Does no I/O, so the window may call it after every edit.
Problems checkStructure(const Topology& written);

/// Finds problems in the nodes' real databases. Blocks, changes nothing and leaves no file behind. Opens only the
/// databases of `site` or, if that is empty, of the site that the stored state belongs to, if any.
/// Also tries the rules on the tables that other sites have reported. `elsewhere` is keyed by node.
Problems checkDatabases(const Topology& whole, const std::string& site = {},
                        const std::map<std::string, DatabaseSummary>& elsewhere = {});

/// All that `redoweave-cli check` reports, with line numbers.
Problems checkFile(const TopologyFile& file, const std::string& site = {});

/// Whether a problem keeps an engine from starting: any error but those that an engine retries or reports while
/// running.
bool preventsStart(const Problem& problem);
bool anyPreventsStart(const Problems& problems);
/// Throws the first of the problems that prevent a start, if there is one.
void requireStartable(const Problems& problems);

/// Describes a node's server, and each setting or grant that the node's captures and applies lack there.
struct ConnectionTest {
    std::string version; ///< Empty where no connection was made.
    bool encrypted = false;
    std::size_t tables = 0;
    Problems problems;
};

/// Connects to the node's server, which may block for some seconds.
ConnectionTest testConnection(const Topology& topology, const NodeSpec& node);

} // namespace redoweave
