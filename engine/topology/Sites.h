#pragma once

#include "engine/topology/Topology.h"

/// Queries about a topology's sites (the machines that run its nodes) and the buses between them.
namespace redoweave {

/// The distinct sites, in the order of the nodes and their members.
std::vector<std::string> sitesOf(const Topology& topology);

/// Whether the topology has both sites and a bus to connect them.
bool spansMachines(const Topology& topology);

/// The site that runs an element; for a propagation, its source's. Empty if there is none, as for a shared schedule.
std::string siteOf(const Topology& topology, const std::string& element);

/// The bus of a propagation between two sites, or else null.
const BusSpec* busOf(const Topology& topology, const PropagationSpec& propagation);

/// What a connection needs of a bus: its name is filled in, its files' paths are absolute, and it has no operators.
BusSpec resolved(const Topology& topology, BusSpec bus);

/// Whether a site may command the others, read their rows and deploy to them.
bool isOperator(const Topology& topology, const std::string& site);

/// Splits a bus's `url` into its single URLs.
std::vector<std::string> urlsOf(const BusSpec& bus);
/// The bus's URLs without user names or passwords, for a notice.
std::string shownUrl(const BusSpec& bus);

/// A short hash that is equal for topologies that would run alike, whatever their comments, positions and bus settings.
std::string revisionOf(Topology topology);

/// Read and write which site the state folder belongs to. The site is empty if the folder has run the whole topology,
/// or if the topology now has no sites. Both block on file I/O and throw Error.
std::string storedSite(const Topology& topology);
void storeSite(const Topology& topology, const std::string& site);

} // namespace redoweave
