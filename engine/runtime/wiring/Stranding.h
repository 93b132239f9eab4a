#pragma once

#include "engine/features/retire/CutRoutes.h"
#include "engine/features/retire/Undelivered.h"
#include "engine/runtime/wiring/StageGraph.h"

/// Finds the messages that a topology edit would leave undeliverable. An origin keeps a message for each apply that its
/// stream reaches by any route, so an edit loses messages only where it parts an apply from a stream, or moves either.
/// Topologies are in stored names unless noted. A graph must be wired to `before`, and not be rewired during the call.
namespace redoweave {

/// What the graph holds that `after` could not deliver. Each cut route with a lane here has an entry, even if empty.
std::vector<Undelivered> strandedBy(StageGraph& graph, const Topology& before, const Topology& after);

/// As strandedBy(), without transit lanes, after waiting up to a second for the captures concerned to poll their logs.
std::vector<Undelivered> awaitingDrain(StageGraph& graph, const Topology& before, const Topology& after);

/// Throws notices::editStrands where strandedBy() finds a message, or where one would stay behind at `site` when its
/// node moves to another site. These two topologies are as written in their files.
void refuseToStrand(StageGraph& graph, const Topology& before, const Topology& after, const std::string& site);
/// Throws notices::editStrands for messages that have been counted elsewhere, if there are any.
void refuseToStrand(std::vector<Undelivered> stranded, const Topology& before);

} // namespace redoweave
