#include "engine/database/sqlite/target/SchemaWriter.h"

#include "engine/database/sqlite/schema/Fallback.h"
#include "engine/database/sqlite/schema/Release.h"
#include "engine/database/sqlite/target/Adaptation.h"
#include "engine/database/sqlite/target/Computations.h"
#include "engine/support/Error.h"
#include "engine/support/SqlText.h"
#include "engine/support/notices/Networks.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Schemas.h"
#include "engine/support/notices/Storage.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace redoweave::sqlite {

bool SchemaWriter::exists(const std::string& name, bool trigger) {
    return m_database
        .prepare("SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND (type = 'trigger') = ?")
        .with(name, trigger)
        .step();
}

void SchemaWriter::write(const SchemaChange& change) {
    m_context.working.reset();
    const std::size_t remarks = m_context.remarks.size();
    m_database.execute("SAVEPOINT schema_change");
    try {
        if (change.before && change.after) {
            alter(change);
            followNative(change);
        } else if (change.after) {
            create(*change.after);
        } else {
            drop(*change.before);
        }
    } catch (const Error&) {
        m_context.remarks.resize(remarks);
        sqlite3_exec(m_database.handle(),
                     "PRAGMA writable_schema = ON; ROLLBACK TO schema_change; RELEASE schema_change", nullptr, nullptr,
                     nullptr);
        sqlite3_exec(m_database.handle(), "PRAGMA writable_schema = RESET", nullptr, nullptr, nullptr);
        throw;
    }
    m_database.execute("RELEASE schema_change");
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
            sql::Statement data =
                m_database.prepare("SELECT 1 FROM main.sqlite_schema WHERE rootpage > 0 AND instr(name, ? || '_') = 1");
            if (!data.with(object.name).step() && !holdsNoRows(object)) {
                m_context.remark(notices::dataElsewhere(object.name));
            }
        } else {
            createViewOrTrigger(m_context, object);
        }
        if (m_author.originColumn.empty()) { // Otherwise origins share the rowids, and no index comes that needs them.
            m_numbering.noteCreated(object);
        }
    }
}

void SchemaWriter::createTable(const SchemaObject& table) {
    if (table.native) {
        m_fillers.requireOwnName(table.name, m_author.origin);
    }
    if (!exists(table.name)) {
        createAdapted(m_database, adaptedTable(table, m_context.remarks));
        m_created.note(table.name);
        m_numbering.begin(table.name);
    } else if (!m_fillers.of(table.name).empty()) { // One that the user made is left alone.
        std::vector<Notice> saidBefore;
        shared(table.name).addMissingColumns(adaptedTable(table, saidBefore));
    }
    m_fillers.note(table.name, sourceOf(table));
}

/// Origins may use one name for indexes on different tables. The later one then gets its table's name added.
std::optional<std::string> SchemaWriter::nameOfIndex(const SchemaObject& index) {
    sql::Statement row =
        m_database.prepare("SELECT name FROM main.sqlite_schema WHERE type = 'index' AND tbl_name = ?2 COLLATE NOCASE "
                           "AND name COLLATE NOCASE IN (?1, ?1 || '_' || ?2) ORDER BY length(name)");
    return row.with(index.name, index.table).step() ? std::optional(std::string(row.text(0))) : std::nullopt;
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
    const Switched smallCache(m_database, "cache_size", "-2000", m_database.text("PRAGMA cache_size"));
    m_database.prepare(sql::withPlainNumbers(text)).run();
    m_created.note(nameOfIndex(index).value_or(index.name));
}

