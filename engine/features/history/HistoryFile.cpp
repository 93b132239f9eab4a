#include "engine/features/history/HistoryFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/notices/Storage.h"

#include <utility>

namespace redoweave::history {

HistoryFile::HistoryFile(const std::filesystem::path& file, sql::Open mode) : m_database(file, mode) {
    m_database.setBusyTimeout(std::chrono::milliseconds(50));
    // The journal protects the file from a kill. A power cut may damage it, which costs only charts.
    m_database.execute("PRAGMA synchronous = OFF");
    m_empty = m_database.integer("SELECT count(*) FROM sqlite_schema") == 0;
    if (!m_empty) {
        sql::Statement stamp = m_database.prepare("SELECT record FROM format");
        unseal(stamp.step() ? stamp.blob(0) : "", format, file.string());
    }
    if (mode != sql::Open::Create) {
        return;
    }
    m_transaction.emplace(m_database);
    if (std::exchange(m_empty, false)) {
        m_database.execute("CREATE TABLE format(record BLOB);"
                           "CREATE TABLE block(step INTEGER, start INTEGER, record BLOB, PRIMARY KEY(step, start))");
        m_database.prepare("INSERT INTO format VALUES(?)").with(Value::ofBlob(seal(beginSealed(format)))).run();
    }
}

bool HistoryFile::isDamage(const Error& error) {
    const Notice& notice = error.notice();
    return notices::notADatabase.matches(notice) || notices::databaseDamaged.matches(notice) ||
           notices::dataDamaged.matches(notice) || notices::statementFailed.matches(notice);
}

void HistoryFile::remove(const std::filesystem::path& file) {
    std::error_code ignored;
    std::filesystem::remove(file.string() + "-journal", ignored);
    std::filesystem::remove(file, ignored);
}

std::map<std::int64_t, std::string> HistoryFile::read(std::int64_t step, std::int64_t from, std::int64_t to) {
    std::map<std::int64_t, std::string> records;
    if (!m_empty) {
        sql::Statement rows =
            m_database.prepare("SELECT start, record FROM block WHERE step = ? AND start >= ? AND start < ?");
        for (rows.with(step, from, to); rows.step();) {
            records[rows.integer(0)] = rows.blob(1);
        }
    }
    return records;
}

void HistoryFile::write(const SeriesBlock& block, std::int64_t kept) {
    m_database.cached("DELETE FROM block WHERE step = ? AND (start >= ? OR start < ?)")
        .with(block.step, block.start, block.start - kept - (block.end() - block.start))
        .run();
    m_database.cached("INSERT INTO block VALUES(?, ?, ?)")
        .with(block.step, block.start, Value::ofBlob(block.encode()))
        .run();
}

} // namespace redoweave::history
