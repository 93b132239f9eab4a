#include "engine/platform/FileLocation.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace redoweave {
namespace {

bool isSharedWithGroup(const Descriptor& folder) {
    struct stat status {};
    return ::fstat(folder.get(), &status) == 0 && (status.st_mode & S_ISGID) != 0;
}

} // namespace

std::optional<FileLocation> locateBeneath(const std::filesystem::path& root, const std::filesystem::path& path,
                                          bool create) {
    FileLocation place{Descriptor(::open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)), path};
    const std::filesystem::path way = path.lexically_relative(root);
    for (auto step = way.begin(); place.folder; ++step) {
        struct stat status {};
        const bool exists = ::fstatat(place.folder.get(), step->c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
        if (exists && S_ISLNK(status.st_mode)) {
            return std::nullopt;
        }
        if (std::next(step) == way.end()) {
            return place;
        }
        if (!exists && create &&
            ((::mkdirat(place.folder.get(), step->c_str(), isSharedWithGroup(place.folder) ? 0770 : 0700) != 0 &&
              errno != EEXIST) ||
             ::fsync(place.folder.get()) != 0)) {
            break;
        }
        place.folder =
            Descriptor(::openat(place.folder.get(), step->c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    }
    throwFileError(place.path);
}

std::optional<File> openPlainFile(const FileLocation& place) {
    const std::filesystem::path name = place.path.filename();
    struct stat status {};
    if (::fstatat(place.folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 && !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    Descriptor opened(::openat(place.folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    throwFileErrorIf(!opened, place.path);
    return File(place.path, std::move(opened));
}

DraftFile::DraftFile(FileLocation place, const std::string& draftName)
    : m_place(std::move(place)), m_file(m_place.path, create(draftName)) {}

DraftFile::~DraftFile() {
    if (!m_draftName.empty()) {
        ::unlinkat(m_place.folder.get(), m_draftName.c_str(), 0);
    }
}

Descriptor DraftFile::create(const std::string& draftName) {
    const int folder = m_place.folder.get();
    const mode_t mode = isSharedWithGroup(m_place.folder) ? 0660 : 0600;
    Descriptor draft(::openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
    if (!draft && errno == EOPNOTSUPP) {
        m_draftName = draftName;
        ::unlinkat(folder, m_draftName.c_str(), 0);
        draft = Descriptor(::openat(folder, m_draftName.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
    }
    throwFileErrorIf(!draft, m_place.path);
    return draft;
}

bool DraftFile::link() const {
    const int folder = m_place.folder.get();
    const std::filesystem::path name = m_place.path.filename();
    if (m_draftName.empty()) {
        const std::string own = "/proc/self/fd/" + std::to_string(m_file.descriptor());
        return ::linkat(AT_FDCWD, own.c_str(), folder, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }
    // FAT has no links, and NFS cannot rename without replacing.
    return ::renameat2(folder, m_draftName.c_str(), folder, name.c_str(), RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && ::linkat(folder, m_draftName.c_str(), folder, name.c_str(), 0) == 0);
}

bool DraftFile::publish() {
    m_file.sync();
    const bool linked = link();
    throwFileErrorIf(!linked && errno != EEXIST, m_place.path);
    return linked;
}

void DraftFile::syncName() const {
    throwFileErrorIf(::fsync(m_place.folder.get()) != 0, m_place.path);
}

} // namespace redoweave
