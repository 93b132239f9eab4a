#include "engine/backends/postgres/target/SchemaWriter.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Publication.h"
#include "engine/backends/postgres/Widening.h"
#include "engine/backends/postgres/target/DependentViews.h"
#include "engine/backends/postgres/target/OrphanedTables.h"
#include "engine/backends/postgres/target/RebuildApplier.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

std::vector<GeneratedColumn> generatedOnlyIn(const SchemaObject& one, const SchemaObject& other) {
    std::vector<GeneratedColumn> columns = one.native.value_or(NativeObject()).generated;
    for (const GeneratedColumn& kept : other.native.value_or(NativeObject()).generated) {
        std::erase_if(columns, [&](const GeneratedColumn& column) { return column.name == kept.name; });
    }
    return columns;
}

/// The generated columns that both definitions have, but with another expression or type.
std::vector<GeneratedColumn> generatedAnew(const SchemaObject& before, const SchemaObject& after) {
    std::vector<GeneratedColumn> columns;
    const std::vector<GeneratedColumn> olds = before.native.value_or(NativeObject()).generated;
    for (const GeneratedColumn& now : after.native.value_or(NativeObject()).generated) {
        const GeneratedColumn* old = named(olds, now.name);
        if (old != nullptr &&
            (old->native.defaultSql != now.native.defaultSql || old->native.type != now.native.type)) {
            columns.push_back(now);
        }
    }
    return columns;
}

} // namespace

TableOwners::TableSource SchemaWriter::sourceOf(const std::string& originName) const {
    return {m_context.stream.origin, m_context.stream.capture, originName};
}

bool SchemaWriter::write(const SchemaChange& change, WriteMode writeMode) {
    const SchemaObject& object = change.after ? *change.after : *change.before;
    // SQLite's views, triggers and virtual tables mean nothing here.
    if ((object.type != ObjectType::Table && object.type != ObjectType::Index) || !object.owner.empty()) {
        return false;
    }
    const SchemaObject& old = change.before ? *change.before : object;
    const std::string table = sqlNameOf(object.schema, object.table);
    const Oid oid = relationNamed(m_connection, sqlNameOf(old.schema, old.table));
    bool created = false;
    if (change.before && object.type == ObjectType::Table) {
        finishRebuilds(&old.name);
    }
    m_connection.atomically([&] {
        if (object.type == ObjectType::Index && !change.after) {
            ddlFor(object).dropIndex();
        } else if (object.type == ObjectType::Index) {
            // A copy adds nothing to a table that the user made.
            if (writeMode == WriteMode::Change || m_context.bookkeeping.ownersOf(table).created) {
                ddlFor(object).createIndex();
            }
        } else if (change.before && change.after) {
            alter(change);
        } else if (change.after) {
            created = create(object);
        } else if (oid != 0) {
            drop(change);
        }
        announce(oid, table);
    });
    return created;
}

void SchemaWriter::finishRebuilds(const std::string* table) {
    for (PendingRebuild& pending : std::exchange(m_context.rebuilds, {})) {
        const SchemaObject& after = *pending.change.after;
        if (table != nullptr && *table != after.name) {
            m_context.rebuilds.push_back(std::move(pending));
            continue;
        }
        const std::string name = sqlNameOf(after.schema, after.name);
        const TableOwners owners = m_context.bookkeeping.ownersOf(name);
        RebuildApplier rebuild(m_connection, m_context.prerequisites, m_context.apply, pending.change,
                               {owners.created, owners.others(m_context.stream.origin).empty()});
        for (Notice& remark : rebuild.tighten(pending.types)) {
            m_context.remarks.push_back(std::move(remark));
        }
        announce(relationNamed(m_connection, name), name);
    }
}

void SchemaWriter::announce(Oid before, const std::string& table) {
    if (!m_context.captured) {
        return;
    }
    const Oid oid = relationNamed(m_connection, table);
    const CatalogTables tables = oid != 0 ? readTables(m_connection, {}, oid) : CatalogTables();
    if (!tables.empty() && m_context.bookkeeping.ownersOf(table).created) {
        Publication::shareWithCaptures(m_connection, tables.at(oid));
    }
    if (!tables.empty()) {
        m_context.bookkeeping.announce({oid, tables.at(oid), before == 0});
    } else if (before != 0 && oid == 0) {
        m_context.bookkeeping.announce({before});
    }
}

