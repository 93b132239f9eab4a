#pragma once

#include "engine/topology/Routes.h"

/// Pure functions that find the routes which an edit of a topology cuts. Topologies are in stored names.
namespace redoweave {

/// The queue where a capture's stream begins. Any other stream is a queue's own.
std::string firstQueueOf(const Topology& topology, const std::string& stream);
/// The node and queue of a stream's origin lane. Empty where there is no such stream.
std::vector<std::string> sourceOfStream(const Topology& topology, const std::string& stream);
/// The node of an apply or a client. Empty where there is neither.
std::string nodeOfEnd(const Topology& topology, const std::string& end);

/// The routes of `before` whose stream and apply `after` no longer connects, or has moved.
std::vector<Route> routesCut(const Topology& before, const Topology& after);

/// Whether the edit could strand anything, so that the state must be opened to find out.
bool removesAnything(const Topology& before, const Topology& after);

} // namespace redoweave
