#include "engine/messages/FileTransfer.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/FileStatus.h"

namespace redoweave {
namespace {

constexpr std::size_t partSize = std::size_t{256} << 10U;

auto versionOf(const File& file) {
    const FileStatus status = statusOf(file);
    return std::pair(status.size, status.modified);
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

// The draft's name is the same each time, so that a retry replaces the draft that a crash left.
FileReceiver::FileReceiver(const MessageDirectories& folders, const FilePart& file, const std::string& receiver)
    : m_draft(resolveFile(folders, file.directory, file.name, true),
              ".redoweave-" + std::to_string(hashOf(file.name, hashOf(receiver))) + ".part") {}

void FileReceiver::add(const Message& part) {
    m_checksum = hashOf(part.body, m_checksum);
    if (part.file.offset != m_written || part.file.checksum != m_checksum) {
        throw Error(notices::fileDamaged(part.file.name));
    }
    m_draft.file().write(m_written, part.body);
    m_written += part.body.size();
}

bool FileReceiver::equalsDraft(const File& other) {
    std::string ours(partSize, '\0');
    std::string theirs(partSize, '\0');
    bool equal = other.size() == m_written;
    for (std::uint64_t offset = 0; equal && offset < m_written; offset += partSize) {
        ours.resize(m_draft.file().read(offset, ours));
        theirs.resize(other.read(offset, theirs));
        equal = ours == theirs;
    }
    return equal;
}

void FileReceiver::finish() {
    if (!m_draft.publish()) {
        std::optional<File> there = openPlainFile(m_draft.place());
        if (!there || !equalsDraft(*there)) {
            throw Error(notices::fileDiffers(m_draft.place().path));
        }
        there->sync();
    }
    m_draft.syncName();
}

} // namespace redoweave
