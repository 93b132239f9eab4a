#include "engine/backends/sqlite/log/LiveDatabase.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/log/WatchedDatabase.h"
#include "engine/base/notices/Storage.h"

#include <sqlite3.h>

#include <array>

namespace redoweave::sqlite {
LiveDatabase::LiveDatabase(const std::filesystem::path& file, bool mayConnect)
    : m_named(file), m_path(std::filesystem::canonical(file)) {
    m_database.emplace(m_path, File::Mode::Read);
    lockDatabase();
    if (!DatabaseHeader::of(database()).value_or(DatabaseHeader()).inWalMode) {
        throw Error(notices::logUnreadable(m_path));
    }
    // Joining a live -shm file takes no lock that the application could meet. Only a dead one needs SQLite.
    if (!joinShm()) {
        const std::optional<sql::Database> connection = mayConnect ? std::optional(connect()) : std::nullopt;
        if (!connection || !joinShm()) {
            throw Error(notices::logUnreadable(m_path));
        }
    }
    m_wal.emplace(m_path.string() + "-wal", File::Mode::ReadWrite);
}

void LiveDatabase::lockDatabase() {
    const bool locked =
        m_database->tryLock(locks::pending, Lock::Shared) && m_database->tryLock(locks::sharedByCapture, Lock::Shared);
    m_database->tryLock(locks::pending, Lock::None);
    if (!locked) {
        throw Error(notices::databaseLocked(m_path));
    }
}

bool LiveDatabase::joinShm() {
    const std::filesystem::path shm = m_path.string() + "-shm";
    if (!std::filesystem::exists(shm)) {
        return false;
    }
    m_shm.emplace(shm, File::Mode::ReadWrite);
    if (m_shm->heldByOthers(locks::liveness) != Lock::Shared || !m_shm->tryLock(locks::liveness, Lock::Shared)) {
        return false;
    }
    for (int attempt = 0; attempt < 100; ++attempt) { // A busy writer may be halfway through the header.
        if (index()) {
            return true;
        }
    }
    return false;
}

std::optional<WalIndex> LiveDatabase::index() const {
    std::array<char, walIndexSize> bytes{};
    return parseWalIndex({bytes.data(), m_shm->file().read(0, bytes)});
}

sql::Database LiveDatabase::connect() const {
    sql::Database connection(m_path, sql::Open::ReadWrite);
    sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    connection.setBusyTimeout(500ms);
    connection.integer("PRAGMA schema_version");
    return connection;
}

bool LiveDatabase::trySlot(int slot, Lock lock) {
    return m_shm->tryLock(locks::readerSlots(slot), lock);
}

bool LiveDatabase::waitForSlot(int slot) {
    return m_shm->waitForShared(locks::readerSlots(slot));
}

bool LiveDatabase::tryLiveness(Lock lock) {
    return m_shm->tryLock(locks::liveness, lock);
}

void LiveDatabase::unlockDatabase() {
    m_database->unlock(locks::sharedByCapture);
}

void LiveDatabase::unlockAll() {
    unlockDatabase();
    m_shm->unlock({0, 0});
}

FrameHeader LiveDatabase::frameHeader(std::uint32_t frame, std::uint32_t pageSize) const {
    std::array<char, frameHeaderSize> bytes{};
    return wal().read(frameOffset(frame, pageSize), bytes) == bytes.size() ? parseFrameHeader(bytes.data())
                                                                           : FrameHeader();
}

bool LiveDatabase::connected() const {
    return m_database->heldByOthers(locks::sharedByConnections) != Lock::None;
}

/// One that has used the log keeps the pending byte while it waits. One that begins exclusively has no -shm file.
bool LiveDatabase::isWantedExclusively() const {
    return m_database->heldByOthers(locks::pending) == Lock::Exclusive ||
           m_shm->heldByOthers(locks::liveness) == Lock::None;
}

bool LiveDatabase::capturedByOthers() const {
    return m_database->heldByOthers(locks::sharedByCapture) != Lock::None;
}

bool LiveDatabase::repointed() const {
    std::error_code missing;
    return m_named != m_path && !std::filesystem::equivalent(m_named, m_path, missing);
}

bool LiveDatabase::checkpointUnderWay() const {
    return m_shm->heldByOthers(locks::readerSlots(0)) == Lock::Exclusive;
}

void LiveDatabase::clearTailerMark() {
    if (trySlot(tailerSlot, Lock::Exclusive)) {
        m_shm->file().write(tailerMarkOffset, std::string(sizeof unusedMark, '\xff'));
        trySlot(tailerSlot, Lock::Shared);
    }
}

} // namespace redoweave::sqlite
