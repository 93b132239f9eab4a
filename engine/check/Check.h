#pragma once

#include "engine/topology/TopologyFile.h"

namespace redoweave {

/// Problems that the value alone shows. It does no I/O, so the window may call it after every edit.
Problems checkStructure(const Topology& topology);

/// Problems in the nodes' real databases. It changes nothing and leaves no file behind.
Problems checkDatabases(const Topology& topology);

/// All that `redoweave-cli check` reports, with lines.
Problems checkFile(const TopologyFile& file);

} // namespace redoweave
