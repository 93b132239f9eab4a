#include "engine/database/postgres/target/SchemaWriter.h"

#include "engine/database/postgres/Catalog.h"
#include "engine/database/postgres/Publication.h"
#include "engine/database/postgres/Widening.h"
#include "engine/database/postgres/target/LeftTables.h"
#include "engine/database/postgres/target/Rebuild.h"
#include "engine/database/postgres/target/Views.h"
#include "engine/support/Sqlite.h"
#include "engine/support/notices/Migrations.h"
#include "engine/support/notices/Networks.h"
#include "engine/support/notices/Postgres.h"
#include "engine/support/notices/Replication.h"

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

/// Those that both have, with another expression or type.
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

Fillers::Source SchemaWriter::sourceOf(const std::string& originName) const {
    return {m_context.stream.origin, m_context.stream.capture, originName};
}

bool SchemaWriter::write(const SchemaChange& change, Treatment treatment) {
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
            definerOf(object).dropIndex();
        } else if (object.type == ObjectType::Index) {
            // A copy adds nothing to a table that the user made.
            if (treatment == Treatment::Change || m_context.bookkeeping.fillersOf(table).created) {
                definerOf(object).createIndex();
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
        const Fillers fillers = m_context.bookkeeping.fillersOf(name);
        Rebuild rebuild(m_connection, m_context.prerequisites, m_context.apply, pending.change,
                        {fillers.created, fillers.others(m_context.stream.origin).empty()});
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
    const Tables tables = oid != 0 ? readTables(m_connection, {}, oid) : Tables();
    if (!tables.empty() && m_context.bookkeeping.fillersOf(table).created) {
        Publication::shareWithCaptures(m_connection, tables.at(oid));
    }
    if (!tables.empty()) {
        m_context.bookkeeping.announce({oid, tables.at(oid), before == 0});
    } else if (before != 0 && oid == 0) {
        m_context.bookkeeping.announce({before});
    }
}

/// The origin has made a table of that name again, and the rows that were left here are none of its rows.
void SchemaWriter::reclaim(const SchemaObject& table) {
    const std::string name = sqlNameOf(table.schema, table.name);
    if (std::optional<Notice> remark = setAside(m_connection, table, "SELECT * FROM " + name)) {
        m_context.remarks.push_back(std::move(*remark));
    }
    const bool ours = m_context.bookkeeping.fillersOf(name).created &&
                      !carriesOwnObjects(m_connection, {.name = table.name, .schema = table.schema});
    m_connection.run((ours ? "DROP TABLE " : "DELETE FROM ") + name);
}

bool SchemaWriter::create(const SchemaObject& table) {
    Definer definer = definerOf(table);
    const bool left =
        m_context.bookkeeping.fillersOf(definer.table()).isLeft() && relationNamed(m_connection, definer.table()) != 0;
    if (left) {
        reclaim(table);
    }
    const bool missing = relationNamed(m_connection, definer.table()) == 0;
    Fillers fillers = missing ? Fillers{.created = true} : m_context.bookkeeping.fillersOf(definer.table());
    if (!fillers.name.empty() && fillers.name != table.name && clipped(table.name) != table.name) {
        throw Error(notices::namesCollide(table.name, fillers.name));
    }
    if (missing) {
        definer.createTable();
    }
    for (const Column& column : missing ? std::vector<Column>() : table.columns) {
        if (column.native) {
            m_context.prerequisites.ensureLabels(*column.native);
        }
        // For an origin with a later schema than the others, or rules that now keep more.
        if ((fillers.created || left) && !definer.hasColumn(fillers.nameOf(m_context.stream.origin, column.name))) {
            definer.addColumn(column, !fillers.others(m_context.stream.origin).empty());
        }
    }
    if (!missing && fillers.created) {
        definer.followPartitions({});
    }
    fillers.name = table.name;
    fillers.sources.insert(sourceOf(table.originName));
    m_context.bookkeeping.saveFillers(definer.table(), fillers);
    return missing;
}

void SchemaWriter::requireOnlySource(const Fillers& fillers, const std::string& table,
                                     const std::string& originName) const {
    if (const std::string other = fillers.sibling(sourceOf(originName)); !other.empty()) {
        throw Error(notices::tableShared(table, m_context.stream.origin, other));
    }
}

void SchemaWriter::requireUnshared(const Fillers& fillers, const std::string& table, bool withFollowers) const {
    const std::vector<std::string> others =
        fillers.others(m_context.stream.origin, withFollowers ? std::set<std::string>() : m_context.followers);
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
        !m_connection.tolerate((rows.starts_with("FROM ONLY") ? "TRUNCATE ONLY " : "TRUNCATE ") + table)) {
        m_connection.attempt("DELETE " + rows, {}, false);
    }
}

