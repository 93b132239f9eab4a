#pragma once

#include "engine/model/Lcr.h"
#include "engine/platform/File.h"
#include "engine/topology/Topology.h"

#include <sys/types.h>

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

/// The resolved location of a message's file, which need not exist yet.
struct FileLocation {
    Descriptor folder; ///< The parent folder, held open so that a symbolic link made later cannot redirect the path.
    std::filesystem::path path;

    /// The permissions for a new file here, since the original's do not travel: 0600, or 0660 if the folder has the
    /// setgid bit, by which it is shared with a group.
    [[nodiscard]] mode_t fileMode() const;
};

/// Resolves `name` in one of the directories, following symbolic links that stay inside it. With `create`, makes
/// missing folders. Blocks on file I/O. Throws Error for a name that leaves the directory or is guarded.
FileLocation resolveFile(const MessageDirectories& folders, const std::string& directory, const std::string& name,
                         bool create);

} // namespace redoweave
