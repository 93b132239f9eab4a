#include "engine/backends/sqlite/target/Outbox.h"

#include <sqlite3.h>

namespace redoweave::sqlite {

bool Outbox::exists() {
    return m_database.integer("SELECT count(*) FROM pragma_table_info('_redoweave_outbox', 'main')") > 0;
}

void Outbox::add(const std::string& queue, const Chunk& chunk) {
    m_database
        .cached(
            "CREATE TABLE IF NOT EXISTS _redoweave_outbox(number INTEGER PRIMARY KEY, apply TEXT NOT NULL, queue TEXT "
            "NOT NULL, messages INTEGER NOT NULL, taken INTEGER NOT NULL, time INTEGER NOT NULL, record BLOB NOT NULL)")
        .run();
    m_database
        .cached("INSERT INTO _redoweave_outbox VALUES (max(?, coalesce((SELECT max(number) FROM _redoweave_outbox), 0) "
                "+ 1), ?, ?, ?, 0, ?, ?)")
        .with(Clock::system().now().time_since_epoch().count(), m_apply, queue, chunk.header().messages,
              chunk.header().time.time_since_epoch().count(), Value::ofBlob(chunk.bytes()))
        .run();
}

std::map<std::string, std::uint64_t> Outbox::lastNumbers() {
    std::map<std::string, std::uint64_t> numbers;
    if (exists()) {
        sql::Statement& rows =
            m_database.cached("SELECT queue, max(number) FROM _redoweave_outbox WHERE apply = ? GROUP BY 1");
        for (rows.with(m_apply); rows.step();) {
            numbers.emplace(rows.text(0), rows.count(1));
        }
    }
    return numbers;
}

std::optional<OutboxEntry> Outbox::entry(const std::string& queue, std::uint64_t from) {
    sql::Statement& row = m_database.cached("SELECT number, record FROM _redoweave_outbox WHERE number >= ? AND apply "
                                            "= ? AND queue = ? ORDER BY number LIMIT 1");
    if (!row.with(from, m_apply, queue).step()) {
        return std::nullopt;
    }
    const std::uint64_t number = row.count(0);
    std::string record(row.blob(1));
    row.reset();
    return OutboxEntry{number,
                       std::make_shared<Chunk>(std::move(record), sqlite3_db_filename(m_database.handle(), "main"))};
}

void Outbox::clear(const std::string& queue, std::uint64_t through) {
    m_database.cached("DELETE FROM _redoweave_outbox WHERE number <= ? AND apply = ? AND queue = ?")
        .with(through, m_apply, queue)
        .run();
}

} // namespace redoweave::sqlite
