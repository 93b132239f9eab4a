#pragma once

#include "engine/api/Snapshot.h"
#include "ui/document/ElementEdits.h"

namespace redoweave::ui {

/// The queued messages that would be lost by applying the draft.
struct Discards {
    std::uint64_t messages = 0; ///< How many would never be delivered.
    /// Removed queues that hold messages, but whose routes the draft all replaces. Only messages that users enqueued
    /// there are lost, and a snapshot does not count those separately.
    Names bypassed;
};

/// The captures whose replication slots the engine will drop when it runs the draft.
Names slotsDroppedBy(const Topology& running, const Topology& draft);

Discards discardsOf(const Topology& running, const Snapshot& snapshot, const Topology& draft);

} // namespace redoweave::ui
