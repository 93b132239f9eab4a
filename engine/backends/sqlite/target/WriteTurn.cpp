#include "engine/backends/sqlite/target/WriteTurn.h"

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Storage.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

namespace redoweave::sqlite {
namespace {

constexpr std::int64_t lastSharedByte = locks::sharedByConnections.start;
// Our two lock bytes follow SQLite's. An apply holds the first while it waits for the second, so one that has just had
// its turn cannot take the next.
constexpr ByteRange queueByte{lastSharedByte + 1, 1};
constexpr ByteRange turnByte{lastSharedByte + 2, 1};

constexpr Duration longestStretch = 150ms;
/// A stretch that ends by itself after this gets its gap too, or another apply's could prolong it by too much.
constexpr Duration longStretch = 130ms;
constexpr Duration longestGap = 110ms;
constexpr Duration longestWait = 3s;

} // namespace

WriteTurn::WriteTurn(const std::filesystem::path& file) : m_file(file, File::Mode::ReadWrite) {}

void WriteTurn::await(const std::function<void()>& checkInterrupt) {
    const Instant deadline = Steady::now() + longestWait;
    for (const ByteRange byte : {queueByte, turnByte}) {
        while (!m_file.tryLock(byte, Lock::Exclusive)) {
            if (Steady::now() > deadline) {
                throw Error(notices::databaseLocked(m_file.file().path()));
            }
            if (checkInterrupt) {
                checkInterrupt();
            }
            std::this_thread::sleep_for(500us);
        }
    }
    m_file.tryLock(queueByte, Lock::None);
}

void WriteTurn::noteLocked() {
    if (const Instant now = Steady::now(); now >= endOfGap()) {
        m_stretchBegan = now;
    }
}

bool WriteTurn::isOver() const {
    return Steady::now() - m_stretchBegan >= longestStretch && mayBeShared();
}

bool WriteTurn::noteUnlocked() {
    m_unlocked = Steady::now();
    m_gapDue =
        (m_unlocked - m_stretchBegan >= longStretch || m_file.heldByOthers(queueByte) != Lock::None) && mayBeShared();
    return m_gapDue;
}

void WriteTurn::end() {
    if (std::exchange(m_gapDue, false)) {
        std::this_thread::sleep_until(endOfGap());
    }
    m_file.tryLock({queueByte.start, 2}, Lock::None);
}

WriteTurn::Instant WriteTurn::endOfGap() const {
    return m_unlocked + std::min<Steady::duration>(m_unlocked - m_stretchBegan + 2ms, longestGap);
}

/// Whether another process may want the lock. With a rollback journal a waiting connection holds none, so always true.
bool WriteTurn::mayBeShared() const {
    std::array<char, 1> writeVersion{};
    if (m_file.file().read(18, writeVersion) != 1 || writeVersion[0] != 2) {
        return true;
    }
    return m_file.mayBeHeldByOtherProcess(locks::sharedByConnections);
}

} // namespace redoweave::sqlite
