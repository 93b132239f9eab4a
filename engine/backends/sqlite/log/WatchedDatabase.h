#pragma once

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/platform/FileStatus.h"
#include "engine/platform/FolderWatch.h"

namespace redoweave::sqlite {

/// The fields of a database file's header that say how to read it.
struct DatabaseHeader {
    std::uint32_t pageSize = 0;
    std::optional<PageNumber> pageCount; ///< Releases before 3.7 leave it to the file's size.
    bool inWalMode = false;

    /// Nothing for a file that does not begin as a database does.
    static std::optional<DatabaseHeader> of(const File& database);
};

/// A database and the files beside it, observed with no lock: their events, and the locks that others hold. The watch
/// begins before anything is read. Thread-safe. Destroy it before anything that the watch's `notify` uses.
class WatchedDatabase {
public:
    enum Part : std::uint8_t { Database, Journal, Log };

    explicit WatchedDatabase(const std::filesystem::path& file);

    [[nodiscard]] FolderWatch& watch() { return m_watch; }
    [[nodiscard]] const File& file() const { return m_file.file(); }
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] std::filesystem::path beside(const char* suffix) const { return m_path.string() + suffix; }
    /// Nothing where there is no such file. Not for the -shm file.
    [[nodiscard]] std::optional<File> open(const char* suffix) const;
    [[nodiscard]] Lock heldByOthers(ByteRange range) const { return m_file.heldByOthers(range); }
    /// The lock of the application's connections, which is exclusive while one may write the file.
    [[nodiscard]] Lock connections() const { return heldByOthers(locks::sharedByConnections); }
    /// The file's status. Nothing if the topology's path now leads to another file, or to none.
    [[nodiscard]] std::optional<FileStatus> status() const;

private:
    std::filesystem::path m_named;
    std::filesystem::path m_path;
    LockableFile m_file;
    FileStatus m_opened;
    FolderWatch m_watch;
};

} // namespace redoweave::sqlite
