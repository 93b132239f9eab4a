#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// The result of reading a topology file: the topology, its problems and line numbers. The functions below that take a
/// path, and saveTopology(), block on file I/O and keep no state.
struct TopologyFile {
    Topology topology; ///< Everything that could be parsed.
    Problems problems; ///< An unreadable file, syntax errors, unknown keys and wrong values.
    /// The line of each (element, key), of each item of a list under "KEY.INDEX", and of each element's header under
    /// an empty key.
    std::map<std::pair<std::string, std::string>, int> lines;

    /// Gives each problem that has no line number the line of its item, or else of its key, or else of its element.
    void locate(Problems& found) const;
};

/// Reads and parses a file. A missing or malformed file gives `problems`, never an exception.
TopologyFile readTopology(const std::filesystem::path& file);

/// Parses `text` as if it were the contents of `file`, which is not read.
TopologyFile parseTopology(std::string_view text, const std::filesystem::path& file);

/// The file's text, with defaults left out.
std::string formatTopology(const Topology& topology);

/// One rule as an inline TOML table.
std::string formatRule(const Rule& rule);

/// Writes `topology.file` atomically, keeping the comments at its elements and keys. Throws Error.
void saveTopology(const Topology& topology);

} // namespace redoweave
