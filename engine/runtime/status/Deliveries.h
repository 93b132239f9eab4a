#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// Fills in each `delivery` of a snapshot from the figures of the elements on the way. The topology is expanded, and in
/// the snapshot's names, and `routes` are its routes. An element that the snapshot lacks counts as keeping up.
void addDeliveries(const Topology& topology, const std::vector<Route>& routes, Snapshot& snapshot);

/// Adds what holds up `other` to `sum`: its backlog, the greater lag, and the more pressing state.
void addTo(Delivery& sum, const Delivery& other);

} // namespace redoweave
