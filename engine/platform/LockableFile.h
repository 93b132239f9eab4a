#pragma once

#include "engine/platform/File.h"

#include <memory>

namespace redoweave {

enum class Lock { None, Shared, Exclusive };

struct ByteRange {
    std::int64_t start = 0;
    std::int64_t length = 1;
};

/// A file with byte-range locks that the POSIX locks of others respect, such as SQLite's on a database or -shm file.
///
/// Closing a descriptor drops every POSIX lock that this process has on the file, SQLite's included. So the descriptor
/// is never closed while the file has a name: the destructor unlocks it and puts it in a thread-safe pool. Our own
/// locks belong to the open file, so nobody else's close() can drop them, and threads that share an object share its
/// locks.
class LockableFile {
public:
    LockableFile(const std::filesystem::path& path, File::Mode mode);
    ~LockableFile();

    [[nodiscard]] File& file() const { return *m_file; }
    /// Never waits. Returns false, keeping the lock that was held before, where another holder's is in the way.
    bool tryLock(ByteRange range, Lock lock);
    void unlock(ByteRange range) noexcept;
    bool waitForShared(ByteRange range); ///< Blocks. Returns false when a signal ends the wait.
    /// A lock that somebody else holds on the range.
    [[nodiscard]] Lock heldByOthers(ByteRange range) const;
    /// Unlike heldByOthers(), passes over the POSIX locks of this process, such as SQLite's. True if the test fails.
    [[nodiscard]] bool mayBeHeldByOtherProcess(ByteRange range) const;
    [[nodiscard]] bool replaced() const; ///< Whether the path now leads to another file, or to none.

private:
    std::filesystem::path m_path;
    File::Mode m_mode;
    std::unique_ptr<File> m_file;
};

/// LockableFile's locks by descriptor, for a HelperProcess, which must not throw. A failure gives false.
bool setLock(int descriptor, ByteRange range, Lock lock) noexcept;
bool heldExclusivelyByOthers(int descriptor, ByteRange range) noexcept;

} // namespace redoweave
