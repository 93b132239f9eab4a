#include "engine/backends/sqlite/target/TableOwners.h"

#include "engine/base/notices/Servers.h"

namespace redoweave::sqlite {

// A row of _redoweave_column is an alias, or else has NULL in `becomes` and says that the origin dropped the column.

void TableOwners::note(const std::string& table, const TableSource& source) {
    m_database.cached("INSERT OR IGNORE INTO _redoweave_table VALUES (?, ?, ?, ?)")
        .with(table, source.origin, source.capture, source.originName)
        .run();
}

void TableOwners::requireOwnName(const std::string& table, const std::string& origin) {
    sql::Statement other = m_database.prepare(
        "SELECT name FROM _redoweave_table WHERE name = ?1 AND name != ?1 COLLATE BINARY AND origin = ?2");
    if (other.with(table, origin).step()) {
        throw Error(notices::namesCollide(table, other.text(0)));
    }
}

std::optional<std::string> TableOwners::sibling(const std::string& table, const TableSource& source) {
    sql::Statement row =
        m_database.prepare("SELECT capture || ': ' || iif(origin_name = '', name, origin_name) FROM _redoweave_table "
                           "WHERE name = ? AND origin = ? AND capture != '' AND (capture, origin_name) != (?, ?)");
    return row.with(table, source.origin, source.capture, source.originName).step()
               ? std::optional(std::string(row.text(0)))
               : std::nullopt;
}

void TableOwners::forgetSources(const std::string& capture) {
    m_database.prepare("UPDATE OR REPLACE _redoweave_table SET capture = '', origin_name = '' WHERE capture = ?")
        .with(capture)
        .run();
}

std::vector<std::string> TableOwners::of(const std::string& table) {
    std::vector<std::string> origins;
    sql::Statement& rows = m_database.cached("SELECT DISTINCT origin FROM _redoweave_table WHERE name = ?");
    for (rows.with(table); rows.step();) {
        origins.emplace_back(rows.text(0));
    }
    return origins;
}

void TableOwners::renameTable(const std::string& from, const std::string& to) {
    m_database.prepare("UPDATE OR REPLACE _redoweave_table SET name = ? WHERE name = ?").with(to, from).run();
    m_database.prepare("UPDATE OR REPLACE _redoweave_column SET table_name = ? WHERE table_name = ?")
        .with(to, from)
        .run();
}

void TableOwners::renameSource(const std::string& table, const TableSource& from, const std::string& originName) {
    m_database
        .prepare("UPDATE OR REPLACE _redoweave_table SET origin_name = ? WHERE (name, origin, capture, origin_name) = "
                 "(?, ?, ?, ?)")
        .with(originName, table, from.origin, from.capture, from.originName)
        .run();
}

void TableOwners::forgetSource(const std::string& table, const TableSource& source) {
    m_database.prepare("DELETE FROM _redoweave_table WHERE (name, origin, capture, origin_name) = (?, ?, ?, ?)")
        .with(table, source.origin, source.capture, source.originName)
        .run();
}

void TableOwners::leave(const std::string& table, const std::string& origin) {
    m_database.prepare("DELETE FROM _redoweave_table WHERE name = ? AND origin = ?").with(table, origin).run();
    m_database.prepare("DELETE FROM _redoweave_column WHERE table_name = ? AND origin = ?").with(table, origin).run();
}

void TableOwners::forgetTable(const std::string& table) {
    m_database.prepare("DELETE FROM _redoweave_table WHERE name = ?").with(table).run();
    m_database.prepare("DELETE FROM _redoweave_column WHERE table_name = ?").with(table).run();
}

std::optional<std::string> TableOwners::aliasOf(const std::string& table, const std::string& origin,
                                                const std::string& name) {
    sql::Statement& row = m_database.cached(
        "SELECT becomes FROM _redoweave_column WHERE table_name = ? AND origin = ? AND name = ? AND becomes NOTNULL");
    std::optional<std::string> alias =
        row.with(table, origin, name).step() ? std::optional(std::string(row.text(0))) : std::nullopt;
    row.reset();
    return alias;
}

void TableOwners::renameAliased(const std::string& table, const std::string& origin, const std::string& from,
                                const std::string& to) {
    m_database
        .prepare("UPDATE OR REPLACE _redoweave_column SET name = ? WHERE table_name = ? AND origin = ? AND name = ?")
        .with(to, table, origin, from)
        .run();
    m_database.execute("DELETE FROM _redoweave_column WHERE name = becomes");
}

void TableOwners::renameColumn(const std::string& table, const std::vector<std::string>& others,
                               const std::string& from, const std::string& to) {
    for (const std::string& origin : others) {
        m_database
            .prepare("INSERT OR IGNORE INTO _redoweave_column SELECT ?1, ?2, ?3, ?3 WHERE NOT EXISTS "
                     "(SELECT 1 FROM _redoweave_column WHERE table_name = ?1 AND origin = ?2 AND becomes = ?3)")
            .with(table, origin, from)
            .run();
    }
    m_database
        .prepare("UPDATE OR REPLACE _redoweave_column SET name = iif(becomes ISNULL, ?3, name), "
                 "becomes = iif(becomes ISNULL, NULL, ?3) WHERE table_name = ?1 AND ?2 = coalesce(becomes, name)")
        .with(table, from, to)
        .run();
    m_database.execute("DELETE FROM _redoweave_column WHERE name = becomes");
}

void TableOwners::setDropped(const std::string& table, const std::string& origin, const std::string& column,
                             bool dropped) {
    m_database
        .prepare("DELETE FROM _redoweave_column WHERE table_name = ?1 AND origin = ?2 AND (name = ?3 OR becomes = ?3)")
        .with(table, origin, column)
        .run();
    if (dropped) {
        m_database.prepare("INSERT INTO _redoweave_column VALUES (?, ?, ?, NULL)").with(table, origin, column).run();
    }
}

bool TableOwners::hasDropped(const std::string& table, const std::string& origin, const std::string& column) {
    return m_database
        .prepare("SELECT 1 FROM _redoweave_column WHERE table_name = ? AND origin = ? AND name = ? AND becomes ISNULL")
        .with(table, origin, column)
        .step();
}

void TableOwners::forgetColumn(const std::string& table, const std::string& column) {
    m_database.prepare("DELETE FROM _redoweave_column WHERE table_name = ?1 AND (name = ?2 OR becomes = ?2)")
        .with(table, column)
        .run();
}

} // namespace redoweave::sqlite
