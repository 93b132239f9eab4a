#pragma once

#include "engine/base/Notice.h"
#include "engine/topology/Topology.h"

namespace redoweave::cli {

/// Reads a topology file, checks it and its databases, and prints every problem. Returns the topology with its groups
/// expanded, or nothing if a problem is an error.
std::optional<Topology> loadChecked(const std::string& file, const std::string& site = {});
/// As loadChecked(), but only a problem that preventsStart() is an error. Returns the topology as written, as an engine
/// needs it.
/// An engine that `runsElsewhere` has its own extensions, and so judges the functions itself.
std::optional<Topology> loadRunnable(const std::string& file, const std::string& site = {}, bool runsElsewhere = false);

/// As loadChecked(), but opens no database, since those may be out of reach, and prints no warning.
std::optional<Topology> loadStructure(const std::string& file);

std::vector<std::string> elementsOf(Topology topology); ///< The names of all elements, in the file's order of kinds.
/// The names of all elements that can be enabled and disabled.
std::vector<std::string> switchesOf(const Topology& topology);

/// Throws `complaint` with the name and the known names, unless `name` is one of them.
void requireOneOf(const std::string& name, const std::vector<std::string>& known, const NoticeKind& complaint);

} // namespace redoweave::cli
