#include "engine/backends/sqlite/target/CreatedObjects.h"

#include <sqlite3.h>

namespace redoweave::sqlite {

bool hasTable(sql::Database& database, const std::string& name) {
    const auto found = [&] {
        return sqlite3_table_column_metadata(database.handle(), "main", name.c_str(), nullptr, nullptr, nullptr,
                                             nullptr, nullptr, nullptr) == SQLITE_OK;
    };
    // The quick way fails too where the schema has yet to be read, and has a newer SQLite's syntax.
    return found() || sql::hasRow(database, "SELECT 1 FROM pragma_table_info(?, 'main')", name);
}

bool hasColumn(sql::Database& database, const std::string& table, const std::string& column) {
    return sql::hasRow(database, "SELECT 1 FROM pragma_table_xinfo(?, 'main') WHERE name = ? COLLATE NOCASE", table,
                       column);
}

bool CreatedObjects::has(const std::string& name) {
    return hasTable(m_database, "_redoweave_created") &&
           sql::hasRow(m_database, "SELECT 1 FROM _redoweave_created WHERE name = ?", name);
}

void CreatedObjects::note(const std::string& name) {
    m_database.execute(
        "CREATE TABLE IF NOT EXISTS main._redoweave_created(name TEXT COLLATE NOCASE PRIMARY KEY) WITHOUT ROWID");
    sql::run(m_database, "INSERT OR IGNORE INTO _redoweave_created VALUES (?)", name);
}

void CreatedObjects::rename(const std::string& from, const std::string& to) {
    if (has(from)) {
        sql::run(m_database, "UPDATE OR REPLACE _redoweave_created SET name = ? WHERE name = ?", to, from);
    }
}

void CreatedObjects::forget(const std::string& name) {
    if (has(name)) {
        sql::run(m_database, "DELETE FROM _redoweave_created WHERE name = ?", name);
    }
}

void CreatedObjects::prune() {
    if (hasTable(m_database, "_redoweave_created")) {
        m_database.execute("DELETE FROM _redoweave_created WHERE name NOT IN (SELECT iif(type = 'trigger', 'trigger ' "
                           "|| name, name) FROM main.sqlite_schema)");
    }
}

} // namespace redoweave::sqlite
