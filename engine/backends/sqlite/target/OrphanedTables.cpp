#include "engine/backends/sqlite/target/OrphanedTables.h"

#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"

#include <fmt/core.h>

namespace redoweave::sqlite {

bool OrphanedTables::isOursAlone(const SchemaObject& table) {
    if (!m_created.has(table.name)) {
        return false;
    }
    const std::vector<std::string> known = columnNamesOf(table);
    sql::Statement columns = m_database.prepare("SELECT name FROM pragma_table_xinfo(?, 'main')");
    for (columns.with(table.name); !known.empty() && columns.step();) {
        if (!sql::isAmong(columns.text(0), known)) {
            return false;
        }
    }
    for (sql::Statement objects = m_database.prepare("SELECT type, name, tbl_name, sql FROM main.sqlite_schema WHERE "
                                                     "sql NOTNULL AND name NOT GLOB '_redoweave*'");
         objects.step();) {
        const std::string_view type = objects.text(0);
        const std::string name(objects.text(1));
        const bool refers = type != "index" && (type != "table" || sql::mentions(objects.text(3), "REFERENCES")) &&
                            sql::mentions(objects.text(3), table.name);
        if ((sql::sameName(objects.text(2), table.name) || refers) &&
            !m_created.has(type == "trigger" ? CreatedObjects::ofTrigger(name) : name)) {
            return false;
        }
    }
    return true;
}

void OrphanedTables::note(const std::string& table) {
    m_database.execute(
        "CREATE TABLE IF NOT EXISTS main._redoweave_left(name TEXT COLLATE NOCASE PRIMARY KEY) WITHOUT ROWID");
    sql::run(m_database, "INSERT OR IGNORE INTO _redoweave_left VALUES (?)", table);
}

bool OrphanedTables::take(const std::string& table) {
    if (!hasTable(m_database, "_redoweave_left")) {
        return false;
    }
    sql::run(m_database, "DELETE FROM _redoweave_left WHERE name = ?", table);
    return m_database.changes() > 0 && hasTable(m_database, table);
}

std::string OrphanedTables::asideNameOf(const std::string& table) {
    sql::Statement taken = m_database.prepare("SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE");
    for (int number = 1;; ++number) {
        if (std::string name = fmt::format("{}_set_aside_{}", table, number); !taken.with(name).step()) {
            return name;
        }
    }
}

void OrphanedTables::setAside(const std::string& table, const std::string& query) {
    if (m_database.integer("SELECT EXISTS (" + query + ")") != 0) {
        const std::string name = asideNameOf(table);
        sql::run(m_database, fmt::format("CREATE TABLE main.{} AS {}", sql::quoted(name), query));
        m_context.remark(notices::rowsSetAside(table, name));
    }
}

} // namespace redoweave::sqlite
