#include "engine/backends/sqlite/target/WorkingSchema.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/backends/sqlite/target/SharedTable.h"
#include "engine/base/SqlText.h"

#include <utility>

namespace redoweave::sqlite {

void reloadSchema(sql::Database& database) {
    database.execute("PRAGMA writable_schema = RESET; SELECT 1 FROM main.sqlite_schema LIMIT 1");
}

void requireLoaded(sql::Database& database, const std::string& table) {
    sql::Statement unknown = database.prepare("SELECT name FROM main.sqlite_schema WHERE tbl_name = ?1 COLLATE NOCASE "
                                              "AND rootpage > 0 AND iif(type = 'table', "
                                              "NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1, 'main')), "
                                              "name NOT IN (SELECT name FROM pragma_index_list(?1, 'main')))");
    if (unknown.with(table).step()) {
        throw Error(notices::needsNewerSqlite(unknown.text(0), ourSqlite()));
    }
}

void WorkingSchema::write(std::string Override::*text) {
    const ScopedPragma writable(m_database, "writable_schema");
    for (const auto& [table, definitions] : m_tables) {
        for (const Override& definition : definitions) {
            sql::run(m_database, "UPDATE main.sqlite_schema SET sql = ? WHERE name = ? AND sql IN (?, ?)",
                     definition.*text, definition.name, definition.real, definition.working);
        }
    }
}

void WorkingSchema::use(const std::string& table, std::vector<Override> definitions) {
    if (m_tables.erase(sql::folded(table)) == 0 && definitions.empty()) {
        return;
    }
    if (!definitions.empty()) {
        m_tables[sql::folded(table)] = std::move(definitions);
    }
    m_database.execute("SAVEPOINT working_schema");
    try {
        write(&Override::working);
        reloadSchema(m_database);
        write(&Override::real);
    } catch (const Error&) {
        sqlite3_exec(m_database.handle(), "ROLLBACK TO working_schema; RELEASE working_schema", nullptr, nullptr,
                     nullptr);
        throw;
    }
    m_database.execute("RELEASE working_schema");
}

void WorkingSchema::reset() {
    if (!std::exchange(m_tables, {}).empty()) {
        reloadSchema(m_database);
    }
}

} // namespace redoweave::sqlite
