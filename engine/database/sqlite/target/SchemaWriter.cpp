#include "engine/database/sqlite/target/SchemaWriter.h"

#include "engine/support/SqlText.h"
#include "engine/support/notices/Replication.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace redoweave::sqlite {
namespace {

/// Turns a pragma on for its lifetime.
class Switched {
public:
    Switched(sql::Database& database, const std::string& pragma)
        : m_database(database), m_off("PRAGMA " + pragma + " = OFF") {
        database.execute("PRAGMA " + pragma + " = ON");
    }
    ~Switched() { sqlite3_exec(m_database.handle(), m_off.c_str(), nullptr, nullptr, nullptr); }
    Switched(const Switched&) = delete;
    Switched& operator=(const Switched&) = delete;

private:
    sql::Database& m_database;
    std::string m_off;
};

} // namespace

bool SchemaWriter::exists(const std::string& name, bool trigger) {
    return m_database
        .prepare("SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND (type = 'trigger') = ?")
        .with(name, trigger)
        .step();
}

bool SchemaWriter::hasColumn(const std::string& table, const std::string& name) {
    return m_database.prepare("SELECT 1 FROM pragma_table_xinfo(?, 'main') WHERE name = ? COLLATE NOCASE")
        .with(table, name)
        .step();
}

std::vector<std::string> SchemaWriter::others(const std::string& table, bool withFollowers) {
    std::vector<std::string> origins = m_fillers.of(table);
    std::erase_if(origins, [&](const std::string& origin) {
        return origin == m_origin || (!withFollowers && m_followers.contains(origin));
    });
    return origins;
}

void SchemaWriter::requireUnshared(const std::string& table, bool withFollowers) {
    if (const std::vector<std::string> origins = others(table, withFollowers); !origins.empty()) {
        throw Error(notices::tableShared(table, m_origin, origins.front()));
    }
}

void SchemaWriter::write(const SchemaChange& change) {
    if (change.before && change.after) {
        alter(change);
    } else if (change.after) {
        create(*change.after);
    } else {
        drop(*change.before);
    }
}

/// A virtual table is only a row of the schema: its data arrives in ordinary tables, and we may not have its module.
void SchemaWriter::editSchemaTable(const std::string& statement, const SchemaObject& object) {
    {
        const Switched writable(m_database, "writable_schema");
        m_database.prepare(statement).with(object.name, object.sql).run();
        m_database.execute(
            fmt::format("PRAGMA main.schema_version = {}", m_database.integer("PRAGMA main.schema_version") + 1));
    }
    m_database.execute("PRAGMA writable_schema = RESET");
}

void SchemaWriter::create(const SchemaObject& object) {
    if (object.type == ObjectType::Index) {
        createIndex(object);
    } else if (exists(object.name, object.type == ObjectType::Trigger)) {
        addMissingColumns(object);
    } else if (object.type == ObjectType::VirtualTable) {
        editSchemaTable("INSERT INTO main.sqlite_schema VALUES ('table', ?1, ?1, 0, ?2)", object);
    } else {
        m_database.prepare(object.sql).run();
    }
    if (object.type == ObjectType::Table) {
        m_fillers.note(object.name, m_origin);
    }
}

/// For an origin with a later schema than the others, or rules that now keep more. A table that the user made is left
/// alone.
void SchemaWriter::addMissingColumns(const SchemaObject& table) {
    if (table.type != ObjectType::Table || m_fillers.of(table.name).empty()) {
        return;
    }
    for (const Column& column : table.columns) {
        if (!hasColumn(table.name, m_fillers.aliasOf(table.name, m_origin, column.name).value_or(column.name))) {
            m_database.prepare(fmt::format("ALTER TABLE main.{} ADD COLUMN {}", sql::quoted(table.name), column.sql))
                .run();
        }
    }
}

/// Rules can make several tables of one, so an index whose name is taken on another table gets its own table's added.
std::optional<std::string> SchemaWriter::nameOfIndex(const SchemaObject& index) {
    sql::Statement row =
        m_database.prepare("SELECT name FROM main.sqlite_schema WHERE type = 'index' AND tbl_name = ?2 COLLATE NOCASE "
                           "AND name COLLATE NOCASE IN (?1, ?1 || '_' || ?2) ORDER BY length(name)");
    return row.with(index.name, index.table).step() ? std::optional(std::string(row.text(0))) : std::nullopt;
}

void SchemaWriter::createIndex(const SchemaObject& index) {
    if (nameOfIndex(index)) {
        return;
    }
    std::string text = index.sql;
    const std::vector<std::string_view> tokens = sql::tokensOf(index.sql);
    if (const std::size_t at = sql::startsWithWords(text, {"CREATE", "UNIQUE"}) ? 3 : 2;
        exists(index.name) && at < tokens.size()) {
        text.replace(static_cast<std::size_t>(tokens[at].data() - index.sql.data()), tokens[at].size(),
                     sql::quoted(index.name + "_" + index.table));
    }
    m_database.prepare(text).run();
}

