#pragma once

#include "engine/api/Client.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// Blocks until all that has been committed so far has reached one apply, whatever happens on the ways to others.
/// Returns why it never will, if someone has to act first. `onWait` is called again and again with the elements that
/// still have work, and may throw. `topology` is expanded. Throws Error.
std::optional<Notice> catchUp(Client& engine, const Topology& topology, const std::string& apply,
                              const std::function<void(const std::vector<std::string>&)>& onWait);

/// What else keeps an apply's target from holding what its origins hold: its errors, a failure, or rules that it has
/// not caught up with.
std::vector<Notice> faultsOfApply(const Snapshot& snapshot, const std::string& apply);

} // namespace redoweave
