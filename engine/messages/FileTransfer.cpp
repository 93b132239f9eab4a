#include "engine/messages/FileTransfer.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Storage.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>

namespace redoweave {
namespace {

constexpr std::size_t partSize = std::size_t{256} << 10U;

/// Opens a regular file for reading. Anything else, such as a folder or a pipe, is not even opened, and gives nothing.
std::optional<File> openPlainFile(const FileLocation& place) {
    const std::filesystem::path name = place.path.filename();
    struct stat status {};
    if (::fstatat(place.folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 && !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    Descriptor opened(::openat(place.folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!opened) {
        throwFileError(place.path);
    }
    return File(place.path, std::move(opened));
}

auto versionOf(const File& file) {
    struct stat status {};
    ::fstat(file.descriptor(), &status);
    return std::tuple(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

File openToSend(const MessageDirectories& folders, const std::string& directory, const std::string& name) {
    try {
        const FileLocation place = resolveFile(folders, directory, name, false);
        std::optional<File> file = openPlainFile(place);
        return file ? std::move(*file) : throw Error(notices::notAFile(place.path));
    } catch (const std::exception& exception) {
        const Notice notice = noticeOf(exception);
        throw Error(notices::fileFailed.matches(notice)
                        ? notices::fileUnreadable(notice.arguments.at(0), notice.arguments.at(1))
                        : notice);
    }
}

} // namespace

void sendFile(const MessageDirectories& folders, const std::string& directory, const std::string& name,
              ChangeSink& sink) {
    const File file = openToSend(folders, directory, name);
    const auto version = versionOf(file);
    Message part{PayloadKind::File, {}, {directory, name, file.size()}};
    std::string bytes;
    do {
        part.file.offset += part.body.size();
        bytes.resize(std::min<std::uint64_t>(partSize, part.file.size - part.file.offset));
        if (file.read(part.file.offset, bytes) != bytes.size() || versionOf(file) != version) {
            throw Error(notices::fileChanged(file.path()));
        }
        part.body = bytes;
        part.file.checksum = hashOf(bytes, part.file.checksum);
        sink.addMessage(part);
    } while (!part.ends());
}

FileReceiver::FileReceiver(const MessageDirectories& folders, const FilePart& file, const std::string& receiver)
    : m_place(resolveFile(folders, file.directory, file.name, true)) {
    Descriptor draft(::openat(m_place.folder.get(), ".", O_TMPFILE | O_RDWR | O_CLOEXEC, m_place.fileMode()));
    if (!draft && errno == EOPNOTSUPP) {
        // The name is the same each time, so that a retry replaces the draft that a crash left.
        m_draftName = ".redoweave-" + std::to_string(hashOf(file.name, hashOf(receiver))) + ".part";
        ::unlinkat(m_place.folder.get(), m_draftName.c_str(), 0);
        draft = Descriptor(::openat(m_place.folder.get(), m_draftName.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC,
                                    m_place.fileMode()));
    }
    if (!draft) {
        throwFileError(m_place.path);
    }
    m_draft.emplace(m_place.path, std::move(draft));
}

FileReceiver::~FileReceiver() {
    if (!m_draftName.empty()) {
        ::unlinkat(m_place.folder.get(), m_draftName.c_str(), 0);
    }
}

void FileReceiver::add(const Message& part) {
    m_checksum = hashOf(part.body, m_checksum);
    if (part.file.offset != m_written || part.file.checksum != m_checksum) {
        throw Error(notices::fileDamaged(part.file.name));
    }
    m_draft->write(m_written, part.body);
    m_written += part.body.size();
}

bool FileReceiver::link() const {
    const int folder = m_place.folder.get();
    const std::filesystem::path name = m_place.path.filename();
    if (m_draftName.empty()) {
        const std::string own = "/proc/self/fd/" + std::to_string(m_draft->descriptor());
        return ::linkat(AT_FDCWD, own.c_str(), folder, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }
    // FAT has no links, and NFS cannot rename without replacing.
    return ::renameat2(folder, m_draftName.c_str(), folder, name.c_str(), RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && ::linkat(folder, m_draftName.c_str(), folder, name.c_str(), 0) == 0);
}

bool FileReceiver::equalsDraft(const File& other) const {
    std::string ours(partSize, '\0');
    std::string theirs(partSize, '\0');
    bool equal = other.size() == m_written;
    for (std::uint64_t offset = 0; equal && offset < m_written; offset += partSize) {
        ours.resize(m_draft->read(offset, ours));
        theirs.resize(other.read(offset, theirs));
        equal = ours == theirs;
    }
    return equal;
}

void FileReceiver::finish() {
    m_draft->sync();
    if (!link()) {
        if (errno != EEXIST) {
            throwFileError(m_place.path);
        }
        std::optional<File> there = openPlainFile(m_place);
        if (!there || !equalsDraft(*there)) {
            throw Error(notices::fileDiffers(m_place.path));
        }
        there->sync();
    }
    if (::fsync(m_place.folder.get()) != 0) {
        throwFileError(m_place.path);
    }
}

} // namespace redoweave
