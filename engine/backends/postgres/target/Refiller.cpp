#include "engine/backends/postgres/target/Refiller.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/target/OrphanedTables.h"
#include "engine/backends/postgres/target/TableFiles.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Replication.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

using Context = SchemaWriter::Context;
using Names = std::vector<std::string>;

const Names recordTables{"public._redoweave_error", "public._redoweave_error_chunk", "public._redoweave_conflict"};

bool lists(const Names& names, std::string_view column) {
    return std::ranges::any_of(names, [&](const std::string& name) { return clipped(name) == column; });
}

void requireOwnRows(const TableOwners& owners, const SchemaObject& table, const Context& context, bool edited) {
    const std::string& origin = context.stream.origin;
    const Names others = owners.others(origin);
    const std::string sibling = owners.sibling({origin, context.stream.capture, table.originName});
    if (!sibling.empty() || (context.apply.originColumn.empty() && !others.empty())) {
        throw Error(edited ? notices::cannotRewrite(table.name)
                           : notices::tableShared(table.name, origin, sibling.empty() ? others.front() : sibling));
    }
}

/// Drops the constraints that a column's old values met and its new ones need not, except the primary key.
void dropConstraintsOn(TableDdl& table, const std::string& column, const Context& context, bool created) {
    table.tryAlter("ALTER " + sql::quoted(column) + " DROP NOT NULL");
    for (const ResultRow& row : context.connection.run(R"(
        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint, pg_attribute
        WHERE conrelid = $1::regclass AND contype IN ('u', 'c') AND attrelid = conrelid AND attname = $2 AND attnum = ANY (conkey)
        UNION ALL SELECT 'DROP INDEX ' || indexrelid::regclass FROM pg_index, pg_attribute
        WHERE $3 AND indrelid = $1::regclass AND indisunique AND attrelid = indrelid AND attname = $2 AND attnum = ANY (indkey)
            AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid))",
                                                       {table.table(), clipped(column), created ? "t" : "f"})) {
        context.connection.tryRun(row.text(0));
    }
}

void conform(const Refill& refill, const TableOwners& owners, const Context& context) {
    const OutdatedTable& edit = *refill.edit;
    TableDdl table = context.ddlFor(refill.held);
    const bool ours = owners.created && owners.others(context.stream.origin).empty();
    for (const std::string& column : edit.dropped) {
        if (table.hasColumn(column) && !(ours && table.tryAlter("DROP " + sql::quoted(column)))) {
            dropConstraintsOn(table, column, context, owners.created);
        }
    }
    for (const Column& column : refill.table.columns) {
        if (sql::isAmong(column.name, edit.masked) && !sql::isAmong(column.name, refill.table.key) &&
            table.hasColumn(column.name)) {
            dropConstraintsOn(table, column.name, context, owners.created);
        }
        if (owners.created && sql::isAmong(column.name, edit.retyped) && table.hasColumn(column.name)) {
            table.tryAlter("ALTER " + sql::quoted(column.name) + " DROP IDENTITY IF EXISTS");
            table.retype(column.name, table.typeOf(column));
            table.setDefault(column);
        }
    }
}

} // namespace

/// Removes the origin's rows from a table, and from its conflict records and set-aside tables what edited rules hide.
void Refiller::hide(const SchemaObject& table, const OutdatedTable& edit, const Context& context) {
    Connection& connection = context.connection;
    // scrub() needs these locks. A comparison holds them while it waits for the table, so they must be taken first.
    connection.run(fmt::format("LOCK {}", fmt::join(recordTables, ", ")));
    // The records are blanked, since the numbers of deleted ones could be used again.
    connection.run("UPDATE public._redoweave_conflict SET apply = '', origin = '', table_name = '', record = '' "
                   "WHERE table_name = $1",
                   {table.name});
    SchemaWriter writer(context);
    writer.empty(sqlNameOf(table.schema, table.name));
    for (const std::string& aside : asidesOf(connection, table)) {
        m_unscrubbed.insert(aside);
        if (edit.rows || edit.whole) {
            writer.empty(aside);
        }
        const std::string& origin = context.apply.originColumn;
        for (const ResultRow& column :
             connection.run("SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0", {aside})) {
            if (lists(edit.masked, column.view(0)) || lists(edit.dropped, column.view(0))) {
                const std::string name = sql::quoted(column.view(0));
                connection.run(fmt::format("ALTER TABLE {} ALTER {} DROP NOT NULL", aside, name));
                connection.run(fmt::format(
                    "UPDATE {} SET {} = NULL WHERE {}", aside, name,
                    origin.empty() ? "true" : sql::quoted(origin) + " = " + literal(context.stream.origin)));
            }
        }
    }
}

