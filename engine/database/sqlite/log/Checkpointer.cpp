#include "engine/database/sqlite/log/Checkpointer.h"

#include "engine/support/Error.h"
#include "engine/support/notices/Replication.h"

#include <array>
#include <bit>
#include <map>

namespace redoweave::sqlite {
namespace {

/// A lock that was tried once, and is released at the end of the scope.
class Attempt {
public:
    Attempt(LockableFile& file, ByteRange range, Lock lock = Lock::Exclusive)
        : m_file(file), m_range(range), m_held(file.tryLock(range, lock)) {}
    ~Attempt() { m_file.unlock(m_range); }
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;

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
    if (live.databaseReplaced() || live.logReplaced()) { // These would be other files than the gate's.
        throw Error(notices::logUnreadable(live.path()));
    }
}

bool Checkpointer::checkpoint() {
    const Attempt database(m_database, locks::sharedByCapture, Lock::Shared);
    const Attempt checkpoint(m_shm, locks::checkpoint);
    // A writer resets the log under slot 0. So with that taken first, the header cannot go stale once it is read.
    const Attempt slot(m_shm, locks::readerSlots(0));
    const std::optional<WalIndex> index = m_live.index();
    // A connection that opens after this test reads this commit or a later one, and so none of the file's old pages.
    if (!database || !checkpoint || !slot || !index || m_live.connected() || m_live.logReplaced()) {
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

void Checkpointer::copyFrames(const WalIndex& index) {
    const auto read = [&](std::uint64_t offset, std::span<char> into) {
        if (m_live.wal().read(offset, into) != into.size()) {
            throw Error(notices::logUnreadable(m_live.path()));
        }
    };
    std::map<PageNumber, std::uint32_t> lastFrames;
    FrameHeader header;
    for (std::uint32_t frame = index.checkpointed + 1; frame <= index.lastFrame; ++frame) {
        std::array<char, frameHeaderSize> bytes{};
        read(frameOffset(frame, index.pageSize), bytes);
        header = parseFrameHeader(bytes.data());
        lastFrames[header.page] = frame;
    }
    if (header.pageCount == 0 || lastFrames.contains(0)) {
        throw Error(notices::logUnreadable(m_live.path()));
    }
    File& database = m_database.file();
    std::string page(index.pageSize, '\0');
    for (const auto& [number, frame] : lastFrames) {
        if (number <= header.pageCount) {
            read(frameOffset(frame, index.pageSize) + frameHeaderSize, page);
            database.write(std::uint64_t{number - 1} * index.pageSize, page);
        }
    }
    database.resize(std::uint64_t{header.pageCount} * index.pageSize);
}

bool Checkpointer::truncateLog(const WalIndex& index) {
    // Where no other capture shares the -shm file, this makes a connection that opens wait, whatever its busy timeout.
    // Should what follows throw, the gate leaves, and so gives up the lock.
    m_live.tryLiveness(Lock::Exclusive);
    const bool emptied = emptyLog(index);
    m_live.tryLiveness(Lock::Shared);
    return emptied;
}

bool Checkpointer::emptyLog(const WalIndex& seen) {
    if (m_live.connected()) {
        return false;
    }
    const Attempt database(m_database, locks::sharedByCapture, Lock::Shared);
    const Attempt checkpoint(m_shm, locks::checkpoint);
    const Attempt slots(m_shm, locks::readerSlots(1, gateSlot));
    if (!database || !checkpoint || !slots) {
        return false;
    }
    const Attempt write(m_shm, locks::write);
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

bool Checkpointer::removeLog() {
    const Attempt exclusive(m_database, locks::shared);
    const std::optional<WalIndex> index = m_live.index();
    if (!exclusive || !index || index->checkpointed != index->lastFrame || m_live.databaseReplaced() ||
        m_live.logReplaced()) {
        return false;
    }
    writeEmptyLog(*index); // In a folder that we cannot write to, the two stay, and do no harm once empty.
    std::error_code ignored;
    std::filesystem::remove(m_live.path().string() + "-shm", ignored);
    std::filesystem::remove(m_live.path().string() + "-wal", ignored);
    return true;
}

} // namespace redoweave::sqlite
