#pragma once

#include "engine/database/Target.h"
#include "engine/queue/Inlet.h"

namespace redoweave {

/// Moves what an apply has committed to its outboxes on to their queues, exactly once: the queue commits the number of
/// the last entry together with the messages, and only then are the entries deleted. `inlets` are by queue.
///
/// Returns what keeps it from finishing, if anything does.
std::optional<Condition> emptyOutboxes(Target& target, const std::string& apply,
                                       const std::map<std::string, Inlet*>& inlets);

} // namespace redoweave
