#pragma once

#include "engine/model/EventLog.h"
#include "engine/topology/Topology.h"

/// Gives back what removed elements have left behind. Call these once their stages have stopped, with topologies in
/// stored names. What fails becomes an event.
namespace redoweave {

enum class Sweep {
    Copies, ///< Only lanes on the way, whose origins have it all. An element that is put back then goes on.
    All,    ///< Also streams' own lanes, shadows, mailboxes, chronicles and nodes' folders.
};

/// Deletes the files in the state folder that `topology` has no use for. A capture's folder stays for as long as it
/// records a slot that is still to be dropped.
void sweepState(const Topology& topology, Sweep sweep, EventLog& events);

/// Deletes the bus's streams of a site's links that only `before` has. Either end makes a stream that it misses, so
/// both do this, and the last one's counts. It may wait some seconds for each bus.
void deleteBusStreams(const Topology& before, const Topology& after, const std::string& site, EventLog& events);

} // namespace redoweave
