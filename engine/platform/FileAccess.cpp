#include "engine/platform/FileAccess.h"

#include "engine/platform/File.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <optional>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

bool hasAttribute(const fs::path& path, const char* name) {
    return ::getxattr(path.c_str(), name, nullptr, 0) > 0;
}

/// The group that a new file in `folder` gets. Nothing if a default ACL would extend the group permissions to others.
std::optional<gid_t> groupOfNewFileIn(const fs::path& folder) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0 || hasAttribute(folder, "system.posix_acl_default")) {
        return std::nullopt;
    }
    return (status.st_mode & S_ISGID) != 0 ? status.st_gid : ::getegid();
}

/// Which of S_IRGRP and S_IROTH a new file of `group` may have, given who can read the file or enter the folder `path`.
mode_t allowedBy(const fs::path& path, std::optional<gid_t> group) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || hasAttribute(path, "system.posix_acl_access")) {
        return 0;
    }
    const bool isFolder = S_ISDIR(status.st_mode);
    const mode_t readers = (isFolder ? status.st_mode << 2U : status.st_mode) & (S_IRGRP | S_IROTH);
    // Members of two different groups cannot be told apart, so all must be admitted, or none.
    return status.st_gid == group || readers == (S_IRGRP | S_IROTH) ? readers : 0;
}

bool contains(const fs::path& folder, const fs::path& path) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

} // namespace

fs::path destinationOf(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code failure;
    for (int links = 0; links < mostLinks && fs::is_symlink(path, failure); ++links) {
        path = path.parent_path() / fs::read_symlink(path, failure);
    }
    const fs::path real = fs::weakly_canonical(path, failure);
    return failure ? path : real;
}

void createNoMoreOpenThan(const fs::path& file, const std::vector<fs::path>& sources) {
    // Closing our descriptor would drop the locks of a connection that another thread had opened meanwhile.
    static std::mutex creating;
    const std::scoped_lock lock(creating);
    std::error_code ignored;
    if (fs::exists(file, ignored)) {
        return;
    }
    const fs::path folder = destinationOf(fs::absolute(file)).parent_path();
    const std::optional<gid_t> group = groupOfNewFileIn(folder);
    mode_t readers = sources.empty() ? 0 : S_IRGRP | S_IROTH;
    for (const fs::path& source : sources) {
        // A folder above both files restricts both alike, so only the source's other ancestors count.
        fs::path step = fs::canonical(source, ignored);
        readers &= allowedBy(step, group);
        for (step = step.parent_path(); !contains(step, folder) && step.has_relative_path();
             step = step.parent_path()) {
            readers &= allowedBy(step, group);
        }
    }
    throwFileErrorIf(!Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR | readers)),
                     file);
}

bool mayAccess(const fs::path& path, Access access) {
    const int writing = access == Access::CreateIn ? W_OK | X_OK : W_OK;
    return ::faccessat(AT_FDCWD, path.c_str(), access == Access::Read ? R_OK : writing, AT_EACCESS) == 0;
}

} // namespace redoweave
