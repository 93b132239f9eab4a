#pragma once

#include "engine/support/Notice.h"
#include "engine/topology/Topology.h"

namespace redoweave::cli {

/// Reads a topology and checks it with its databases. Prints every problem, and gives nothing if one is an error.
/// Its groups are expanded.
std::optional<Topology> loadChecked(const std::string& file, const std::string& site = {});
/// The same, but a server out of reach is only warned of, and the topology is as written, which an engine wants.
std::optional<Topology> loadRunnable(const std::string& file, const std::string& site = {});

/// As loadChecked(), without the databases, which may be out of reach, and without warnings.
std::optional<Topology> loadStructure(const std::string& file);

/// The names of all that has a switch.
std::vector<std::string> switchesOf(const Topology& topology);

/// Throws `complaint` with the name and the known names, unless `name` is one of them.
void requireOneOf(const std::string& name, const std::vector<std::string>& known, const NoticeKind& complaint);

} // namespace redoweave::cli
