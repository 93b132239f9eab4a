#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// Each once, in the order of the nodes and their members.
std::vector<std::string> sitesOf(const Topology& topology);

/// Whether it has sites, and a bus for them to meet on.
bool spansMachines(const Topology& topology);

/// Where an element runs: a propagation at its source. Empty for one that is on no site, such as a shared schedule.
std::string siteOf(const Topology& topology, const std::string& element);

/// The bus of a propagation between two sites, or else null.
const BusSpec* busOf(const Topology& topology, const PropagationSpec& propagation);

/// A bus with its name filled in and its files' paths made absolute.
BusSpec resolved(const Topology& topology, BusSpec bus);

/// The urls of a bus, one by one.
std::vector<std::string> urlsOf(const BusSpec& bus);
/// The same without a user or a password, for a message.
std::string shownUrl(const BusSpec& bus);

/// A short text that is equal for two topologies that would run alike, whatever their comments and positions.
std::string revisionOf(Topology topology);

/// The site that the state folder belongs to. Empty where it has run all of the topology, or that has no sites now.
/// Throws Error, as does the next.
std::string storedSite(const Topology& topology);
void storeSite(const Topology& topology, const std::string& site);

} // namespace redoweave
