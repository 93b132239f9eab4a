#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// A topology file as it was read.
struct TopologyFile {
    Topology topology; ///< All that could be understood.
    Problems problems; ///< What could not: an unreadable file, its syntax, its keys and their values.
    /// The line of each (element, key), of each item of a list under "KEY.INDEX", and of each element's header under
    /// an empty key.
    std::map<std::pair<std::string, std::string>, int> lines;

    /// Gives each problem that lacks a line the one of its key, or else of its element.
    void locate(Problems& found) const;
};

/// Never throws for what is in the file, or for a missing file.
TopologyFile readTopology(const std::filesystem::path& file);

/// Reads `text` as if it stood in `file`.
TopologyFile parseTopology(std::string_view text, const std::filesystem::path& file);

/// The file's text, with defaults left out.
std::string formatTopology(const Topology& topology);

/// A rule as it stands in a list of the file.
std::string formatRule(const Rule& rule);

/// Writes `topology.file` whole or not at all, keeping the comments at its elements and keys. Throws Error.
void saveTopology(const Topology& topology);

} // namespace redoweave