void SchemaWriter::truncate(const TableShape& table) {
    const std::string name = sqlNameOf(table.traits().schema, table.name());
    if (relationNamed(m_connection, name) == 0) {
        throw Error(notices::tableMissing(table.name()));
    }
    const Fillers fillers = m_context.bookkeeping.fillersOf(name);
    requireOnlySource(fillers, table.name(), table.traits().originName);
    if (m_context.apply.originColumn.empty()) {
        requireUnshared(fillers, table.name(), false);
    }
    m_connection.atomically([&] { empty(name); });
}

void SchemaWriter::drop(const SchemaChange& change) {
    const SchemaObject& table = *change.before;
    const std::string name = sqlNameOf(table.schema, table.name);
    const std::string& origin = m_context.stream.origin;
    Fillers fillers = m_context.bookkeeping.fillersOf(name);
    const std::vector<std::string> others = fillers.others(origin);
    const bool keepsRows = change.keepsRows && !change.superseded && !m_context.consent;
    if (fillers.sibling(sourceOf(table.originName)).empty() ? keepsRows && !others.empty()
                                                            : keepsRows || change.superseded) {
        fillers.sources.erase(sourceOf(table.originName));
        m_context.bookkeeping.saveFillers(name, fillers);
        if (keepsRows) {
            m_context.remarks.push_back(notices::tableLeft(table.name));
        }
        return;
    }
    requireOnlySource(fillers, table.name, table.originName);
    if (!others.empty() && !m_context.apply.originColumn.empty()) {
        if (!m_context.consent && !change.superseded) {
            throw Error(notices::tableSharedByOrigins(table.name, origin, others.front()));
        }
        empty(name);
        std::erase_if(fillers.sources, [&](const Fillers::Source& source) { return source.origin == origin; });
        std::erase_if(fillers.columns, [&](const auto& entry) { return entry.first.first == origin; });
        m_context.bookkeeping.saveFillers(name, fillers);
        return;
    }
    requireUnshared(fillers, table.name, true);
    const bool ours = fillers.created && !carriesOwnObjects(m_connection, table);
    if (m_context.consent || (ours && !keepsRows)) {
        m_connection.run("DROP TABLE " + name);
        m_context.bookkeeping.saveFillers(name, {});
    } else {
        m_context.bookkeeping.saveFillers(name, {table.name, ours});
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
    Fillers fillers = m_context.bookkeeping.fillersOf(from);
    requireOnlySource(fillers, before.name, before.originName);
    requireUnshared(fillers, before.name, false);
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
    if (m_context.bookkeeping.fillersOf(to).isLeft() && relationNamed(m_connection, to) != 0) {
        const std::string aside = asideNameOf(m_connection, after);
        withReferencesLifted(m_connection, to, [&] {
            m_connection.run("ALTER TABLE " + to + " RENAME TO " + sql::quoted(aside));
            move();
        });
        m_context.remarks.push_back(notices::rowsSetAside(after.name, qualifiedName(after.schema, aside)));
    } else {
        move();
    }
    fillers.name = after.name;
    m_context.bookkeeping.saveFillers(from, {});
    m_context.bookkeeping.saveFillers(to, fillers);
}

/// In the columns that both tables have.
void SchemaWriter::copyRows(const std::string& rows, const std::string& from, const std::string& to) {
    const Record columns = m_connection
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
    Fillers fillers = m_context.bookkeeping.fillersOf(from);
    const bool joins = !m_context.bookkeeping.fillersOf(to).sources.empty() && relationNamed(m_connection, to) != 0;
    if (m_context.apply.originColumn.empty() || from == to || relationNamed(m_connection, from) == 0 ||
        (!joins && fillers.others(m_context.stream.origin).empty())) {
        return false;
    }
    requireOnlySource(fillers, change.before->name, change.before->originName);
    SchemaChange own = change;
    own.before->name = own.before->table = qualifiedName(own.before->schema, "_redoweave_moving");
    const std::string moving = sqlNameOf(own.before->schema, own.before->name);
    m_connection.run(fmt::format("CREATE TABLE {}(LIKE {} INCLUDING ALL EXCLUDING INDEXES)", moving, from));
    copyRows(originsRows(from), from, moving);
    Fillers alone{own.before->name, fillers.created, {sourceOf(own.before->originName)}, fillers.columns};
    std::erase_if(alone.columns, [&](const auto& entry) { return entry.first.first != m_context.stream.origin; });
    m_context.bookkeeping.saveFillers(moving, alone);
    empty(from);
    drop({.before = change.before, .superseded = true});
    if (joins) {
        own.after->name = own.after->table = own.before->name;
        own.after->schema = own.before->schema;
        own.rebuilt = false;
    }
    alter(own);
    Definer table = definerOf(*change.after);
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
    m_context.bookkeeping.saveFillers(moving, {});
    return true;
}

void SchemaWriter::setForOrigin(const Definer& table, const std::string& column, const std::string& value) {
    if (!m_context.apply.originColumn.empty()) {
        m_connection.run(fmt::format("UPDATE {} SET {} = {} WHERE {} = $1", table.table(), sql::quoted(column), value,
                                     sql::quoted(m_context.apply.originColumn)),
                         {m_context.stream.origin});
    }
}

void SchemaWriter::dropColumn(Definer& table, Fillers& fillers, const std::string& column) {
    const std::string& origin = m_context.stream.origin;
    const std::string name = fillers.nameOf(origin, column);
    fillers.columns.erase({origin, column});
    if (!table.hasColumn(name)) {
        return;
    }
    const std::vector<std::string> others = fillers.others(origin, m_context.followers);
    if (std::all_of(others.begin(), others.end(),
                    [&](const std::string& other) { return fillers.hasDropped(other, name); })) {
        std::erase_if(fillers.columns,
                      [&](const auto& entry) { return entry.first.second == name || entry.second == name; });
        if (!m_connection.tolerate("ALTER TABLE " + table.table() + " DROP " + sql::quoted(name))) {
            m_context.remarks.push_back(setColumnAside(table, fillers.name, name));
        }
        return;
    }
    // It stays for the others, so this origin's rows must be able to do without it.
    table.alter(fmt::format("ALTER {0} DROP NOT NULL, ALTER {0} DROP DEFAULT", sql::quoted(name)));
    setForOrigin(table, name, "NULL");
    fillers.columns[{origin, name}].clear();
}

void SchemaWriter::renameColumn(Definer& table, Fillers& fillers, const std::string& from, const std::string& to) {
    const std::string& origin = m_context.stream.origin;
    if (const std::string alias = fillers.nameOf(origin, from); alias != from) {
        fillers.columns.erase({origin, from});
        if (alias != to) {
            fillers.columns[{origin, to}] = alias;
        }
    } else if (table.hasColumn(from) || !table.hasColumn(to)) {
        table.alter("RENAME " + sql::quoted(from) + " TO " + sql::quoted(to));
        fillers.renamed(origin, from, to);
    }
}

void SchemaWriter::redefine(Definer& table, const SchemaObject& object, const Column& before, const Column& after,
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
    Definer table = definerOf(after);
    if (relationNamed(m_connection, table.table()) == 0) {
        throw Error(notices::tableMissing(after.name));
    }
    Fillers fillers = m_context.bookkeeping.fillersOf(table.table());
    const bool alone = fillers.others(m_context.stream.origin).empty();
    if (fillers.sources.erase(sourceOf(before.originName)) > 0) {
        fillers.sources.insert(sourceOf(after.originName));
    }
    m_context.prerequisites.renameLabels(change.relabelled);
    if (changesKey(change)) {
        requireUnshared(fillers, after.name, false);
        for (const Record& row :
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
            requireOnlySource(fillers, after.name, after.originName);
            dropColumn(table, fillers, before.columns[i].name);
        }
    }
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const Column& column = after.columns[i];
        if (const std::optional<std::size_t> source = change.columnSources[i]) {
            if (before.columns[*source].name != column.name && !column.generated) {
                renameColumn(table, fillers, before.columns[*source].name, column.name);
            }
            redefine(table, after, before.columns[*source], column, alone);
        } else if (fillers.columns.erase({m_context.stream.origin, column.name}); table.hasColumn(column.name)) {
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
        m_context.rebuilds.push_back(
            {change, Rebuild(m_connection, m_context.prerequisites, m_context.apply, change, {fillers.created, alone})
                         .loosen()});
    }
    if (before.native && after.native && (changesKey(change) || before.native->keyName != after.native->keyName)) {
        table.addKeyIfNone();
    }
    if (before.native && after.native && before.native->partitions != after.native->partitions) {
        table.followPartitions(before.native->partitions);
    }
    m_context.bookkeeping.saveFillers(table.table(), fillers);
}

void SchemaWriter::retype(const TableShape& table, const std::string& column, const std::string& type) {
    const SchemaObject object{.name = table.name(), .table = table.name(), .schema = table.traits().schema};
    Definer definer = definerOf(object);
    m_connection.atomically([&] {
        definer.alter("ALTER " + sql::quoted(column) + " DROP IDENTITY IF EXISTS");
        definer.retype(column, type);
        announce(relationNamed(m_connection, definer.table()), definer.table());
    });
}

bool SchemaWriter::beginCopyOf(const SchemaObject& table, bool replace) {
    const std::string name = sqlNameOf(table.schema, table.name);
    const Fillers fillers = m_context.bookkeeping.fillersOf(name);
    bool hasRows = false;
    m_connection.atomically([&] {
        const std::string anyRow = "SELECT " + originsRows(name) + " LIMIT 1";
        hasRows = !m_connection.run(anyRow).empty();
        if (hasRows && replace && fillers.sibling(sourceOf(table.originName)).empty() &&
            (!m_context.apply.originColumn.empty() || fillers.others(m_context.stream.origin).empty())) {
            empty(name);
            hasRows = false;
        }
    });
    return hasRows;
}

} // namespace redoweave::postgres
