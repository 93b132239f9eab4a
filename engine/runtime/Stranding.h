#pragma once

#include "engine/model/Undelivered.h"
#include "engine/runtime/Network.h"

/// An origin keeps a message for each apply that its stream reaches, by whatever way. So an edit loses messages only
/// where it parts an apply from a stream, or moves one of the two. The topologies here are in stored names.
namespace redoweave {

/// The routes of `before` whose ends `after` no longer joins where they were.
std::vector<Route> routesCut(const Topology& before, const Topology& after);

/// Whether it is worth opening the state to see what would be stranded.
bool removesAnything(const Topology& before, const Topology& after);

/// What a network that runs `before` holds, and would have no way on under `after`. It has an entry for each cut route
/// that has a lane here, even with no message.
std::vector<Undelivered> strandedBy(Network& network, const Topology& before, const Topology& after);

/// The same after the captures concerned have had a moment to look at their logs, and without the lanes on the way.
std::vector<Undelivered> awaitingDrain(Network& network, const Topology& before, const Topology& after);

/// Throws notices::editStrands where that is any message, or where any would stay behind at `site` when their node goes
/// to another. These two topologies are as their files have them.
void refuseToStrand(Network& network, const Topology& before, const Topology& after, const std::string& site);
/// The same for messages that have been counted elsewhere.
void refuseToStrand(std::vector<Undelivered> stranded, const Topology& before);

} // namespace redoweave
