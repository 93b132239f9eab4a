#include "engine/backends/sqlite/log/Checkpointer.h"

#include "engine/backends/sqlite/Notices.h"

#include <bit>
#include <map>
#include <thread>

namespace redoweave::sqlite {
namespace {

/// A lock that was tried once, and is released at the end of the scope.
class ScopedTryLock {
public:
    ScopedTryLock(LockableFile& file, ByteRange range, Lock lock = Lock::Exclusive)
        : m_file(file), m_range(range), m_held(file.tryLock(range, lock)) {}
    ~ScopedTryLock() { m_file.unlock(m_range); }
    ScopedTryLock(const ScopedTryLock&) = delete;
    ScopedTryLock& operator=(const ScopedTryLock&) = delete;

    explicit operator bool() const { return m_held; }

private:
    LockableFile& m_file;
    ByteRange m_range;
    bool m_held;
};

void putFrameNumber(File& shm, std::size_t offset, std::uint32_t frame) {
    const auto bytes = std::bit_cast<std::array<char, sizeof frame>>(frame);
    shm.write(offset, {bytes.data(), bytes.size()});
}

} // namespace

Checkpointer::Checkpointer(LiveDatabase& live, OverwriteDetector& detector)
    : m_live(live), m_detector(detector), m_database(live.path(), File::Mode::ReadWrite),
      m_shm(live.path().string() + "-shm", File::Mode::ReadWrite) {
    if (live.databaseReplaced() || live.logReplaced()) { // Our descriptors would be of other files than `live`'s.
        throw Error(notices::logUnreadable(live.path()));
    }
}

bool Checkpointer::checkpoint() {
    const ScopedTryLock database(m_database, locks::sharedByCapture, Lock::Shared);
    const ScopedTryLock checkpoint(m_shm, locks::checkpoint);
    // A writer resets the log under slot 0. So with that taken first, the header cannot go stale once it is read.
    const ScopedTryLock slot(m_shm, locks::readerSlots(0));
    const std::optional<WalIndex> index = m_live.index();
    if (!database || !checkpoint || !slot || !index || hasOlderReader(*index) || m_live.logReplaced()) {
        return false;
    }
    if (index->checkpointed < index->lastFrame) {
        m_live.wal().sync();
        if (m_detector.check() == OverwriteDetector::Finding::Overwritten) {
            return false;
        }
        putFrameNumber(m_shm.file(), checkpointingOffset, index->lastFrame);
        copyFrames(*index);
        m_detector.adopt(*index);
        m_database.file().sync();
        putFrameNumber(m_shm.file(), checkpointedOffset, index->lastFrame);
    }
    return true;
}

/// Whether a reader may still need the file's old pages. One that begins later sees `index` or a newer commit.
bool Checkpointer::hasOlderReader(const WalIndex& index) {
    return m_shm.heldByOthers(locks::readerSlots(1, tailerSlot - 1)) != Lock::None ||
           (index.tailerMark < index.lastFrame && m_shm.heldByOthers(locks::readerSlots(tailerSlot)) != Lock::None);
}

void Checkpointer::copyFrames(const WalIndex& index) {
    std::map<PageNumber, std::uint32_t> lastFrames;
    FrameHeader header;
    for (std::uint32_t frame = index.checkpointed + 1; frame <= index.lastFrame; ++frame) {
        header = m_live.frameHeader(frame, index.pageSize);
        lastFrames[header.page] = frame;
    }
    if (header.pageCount == 0 || lastFrames.contains(0)) {
        throw Error(notices::logUnreadable(m_live.path()));
    }
    File& database = m_database.file();
    std::string page(index.pageSize, '\0');
    for (const auto& [number, frame] : lastFrames) {
        if (number <= header.pageCount) {
            if (m_live.wal().read(frameOffset(frame, index.pageSize) + frameHeaderSize, page) != page.size()) {
                throw Error(notices::logUnreadable(m_live.path()));
            }
            database.write(std::uint64_t{number - 1} * index.pageSize, page);
        }
    }
    database.resize(std::uint64_t{header.pageCount} * index.pageSize);
}

bool Checkpointer::emptyLog(const WalIndex& seen) {
    const ScopedTryLock database(m_database, locks::sharedByCapture, Lock::Shared);
    const ScopedTryLock checkpoint(m_shm, locks::checkpoint);
    const ScopedTryLock slots(m_shm, locks::readerSlots(1, tailerSlot));
    if (!database || !checkpoint || !slots) {
        return false;
    }
    const ScopedTryLock write(m_shm, locks::write);
    const std::optional<WalIndex> index = m_live.index();
    if (!write || !index || index->salt != seen.salt || index->lastFrame != seen.lastFrame || m_live.logReplaced()) {
        return false;
    }
    writeEmptyLog(*index);
    return true;
}

void Checkpointer::writeEmptyLog(const WalIndex& index) {
    m_shm.file().write(0, emptyWalIndex(index.salt + 1));
    m_live.wal().resize(0);
}

void Checkpointer::discardStaleLog(const WalIndex& index, bool framesAreOld, bool unused) {
    const bool stale = framesAreOld || !std::filesystem::exists(m_live.path()) ||
                       (unused && statusOf(m_live.wal()).modified < statusOf(m_live.path()).changed);
    for (int attempt = 0; stale && m_live.index().value_or(index).isUsed() && (unused || !m_live.connected()) &&
                          !m_live.logReplaced() && attempt < 200;
         ++attempt) {
        // A file that was moved aside gets its last commits first.
        if ((!m_live.databaseReplaced() || statusOf(m_live.database()).links == 0 || checkpoint()) && emptyLog(index)) {
            break;
        }
        std::this_thread::sleep_for(1ms);
    }
}

void Checkpointer::close() {
    try {
        m_live.trySlot(tailerSlot, Lock::None);
        m_live.trySlot(0, Lock::None);
        m_live.tryLiveness(Lock::Shared);
        m_live.unlockDatabase();
        // A connection that has just failed to clean up, because of us, still shows for a moment.
        for (int attempt = 0; attempt < 3 && !m_live.databaseReplaced(); ++attempt) {
            if (!m_live.connected() && checkpoint() && removeLog()) {
                break;
            }
            std::this_thread::sleep_for(2ms);
        }
    } catch (const std::exception&) {
        // As after a failed checkpoint of SQLite's, the log stays, and the next connection recovers it.
    }
    m_live.unlockAll();
}

bool Checkpointer::removeLog() {
    const ScopedTryLock exclusive(m_database, locks::shared);
    const std::optional<WalIndex> index = m_live.index();
    if (!exclusive || !index || index->checkpointed != index->lastFrame || m_live.databaseReplaced() ||
        m_live.logReplaced()) {
        return false;
    }
    // An application that opens and closes the file past SQLite loses its lock on it, but keeps that on the -shm file.
    if (!m_live.tryLiveness(Lock::Exclusive)) {
        m_live.unlockAll(); // If the other holder is a capture, it will find itself the last.
        return true;
    }
    writeEmptyLog(*index); // In a read-only folder the -wal and -shm files stay, and do no harm once empty.
    std::error_code ignored;
    std::filesystem::remove(m_live.path().string() + "-shm", ignored);
    std::filesystem::remove(m_live.path().string() + "-wal", ignored);
    return true;
}

} // namespace redoweave::sqlite