void SchemaWriter::requireOnlySource(const SchemaObject& table) {
    if (const std::optional<std::string> other = m_fillers.sibling(table.name, sourceOf(table))) {
        throw Error(notices::tableShared(table.name, m_author.origin, *other));
    }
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
        requireLoaded(m_database, object.name);
        requireOnlySource(object);
        SharedTable table = shared(object.name);
        if (const std::vector<std::string> others = table.others(true);
            !others.empty() && !m_author.originColumn.empty()) {
            if (!m_author.consent) {
                throw Error(notices::tableSharedByOrigins(object.name, m_author.origin, others.front()));
            }
            table.leave();
            return;
        }
        table.requireUnshared(true);
        m_fillers.forgetTable(object.name);
    }
    if (const std::optional<std::string> name = object.type == ObjectType::Index ? nameOfIndex(object) : object.name) {
        m_database.prepare(dropOf({object.type, *name})).run();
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

bool SchemaWriter::isNeeded(const AlterStep& step, const SchemaChange& change) {
    switch (step.kind) {
    case AlterStep::Kind::DropColumn:
        shared(change.after->name).dropColumn(*change.before, step.from);
        return false;
    case AlterStep::Kind::RenameColumn:
        return shared(change.after->name).renameColumn(*change.before, step.from, step.to);
    default:
        if (!exists(step.from) && exists(step.to)) {
            return false;
        }
        shared(step.from).requireUnshared(false);
        m_fillers.renameTable(step.from, step.to);
        m_created.rename(step.from, step.to);
        m_numbering.renameTable(step.from, step.to);
        return true;
    }
}

/// The columns as the target is to define them, if the alteration adds any.
std::vector<Column> SchemaWriter::adaptedColumns(const SchemaChange& change) {
    if (std::count(change.columnSources.begin(), change.columnSources.end(), std::nullopt) == 0) {
        return {};
    }
    std::vector<Notice> saidBefore;
    std::vector<Notice> remarks;
    adaptedTable(*change.before, saidBefore);
    std::vector<Column> columns = adaptedTable(*change.after, remarks).columns;
    for (const Notice& remark : remarks) {
        if (std::count(saidBefore.begin(), saidBefore.end(), remark) == 0) {
            m_context.remark(remark);
        }
    }
    return columns;
}

/// While it is tolerant, SQLite also writes a definition that it can never read again.
void SchemaWriter::requireReadable(const std::string& table) {
    sqlite3_exec(m_database.handle(), "PRAGMA writable_schema = RESET; SELECT 1 FROM main.sqlite_schema LIMIT 1",
                 nullptr, nullptr, nullptr);
    const std::string complaint = sqlite3_errmsg(m_database.handle());
    try {
        requireLoaded(m_database, table);
    } catch (const Error& error) {
        const bool unreadable =
            notices::needsNewerSqlite.matches(error.notice()) || notices::databaseDamaged.matches(error.notice());
        throw unreadable ? Error(notices::changeRefused(table, complaint)) : error;
    }
}

void SchemaWriter::prepareToWrite(const std::string& table, std::uint32_t sqliteVersion) {
    const Computations computations(m_context, table, sqliteVersion);
}

/// Where releases of SQLite read an added column's default differently, the old rows get the source's reading for good.
void SchemaWriter::storeFallbacks(const SchemaObject& table, const std::vector<std::string>& added) {
    for (const Column& column : table.columns) {
        if (!column.native && sql::isAmong(column.name, added) && fallbackVaries(table, column)) {
            prepareToWrite(table.name, table.sqliteVersion);
            m_database
                .prepare(fmt::format("UPDATE OR ABORT main.{} SET {} = ?", sql::quoted(table.name),
                                     sql::quoted(column.name)))
                .with(fallbackOf(table, column).values().front())
                .run();
        }
    }
}

void SchemaWriter::alter(const SchemaChange& change) {
    requireLoaded(m_database, change.before->name);
    const std::vector<AlterStep> steps = stepsOf(change);
    if (std::any_of(steps.begin(), steps.end(), [](const AlterStep& step) {
            return step.kind == AlterStep::Kind::DropColumn || step.kind == AlterStep::Kind::RenameTable;
        })) {
        requireOnlySource(*change.before);
    }
    // An origin that renames a shared table takes its rows along, and the last one to do so leaves nothing behind.
    const std::string& from = change.before->name;
    if (!m_author.originColumn.empty() && !sql::sameName(from, change.after->name) && exists(from) &&
        (exists(change.after->name) || !shared(from).others(true).empty())) {
        create(*change.after);
        prepareToWrite(change.after->name, change.after->sqliteVersion);
        shared(from).copyRowsFor(change);
        if (!shared(from).leave()) {
            drop(*change.before);
        }
        return;
    }

    // The rows are still the old ones, and a view may be broken at the origin too: neither may stop a statement.
    const Switched unchecked(m_database, "ignore_check_constraints");
    const std::vector<Column> columns = adaptedColumns(change);
    std::vector<std::string> added;
    for (const AlterStep& step : steps) {
        const Switched tolerant(m_database, "writable_schema");
        if (step.kind != AlterStep::Kind::AddColumn) {
            if (isNeeded(step, change)) {
                m_database.prepare(step.sql).run();
            }
            continue;
        }
        const auto column =
            std::find_if(columns.begin(), columns.end(), [&](const Column& each) { return each.name == step.to; });
        if (column != columns.end() && shared(change.after->name).addColumn(*change.after, *column)) {
            added.push_back(step.to);
        }
    }
    requireReadable(change.after->name);
    storeFallbacks(*change.after, added);
}

/// What PostgreSQL can alter besides, as far as later rows depend on it.
void SchemaWriter::followNative(const SchemaChange& change) {
    const SchemaObject& after = *change.after;
    for (std::size_t i = 0; after.native && i < after.columns.size(); ++i) {
        const std::optional<std::size_t> source = change.columnSources[i];
        if (source && change.before->columns[*source].notNull && !after.columns[i].notNull) {
            shared(after.name).allowNull(after.columns[i].name);
        }
    }
    if (std::vector<std::string> key = after.key;
        after.native && !after.native->keyName.empty() && !key.empty() && change.before->key.empty()) {
        std::transform(key.begin(), key.end(), key.begin(), sql::quoted);
        createIndex({ObjectType::Index, after.native->keyName, after.name,
                     fmt::format("CREATE UNIQUE INDEX {} ON {}({})", sql::quoted(after.native->keyName),
                                 sql::quoted(after.name), fmt::join(key, ", "))});
    }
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
    m_database.prepare("DELETE " + shared(table.name()).originsRows()).with(m_author.origin).run();
}

bool SchemaWriter::beginCopyOf(const SchemaObject& table, bool replace) {
    prepareToWrite(table.name, table.sqliteVersion);
    m_numbering.begin(table.name);
    const std::string rows = shared(table.name).originsRows();
    if (replace && !m_fillers.sibling(table.name, sourceOf(table)) &&
        (!m_author.originColumn.empty() || shared(table.name).others(true).empty())) {
        m_database.prepare("DELETE " + rows).with(m_author.origin).run();
    }
    return m_database.prepare("SELECT 1 " + rows).with(m_author.origin).step();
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
    if (!hasTable(m_database, "sqlite_sequence") || !hasTable(m_database, change.table)) {
        return;
    }
    // Only a table's sole origin may set its counter back.
    const bool onlyRaise = change.after >= change.before || !shared(change.table).others(true).empty();
    m_database.cached("UPDATE main.sqlite_sequence SET seq = iif(?3, max(seq, ?2), ?2) WHERE name = ?1 COLLATE NOCASE")
        .with(change.table, change.after, onlyRaise)
        .run();
    if (m_database.changes() == 0) {
        m_database.cached("INSERT INTO main.sqlite_sequence VALUES (?, ?)").with(change.table, change.after).run();
    }
}

} // namespace redoweave::sqlite
