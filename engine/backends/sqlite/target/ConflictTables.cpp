#include "engine/backends/sqlite/target/ConflictTables.h"

#include <algorithm>

namespace redoweave::sqlite {

void ConflictTables::store(const std::string& origin, const std::string& table, const std::string& record) {
    m_database.cached("INSERT INTO _redoweave_conflict VALUES (NULL, ?, ?, ?, ?)")
        .with(apply(), origin, table, Value::ofBlob(record))
        .run();
}

std::vector<ResolvedConflict> ConflictTables::page(std::optional<std::uint64_t> before) {
    sql::Statement rows = m_database.prepare(
        "SELECT number, record FROM _redoweave_conflict WHERE apply = ? AND number < ? ORDER BY number DESC LIMIT ?");
    rows.with(apply(), before.value_or(INT64_MAX), conflictsPerPage);
    std::vector<ResolvedConflict> conflicts;
    for (std::size_t bytes = 0; bytes < bytesPerPage && rows.step(); bytes += rows.blob(1).size()) {
        conflicts.push_back(decoded(rows.count(0), rows.blob(1)));
    }
    return conflicts;
}

void ConflictTables::clear(std::uint64_t through) {
    m_database.prepare("DELETE FROM _redoweave_conflict WHERE apply = ? AND number <= ?")
        .with(apply(), std::min<std::uint64_t>(through, INT64_MAX))
        .run();
}

void ConflictTables::forgetBefore(std::int64_t time) {
    for (const std::string table : {"_redoweave_deleted", "_redoweave_contested"}) {
        m_database.prepare("DELETE FROM " + table + " WHERE time < ?").with(time).run();
    }
}

void ConflictTables::storeContested(const std::string& identity, std::int64_t time) {
    m_database.cached("INSERT OR REPLACE INTO _redoweave_contested VALUES (?, ?)")
        .with(Value::ofBlob(identity), time)
        .run();
}

bool ConflictTables::findContested(const std::string& identity) {
    sql::Statement& found = m_database.cached("SELECT 1 FROM _redoweave_contested WHERE identity = ?");
    const bool contested = found.with(Value::ofBlob(identity)).step();
    found.reset();
    return contested;
}

void ConflictTables::storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) {
    m_database.cached("INSERT OR REPLACE INTO _redoweave_deleted VALUES (?, ?, ?)")
        .with(Value::ofBlob(identity), time, Value::ofBlob(rank))
        .run();
}

std::string ConflictTables::findDeleted(const std::string& identity) {
    sql::Statement found = m_database.prepare("SELECT rank FROM _redoweave_deleted WHERE identity = ?");
    return found.with(Value::ofBlob(identity)).step() ? std::string(found.blob(0)) : "";
}

} // namespace redoweave::sqlite