void Refiller::fill(Stash& stash, const std::string& rows, const Context& context) {
    const Refill& refill = stash.refill;
    const OutdatedTable edit = refill.edit.value_or(OutdatedTable());
    Names values;
    for (const ResultRow& column :
         context.connection.run("SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT "
                                "attisdropped AND attgenerated = '' ORDER BY attnum",
                                {sqlNameOf(refill.held.schema, refill.held.name)})) {
        const std::string name = column.text(0);
        const bool own = !lists(columnNamesOf(refill.held), name) && !lists(columnNamesOf(refill.table), name);
        const bool key = std::ranges::any_of(refill.key, [&](const auto& pair) { return clipped(pair.first) == name; });
        if (!lists(edit.dropped, name) && (own || key || refill.rest != Refill::Rest::Removed)) {
            stash.columns.push_back(name);
            values.push_back((lists(edit.masked, name) ? "NULL::text AS " : "") + sql::quoted(name));
            if (own) {
                stash.own.push_back(name);
            }
        }
    }
    if (refill.key.empty() || (stash.own.empty() && refill.rest == Refill::Rest::Removed)) {
        stash.name.clear();
    } else {
        context.connection.run(fmt::format("CREATE TEMPORARY TABLE {} ON COMMIT DROP AS SELECT {} {}", stash.name,
                                           fmt::join(values, ", "), rows));
    }
}

void Refiller::begin(const Refill& refill, const Context& context) {
    Connection& connection = context.connection;
    const std::string name = sqlNameOf(refill.held.schema, refill.held.name);
    const Oid oid = relationNamed(connection, name);
    const bool hides = refill.edit && refill.edit->holdsTooMuch();
    m_hasHidden = m_hasHidden || hides; // Even a missing table's rows may be in the error queue.
    if (oid == 0) {
        return;
    }
    const TableOwners owners = context.bookkeeping.ownersOf(name);
    requireOwnRows(owners, refill.held, context, refill.edit.has_value());
    Stash stash{refill, fmt::format("pg_temp._redoweave_refill_{}", m_stashes.size())};
    watch(refill.held, connection);
    connection.atomically([&] {
        SchemaWriter writer(context);
        const std::string rows = writer.originsRows(name);
        fill(stash, rows, context);
        if (hides) {
            hide(refill.held, *refill.edit, context);
        } else {
            connection.run("DELETE " + rows);
        }
        if (refill.edit) {
            conform(refill, owners, context);
            writer.announce(oid, name);
        }
    });
    m_stashes.push_back(std::move(stash));
    if (hides) {
        m_unscrubbed.insert(sqlNameOf(refill.table.schema, refill.table.name));
    }
}

void Refiller::removeTable(const OutdatedTable& outdated, const Context& context) {
    Connection& connection = context.connection;
    const SchemaObject table{.name = outdated.table,
                             .originName = outdated.originTable != outdated.table ? outdated.originTable : "",
                             .schema = outdated.schema};
    const std::string name = sqlNameOf(table.schema, table.name);
    const Oid oid = relationNamed(connection, name);
    if (oid == 0) {
        return;
    }
    TableOwners owners = context.bookkeeping.ownersOf(name);
    requireOwnRows(owners, table, context, true);
    connection.atomically([&] {
        hide(table, outdated, context);
        std::erase_if(owners.sources, [&](const auto& source) { return source.origin == context.stream.origin; });
        if (owners.created && owners.sources.empty() && !carriesOwnObjects(connection, table)) {
            connection.run("DROP TABLE " + name);
            owners = {};
        }
        context.bookkeeping.saveOwners(name, owners);
        SchemaWriter(context).announce(oid, name);
    });
    m_unscrubbed.insert(name);
    m_hasHidden = true;
}

