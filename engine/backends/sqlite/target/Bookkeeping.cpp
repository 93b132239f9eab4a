#include "engine/backends/sqlite/target/Bookkeeping.h"

#include "engine/base/Bytes.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/spi/ApplyStateCodec.h"

#include <sqlite3.h>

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

std::uint64_t Bookkeeping::conflictCount(const std::string& apply) {
    sql::Statement count = m_database.prepare("SELECT count(*) FROM _redoweave_conflict WHERE apply = ?");
    count.with(apply).step();
    return count.count(0);
}

ApplyState Bookkeeping::read(const std::string& apply) {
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
        applyState.conflicts = conflictCount(apply);
    } catch (const Error& error) {
        const bool ours =
            notices::dataDamaged.matches(error.notice()) || notices::statementFailed.matches(error.notice());
        throw ours ? Error(notices::bookkeepingDamaged(where())) : error;
    }
    return applyState;
}

Marks Bookkeeping::beginWrite(const TransactionHeader& provenance, bool journalled) {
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
    m_database.cached("UPDATE _redoweave SET mark = ?, stamp = ?")
        .with(marks.mark, Value::ofBlob(encodeStamp({marks.previous, journalled, provenance})))
        .run();
    return marks;
}

void Bookkeeping::saveProgress(const Progress& progress) {
    m_database.cached("INSERT OR REPLACE INTO _redoweave_progress VALUES (?, ?, ?, ?)")
        .with(progress.stream.id, progress.stream.origin, progress.position.scn,
              Value::ofBlob(encodeProgress(progress)))
        .run();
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
    m_database.cached("DELETE FROM _redoweave_progress WHERE stream = ?").with(stream).run();
    endCopy(stream);
}

std::uint64_t Bookkeeping::saveError(const ErrorEntry& entry) {
    std::uint64_t number = entry.number;
    if (number == 0) {
        m_database.execute("UPDATE _redoweave SET last_error = last_error + 1");
        number = static_cast<std::uint64_t>(m_database.integer("SELECT last_error FROM _redoweave"));
    }
    const std::string record = encodeError(entry);
    m_database.cached("INSERT OR REPLACE INTO _redoweave_error VALUES (?, ?, ?, ?, ?)")
        .with(number, entry.stream.origin, entry.scn, entry.conflict.table, Value::ofBlob(record))
        .run();
    return number;
}

void Bookkeeping::addErrorChunk(std::uint64_t number, const Chunk& chunk) {
    m_database
        .cached("INSERT INTO _redoweave_error_chunk VALUES "
                "(?1, coalesce((SELECT max(part) + 1 FROM _redoweave_error_chunk WHERE number = ?1), 0), ?2)")
        .with(number, Value::ofBlob(chunk.bytes()))
        .run();
}

ChunkPtr Bookkeeping::errorChunk(std::uint64_t number, std::uint64_t index) {
    sql::Statement row = m_database.prepare("SELECT record FROM _redoweave_error_chunk WHERE number = ? AND part = ?");
    return row.with(number, index).step() ? std::make_shared<Chunk>(std::string(row.blob(0)), where()) : nullptr;
}

void Bookkeeping::deleteError(std::uint64_t number) {
    m_database.cached("DELETE FROM _redoweave_error WHERE number = ?").with(number).run();
    m_database.cached("DELETE FROM _redoweave_error_chunk WHERE number = ?").with(number).run();
}

void Bookkeeping::beginCopyOf(StreamId stream, const std::string& table, bool empty) {
    m_database.cached("DELETE FROM _redoweave_copy WHERE stream = ? AND table_name = ?").with(stream, table).run();
    if (empty) {
        m_database.cached("INSERT INTO _redoweave_copy VALUES (?, ?, x'', 0)").with(stream, table).run();
    }
}

bool Bookkeeping::foundEmpty(StreamId stream, const std::string& table) {
    return m_database.prepare("SELECT 1 FROM _redoweave_copy WHERE stream = ? AND table_name = ? AND row_hash = x''")
        .with(stream, table)
        .step();
}

void Bookkeeping::noteExisting(StreamId stream, const std::string& table, const Row& row) {
    m_database.cached("INSERT INTO _redoweave_copy VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1")
        .with(stream, table, Value::ofBlob(rowHash(row)))
        .run();
}

bool Bookkeeping::takeExisting(StreamId stream, const std::string& table, const Row& row) {
    m_database
        .cached("UPDATE _redoweave_copy SET count = count - 1 WHERE stream = ? AND table_name = ? AND row_hash = ? AND "
                "count > 0")
        .with(stream, table, Value::ofBlob(rowHash(row)))
        .run();
    return m_database.changes() > 0;
}

void Bookkeeping::endCopy(StreamId stream) {
    m_database.cached("DELETE FROM _redoweave_copy WHERE stream = ?").with(stream).run();
}

} // namespace redoweave::sqlite
