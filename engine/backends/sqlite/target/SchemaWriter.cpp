#include "engine/backends/sqlite/target/SchemaWriter.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/backends/sqlite/target/Adaptation.h"
#include "engine/backends/sqlite/target/ComputedValueGuard.h"
#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"

#include <fmt/format.h>

namespace redoweave::sqlite {

bool SchemaWriter::exists(const std::string& name, bool trigger) {
    return sql::hasRow(m_database,
                       "SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND (type = 'trigger') = ?",
                       name, trigger);
}

void SchemaWriter::write(const SchemaChange& change) {
    const bool ofTable = change.before && change.before->type == ObjectType::Table;
    if (ofTable) {
        finishRebuilds(&change.before->name);
    }
    changeSchemaAtomically(m_context, [&] {
        if (change.before && change.after) {
            alter(change);
        } else if (change.after) {
            create(*change.after);
        } else if (ofTable) {
            dropTable(change);
        } else {
            drop(*change.before);
        }
    });
}

void SchemaWriter::create(const SchemaObject& object) {
    if (object.type == ObjectType::Table) {
        createTable(object);
    } else if (object.type == ObjectType::Index) {
        createIndex(object);
    } else if (!exists(object.name, object.type == ObjectType::Trigger)) {
        if (object.type == ObjectType::VirtualTable) {
            // It is only a row of the schema: its data arrives in ordinary tables, and we may not have its module.
            editSchemaTable(m_database, "INSERT INTO main.sqlite_schema VALUES ('table', ?1, ?1, 0, ?2)", object.name,
                            object.sql);
            const char* data = "SELECT 1 FROM main.sqlite_schema WHERE rootpage > 0 AND instr(name, ? || '_') = 1";
            if (!sql::hasRow(m_database, data, object.name) && !holdsNoRows(object)) {
                m_context.remark(notices::dataElsewhere(object.name));
            }
        } else {
            createViewOrTrigger(m_context, object);
            if (const bool trigger = object.type == ObjectType::Trigger; exists(object.name, trigger)) {
                m_created.note(trigger ? CreatedObjects::ofTrigger(object.name) : object.name);
            }
        }
        if (m_author.originColumn.empty()) { // Otherwise origins share the rowids, and no index comes that needs them.
            m_rowidStates.noteCreated(object);
        }
    }
}

void SchemaWriter::createTable(const SchemaObject& table) {
    if (table.native) {
        m_owners.requireOwnName(table.name, m_author.origin);
    }
    if (m_left.take(table.name)) {
        reclaim(table);
    }
    if (!exists(table.name)) {
        createAdapted(m_database, adaptedTable(table, m_context.remarks));
        m_created.note(table.name);
        m_rowidStates.begin(table.name);
    } else if (!m_owners.of(table.name).empty()) { // One that the user made is left alone.
        std::vector<Notice> saidBefore;
        shared(table.name).addMissingColumns(adaptedTable(table, saidBefore));
    }
    m_owners.note(table.name, sourceOf(table));
}

/// The origin has made a table of that name again, and the rows that were left here are none of its rows.
void SchemaWriter::reclaim(const SchemaObject& table) {
    const std::string name = "main." + sql::quoted(table.name);
    m_left.setAside(table.name, "SELECT * FROM " + name);
    if (m_left.isOursAlone({.name = table.name})) {
        drop(table);
        return;
    }
    prepareToWrite(table.name, table.sqliteVersion);
    sql::run(m_database, "DELETE FROM " + name);
    m_context.working.reset();
    m_owners.note(table.name, sourceOf(table));
}

/// Origins may use one name for indexes on different tables. The later one then gets its table's name added.
std::optional<std::string> SchemaWriter::nameOfIndex(const SchemaObject& index) {
    return sql::findText(m_database,
                         "SELECT name FROM main.sqlite_schema WHERE type = 'index' AND tbl_name = ?2 COLLATE NOCASE "
                         "AND name COLLATE NOCASE IN (?1, ?1 || '_' || ?2) ORDER BY length(name)",
                         index.name, index.table);
}

void SchemaWriter::createIndex(const SchemaObject& index) {
    if (index.sql.empty() || nameOfIndex(index)) {
        return;
    }
    if (!canMaintain(m_database, index)) {
        m_context.remark(notices::indexLeftOut(index.name, index.table, ourSqlite()));
        return;
    }
    std::string text = index.sql;
    const std::vector<std::string_view> tokens = sql::tokensOf(index.sql);
    if (const std::size_t at = sql::startsWithWords(text, {"CREATE", "UNIQUE"}) ? 3 : 2;
        exists(index.name) && at < tokens.size()) {
        text.replace(static_cast<std::size_t>(tokens[at].data() - index.sql.data()), tokens[at].size(),
                     sql::quoted(index.name + "_" + index.table));
    }
    // SQLite sorts in runs as large as its cache. Those that outgrow the processor's take twice as long.
    const ScopedPragma smallCache(m_database, "cache_size", "-2000", m_database.text("PRAGMA cache_size"));
    sql::run(m_database, sql::withPlainNumbers(text));
    m_created.note(nameOfIndex(index).value_or(index.name));
}

void SchemaWriter::requireOnlySource(const SchemaObject& table) {
    if (const std::optional<std::string> other = m_owners.sibling(table.name, sourceOf(table))) {
        throw Error(notices::tableShared(table.name, m_author.origin, *other));
    }
}

void SchemaWriter::dropTable(const SchemaChange& change) {
    const SchemaObject& object = *change.before;
    requireLoaded(m_database, object.name);
    SharedTable table = shared(object.name);
    const std::vector<std::string> others = table.others(true);
    const bool keepsRows = change.keepsRows && !change.superseded && !m_author.consent;
    if (m_owners.sibling(object.name, sourceOf(object)) ? keepsRows || change.superseded
                                                        : keepsRows && !others.empty()) {
        m_owners.forgetSource(object.name, sourceOf(object));
        if (keepsRows) {
            m_context.remark(notices::tableLeft(object.name));
        }
        return;
    }
    requireOnlySource(object);
    if (!others.empty() && !m_author.originColumn.empty()) {
        if (!m_author.consent && !change.superseded) {
            throw Error(notices::tableSharedByOrigins(object.name, m_author.origin, others.front()));
        }
        table.leave();
        return;
    }
    table.requireUnshared(true);
    if (!exists(object.name) || !object.owner.empty() || m_author.consent ||
        (!keepsRows && m_left.isOursAlone(object))) {
        drop(object);
        return;
    }
    if (!m_left.isOursAlone(object)) { // Later nothing could tell the target's own columns from the origin's.
        m_created.forget(object.name);
    }
    m_owners.forgetTable(object.name);
    m_left.note(object.name);
    m_context.remark(notices::tableLeft(object.name));
}

void SchemaWriter::drop(const SchemaObject& object) {
    if (object.type == ObjectType::VirtualTable) {
        editSchemaTable(
            m_database,
            "DELETE FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0 AND name = ?1 AND ?2 NOTNULL",
            object.name, object.sql);
        return;
    }
    if (object.type == ObjectType::Table) {
        m_owners.forgetTable(object.name);
    }
    if (const std::optional<std::string> name = object.type == ObjectType::Index ? nameOfIndex(object) : object.name) {
        sql::run(m_database, dropOf({object.type, *name}));
        m_created.prune();
    }
    // What is still there is unknown to our SQLite. A view or a trigger is only its definition, but an index has pages.
    if (object.type == ObjectType::Index && nameOfIndex(object)) {
        throw Error(notices::needsNewerSqlite(object.name, ourSqlite()));
    }
    if (const bool trigger = object.type == ObjectType::Trigger;
        (trigger || object.type == ObjectType::View) && exists(object.name, trigger)) {
        editSchemaTable(m_database, "DELETE FROM main.sqlite_schema WHERE name = ?1 COLLATE NOCASE AND type = ?2",
                        object.name, trigger ? "trigger" : "view");
    }
}

void SchemaWriter::prepareToWrite(const std::string& table, std::uint32_t sqliteVersion) {
    const ComputedValueGuard guard(m_context, table, sqliteVersion);
}

void SchemaWriter::truncate(const TableShape& table) {
    if (!exists(table.name())) {
        throw Error(notices::tableMissing(table.name()));
    }
    requireOnlySource({.name = table.name(), .originName = table.traits().originName});
    if (m_author.originColumn.empty()) {
        shared(table.name()).requireUnshared(false);
    }
    prepareToWrite(table.name(), table.traits().sqliteVersion);
    sql::run(m_database, "DELETE " + shared(table.name()).originsRows(), m_author.origin);
}

bool SchemaWriter::beginCopyOf(const SchemaObject& table, bool replace) {
    prepareToWrite(table.name, table.sqliteVersion);
    m_rowidStates.begin(table.name);
    const std::string rows = shared(table.name).originsRows();
    if (replace && !m_owners.sibling(table.name, sourceOf(table)) &&
        (!m_author.originColumn.empty() || shared(table.name).others(true).empty())) {
        sql::run(m_database, "DELETE " + rows, m_author.origin);
    }
    return sql::hasRow(m_database, "SELECT 1 " + rows, m_author.origin);
}

void SchemaWriter::write(const CounterChange& change) {
    if (change.type != CounterType::Sequence) {
        const char* pragma =
            change.type == CounterType::UserVersion ? "PRAGMA main.user_version" : "PRAGMA main.application_id";
        if (m_database.integer(pragma) == change.before) { // Otherwise the value is the target's own.
            m_database.execute(fmt::format("{} = {}", pragma, change.after));
        }
        return;
    }
    if (!hasTable(m_database, "sqlite_sequence") || !hasTable(m_database, change.table)) {
        return;
    }
    // Only a table's sole origin may set its counter back.
    const bool onlyRaise = change.after >= change.before || !shared(change.table).others(true).empty();
    sql::runCached(m_database,
                   "UPDATE main.sqlite_sequence SET seq = iif(?3, max(seq, ?2), ?2) WHERE name = ?1 COLLATE NOCASE",
                   change.table, change.after, onlyRaise);
    if (m_database.changes() == 0) {
        sql::runCached(m_database, "INSERT INTO main.sqlite_sequence VALUES (?, ?)", change.table, change.after);
    }
}

} // namespace redoweave::sqlite
