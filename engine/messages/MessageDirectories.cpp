#include "engine/messages/MessageDirectories.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

bool isWithin(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

bool isGuarded(const fs::path& path, const fs::path& guarded) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(guarded, ignored);
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
        const fs::path file = real.string() + suffix;
        if (isWithin(path, file) || fs::equivalent(path, file, ignored)) {
            return true;
        }
    }
    return false;
}

} // namespace

MessageDirectories::MessageDirectories(const Topology& topology, const NodeSpec& home) : node(home.name) {
    for (const auto& [name, folder] : home.directories) {
        directories[name] = topology.file.parent_path() / folder;
    }
    if (directories.empty()) {
        return;
    }
    guarded.push_back(stateFolderOf(topology.file));
    for (const NodeSpec& other : topology.nodes) {
        if (const fs::path database = topology.databaseOf(other); !database.empty()) {
            guarded.push_back(database);
        }
    }
}

FileLocation resolveFile(const MessageDirectories& folders, const std::string& directory, const std::string& name,
                         bool create) {
    const auto found = folders.directories.find(directory);
    if (found == folders.directories.end()) {
        throw Error(notices::unknownDirectory(folders.node, directory));
    }
    const fs::path relative = name;
    const auto leaves = [&] { return Error(notices::fileLeavesFolder(name, directory)); };
    if (relative.is_absolute() || name.find('\0') != std::string::npos || contains(relative, "..")) {
        throw leaves();
    }
    if (create && fs::create_directories(found->second)) {
        syncFolder(fs::canonical(found->second).parent_path());
    }
    const fs::path root = fs::canonical(found->second);
    const fs::path path = fs::weakly_canonical(root / relative);
    if (!isWithin(path, root)) {
        throw leaves();
    }
    if (path == root || !path.has_filename()) {
        throw Error(notices::notAFile(path));
    }
    if (std::ranges::any_of(folders.guarded, [&](const fs::path& guarded) { return isGuarded(path, guarded); })) {
        throw Error(notices::fileInUse(path));
    }

    // A symbolic link that is still in the path is dangling, or was made just now.
    std::optional<FileLocation> place = locateBeneath(root, path, create);
    return place ? std::move(*place) : throw leaves();
}

} // namespace redoweave
