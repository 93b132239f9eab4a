#pragma once

#include "engine/apply/TargetSession.h"
#include "engine/queue/Enqueuer.h"

namespace redoweave {

/// Relays an apply's committed outbox entries to their queues, exactly once: the queue commits the last entry's number
/// with the messages, and only then are the entries deleted. After a crash in between, that number says what to skip.
///
/// Runs in the apply's step, with no transaction open. `enqueuers` are by queue. Returns what blocks it, if anything.
std::optional<Condition> emptyOutboxes(TargetSession& target, const std::string& apply,
                                       const std::map<std::string, Enqueuer*>& enqueuers);

} // namespace redoweave
