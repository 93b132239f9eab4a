#include "engine/database/sqlite/target/Bookkeeping.h"

#include "engine/model/LcrCodec.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Storage.h"

#include <sqlite3.h>

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t format = 1;

// No AUTOINCREMENT, which would add sqlite_sequence to the user's database: error numbers come from _redoweave.
constexpr const char* definitions = R"(
CREATE TABLE _redoweave(format INTEGER NOT NULL, mark INTEGER NOT NULL, last_error INTEGER NOT NULL);
INSERT INTO _redoweave VALUES (1, 0, 0);
CREATE TABLE _redoweave_progress(stream INTEGER PRIMARY KEY, origin TEXT NOT NULL, scn INTEGER NOT NULL,
    record BLOB NOT NULL);
CREATE TABLE _redoweave_error(number INTEGER PRIMARY KEY, origin TEXT NOT NULL, scn INTEGER NOT NULL,
    table_name TEXT NOT NULL, record BLOB NOT NULL);
CREATE TABLE _redoweave_error_chunk(number INTEGER NOT NULL, part INTEGER NOT NULL, record BLOB NOT NULL,
    PRIMARY KEY (number, part));
CREATE TABLE _redoweave_table(name TEXT COLLATE NOCASE, origin TEXT, PRIMARY KEY (name, origin)) WITHOUT ROWID;
CREATE TABLE _redoweave_copy(stream INTEGER, table_name TEXT, row_hash BLOB, count INTEGER NOT NULL,
    PRIMARY KEY (stream, table_name, row_hash)) WITHOUT ROWID;
)";

ByteWriter beginRecord(const StreamInfo& stream) {
    ByteWriter out = beginSealed(format);
    out.fixed(stream.id);
    out.text(stream.origin);
    out.text(stream.capture);
    return out;
}

StreamInfo getStream(ByteReader& in) {
    return {in.fixed(), std::string(in.text()), std::string(in.text())};
}

Progress getProgress(ByteReader in) {
    Progress progress{getStream(in), {in.number(), static_cast<std::uint32_t>(in.number())},
                      in.fixed(),    in.time(),
                      in.number(),   in.flag()};
    if (in.flag()) {
        progress.copy = CopyRequest{in.fixed(), in.texts()};
    }
    return progress;
}

std::string rowHash(const Row& row) {
    ByteWriter values;
    for (const Value& value : row) {
        encode(values, value);
    }
    ByteWriter hash;
    hash.fixed(hashOf(values.view(), 1));
    hash.fixed(hashOf(values.view(), 2));
    return std::move(hash.bytes());
}

} // namespace

bool Bookkeeping::exists() {
    // Not kept: a statement holds its text in the encoding that an empty database has yet to choose.
    return m_database.integer("SELECT count(*) FROM pragma_table_info('_redoweave', 'main')") > 0;
}

std::string Bookkeeping::where() const {
    return sqlite3_db_filename(m_database.handle(), "main");
}

Ledger Bookkeeping::read() {
    Ledger ledger;
    if (!exists()) {
        return ledger;
    }
    if (const std::int64_t found = m_database.integer("SELECT format FROM _redoweave"); found > format) {
        throw Error(notices::formatTooNew(where(), found, format));
    }
    try {
        for (sql::Statement rows = m_database.prepare("SELECT record FROM _redoweave_progress"); rows.step();) {
            ledger.progress.push_back(getProgress(unseal(rows.blob(0), format, where())));
        }
        for (sql::Statement rows = m_database.prepare("SELECT number, record FROM _redoweave_error ORDER BY number");
             rows.step();) {
            ByteReader in = unseal(rows.blob(1), format, where());
            ledger.errors.push_back({rows.count(0),
                                     getStream(in),
                                     in.number(),
                                     {std::string(in.text()), {std::string(in.text()), in.texts()}}});
        }
    } catch (const Error& error) {
        const bool ours =
            notices::dataDamaged.matches(error.notice()) || notices::statementFailed.matches(error.notice());
        throw ours ? Error(notices::bookkeepingDamaged(where())) : error;
    }
    return ledger;
}

void Bookkeeping::beginWrite() {
    if (!m_created && !exists()) {
        m_database.execute(definitions);
    } else {
        m_created = true; // Not before it has been seen to outlast a transaction.
    }
    m_database.cached("UPDATE _redoweave SET mark = mark + 1").run();
}

void Bookkeeping::saveProgress(const Progress& progress) {
    ByteWriter out = beginRecord(progress.stream);
    out.number(progress.position.scn);
    out.number(progress.position.part);
    out.fixed(progress.run);
    out.time(progress.time);
    out.number(progress.messages);
    out.byte(progress.instantiated ? 1 : 0);
    out.byte(progress.copy ? 1 : 0);
    if (progress.copy) {
        out.fixed(progress.copy->id);
        out.texts(progress.copy->tables);
    }
    const std::string record = seal(std::move(out));
    m_database.cached("INSERT OR REPLACE INTO _redoweave_progress VALUES (?, ?, ?, ?)")
        .with(progress.stream.id, progress.stream.origin, progress.position.scn, Value::ofBlob(record))
        .run();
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
    ByteWriter out = beginRecord(entry.stream);
    out.number(entry.scn);
    out.text(entry.conflict.table);
    out.text(entry.conflict.notice.code);
    out.texts(entry.conflict.notice.arguments);
    const std::string record = seal(std::move(out));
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

void Bookkeeping::noteFiller(const std::string& table, const std::string& origin) {
    m_database.cached("INSERT OR IGNORE INTO _redoweave_table VALUES (?, ?)").with(table, origin).run();
}

std::optional<std::string> Bookkeeping::otherFiller(const std::string& table, const std::string& origin) {
    sql::Statement row = m_database.prepare("SELECT origin FROM _redoweave_table WHERE name = ? AND origin != ?");
    return row.with(table, origin).step() ? std::optional(std::string(row.text(0))) : std::nullopt;
}

void Bookkeeping::renameFilled(const std::string& from, const std::string& to) {
    m_database.prepare("UPDATE OR REPLACE _redoweave_table SET name = ? WHERE name = ?").with(to, from).run();
}

void Bookkeeping::forgetFilled(const std::string& table) {
    m_database.prepare("DELETE FROM _redoweave_table WHERE name = ?").with(table).run();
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
