#pragma once

#include "engine/model/Lcr.h"
#include "engine/support/File.h"
#include "engine/topology/Topology.h"

#include <sys/types.h>

namespace redoweave {

/// The folders in which one node's file messages begin and end.
struct Folders {
    Folders() = default;
    Folders(const Topology& topology, const NodeSpec& home);

    std::string node;
    std::map<std::string, std::filesystem::path> directories;
    /// The databases and the state. To open one of those files and close it would drop this process's locks on it.
    std::vector<std::filesystem::path> guarded;

    bool operator==(const Folders&) const = default;
};

/// Where a file of a message is, or is to be.
struct FilePlace {
    Descriptor folder; ///< Held open, so that no link made later can lead elsewhere.
    std::filesystem::path path;

    /// The permissions for a new file there. Those of the original do not travel, so it is for its owner alone, unless
    /// the folder has the setgid bit, by which it is shared with a group.
    [[nodiscard]] mode_t fileMode() const;
};

/// Follows the links in `name` that stay inside the directory. With `create`, it makes missing folders. Throws Error
/// for a name that leaves the directory, or is guarded.
FilePlace placeIn(const Folders& folders, const std::string& directory, const std::string& name, bool create);

} // namespace redoweave
