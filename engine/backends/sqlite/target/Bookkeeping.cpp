#include "engine/backends/sqlite/target/Bookkeeping.h"

#include "engine/backends/sqlite/target/TableOwners.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/spi/ApplyStateCodec.h"

#include <sqlite3.h>

#include <algorithm>

namespace redoweave::sqlite {
namespace {

// No AUTOINCREMENT, which would add sqlite_sequence to the user's database: error numbers come from _redoweave.
constexpr const char* definitions = R"(
CREATE TABLE _redoweave(format INTEGER NOT NULL, mark INTEGER NOT NULL, last_error INTEGER NOT NULL, stamp BLOB);
INSERT INTO _redoweave VALUES (1, 0, 0, NULL);
CREATE TABLE _redoweave_progress(stream INTEGER PRIMARY KEY, origin TEXT NOT NULL, scn INTEGER NOT NULL,
    record BLOB NOT NULL);
CREATE TABLE _redoweave_error(number INTEGER PRIMARY KEY, origin TEXT NOT NULL, scn INTEGER NOT NULL,
    table_name TEXT NOT NULL, record BLOB NOT NULL);
CREATE TABLE _redoweave_error_chunk(number INTEGER NOT NULL, part INTEGER NOT NULL, record BLOB NOT NULL,
    PRIMARY KEY (number, part));
CREATE TABLE _redoweave_table(name TEXT COLLATE NOCASE, origin TEXT, capture TEXT, origin_name TEXT COLLATE NOCASE,
        PRIMARY KEY (name, origin, capture, origin_name)) WITHOUT ROWID;
CREATE TABLE _redoweave_copy(stream INTEGER, table_name TEXT, row_hash BLOB, count INTEGER NOT NULL,
    PRIMARY KEY (stream, table_name, row_hash)) WITHOUT ROWID;
    CREATE TABLE _redoweave_column(table_name TEXT COLLATE NOCASE, origin TEXT, name TEXT COLLATE NOCASE,
        becomes TEXT COLLATE NOCASE, PRIMARY KEY (table_name, origin, name)) WITHOUT ROWID;
    CREATE TABLE _redoweave_journal(mark INTEGER NOT NULL, previous_mark INTEGER NOT NULL, record BLOB NOT NULL);
    CREATE TABLE _redoweave_conflict(number INTEGER PRIMARY KEY, apply TEXT NOT NULL, origin TEXT NOT NULL,
        table_name TEXT NOT NULL, record BLOB NOT NULL);
    CREATE TABLE _redoweave_contested(identity BLOB PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE _redoweave_deleted(identity BLOB PRIMARY KEY, time INTEGER NOT NULL, rank BLOB NOT NULL) WITHOUT ROWID;
)";

std::string rowHash(const Row& row) {
    const std::string values = StoredRow::bytesOf(row);
    ByteWriter hash;
    hash.fixed(hashOf(values, 1));
    hash.fixed(hashOf(values, 2));
    return std::move(hash.bytes());
}

} // namespace

bool Bookkeeping::exists() {
    // Not cached: a statement holds its text in the encoding that an empty database has yet to choose.
    return m_database.integer("SELECT count(*) FROM pragma_table_info('_redoweave', 'main')") > 0;
}

std::string Bookkeeping::where() const {
    return sqlite3_db_filename(m_database.handle(), "main");
}

std::uint64_t Bookkeeping::conflictCount() {
    sql::Statement count = m_database.prepare("SELECT count(*) FROM _redoweave_conflict WHERE apply = ?");
    count.with(m_apply).step();
    return count.count(0);
}

ApplyState Bookkeeping::read() {
    ApplyState applyState;
    if (!exists()) {
        return applyState;
    }
    if (const std::int64_t found = m_database.integer("SELECT format FROM _redoweave"); found > applyStateFormat) {
        throw Error(notices::formatTooNew(where(), found, applyStateFormat));
    }
    try {
        for (sql::Statement rows = m_database.prepare("SELECT record FROM _redoweave_progress"); rows.step();) {
            applyState.progress.push_back(decodeProgress(rows.blob(0), where()));
        }
        for (sql::Statement rows = m_database.prepare("SELECT number, record FROM _redoweave_error ORDER BY number");
             rows.step();) {
            applyState.errors.push_back(decodeError(rows.blob(1), where()));
            applyState.errors.back().number = rows.count(0);
        }
        applyState.conflicts = conflictCount();
    } catch (const Error& error) {
        const bool ours =
            notices::dataDamaged.matches(error.notice()) || notices::statementFailed.matches(error.notice());
        throw ours ? Error(notices::bookkeepingDamaged(where())) : error;
    }
    return applyState;
}

ApplyState Bookkeeping::applyState() {
    ApplyState state = read();
    m_committed.clear();
    for (const Progress& progress : state.progress) {
        m_committed[progress.stream.id] = progress.position.scn;
    }
    return state;
}

void Bookkeeping::noteCommit() {
    for (const auto& [stream, scn] : m_saved) {
        m_committed[stream] = scn;
    }
}

Marks Bookkeeping::beginWrite(const TransactionHeader& provenance, bool journalled) {
    m_saved.clear();
    if (!m_created && !exists()) {
        m_database.execute(definitions);
    } else {
        m_created = true; // Set only once the tables are seen to exist, since a rollback may undo their creation.
    }
    sql::Statement& last = m_database.cached("SELECT mark FROM _redoweave");
    if (!last.step()) {
        throw Error(notices::bookkeepingDamaged(where()));
    }
    // By a random step, so that a database that was put back from a backup does not hand out the same marks again.
    const Marks marks{last.count(0), last.count(0) + 1 + m_steps() % (1U << 20U)};
    last.reset();
    sql::runCached(m_database, "UPDATE _redoweave SET mark = ?, stamp = ?", marks.mark,
                   Value::ofBlob(encodeStamp({marks.previous, journalled, provenance})));
    return marks;
}

void Bookkeeping::saveProgress(const Progress& progress) {
    sql::runCached(m_database, "INSERT OR REPLACE INTO _redoweave_progress VALUES (?, ?, ?, ?)", progress.stream.id,
                   progress.stream.origin, progress.position.scn, Value::ofBlob(encodeProgress(progress)));
    m_saved[progress.stream.id] = progress.position.scn;
}

std::map<StreamId, Scn> Bookkeeping::positions() {
    std::map<StreamId, Scn> found;
    if (exists()) {
        for (sql::Statement& rows = m_database.cached("SELECT stream, scn FROM _redoweave_progress"); rows.step();) {
            found[rows.count(0)] = rows.count(1);
        }
    }
    return found;
}

void Bookkeeping::dropProgress(StreamId stream) {
    m_committed.erase(stream);
    for (const Progress& progress : read().progress) {
        if (progress.stream.id == stream) {
            TableOwners(m_database).forgetSources(progress.stream.capture);
        }
    }
    sql::runCached(m_database, "DELETE FROM _redoweave_progress WHERE stream = ?", stream);
    endCopy(stream);
}

std::uint64_t Bookkeeping::saveError(const ErrorEntry& entry) {
    std::uint64_t number = entry.number;
    if (number == 0) {
        m_database.execute("UPDATE _redoweave SET last_error = last_error + 1");
        number = static_cast<std::uint64_t>(m_database.integer("SELECT last_error FROM _redoweave"));
    }
    const std::string record = encodeError(entry);
    sql::runCached(m_database, "INSERT OR REPLACE INTO _redoweave_error VALUES (?, ?, ?, ?, ?)", number,
                   entry.stream.origin, entry.scn, entry.conflict.table, Value::ofBlob(record));
    return number;
}

void Bookkeeping::addErrorChunk(std::uint64_t number, const Chunk& chunk) {
    sql::runCached(m_database,
                   "INSERT INTO _redoweave_error_chunk VALUES "
                   "(?1, coalesce((SELECT max(part) + 1 FROM _redoweave_error_chunk WHERE number = ?1), 0), ?2)",
                   number, Value::ofBlob(chunk.bytes()));
}

ChunkPtr Bookkeeping::errorChunk(std::uint64_t number, std::uint64_t index) {
    sql::Statement row = m_database.prepare("SELECT record FROM _redoweave_error_chunk WHERE number = ? AND part = ?");
    return row.with(number, index).step() ? std::make_shared<Chunk>(std::string(row.blob(0)), where()) : nullptr;
}

void Bookkeeping::deleteError(std::uint64_t number) {
    sql::runCached(m_database, "DELETE FROM _redoweave_error WHERE number = ?", number);
    sql::runCached(m_database, "DELETE FROM _redoweave_error_chunk WHERE number = ?", number);
}

bool Bookkeeping::hasOutbox() {
    return m_database.integer("SELECT count(*) FROM pragma_table_info('_redoweave_outbox', 'main')") > 0;
}

void Bookkeeping::addToOutbox(const std::string& queue, const Chunk& chunk) {
    sql::runCached(
        m_database,
        "CREATE TABLE IF NOT EXISTS _redoweave_outbox(number INTEGER PRIMARY KEY, apply TEXT NOT NULL, queue TEXT "
        "NOT NULL, messages INTEGER NOT NULL, taken INTEGER NOT NULL, time INTEGER NOT NULL, record BLOB NOT NULL)");
    sql::runCached(
        m_database,
        "INSERT INTO _redoweave_outbox VALUES (max(?, coalesce((SELECT max(number) FROM _redoweave_outbox), 0) "
        "+ 1), ?, ?, ?, 0, ?, ?)",
        Clock::system().now().time_since_epoch().count(), m_apply, queue, chunk.header().messages,
        chunk.header().time.time_since_epoch().count(), Value::ofBlob(chunk.bytes()));
}

std::map<std::string, std::uint64_t> Bookkeeping::outboxes() {
    std::map<std::string, std::uint64_t> numbers;
    if (hasOutbox()) {
        sql::Statement& rows =
            m_database.cached("SELECT queue, max(number) FROM _redoweave_outbox WHERE apply = ? GROUP BY 1");
        for (rows.with(m_apply); rows.step();) {
            numbers.emplace(rows.text(0), rows.count(1));
        }
    }
    return numbers;
}

std::optional<OutboxEntry> Bookkeeping::outboxEntry(const std::string& queue, std::uint64_t from) {
    sql::Statement& row = m_database.cached("SELECT number, record FROM _redoweave_outbox WHERE number >= ? AND apply "
                                            "= ? AND queue = ? ORDER BY number LIMIT 1");
    if (!row.with(from, m_apply, queue).step()) {
        return std::nullopt;
    }
    const std::uint64_t number = row.count(0);
    std::string record(row.blob(1));
    row.reset();
    return OutboxEntry{number, std::make_shared<Chunk>(std::move(record), where())};
}

void Bookkeeping::clearOutbox(const std::string& queue, std::uint64_t through) {
    sql::runCached(m_database, "DELETE FROM _redoweave_outbox WHERE number <= ? AND apply = ? AND queue = ?", through,
                   m_apply, queue);
}

void Bookkeeping::addConflict(const std::string& origin, const std::string& table, const std::string& record) {
    sql::runCached(m_database, "INSERT INTO _redoweave_conflict VALUES (NULL, ?, ?, ?, ?)", m_apply, origin, table,
                   Value::ofBlob(record));
}

ApplyStore::ConflictRecords Bookkeeping::conflicts(std::uint64_t before, std::size_t limit, std::size_t bytes) {
    sql::Statement rows = m_database.prepare(
        "SELECT number, record FROM _redoweave_conflict WHERE apply = ? AND number < ? ORDER BY number DESC LIMIT ?");
    rows.with(m_apply, before, limit);
    ConflictRecords records;
    for (std::size_t size = 0; size < bytes && rows.step(); size += rows.blob(1).size()) {
        records.emplace_back(rows.count(0), rows.blob(1));
    }
    return records;
}

void Bookkeeping::clearConflicts(std::uint64_t through) {
    // The highest number stays as a blank row. If it were used again, a repeated clear would delete a newer record.
    for (const char* statement :
         {"UPDATE _redoweave_conflict SET apply = '', origin = '', table_name = '', record = x'' "
          "WHERE apply = ? AND number <= ? AND number = (SELECT max(number) FROM _redoweave_conflict)",
          "DELETE FROM _redoweave_conflict WHERE (apply = ? AND number <= ?) "
          "OR (apply = '' AND number < (SELECT max(number) FROM _redoweave_conflict))"}) {
        sql::run(m_database, statement, m_apply, std::min<std::uint64_t>(through, INT64_MAX));
    }
}

void Bookkeeping::forgetBefore(std::int64_t time) {
    for (const std::string table : {"_redoweave_deleted", "_redoweave_contested"}) {
        sql::run(m_database, "DELETE FROM " + table + " WHERE time < ?", time);
    }
}

void Bookkeeping::storeContested(const std::string& identity, std::int64_t time) {
    sql::runCached(m_database, "INSERT OR REPLACE INTO _redoweave_contested VALUES (?, ?)", Value::ofBlob(identity),
                   time);
}

bool Bookkeeping::findContested(const std::string& identity) {
    sql::Statement& found = m_database.cached("SELECT 1 FROM _redoweave_contested WHERE identity = ?");
    return sql::hasRow(found.with(Value::ofBlob(identity)));
}

void Bookkeeping::storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) {
    sql::runCached(m_database, "INSERT OR REPLACE INTO _redoweave_deleted VALUES (?, ?, ?)", Value::ofBlob(identity),
                   time, Value::ofBlob(rank));
}

