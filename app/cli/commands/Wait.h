#pragma once

#include "app/cli/Subcommand.h"

namespace redoweave::cli {

/// Blocks until all that has been committed so far is applied. After `timeout` seconds, says why not and gives up.
Exit waitUntilApplied(const Topology& topology, std::optional<double> timeout);

} // namespace redoweave::cli
