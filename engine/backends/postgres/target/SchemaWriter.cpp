#include "engine/backends/postgres/target/SchemaWriter.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Publication.h"
#include "engine/backends/postgres/target/OrphanedTables.h"
#include "engine/backends/postgres/target/RebuildApplier.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"

#include <fmt/core.h>

#include <utility>

namespace redoweave::postgres {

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
            m_context.ddlFor(object).dropIndex();
        } else if (object.type == ObjectType::Index) {
            // A copy adds nothing to a table that the user made.
            if (writeMode == WriteMode::Change || m_context.bookkeeping.ownersOf(table).created) {
                m_context.ddlFor(object).createIndex();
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
        RebuildApplier(m_context, pending.change).tighten(pending.types);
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

bool SchemaWriter::create(const SchemaObject& table) {
    TableDdl ddl = m_context.ddlFor(table);
    const bool left =
        m_context.bookkeeping.ownersOf(ddl.table()).isOrphaned() && relationNamed(m_connection, ddl.table()) != 0;
    if (left) { // The rows of the table that the origin has dropped make way for those of its new one.
        setAside(m_context, table, "SELECT * FROM " + ddl.table());
        const bool ours = m_context.bookkeeping.ownersOf(ddl.table()).created &&
                          !carriesOwnObjects(m_connection, {.name = table.name, .schema = table.schema});
        m_connection.run((ours ? "DROP TABLE " : "DELETE FROM ") + ddl.table());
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

void SchemaWriter::retype(const TableShape& table, const std::string& column, const std::string& type) {
    const SchemaObject object{.name = table.name(), .table = table.name(), .schema = table.traits().schema};
    TableDdl ddl = m_context.ddlFor(object);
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
