#include "engine/backends/sqlite/target/TargetConnection.h"

#include "engine/backends/sqlite/target/LeftoverLog.h"
#include "engine/base/Extensions.h"
#include "engine/base/notices/Storage.h"

#include <sqlite3.h>

#include <utility>

namespace redoweave::sqlite {
namespace {

/// Our commits are large, and a checkpoint after each would write most pages twice.
constexpr std::int64_t bytesPerCheckpoint = 32 << 20;

} // namespace

TargetConnection::TargetConnection(const std::filesystem::path& file, std::function<void()> checkInterrupt)
    : m_database(std::in_place, file, sql::Open::Create), m_path(sqlite3_db_filename(m_database->handle(), "main")),
      m_checkInterrupt(std::move(checkInterrupt)) {
    sql::loadExtensions(*m_database);
    m_database->setBusyTimeout(std::chrono::seconds(1));
    sqlite3_db_config(m_database->handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    sqlite3_db_config(m_database->handle(), SQLITE_DBCONFIG_ENABLE_FKEY, 0, nullptr);
    if (m_database->integer("PRAGMA page_count") == 0) {
        m_database->execute("PRAGMA journal_mode = WAL");
        syncFolder(m_path.parent_path());
    }
    // EXTRA, because the origin lets go of what we acknowledge, and a target may have a rollback journal.
    m_database->execute("PRAGMA synchronous = EXTRA; PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864");
    m_pageSize = m_database->integer("PRAGMA page_size");
    // This takes the place of the automatic checkpoint, which would hide when the write lock was released.
    const auto noteFrames = [](void* frames, sqlite3* /*database*/, const char* /*schema*/, int count) {
        *static_cast<std::int64_t*>(frames) = count;
        return SQLITE_OK;
    };
    sqlite3_wal_hook(m_database->handle(), noteFrames, &m_frames);
}

TargetConnection::~TargetConnection() {
    m_transaction.reset();
    m_turn.reset();
    const bool moved = hasMoved();
    // The checkpoint on close would keep even readers out for as long as it takes.
    if (!moved && m_frames > 0) {
        checkpoint();
    }
    m_database.reset();
    if (!moved) {
        removeLeftoverLog(m_path);
    }
}

bool TargetConnection::hasMoved() const {
    int moved = 0;
    sqlite3_file_control(m_database->handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void TargetConnection::begin() {
    if (sqlite3_db_readonly(m_database->handle(), "main") == 1) {
        throw Error(notices::databaseReadOnly(m_path));
    }
    if (!m_turn) {
        m_turn.emplace(m_path);
    }
    m_turn->await(m_checkInterrupt);
    m_transaction.emplace(*m_database);
    m_turn->noteLocked();
}

void TargetConnection::commit() {
    m_transaction->commit();
    endTurn();
}

void TargetConnection::rollback() {
    if (m_transaction) {
        endTurn();
    } else if (m_turn) {
        m_turn->end();
    }
}

void TargetConnection::endTurn() {
    m_transaction.reset();
    // A gap is free time for us, and the application's next commit would otherwise have to checkpoint our frames.
    constexpr std::int64_t usualFramesPerCheckpoint = 1000;
    const bool gap = m_turn->noteUnlocked();
    if (m_frames >= (gap ? usualFramesPerCheckpoint : bytesPerCheckpoint / m_pageSize)) {
        checkpoint();
    }
    m_turn->end();
}

void TargetConnection::truncateLog() {
    if (sqlite3_wal_checkpoint_v2(m_database->handle(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr) ==
        SQLITE_OK) {
        m_frames = 0;
    }
}

/// A passive checkpoint, which blocks nobody. One that fails or falls short costs only the log's space, until the next.
void TargetConnection::checkpoint() {
    int frames = 0;
    int done = 0;
    const int result =
        sqlite3_wal_checkpoint_v2(m_database->handle(), "main", SQLITE_CHECKPOINT_PASSIVE, &frames, &done);
    m_frames = result == SQLITE_OK && done == frames ? 0 : m_frames;
}

} // namespace redoweave::sqlite
