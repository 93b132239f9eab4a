#include "engine/queue/LaneStore.h"

#include "engine/base/notices/Storage.h"
#include "engine/platform/File.h"

#include <fmt/core.h>

namespace redoweave {
namespace {

// A position is one rowid, so that a commit touches one b-tree: 2^39 transactions of 2^24 chunks each.
constexpr unsigned partBits = 24;

std::uint64_t keyOf(Position position) {
    return position.scn << partBits | position.part;
}

ChunkLocation locationOf(const sql::Statement& row) {
    const Position position{row.count(0) >> partBits, static_cast<std::uint32_t>(row.count(0) % (1U << partBits))};
    return {{position, row.count(1), row.count(2)}, Time(Duration(row.integer(3)))};
}

const std::filesystem::path& inFolder(const std::filesystem::path& file) {
    createPrivateFolder(file.parent_path());
    return file;
}

} // namespace

LaneStore::LaneStore(const std::filesystem::path& file, bool synced)
    : m_name(file.string()), m_synced(synced), m_database(inFolder(file), sql::Open::Create) {
    if (m_database.integer("SELECT count(*) FROM sqlite_schema") == 0) {
        m_database.execute("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
                           "BEGIN IMMEDIATE;"
                           "CREATE TABLE state(id INTEGER PRIMARY KEY, record BLOB NOT NULL);"
                           "CREATE TABLE chunk(position INTEGER PRIMARY KEY, messages INTEGER NOT NULL,"
                           " bytes INTEGER NOT NULL, time INTEGER NOT NULL, record BLOB NOT NULL);"
                           "COMMIT");
        syncFolder(file.parent_path());
    }
    m_database.execute(fmt::format("PRAGMA synchronous = {}; PRAGMA secure_delete = OFF; PRAGMA cache_size = -1024;"
                                   "PRAGMA journal_size_limit = 16777216",
                                   synced ? "FULL" : "NORMAL"));
}

std::optional<LaneState> LaneStore::load() {
    sql::Statement row = m_database.prepare("SELECT record FROM state");
    return row.step() ? std::optional(decodeLaneState(row.blob(0), m_name)) : std::nullopt;
}

void LaneStore::write(std::optional<Position> dropFrom, std::span<const LaneEntry> entries, const LaneState* state) {
    sql::Transaction transaction(m_database);
    if (dropFrom) {
        m_database.cached("DELETE FROM chunk WHERE position >= ?").with(keyOf(*dropFrom)).run();
    }
    sql::Statement& insert = m_database.cached("INSERT OR REPLACE INTO chunk VALUES (?, ?, ?, ?, ?)");
    for (const LaneEntry& entry : entries) {
        insert.with(keyOf(entry.start.position), entry.start.messages, entry.start.bytes,
                    entry.chunk->header().time.time_since_epoch().count());
        insert.bind(5, Value::ofBlob(entry.chunk->bytes()));
        insert.run();
    }
    if (state != nullptr) {
        const std::string record = encodeLaneState(*state);
        m_database.cached("INSERT OR REPLACE INTO state VALUES (1, ?)").with(Value::ofBlob(record)).run();
    }
    transaction.commit();
}

bool LaneStore::trim(Position base) {
    sql::Transaction transaction(m_database);
    const bool deleted = deleteBefore(base);
    const bool shrunk = shrink();
    transaction.commit();
    return deleted || shrunk;
}

bool LaneStore::deleteBefore(Position base) {
    // Bounded by bytes as well as rows, since freeing a chunk reads all of its pages.
    sql::Statement& old = m_database.cached("SELECT position, length(record) FROM chunk WHERE position < ? LIMIT 4096");
    std::optional<std::uint64_t> last;
    std::uint64_t bytes = 0;
    for (old.with(keyOf(base)); bytes < (16U << 20U) && old.step(); bytes += 4096 + old.count(1)) {
        last = old.count(0);
    }
    old.reset();
    if (last) {
        m_database.cached("DELETE FROM chunk WHERE position <= ?").with(*last).run();
    }
    return last.has_value();
}

/// Shrinking moves the newest chunks into the pages of the oldest. A transit lane is about to delete the newest too, so
/// it shrinks only when it is almost empty.
bool LaneStore::shrink() {
    constexpr std::int64_t keptFree = 128; // So that a steady flow reuses pages rather than shrink and grow the file.
    constexpr std::int64_t mostPages = 4096;
    const std::int64_t unused = m_database.integer("PRAGMA freelist_count");
    if (unused <= keptFree || (!m_synced && unused * 8 < m_database.integer("PRAGMA page_count") * 7)) {
        return false;
    }
    m_database.execute(fmt::format("PRAGMA incremental_vacuum({})", std::min(unused - keptFree, mostPages)));
    return m_database.integer("PRAGMA freelist_count") < unused;
}

ChunkLocation LaneStore::find(Position position) {
    sql::Statement& row = m_database.cached(
        "SELECT position, messages, bytes, time FROM chunk WHERE position <= ? ORDER BY position DESC LIMIT 1");
    if (!row.with(keyOf(position)).step()) {
        throw Error(notices::dataDamaged(m_name));
    }
    const ChunkLocation location = locationOf(row);
    row.reset();
    return location;
}

std::vector<ChunkPtr> LaneStore::read(Position from, Position to, std::size_t maxBytes) {
    sql::Statement rows =
        m_database.prepare("SELECT record FROM chunk WHERE position >= ? AND position < ? ORDER BY position");
    rows.with(keyOf(from), keyOf(to));
    std::vector<ChunkPtr> chunks;
    for (std::size_t bytes = 0; from < to && (chunks.empty() || bytes < maxBytes);) {
        ChunkPtr chunk = rows.step() ? std::make_shared<Chunk>(std::string(rows.blob(0)), m_name) : nullptr;
        if (!chunk || chunk->header().start != from) {
            throw Error(notices::dataDamaged(m_name));
        }
        from = chunk->header().end();
        bytes += chunk->bytes().size();
        chunks.push_back(std::move(chunk));
    }
    return chunks;
}

LaneOffset LaneStore::firstToKeep(const LaneOffset& from, const LaneOffset& to, Time time, std::uint64_t bytes) {
    sql::Statement& row = m_database.cached(
        fmt::format("SELECT position, messages, bytes, time FROM chunk WHERE position >= ? AND position < ? "
                    "AND time >= ? AND bytes >= ? AND position % {} = 0 ORDER BY position LIMIT 1",
                    1U << partBits));
    const bool found =
        row.with(keyOf(from.position), keyOf(to.position), time.time_since_epoch().count(), bytes).step();
    const LaneOffset offset = found ? locationOf(row).offset : to;
    row.reset();
    return offset;
}

void LaneStore::remove(const std::filesystem::path& file) {
    for (const char* suffix : {"-wal", "-shm", ""}) {
        std::filesystem::remove(file.string() + suffix);
    }
}

} // namespace redoweave