/// Sets aside the rows of an orphaned table, because the origin has created a new table of that name.
void SchemaWriter::reclaim(const SchemaObject& table) {
    const std::string name = sqlNameOf(table.schema, table.name);
    if (std::optional<Notice> remark = setAside(m_connection, table, "SELECT * FROM " + name)) {
        m_context.remarks.push_back(std::move(*remark));
    }
    const bool ours = m_context.bookkeeping.ownersOf(name).created &&
                      !carriesOwnObjects(m_connection, {.name = table.name, .schema = table.schema});
    m_connection.run((ours ? "DROP TABLE " : "DELETE FROM ") + name);
}

bool SchemaWriter::create(const SchemaObject& table) {
    TableDdl ddl = ddlFor(table);
    const bool left =
        m_context.bookkeeping.ownersOf(ddl.table()).isOrphaned() && relationNamed(m_connection, ddl.table()) != 0;
    if (left) {
        reclaim(table);
    }
    const bool missing = relationNamed(m_connection, ddl.table()) == 0;
    TableOwners owners = missing ? TableOwners{.created = true} : m_context.bookkeeping.ownersOf(ddl.table());
    if (!owners.name.empty() && owners.name != table.name && clipped(table.name) != table.name) {
        throw Error(notices::namesCollide(table.name, owners.name));
    }
    if (missing) {
        ddl.createTable();
    }
    for (const Column& column : missing ? std::vector<Column>() : table.columns) {
        if (column.native) {
            m_context.prerequisites.ensureLabels(*column.native);
        }
        // For an origin with a later schema than the others, or rules that now keep more.
        if ((owners.created || left) && !ddl.hasColumn(owners.nameOf(m_context.stream.origin, column.name))) {
            ddl.addColumn(column, !owners.others(m_context.stream.origin).empty());
        }
    }
    if (!missing && owners.created) {
        ddl.followPartitions({});
    }
    owners.name = table.name;
    owners.sources.insert(sourceOf(table.originName));
    m_context.bookkeeping.saveOwners(ddl.table(), owners);
    return missing;
}

void SchemaWriter::requireOnlySource(const TableOwners& owners, const std::string& table,
                                     const std::string& originName) const {
    if (const std::string other = owners.sibling(sourceOf(originName)); !other.empty()) {
        throw Error(notices::tableShared(table, m_context.stream.origin, other));
    }
}

void SchemaWriter::requireUnshared(const TableOwners& owners, const std::string& table, bool withFollowers) const {
    const std::vector<std::string> others =
        owners.others(m_context.stream.origin, withFollowers ? std::set<std::string>() : m_context.followers);
    if (!others.empty()) {
        throw Error(notices::tableShared(table, m_context.stream.origin, others.front()));
    }
}

std::string SchemaWriter::originsRows(const std::string& table) {
    const std::string& column = m_context.apply.originColumn;
    const bool partitioned =
        !m_connection.run("SELECT FROM pg_partitioned_table WHERE partrelid = $1::regclass", {table}).empty();
    return fmt::format("FROM {}{} WHERE {}", partitioned ? "" : "ONLY ", table,
                       column.empty() ? "true" : sql::quoted(column) + " = " + literal(m_context.stream.origin));
}

/// TRUNCATE is refused for a table that a foreign key refers to.
void SchemaWriter::empty(const std::string& table) {
    const std::string rows = originsRows(table);
    if (!m_context.apply.originColumn.empty() ||
        !m_connection.tryRun((rows.starts_with("FROM ONLY") ? "TRUNCATE ONLY " : "TRUNCATE ") + table)) {
        m_connection.attempt("DELETE " + rows, {}, false);
    }
}

void SchemaWriter::truncate(const TableShape& table) {
    const std::string name = sqlNameOf(table.traits().schema, table.name());
    if (relationNamed(m_connection, name) == 0) {
        throw Error(notices::tableMissing(table.name()));
    }
    const TableOwners owners = m_context.bookkeeping.ownersOf(name);
    requireOnlySource(owners, table.name(), table.traits().originName);
    if (m_context.apply.originColumn.empty()) {
        requireUnshared(owners, table.name(), false);
    }
    m_connection.atomically([&] { empty(name); });
}

