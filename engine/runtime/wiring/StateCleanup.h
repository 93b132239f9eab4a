#pragma once

#include "engine/api/EventLog.h"
#include "engine/topology/Topology.h"

/// Deletes the files and bus streams of removed elements. Call these once those stages have stopped, with topologies in
/// stored names. They block the calling thread, and log a failure as an event instead of throwing.
namespace redoweave {

enum class Sweep {
    Transit, ///< Transit lanes, which origins can refill, and verification records. A re-added element resumes.
    All,     ///< Also origin lanes, shadows, mailboxes, apply histories and nodes' folders.
};

/// Deletes the files in the state folder that `topology` has no use for. A capture's folder stays for as long as it
/// records a slot that is still to be dropped.
void sweepState(const Topology& topology, Sweep sweep, EventLog& events);

/// Deletes the bus streams of the site's links that only `before` has. Either end of a link recreates a missing stream,
/// so both ends delete it, and the later deletion lasts. May wait some seconds for each bus.
void deleteBusStreams(const Topology& before, const Topology& after, const std::string& site, EventLog& events);

} // namespace redoweave
