// The part of SchemaWriter that alters tables.

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Widening.h"
#include "engine/backends/postgres/target/DependentViews.h"
#include "engine/backends/postgres/target/OrphanedTables.h"
#include "engine/backends/postgres/target/RebuildApplier.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Replication.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::postgres {

void SchemaWriter::rename(const SchemaChange& change) {
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    const std::string from = sqlNameOf(before.schema, before.name);
    const std::string to = sqlNameOf(after.schema, after.name);
    if (from == to || (relationNamed(m_connection, from) == 0 && relationNamed(m_connection, to) != 0)) {
        return;
    }
    TableOwners owners = m_context.bookkeeping.ownersOf(from);
    requireOnlySource(owners, before.name, before.originName);
    requireUnshared(owners, before.name, false);
    const auto move = [&] {
        const std::string bare = bareName(after.schema, after.name);
        if (bare != bareName(before.schema, before.name)) {
            m_connection.run("ALTER TABLE " + from + " RENAME TO " + sql::quoted(bare));
        }
        if (before.schema != after.schema) {
            m_context.prerequisites.ensureSchema(after.schema);
            m_connection.run("ALTER TABLE " + quotedName(before.schema, bare) + " SET SCHEMA " +
                             sql::quoted(after.schema.empty() ? "public" : after.schema));
        }
    };
    if (m_context.bookkeeping.ownersOf(to).isOrphaned() && relationNamed(m_connection, to) != 0) {
        const std::string aside = asideNameOf(m_connection, after);
        withReferencesDropped(m_connection, to, [&] {
            m_connection.run("ALTER TABLE " + to + " RENAME TO " + sql::quoted(aside));
            move();
        });
        m_context.remarks.push_back(notices::rowsSetAside(after.name, qualifiedName(after.schema, aside)));
    } else {
        move();
    }
    owners.name = after.name;
    m_context.bookkeeping.saveOwners(from, {});
    m_context.bookkeeping.saveOwners(to, owners);
}

/// Copies the columns that both tables have. `rows` is a FROM clause on table `from`.
void SchemaWriter::copyRows(const std::string& rows, const std::string& from, const std::string& to) {
    constexpr const char* sharedColumns = R"(
        SELECT string_agg(quote_ident(t.attname), ', '),
            string_agg(format('%I::text::%s', t.attname, format_type(t.atttypid, NULL)), ', ')
        FROM pg_attribute t JOIN pg_attribute f USING (attname)
        WHERE t.attrelid = $2::regclass AND f.attrelid = $1::regclass AND t.attnum > 0 AND NOT t.attisdropped
            AND t.attgenerated = '')";
    const ResultRow columns = m_connection.run(sharedColumns, {from, to}).first();
    m_connection.run(fmt::format("INSERT INTO {}({}) OVERRIDING SYSTEM VALUE SELECT {} {}", to, columns.view(0),
                                 columns.view(1), rows));
}

/// An origin that renames a shared table takes its rows along, and the last one to do so leaves nothing behind. The
/// rows are altered in a table of their own, which then takes the new name or is added to the table that has it.
bool SchemaWriter::moveOriginsRows(const SchemaChange& change) {
    const std::string from = sqlNameOf(change.before->schema, change.before->name);
    const std::string to = sqlNameOf(change.after->schema, change.after->name);
    TableOwners owners = m_context.bookkeeping.ownersOf(from);
    const bool joins = !m_context.bookkeeping.ownersOf(to).sources.empty() && relationNamed(m_connection, to) != 0;
    if (m_context.apply.originColumn.empty() || from == to || relationNamed(m_connection, from) == 0 ||
        (!joins && owners.others(m_context.stream.origin).empty())) {
        return false;
    }
    requireOnlySource(owners, change.before->name, change.before->originName);
    SchemaChange own = change;
    own.before->name = own.before->table = qualifiedName(own.before->schema, "_redoweave_moving");
    const std::string moving = sqlNameOf(own.before->schema, own.before->name);
    m_connection.run(fmt::format("CREATE TABLE {}(LIKE {} INCLUDING ALL EXCLUDING INDEXES)", moving, from));
    copyRows(originsRows(from), from, moving);
    TableOwners alone{own.before->name, owners.created, {sourceOf(own.before->originName)}, owners.columns};
    std::erase_if(alone.columns, [&](const auto& entry) { return entry.first.first != m_context.stream.origin; });
    m_context.bookkeeping.saveOwners(moving, alone);
    empty(from);
    drop({.before = change.before, .superseded = true});
    if (joins) {
        own.after->name = own.after->table = own.before->name;
        own.after->schema = own.before->schema;
        own.rebuilt = false;
    }
    alter(own);
    TableDdl table = m_context.ddlFor(*change.after);
    if (!joins) {
        table.addKeyIfNone();
        return true;
    }
    create(*change.after);
    for (const Column& column : change.after->columns) {
        if (!table.hasColumn(column.name)) {
            table.addColumn(column, true);
        }
    }
    copyRows("FROM " + moving, moving, to);
    m_connection.run("DROP TABLE " + moving);
    m_context.bookkeeping.saveOwners(moving, {});
    return true;
}

void SchemaWriter::setForOrigin(const TableDdl& table, const std::string& column, const std::string& value) {
    if (!m_context.apply.originColumn.empty()) {
        m_connection.run(fmt::format("UPDATE {} SET {} = {} WHERE {} = $1", table.table(), sql::quoted(column), value,
                                     sql::quoted(m_context.apply.originColumn)),
                         {m_context.stream.origin});
    }
}

