#include "engine/backends/sqlite/target/TableOwners.h"

#include "engine/base/notices/Servers.h"

namespace redoweave::sqlite {

// A row of _redoweave_column is an alias, or else has NULL in `becomes` and says that the origin dropped the column.

void TableOwners::note(const std::string& table, const TableSource& source) {
    sql::runCached(m_database, "INSERT OR IGNORE INTO _redoweave_table VALUES (?, ?, ?, ?)", table, source.origin,
                   source.capture, source.originName);
}

void TableOwners::requireOwnName(const std::string& table, const std::string& origin) {
    const char* query =
        "SELECT name FROM _redoweave_table WHERE name = ?1 AND name != ?1 COLLATE BINARY AND origin = ?2";
    if (const std::optional<std::string> other = sql::findText(m_database, query, table, origin)) {
        throw Error(notices::namesCollide(table, *other));
    }
}

std::optional<std::string> TableOwners::sibling(const std::string& table, const TableSource& source) {
    return sql::findText(m_database,
                         "SELECT capture || ': ' || iif(origin_name = '', name, origin_name) FROM _redoweave_table "
                         "WHERE name = ? AND origin = ? AND capture != '' AND (capture, origin_name) != (?, ?)",
                         table, source.origin, source.capture, source.originName);
}

void TableOwners::forgetSources(const std::string& capture) {
    sql::run(m_database, "UPDATE OR REPLACE _redoweave_table SET capture = '', origin_name = '' WHERE capture = ?",
             capture);
}

std::vector<std::string> TableOwners::of(const std::string& table) {
    return sql::textsOf(m_database.cached("SELECT DISTINCT origin FROM _redoweave_table WHERE name = ?").with(table));
}

void TableOwners::renameTable(const std::string& from, const std::string& to) {
    sql::run(m_database, "UPDATE OR REPLACE _redoweave_table SET name = ? WHERE name = ?", to, from);
    sql::run(m_database, "UPDATE OR REPLACE _redoweave_column SET table_name = ? WHERE table_name = ?", to, from);
}

void TableOwners::renameSource(const std::string& table, const TableSource& from, const std::string& originName) {
    sql::run(m_database,
             "UPDATE OR REPLACE _redoweave_table SET origin_name = ? WHERE (name, origin, capture, origin_name) = "
             "(?, ?, ?, ?)",
             originName, table, from.origin, from.capture, from.originName);
}

void TableOwners::forgetSource(const std::string& table, const TableSource& source) {
    sql::run(m_database, "DELETE FROM _redoweave_table WHERE (name, origin, capture, origin_name) = (?, ?, ?, ?)",
             table, source.origin, source.capture, source.originName);
}

void TableOwners::leave(const std::string& table, const std::string& origin) {
    sql::run(m_database, "DELETE FROM _redoweave_table WHERE name = ? AND origin = ?", table, origin);
    sql::run(m_database, "DELETE FROM _redoweave_column WHERE table_name = ? AND origin = ?", table, origin);
}

void TableOwners::forgetTable(const std::string& table) {
    sql::run(m_database, "DELETE FROM _redoweave_table WHERE name = ?", table);
    sql::run(m_database, "DELETE FROM _redoweave_column WHERE table_name = ?", table);
}

std::optional<std::string> TableOwners::aliasOf(const std::string& table, const std::string& origin,
                                                const std::string& name) {
    sql::Statement& row = m_database.cached(
        "SELECT becomes FROM _redoweave_column WHERE table_name = ? AND origin = ? AND name = ? AND becomes NOTNULL");
    const std::vector<std::string> aliases = sql::textsOf(row.with(table, origin, name));
    return aliases.empty() ? std::nullopt : std::optional(aliases.front());
}

void TableOwners::renameAliased(const std::string& table, const std::string& origin, const std::string& from,
                                const std::string& to) {
    sql::run(m_database,
             "UPDATE OR REPLACE _redoweave_column SET name = ? WHERE table_name = ? AND origin = ? AND name = ?", to,
             table, origin, from);
    m_database.execute("DELETE FROM _redoweave_column WHERE name = becomes");
}

void TableOwners::renameColumn(const std::string& table, const std::vector<std::string>& others,
                               const std::string& from, const std::string& to) {
    for (const std::string& origin : others) {
        sql::run(m_database,
                 "INSERT OR IGNORE INTO _redoweave_column SELECT ?1, ?2, ?3, ?3 WHERE NOT EXISTS "
                 "(SELECT 1 FROM _redoweave_column WHERE table_name = ?1 AND origin = ?2 AND becomes = ?3)",
                 table, origin, from);
    }
    sql::run(m_database,
             "UPDATE OR REPLACE _redoweave_column SET name = iif(becomes ISNULL, ?3, name), "
             "becomes = iif(becomes ISNULL, NULL, ?3) WHERE table_name = ?1 AND ?2 = coalesce(becomes, name)",
             table, from, to);
    m_database.execute("DELETE FROM _redoweave_column WHERE name = becomes");
}

void TableOwners::setDropped(const std::string& table, const std::string& origin, const std::string& column,
                             bool dropped) {
    sql::run(m_database,
             "DELETE FROM _redoweave_column WHERE table_name = ?1 AND origin = ?2 AND (name = ?3 OR becomes = ?3)",
             table, origin, column);
    if (dropped) {
        sql::run(m_database, "INSERT INTO _redoweave_column VALUES (?, ?, ?, NULL)", table, origin, column);
    }
}

bool TableOwners::hasDropped(const std::string& table, const std::string& origin, const std::string& column) {
    return sql::hasRow(
        m_database,
        "SELECT 1 FROM _redoweave_column WHERE table_name = ? AND origin = ? AND name = ? AND becomes ISNULL", table,
        origin, column);
}

void TableOwners::forgetColumn(const std::string& table, const std::string& column) {
    sql::run(m_database, "DELETE FROM _redoweave_column WHERE table_name = ?1 AND (name = ?2 OR becomes = ?2)", table,
             column);
}

} // namespace redoweave::sqlite
