#include "engine/database/sqlite/target/SchemaWriter.h"

#include "engine/support/Error.h"
#include "engine/support/SqlText.h"
#include "engine/support/notices/Networks.h"
#include "engine/support/notices/Replication.h"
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
        sqlite3_exec(m_database.handle(),
                     "PRAGMA writable_schema = ON; ROLLBACK TO schema_change; RELEASE schema_change", nullptr, nullptr,
                     nullptr);
        sqlite3_exec(m_database.handle(), "PRAGMA writable_schema = RESET", nullptr, nullptr, nullptr);
        throw;
    }
    m_database.execute("RELEASE schema_change");
}

void SchemaWriter::create(const SchemaObject& object) {
    if (object.native && object.type == ObjectType::Table) {
        m_fillers.requireOwnName(object.name, m_author.origin);
    }
    if (object.type == ObjectType::Index) {
        createIndex(object);
    } else if (exists(object.name, object.type == ObjectType::Trigger)) {
        if (object.type == ObjectType::Table &&
            !m_fillers.of(object.name).empty()) { // One that the user made is left alone.
            shared(object.name).addMissingColumns(object);
        }
    } else if (object.type == ObjectType::VirtualTable) {
        // It is only a row of the schema: its data arrives in ordinary tables, and we may not have its module.
        editSchemaTable(m_database, "INSERT INTO main.sqlite_schema VALUES ('table', ?1, ?1, 0, ?2)", object.name,
                        object.sql);
    } else {
        m_database.prepare(object.sql).run();
    }
    if (object.type == ObjectType::Table) {
        m_fillers.note(object.name, sourceOf(object));
    }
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
    std::string text = index.sql;
    const std::vector<std::string_view> tokens = sql::tokensOf(index.sql);
    if (const std::size_t at = sql::startsWithWords(text, {"CREATE", "UNIQUE"}) ? 3 : 2;
        exists(index.name) && at < tokens.size()) {
        text.replace(static_cast<std::size_t>(tokens[at].data() - index.sql.data()), tokens[at].size(),
                     sql::quoted(index.name + "_" + index.table));
    }
    // SQLite sorts in runs as large as its cache. Those that outgrow the processor's take twice as long.
    const Switched smallCache(m_database, "cache_size", "-2000", m_database.text("PRAGMA cache_size"));
    m_database.prepare(text).run();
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
    }
}

bool SchemaWriter::isNeeded(const AlterStep& step, const SchemaChange& change) {
    const std::vector<Column>& columns = change.after->columns;
    switch (step.kind) {
    case AlterStep::Kind::DropColumn:
        shared(change.after->name).dropColumn(*change.before, step.from);
        return false;
    case AlterStep::Kind::RenameColumn:
        return shared(change.after->name).renameColumn(*change.before, step.from, step.to);
    case AlterStep::Kind::AddColumn:
        return shared(change.after->name)
            .addColumn(*std::find_if(columns.begin(), columns.end(),
                                     [&](const Column& column) { return column.name == step.to; }));
    default:
        if (!exists(step.from) && exists(step.to)) {
            return false;
        }
        shared(step.from).requireUnshared(false);
        m_fillers.renameTable(step.from, step.to);
        return true;
    }
}

void SchemaWriter::alter(const SchemaChange& change) {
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
        shared(from).copyRowsFor(change);
        if (!shared(from).leave()) {
            drop(*change.before);
        }
        return;
    }

    // The rows are still the old ones, and a view may be broken at the origin too: neither may stop a statement.
    const Switched unchecked(m_database, "ignore_check_constraints");
    for (const AlterStep& step : steps) {
        const Switched tolerant(m_database, "writable_schema");
        if (isNeeded(step, change)) {
            m_database.prepare(step.sql).run();
        }
    }
    try { // So tolerant, SQLite would also write a definition that it can never read again.
        m_database.execute("PRAGMA writable_schema = RESET; SELECT 1 FROM main.sqlite_schema LIMIT 1");
    } catch (const Error& error) {
        throw notices::databaseDamaged.matches(error.notice())
            ? Error(notices::changeRefused(change.after->name, error.notice().arguments.back()))
            : error;
    }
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
    m_database.prepare("DELETE " + shared(table.name()).originsRows()).with(m_author.origin).run();
}

bool SchemaWriter::beginCopyOf(const SchemaObject& table, bool replace) {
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
    const auto has = [&](const char* table) {
        return sqlite3_table_column_metadata(m_database.handle(), "main", table, nullptr, nullptr, nullptr, nullptr,
                                             nullptr, nullptr) == SQLITE_OK;
    };
    if (!has("sqlite_sequence") || !has(change.table.c_str())) {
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
