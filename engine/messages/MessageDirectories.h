#pragma once

#include "engine/model/Lcr.h"
#include "engine/platform/FileLocation.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// A node's named directories, from which file messages are read and into which they are written.
struct MessageDirectories {
    MessageDirectories() = default;
    MessageDirectories(const Topology& topology, const NodeSpec& home);

    std::string node;
    std::map<std::string, std::filesystem::path> directories;
    /// The databases and the state folder. Opening and closing one of their files would drop our locks on it.
    std::vector<std::filesystem::path> guarded;

    bool operator==(const MessageDirectories&) const = default;
};

/// Resolves `name` in one of the directories, following symbolic links that stay inside it. With `create`, makes
/// missing folders. Blocks on file I/O. Throws Error for a name that leaves the directory or is guarded.
FileLocation resolveFile(const MessageDirectories& folders, const std::string& directory, const std::string& name,
                         bool create);

} // namespace redoweave