void SchemaWriter::drop(const SchemaChange& change) {
    const SchemaObject& table = *change.before;
    const std::string name = sqlNameOf(table.schema, table.name);
    const std::string& origin = m_context.stream.origin;
    TableOwners owners = m_context.bookkeeping.ownersOf(name);
    const std::vector<std::string> others = owners.others(origin);
    const bool keepsRows = change.keepsRows && !change.superseded && !m_context.consent;
    if (owners.sibling(sourceOf(table.originName)).empty() ? keepsRows && !others.empty()
                                                           : keepsRows || change.superseded) {
        owners.sources.erase(sourceOf(table.originName));
        m_context.bookkeeping.saveOwners(name, owners);
        if (keepsRows) {
            m_context.remarks.push_back(notices::tableLeft(table.name));
        }
        return;
    }
    requireOnlySource(owners, table.name, table.originName);
    if (!others.empty() && !m_context.apply.originColumn.empty()) {
        if (!m_context.consent && !change.superseded) {
            throw Error(notices::tableSharedByOrigins(table.name, origin, others.front()));
        }
        empty(name);
        std::erase_if(owners.sources, [&](const TableOwners::TableSource& source) { return source.origin == origin; });
        std::erase_if(owners.columns, [&](const auto& entry) { return entry.first.first == origin; });
        m_context.bookkeeping.saveOwners(name, owners);
        return;
    }
    requireUnshared(owners, table.name, true);
    const bool ours = owners.created && !carriesOwnObjects(m_connection, table);
    if (m_context.consent || (ours && !keepsRows)) {
        m_connection.run("DROP TABLE " + name);
        m_context.bookkeeping.saveOwners(name, {});
    } else {
        m_context.bookkeeping.saveOwners(name, {table.name, ours});
        m_context.remarks.push_back(notices::tableLeft(table.name));
    }
}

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
    const ResultRow columns = m_connection
                                  .run(R"(
        SELECT string_agg(quote_ident(t.attname), ', '),
            string_agg(format('%I::text::%s', t.attname, format_type(t.atttypid, NULL)), ', ')
        FROM pg_attribute t JOIN pg_attribute f USING (attname)
        WHERE t.attrelid = $2::regclass AND f.attrelid = $1::regclass AND t.attnum > 0 AND NOT t.attisdropped
            AND t.attgenerated = '')",
                                       {from, to})
                                  .first();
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
    TableDdl table = ddlFor(*change.after);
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
    if (std::all_of(others.begin(), others.end(),
                    [&](const std::string& other) { return owners.hasDropped(other, name); })) {
        std::erase_if(owners.columns,
                      [&](const auto& entry) { return entry.first.second == name || entry.second == name; });
        if (!m_connection.tryRun("ALTER TABLE " + table.table() + " DROP " + sql::quoted(name))) {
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
    TableDdl table = ddlFor(after);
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
    for (const GeneratedColumn& column : generatedOnlyIn(before, after)) {
        table.alter("DROP IF EXISTS " + sql::quoted(column.name));
    }
    for (std::size_t i = 0; i < before.columns.size(); ++i) {
        if (std::count(change.columnSources.begin(), change.columnSources.end(), i) == 0) {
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
    for (const GeneratedColumn& column : generatedOnlyIn(after, before)) {
        table.addGenerated(column);
    }
    for (const GeneratedColumn& column : generatedAnew(before, after)) {
        table.replaceGenerated(column);
    }
    if (change.rebuilt) {
        m_context.rebuilds.push_back({change, RebuildApplier(m_connection, m_context.prerequisites, m_context.apply,
                                                             change, {owners.created, alone})
                                                  .loosen()});
    }
    if (before.native && after.native && (changesKey(change) || before.native->keyName != after.native->keyName)) {
        table.addKeyIfNone();
    }
    if (before.native && after.native && before.native->partitions != after.native->partitions) {
        table.followPartitions(before.native->partitions);
    }
    m_context.bookkeeping.saveOwners(table.table(), owners);
}

void SchemaWriter::retype(const TableShape& table, const std::string& column, const std::string& type) {
    const SchemaObject object{.name = table.name(), .table = table.name(), .schema = table.traits().schema};
    TableDdl ddl = ddlFor(object);
    m_connection.atomically([&] {
        ddl.alter("ALTER " + sql::quoted(column) + " DROP IDENTITY IF EXISTS");
        ddl.retype(column, type);
        announce(relationNamed(m_connection, ddl.table()), ddl.table());
    });
}

bool SchemaWriter::beginCopyOf(const SchemaObject& table, bool replace) {
    const std::string name = sqlNameOf(table.schema, table.name);
    const TableOwners owners = m_context.bookkeeping.ownersOf(name);
    bool hasRows = false;
    m_connection.atomically([&] {
        const std::string anyRow = "SELECT " + originsRows(name) + " LIMIT 1";
        hasRows = !m_connection.run(anyRow).empty();
        if (hasRows && replace && owners.sibling(sourceOf(table.originName)).empty() &&
            (!m_context.apply.originColumn.empty() || owners.others(m_context.stream.origin).empty())) {
            empty(name);
            hasRows = false;
        }
    });
    return hasRows;
}

} // namespace redoweave::postgres
