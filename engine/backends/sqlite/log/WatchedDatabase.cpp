#include "engine/backends/sqlite/log/WatchedDatabase.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/pages/DatabaseImage.h"
#include "engine/base/Error.h"

#include <array>

namespace redoweave::sqlite {

std::optional<DatabaseHeader> DatabaseHeader::of(const File& database) {
    std::array<char, fileHeaderSize> bytes{};
    if (database.read(0, bytes) != bytes.size() || std::string_view(bytes.data(), 15) != "SQLite format 3" ||
        !isPageSize(pageSizeIn(bytes.data()))) {
        return std::nullopt;
    }
    const PageNumber count = bigEndian32(&bytes[28]);
    const bool counted = count != 0 && bigEndian32(&bytes[24]) == bigEndian32(&bytes[92]);
    return DatabaseHeader{pageSizeIn(bytes.data()), counted ? std::optional(count) : std::nullopt, bytes[19] == 2};
}

WatchedDatabase::WatchedDatabase(const std::filesystem::path& file)
    : m_named(file), m_path(std::filesystem::canonical(file)), m_file(m_path, File::Mode::Read),
      m_opened(statusOf(m_file.file())),
      m_watch(m_path.parent_path(), {m_path.filename(), beside("-journal").filename(), beside("-wal").filename()}) {
    if (isOnNetwork(m_file.file())) {
        throw Error(notices::sourceOnNetwork(m_path));
    }
}

std::optional<File> WatchedDatabase::open(const char* suffix) const {
    return File::ifThere(beside(suffix));
}

std::optional<FileStatus> WatchedDatabase::status() const {
    const std::optional<FileStatus> now = findStatus(m_named);
    return now && now->sameFileAs(m_opened) ? now : std::nullopt;
}

} // namespace redoweave::sqlite
