#pragma once

#include "engine/model/Snapshot.h"
#include "ui/document/Edits.h"

namespace redoweave::ui {

/// What becomes of queued messages when a draft takes effect.
struct Discards {
    std::uint64_t messages = 0; ///< Those that would never arrive.
    /// Removed queues that hold messages, all of whose ways the draft leads round them. Only what users enqueued
    /// there is lost, which a snapshot does not count apart.
    Names bypassed;
};

/// The captures whose slots an engine will drop when it runs the draft.
Names slotsDroppedBy(const Topology& running, const Topology& draft);

Discards discardsOf(const Topology& running, const Snapshot& snapshot, const Topology& draft);

} // namespace redoweave::ui