void SchemaWriter::dropColumn(TableDdl& table, TableOwners& owners, const std::string& column) {
    const std::string& origin = m_context.stream.origin;
    const std::string name = owners.nameOf(origin, column);
    owners.columns.erase({origin, column});
    if (!table.hasColumn(name)) {
        return;
    }
    const std::vector<std::string> others = owners.others(origin, m_context.followers);
    if (std::ranges::all_of(others, [&](const std::string& other) { return owners.hasDropped(other, name); })) {
        std::erase_if(owners.columns,
                      [&](const auto& entry) { return entry.first.second == name || entry.second == name; });
        if (!table.tryAlter("DROP " + sql::quoted(name))) {
            m_context.remarks.push_back(setColumnAside(table, owners.name, name));
        }
        return;
    }
    // The column stays for the other origins, so this origin's rows must be able to do without it.
    table.alter(fmt::format("ALTER {0} DROP NOT NULL, ALTER {0} DROP DEFAULT", sql::quoted(name)));
    setForOrigin(table, name, "NULL");
    owners.columns[{origin, name}].clear();
}

void SchemaWriter::renameColumn(TableDdl& table, TableOwners& owners, const std::string& from, const std::string& to) {
    const std::string& origin = m_context.stream.origin;
    if (const std::string alias = owners.nameOf(origin, from); alias != from) {
        owners.columns.erase({origin, from});
        if (alias != to) {
            owners.columns[{origin, to}] = alias;
        }
    } else if (table.hasColumn(from) || !table.hasColumn(to)) {
        table.alter("RENAME " + sql::quoted(from) + " TO " + sql::quoted(to));
        owners.renamed(origin, from, to);
    }
}

void SchemaWriter::redefine(TableDdl& table, const SchemaObject& object, const Column& before, const Column& after,
                            bool alone) {
    if (!before.native || !after.native || !table.hasColumn(after.name)) {
        return;
    }
    const std::string action = "ALTER " + sql::quoted(after.name);
    const bool retyped = before.native->type != after.native->type &&
                         !chosenTypeOf(m_context.apply, object.name, after.name) &&
                         ((alone && table.heldTypeOf(after.name) == before.native->type) ||
                          !widens(after.native->type, table.heldTypeOf(after.name)));
    const bool redefaulted =
        before.native->defaultSql != after.native->defaultSql || before.native->identity != after.native->identity;
    if (retyped || redefaulted) {
        m_context.prerequisites.ensure(*after.native);
    } else if (before.native->needs != after.native->needs) {
        m_context.prerequisites.ensureLabels(*after.native);
    }
    if (retyped) {
        table.retype(after.name, after.native->type);
    }
    if (redefaulted) {
        table.tryAlter(action + " DROP IDENTITY IF EXISTS");
        table.tryAlter(action + " DROP DEFAULT");
    }
    if (before.notNull != after.notNull && (alone || before.notNull)) {
        table.tryAlter(action + (after.notNull ? " SET NOT NULL" : " DROP NOT NULL"));
    }
    if (retyped || redefaulted) {
        table.setDefault(after);
    }
}

void SchemaWriter::alter(const SchemaChange& change) {
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    if (moveOriginsRows(change)) {
        return;
    }
    rename(change);
    TableDdl table = m_context.ddlFor(after);
    if (relationNamed(m_connection, table.table()) == 0) {
        throw Error(notices::tableMissing(after.name));
    }
    TableOwners owners = m_context.bookkeeping.ownersOf(table.table());
    const bool alone = owners.others(m_context.stream.origin).empty();
    if (owners.sources.erase(sourceOf(before.originName)) > 0) {
        owners.sources.insert(sourceOf(after.originName));
    }
    m_context.prerequisites.renameLabels(change.relabelled);
    if (changesKey(change)) {
        requireUnshared(owners, after.name, false);
        for (const ResultRow& row :
             m_connection.run("SELECT conname FROM pg_constraint WHERE conrelid = $1::regclass AND contype = 'p'",
                              {table.table()})) {
            table.alter("DROP CONSTRAINT " + sql::quoted(row.view(0)));
        }
    }
    const std::vector<GeneratedColumn> oldGenerated = before.native.value_or(NativeObject()).generated;
    const std::vector<GeneratedColumn> newGenerated = after.native.value_or(NativeObject()).generated;
    for (const GeneratedColumn& column : oldGenerated) {
        if (named(newGenerated, column.name) == nullptr) {
            table.alter("DROP IF EXISTS " + sql::quoted(column.name));
        }
    }
    for (std::size_t i = 0; i < before.columns.size(); ++i) {
        if (!contains(change.columnSources, i)) {
            requireOnlySource(owners, after.name, after.originName);
            dropColumn(table, owners, before.columns[i].name);
        }
    }
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const Column& column = after.columns[i];
        if (const std::optional<std::size_t> source = change.columnSources[i]) {
            if (before.columns[*source].name != column.name && !column.generated) {
                renameColumn(table, owners, before.columns[*source].name, column.name);
            }
            redefine(table, after, before.columns[*source], column, alone);
        } else if (owners.columns.erase({m_context.stream.origin, column.name}); table.hasColumn(column.name)) {
            setForOrigin(table, column.name,
                         table.fillOf(column)); // Its rows have been showing another origin's default.
        } else {
            table.addColumn(column, !alone && column.defaultSql.empty());
        }
    }
    for (const GeneratedColumn& column : newGenerated) {
        table.followGenerated(named(oldGenerated, column.name), column);
    }
    if (change.rebuilt) {
        m_context.rebuilds.push_back({change, RebuildApplier(m_context, change).loosen()});
    }
    if (before.native && after.native && (changesKey(change) || before.native->keyName != after.native->keyName)) {
        table.addKeyIfNone();
    }
    if (before.native && after.native && before.native->partitions != after.native->partitions) {
        table.followPartitions(before.native->partitions);
    }
    m_context.bookkeeping.saveOwners(table.table(), owners);
}

} // namespace redoweave::postgres