void SchemaWriter::drop(const SchemaObject& object) {
    if (object.type == ObjectType::VirtualTable) {
        editSchemaTable(
            "DELETE FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0 AND name = ?1 AND ?2 NOTNULL",
            object);
        return;
    }
    if (object.type == ObjectType::Table) {
        requireUnshared(object.name, true);
        m_fillers.forgetTable(object.name);
    }
    if (const std::optional<std::string> name = object.type == ObjectType::Index ? nameOfIndex(object) : object.name) {
        m_database.prepare(dropOf({object.type, *name})).run();
    }
}

void SchemaWriter::dropColumn(const std::string& table, const std::string& name) {
    const std::string column = m_fillers.aliasOf(table, m_origin, name).value_or(name);
    if (!hasColumn(table, column)) {
        return;
    }
    const std::vector<std::string> origins = others(table, false);
    if (std::all_of(origins.begin(), origins.end(),
                    [&](const std::string& origin) { return m_fillers.hasDropped(table, origin, column); })) {
        m_fillers.forgetColumn(table, column);
        m_database.prepare(fmt::format("ALTER TABLE main.{} DROP COLUMN {}", sql::quoted(table), sql::quoted(column)))
            .run();
        return;
    }
    // It stays for the others, so this origin's rows must be able to do without it.
    if (m_database
            .prepare("SELECT 1 FROM pragma_table_xinfo(?, 'main') WHERE name = ? COLLATE NOCASE "
                     "AND \"notnull\" AND dflt_value ISNULL AND NOT hidden")
            .with(table, column)
            .step()) {
        requireUnshared(table, false);
    }
    m_fillers.setDropped(table, m_origin, column, true);
}

void SchemaWriter::take(const AlterStep& step, const std::string& table) {
    bool needed = false;
    if (step.kind == AlterStep::Kind::DropColumn) {
        dropColumn(table, step.from);
    } else if (step.kind == AlterStep::Kind::AddColumn) {
        m_fillers.setDropped(table, m_origin, step.to, false);
        needed = !hasColumn(table, step.to);
    } else if (step.kind == AlterStep::Kind::RenameTable) {
        if (needed = exists(step.from) || !exists(step.to); needed) {
            requireUnshared(step.from, false);
            m_fillers.renameTable(step.from, step.to);
        }
    } else if (m_fillers.aliasOf(table, m_origin, step.from) && !hasColumn(table, step.from)) {
        m_fillers.renameAliased(table, m_origin, step.from, step.to);
    } else if (needed = hasColumn(table, step.from) || !hasColumn(table, step.to); needed) {
        m_fillers.renameColumn(table, others(table, true), step.from, step.to);
    }
    if (needed) {
        m_database.prepare(step.sql).run();
    }
}

void SchemaWriter::alter(const SchemaChange& change) {
    // The rows are still the old ones, and a view may be broken at the origin too: neither may stop the statement.
    const Switched unchecked(m_database, "ignore_check_constraints");
    const Switched tolerant(m_database, "writable_schema");
    for (const AlterStep& step : stepsOf(change)) {
        take(step, change.after->name);
    }
}

bool SchemaWriter::beginCopyOf(const std::string& table, bool replace, const std::string& originColumn) {
    const std::string rows = fmt::format(
        "FROM main.{0} WHERE {1}", sql::quoted(table),
        originColumn.empty() ? "?1 NOTNULL" : sql::quoted(table) + "." + sql::quoted(originColumn) + " = ?1");
    if (replace && (!originColumn.empty() || others(table, true).empty())) {
        m_database.prepare("DELETE " + rows).with(m_origin).run();
    }
    return m_database.prepare("SELECT 1 " + rows).with(m_origin).step();
}

void SchemaWriter::write(const CounterChange& change) {
    if (change.type != CounterType::Sequence) {
        const char* pragma =
            change.type == CounterType::UserVersion ? "PRAGMA main.user_version" : "PRAGMA main.application_id";
        if (m_database.integer(pragma) == change.before) { // Otherwise it is the target's own.
            m_database.execute(fmt::format("{} = {}", pragma, change.after));
        }
        return;
    }
    const auto has = [&](const char* table) {
        return sqlite3_table_column_metadata(m_database.handle(), "main", table, nullptr, nullptr, nullptr, nullptr,
                                             nullptr, nullptr) == SQLITE_OK;
    };
    if (!has("sqlite_sequence") || !has(change.table.c_str())) {
        return;
    }
    // Only a table's sole origin may set its counter back.
    const bool onlyRaise = change.after >= change.before || !others(change.table, true).empty();
    m_database.cached("UPDATE main.sqlite_sequence SET seq = iif(?3, max(seq, ?2), ?2) WHERE name = ?1 COLLATE NOCASE")
        .with(change.table, change.after, onlyRaise)
        .run();
    if (m_database.changes() == 0) {
        m_database.cached("INSERT INTO main.sqlite_sequence VALUES (?, ?)").with(change.table, change.after).run();
    }
}

} // namespace redoweave::sqlite
