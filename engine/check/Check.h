#pragma once

#include "engine/topology/TopologyFile.h"

namespace redoweave {

struct DatabaseSummary;

// The checks take a topology as it is written, and report once what the members of a group have alike.

/// Problems that the value alone shows. It does no I/O, so the window may call it after every edit.
Problems checkStructure(const Topology& written);

/// Problems in the nodes' real databases. It changes nothing and leaves no file behind.
/// It opens only those of `site`, or without one, of the site that the state belongs to, if any.
Problems checkDatabases(const Topology& whole, const std::string& site = {});
/// The same, and it tries the rules on the tables that other sites have told of, by node.
Problems checkDatabases(const Topology& whole, const std::string& site,
                        const std::map<std::string, DatabaseSummary>& elsewhere);

/// All that `redoweave-cli check` reports, with lines.
Problems checkFile(const TopologyFile& file, const std::string& site = {});

/// Whether an engine must not start: there is an error other than a server out of reach, which it would retry.
bool preventsStart(const Problem& problem);
bool preventStart(const Problems& problems);

/// What a PostgreSQL node's server is, and each setting or grant that the node's captures and applies lack there.
struct ConnectionTest {
    std::string version; ///< Empty where no connection was made.
    bool encrypted = false;
    std::size_t tables = 0;
    Problems problems;
};

/// It may wait some seconds.
ConnectionTest testConnection(const Topology& topology, const NodeSpec& node);

} // namespace redoweave