std::string Bookkeeping::findDeleted(const std::string& identity) {
    sql::Statement found = m_database.prepare("SELECT rank FROM _redoweave_deleted WHERE identity = ?");
    return found.with(Value::ofBlob(identity)).step() ? std::string(found.blob(0)) : "";
}

void Bookkeeping::beginCopyOf(StreamId stream, const std::string& table, bool empty) {
    sql::runCached(m_database, "DELETE FROM _redoweave_copy WHERE stream = ? AND table_name = ?", stream, table);
    if (empty) {
        sql::runCached(m_database, "INSERT INTO _redoweave_copy VALUES (?, ?, x'', 0)", stream, table);
    }
}

bool Bookkeeping::foundEmpty(StreamId stream, const std::string& table) {
    return sql::hasRow(m_database,
                       "SELECT 1 FROM _redoweave_copy WHERE stream = ? AND table_name = ? AND row_hash = x''", stream,
                       table);
}

void Bookkeeping::noteExisting(StreamId stream, const std::string& table, const Row& row) {
    sql::runCached(m_database,
                   "INSERT INTO _redoweave_copy VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                   stream, table, Value::ofBlob(rowHash(row)));
}

bool Bookkeeping::takeExisting(StreamId stream, const std::string& table, const Row& row) {
    sql::runCached(
        m_database,
        "UPDATE _redoweave_copy SET count = count - 1 WHERE stream = ? AND table_name = ? AND row_hash = ? AND "
        "count > 0",
        stream, table, Value::ofBlob(rowHash(row)));
    return m_database.changes() > 0;
}

void Bookkeeping::endCopy(StreamId stream) {
    sql::runCached(m_database, "DELETE FROM _redoweave_copy WHERE stream = ?", stream);
}

} // namespace redoweave::sqlite
