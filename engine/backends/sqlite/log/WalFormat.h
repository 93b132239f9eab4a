#pragma once

#include "engine/backends/sqlite/log/WalCommit.h"
#include "engine/platform/LockableFile.h"

#include <optional>

/// The layout and locks of the -wal and -shm files, after SQLite's "Database File Format" and "WAL-mode File Format".
namespace redoweave::sqlite {

constexpr std::size_t walHeaderSize = 32;
constexpr std::size_t frameHeaderSize = 24;
constexpr std::size_t walIndexSize = 136;
constexpr std::uint32_t unusedMark = 0xffffffff;

/// The byte of the -shm file that stands for reader slot 0. The other slots follow it.
constexpr int firstSlotByte = 123;

/// The other bytes that SQLite locks, in the database file and in the -shm file.
namespace locks {

constexpr ByteRange pending{0x40000000, 1};
constexpr ByteRange reserved{0x40000001, 1};
constexpr ByteRange shared{0x40000002, 510}; ///< An open connection locks all of these.
/// Capture locks only the first shared byte. That also keeps the log, and a lock on the last then means a connection.
constexpr ByteRange sharedByCapture{shared.start, 1};
constexpr ByteRange sharedByConnections{shared.start + shared.length - 1, 1};

constexpr ByteRange write{120, 1};
constexpr ByteRange checkpoint{121, 1};
/// SQLite's DMS lock, which all users of the -shm file share. A newcomer waits while it is exclusive.
constexpr ByteRange liveness{128, 1};

constexpr ByteRange readerSlots(int first, int count = 1) {
    return {firstSlotByte + first, count};
}

} // namespace locks

constexpr std::size_t checkpointedOffset = 96;
constexpr std::size_t checkpointingOffset = 128;

/// The reader slot that keeps the log from being reset, and where its mark is in the -shm file.
constexpr int tailerSlot = 4;
constexpr std::size_t firstMarkOffset = 100;
constexpr std::size_t tailerMarkOffset = firstMarkOffset + std::size_t{4} * tailerSlot;

/// The header of the -shm file. It alone says which frames are committed: the -wal file also holds frames that were
/// rolled back, and committed ones whose checksums are wrong.
struct WalIndex {
    std::uint32_t pageSize = 0;
    std::uint32_t lastFrame = 0;
    std::uint64_t salt = 0;
    std::uint32_t checkpointed = 0;
    std::uint32_t checkpointing = 0; ///< The frame that the latest checkpoint set out to reach.
    std::uint32_t tailerMark = 0;

    /// Even a log with no frame states the database's size, until Checkpointer has emptied it.
    [[nodiscard]] bool isUsed() const { return lastFrame != 0 || pageSize != 0; }
};

/// Nothing for a header that is half written or not yet initialised.
std::optional<WalIndex> parseWalIndex(std::string_view bytes);

/// The start of the -shm file of an empty log, which leaves the database's size and page size to the database file.
std::string emptyWalIndex(std::uint64_t salt);

struct FrameHeader {
    PageNumber page = 0;
    PageNumber pageCount = 0; ///< Of the database, in a transaction's last frame; otherwise 0.
    std::uint64_t checksum = 0;
    std::uint64_t salt = 0;
};

FrameHeader parseFrameHeader(const char* bytes);

/// The header of the -wal file. Each reset of the log writes a new one, and so begins a *generation*.
struct WalHeader {
    std::uint32_t pageSize = 0;
    std::uint32_t resets = 0; ///< That its writer has made.
    std::uint64_t salt = 0;
    std::uint64_t checksum = 0;
    bool bigEndian = false; ///< How checksums read the bytes.

    /// Nothing for a log that is empty, or whose header is being written.
    static std::optional<WalHeader> of(const File& log);

    [[nodiscard]] WalPosition start() const { return {salt, 0, checksum}; }
    /// Whether exactly one reset leads from `before` to this.
    [[nodiscard]] bool follows(const WalHeader& before) const;
    /// What a frame must have for a checksum, after one that has `before`.
    [[nodiscard]] std::uint64_t checksumOfFrame(const char* frame, std::uint64_t before) const;
    bool operator==(const WalHeader&) const = default;
};

/// Frames count from 1.
inline std::uint64_t frameOffset(std::uint32_t frame, std::uint32_t pageSize) {
    return walHeaderSize + std::uint64_t{frame - 1} * (frameHeaderSize + pageSize);
}

inline bool isPageSize(std::uint32_t size) {
    return size >= 512 && size <= 65536 && (size & (size - 1)) == 0;
}

} // namespace redoweave::sqlite