/// Puts the stashed values and rows back. Types may have changed meanwhile, so values are compared and cast as text.
void Refiller::restore(const Stash& stash, const Context& context) {
    Connection& connection = context.connection;
    const Refill& refill = stash.refill;
    TableDdl table = context.ddlFor(refill.table);
    const Names terms = mapEach(refill.key, [](const auto& names) {
        return fmt::format("ROW(old_row.{})::text = ROW(new_row.{})::text", sql::quoted(names.first),
                           sql::quoted(names.second));
    });
    const std::string sameKey = fmt::format("{}", fmt::join(terms, " AND "));
    connection.run("ANALYZE " + stash.name);
    if (!stash.own.empty()) {
        const Names assignments = mapEach(
            stash.own, [](const std::string& column) { return fmt::format("{0} = old_row.{0}", sql::quoted(column)); });
        const QueryResult identities = connection.run(
            "SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = $1::regclass AND attidentity = 'a'",
            {table.table()});
        const auto generate = [&](const std::string& when) {
            for (const ResultRow& column : identities) {
                table.tryAlter("ALTER " + column.text(0) + " SET GENERATED " + when);
            }
        };
        generate("BY DEFAULT");
        connection.run(fmt::format("UPDATE {} new_row SET {} FROM {} old_row WHERE {}", table.table(),
                                   fmt::join(assignments, ", "), stash.name, sameKey));
        generate("ALWAYS");
    }
    if (refill.rest == Refill::Rest::Removed) {
        return;
    }
    const std::string rest = fmt::format("FROM {} old_row WHERE NOT EXISTS (SELECT FROM {} new_row WHERE {})",
                                         stash.name, table.table(), sameKey);
    const std::string newKeys =
        fmt::format("SELECT FROM (SELECT * {}) new_row WHERE NOT EXISTS (SELECT FROM {} old_row WHERE {}) LIMIT 1",
                    SchemaWriter(context).originsRows(table.table()), stash.name, sameKey);
    if (refill.rest == Refill::Rest::Kept ||
        (refill.rest == Refill::Rest::KeptIfKeysHold && connection.run(newKeys).empty())) {
        const Names values = mapEach(stash.columns, [&](const std::string& column) {
            return fmt::format("{}::text::{}", sql::quoted(column), table.heldTypeOf(column));
        });
        if (connection.tryRun(fmt::format("INSERT INTO {}({}) OVERRIDING SYSTEM VALUE SELECT {} {}", table.table(),
                                          quotedList(stash.columns), fmt::join(values, ", "), rest))) {
            return;
        }
    }
    setAside(context, refill.table, "SELECT * " + rest);
}

void Refiller::finish(const Context& context) {
    for (const Stash& stash : std::exchange(m_stashes, {})) {
        if (!stash.name.empty()) {
            // No index serves these joins, and a plan that hopes for an early match would take quadratic time.
            context.connection.script("SET LOCAL enable_nestloop = off");
            restore(stash, context);
            context.connection.script("SET LOCAL enable_nestloop TO DEFAULT");
            context.connection.run("DROP TABLE " + stash.name);
        }
        // A column that was added with computed values has had none until now.
        TableDdl table = context.ddlFor(stash.refill.table);
        const TableOwners owners = context.bookkeeping.ownersOf(table.table());
        for (const Column& column : stash.refill.table.columns) {
            if (column.notNull && owners.created && owners.others(context.stream.origin).empty()) {
                table.tryAlter("ALTER " + sql::quoted(column.name) + " SET NOT NULL");
            }
        }
    }
}

void Refiller::watch(const SchemaObject& table, Connection& connection) {
    const ResultRow files = filesOf(connection, sqlNameOf(table.schema, table.name));
    m_files.try_emplace(files.oid(0), files);
}

void Refiller::scrub(const Context& context) {
    const std::set<std::string> unscrubbed = std::exchange(m_unscrubbed, {});
    std::set<std::string> tables = unscrubbed;
    for (const auto& [oid, files] : std::exchange(m_files, {})) {
        if (const std::optional<std::string> table = rewrittenSince(context.connection, files)) {
            tables.insert(*table);
        }
    }
    if (context.captured && (m_hasHidden || !tables.empty())) {
        context.bookkeeping.announce({.oid = Announcement::noMoreChanges});
    }
    try {
        for (const std::string& table : tables) {
            if (const Oid oid = relationNamed(context.connection, table)) {
                replaceFiles(context, table, unscrubbed.contains(table));
                SchemaWriter(context).announce(oid, table);
            }
        }
        // This replaces the files and the statistics too, and uses up none of a table's 1,600 column numbers.
        for (const std::string& records : std::exchange(m_hasHidden, false) ? recordTables : Names()) {
            const std::string rewrite = "ALTER TABLE " + records + " ALTER record TYPE bytea USING record || ''";
            context.connection.run(rewrite);
            freezeRows(context, records, rewrite);
        }
    } catch (const Error& error) {
        throw notices::serverRefused.matches(error.notice()) ? Error(notices::cannotScrub(error.notice().arguments[1]))
                                                             : error;
    }
}

} // namespace redoweave::postgres
