#include "engine/backends/sqlite/target/Refiller.h"

#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/backends/sqlite/target/ComputedValueGuard.h"
#include "engine/backends/sqlite/target/Redefiner.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/spi/dialect/ParsableTable.h"

#include <fmt/format.h>

#include <utility>

namespace redoweave::sqlite {
namespace {

using Names = std::vector<std::string>;

std::string inMain(const std::string& table) {
    return "main." + sql::quoted(table);
}

} // namespace

void Refiller::requireOwnRows(const SchemaObject& table, const ChangeOrigin& author, bool edited) {
    const Names others = SharedTable(m_database, author, table.name).others(true);
    const std::optional<std::string> sibling =
        TableOwners(m_database).sibling(table.name, {author.origin, author.capture, table.originName});
    if (sibling || (author.originColumn.empty() && !others.empty())) {
        throw Error(edited ? notices::cannotRewrite(table.name)
                           : notices::tableShared(table.name, author.origin, sibling ? *sibling : others.front()));
    }
}

void Refiller::beginScrubbing(const std::string& table) {
    if (!m_secureDelete) {
        m_secureDelete.emplace(m_database, "secure_delete", "ON",
                               m_database.integer("PRAGMA secure_delete") != 0 ? "ON" : "OFF");
    }
    // The records are blanked, since the numbers of deleted ones could be used again.
    sql::run(m_database,
             "UPDATE _redoweave_conflict SET apply = '', origin = '', table_name = '', record = x'' "
             "WHERE table_name = ? COLLATE NOCASE",
             table);
}

/// Rows that were set aside lose what the table's own rows do.
void Refiller::scrubSetAside(const std::string& table, const OutdatedTable& edit, const ChangeOrigin& author) {
    for (const std::string& aside : sql::textsOf(m_database,
                                                 "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND "
                                                 "rtrim(name, '0123456789') = ? || '_set_aside_' COLLATE NOCASE",
                                                 table)) {
        SharedTable shared(m_database, author, aside);
        const std::string rows = shared.originsRows();
        if (edit.rows || edit.whole) {
            sql::run(m_database, "DELETE " + rows, author.origin);
        }
        for (const Names* columns : {&edit.masked, &edit.dropped}) {
            for (const std::string& column : *columns) {
                if (shared.hasColumn(column)) {
                    shared.allowNull(column);
                    sql::run(m_database,
                             fmt::format("UPDATE OR ABORT {} SET {} = NULL WHERE {}", inMain(aside),
                                         sql::quoted(column),
                                         author.originColumn.empty() ? "?1 NOTNULL"
                                                                     : sql::quoted(author.originColumn) + " = ?1"),
                             author.origin);
                }
            }
        }
    }
}

void Refiller::empty(const Refill& refill, const ChangeOrigin& author) {
    const std::string& table = refill.held.name;
    if (!hasTable(m_database, table)) {
        if (refill.edit && refill.edit->holdsTooMuch()) { // Its rows may be in the error queue.
            beginScrubbing(table);
        }
        return;
    }
    requireOwnRows(refill.held, author, refill.edit.has_value());
    const OutdatedTable edit = refill.edit.value_or(OutdatedTable());
    if (edit.holdsTooMuch()) {
        beginScrubbing(table);
        scrubSetAside(table, edit, author);
    }
    Stash stash{refill, fmt::format("temp._redoweave_refill_{}", m_stashes.size()), author.originColumn};
    Names values;
    for (const std::string& name :
         sql::textsOf(m_database, "SELECT name FROM pragma_table_xinfo(?, 'main') WHERE NOT hidden", table)) {
        if (sql::isAmong(name, edit.dropped)) {
            continue;
        }
        const bool own =
            !sql::isAmong(name, columnNamesOf(refill.held)) && !sql::isAmong(name, columnNamesOf(refill.table));
        const bool key =
            std::ranges::any_of(refill.key, [&](const auto& pair) { return sql::sameName(pair.first, name); });
        if (own) {
            stash.own.push_back(sql::quoted(name));
        }
        if (own || key || refill.rest != Refill::Rest::Removed) {
            stash.columns.push_back(sql::quoted(name));
            values.push_back((sql::isAmong(name, edit.masked) ? "NULL AS " : "") + sql::quoted(name));
        }
    }
    const std::string rows = SharedTable(m_database, author, table).originsRows();
    if (!refill.key.empty() && (!stash.own.empty() || refill.rest != Refill::Rest::Removed)) {
        sql::run(m_database, fmt::format("CREATE TABLE {} AS SELECT {} {}", stash.name, fmt::join(values, ", "), rows),
                 author.origin);
        m_stashes.push_back(std::move(stash));
    }
    const ComputedValueGuard guard(m_context, table, refill.table.sqliteVersion);
    sql::run(m_database, "DELETE " + rows, author.origin);
}

void Refiller::conform(const Refill& refill, const ChangeOrigin& author) {
    const std::string& name = refill.held.name;
    if (!refill.edit || !hasTable(m_database, name)) {
        return;
    }
    const OutdatedTable& edit = *refill.edit;
    m_context.working.reset();
    CreatedObjects created(m_database);
    const bool ours = created.has(name) && SharedTable(m_database, author, name).others(true).empty();
    // A column that stays is treated as one that is set, which takes its constraints away.
    std::vector<TransformStep> steps = mapEach(edit.dropped, [&](const std::string& column) {
        return TransformStep{ours ? TransformStep::Kind::DropColumn : TransformStep::Kind::SetColumn, {column}};
    });
    for (const std::string& column : edit.masked) {
        steps.push_back({TransformStep::Kind::SetColumn, {column}});
    }
    Names indexes;
    sql::Statement rows = m_database.prepare("SELECT name, sql FROM main.sqlite_schema WHERE type = 'index' AND "
                                             "tbl_name = ? COLLATE NOCASE AND sql NOTNULL");
    for (rows.with(name); rows.step();) {
        const std::string terms(sql::firstGroupOf(rows.text(1)));
        const auto isIndexed = [&](const TransformStep& step) { return sql::mentions(terms, step.names.front()); };
        if (const std::string index(rows.text(0)); std::ranges::any_of(steps, isIndexed) && created.has(index)) {
            indexes.push_back(index);
        }
    }
    for (const std::string& index : indexes) { // The copy brings those that are still due.
        sql::run(m_database, "DROP INDEX " + inMain(index));
    }
    Redefiner table(m_context, name, refill.table.sqliteVersion);
    const SchemaObject held = layoutOf({.name = name, .table = name, .sql = table.current()}, {}).object;
    Definition wanted = definitionOf(transformedTable(held, steps).sql);
    const Definition copied = definitionOf(refill.table.sql);
    for (sql::ColumnDefinition& column : wanted.columns) {
        if (const sql::ColumnDefinition* chosen =
                sql::isAmong(column.name, edit.retyped) ? columnIn(copied, column.name) : nullptr) {
            column.head = chosen->head;
        }
    }
    if (!steps.empty() || !edit.retyped.empty()) {
        table.redefine(wanted.text());
    }
    created.prune();
}

void Refiller::removeTable(const OutdatedTable& outdated, const ChangeOrigin& author) {
    const std::string& name = outdated.table;
    m_context.working.reset();
    if (const std::optional<std::string> definition = sql::findText(
            m_database, "SELECT sql FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0 AND name = ?",
            name)) {
        const SchemaObject owner{ObjectType::VirtualTable, name, name, *definition};
        beginScrubbing(name);
        editSchemaTable(m_database, "DELETE FROM main.sqlite_schema WHERE name = ?1 AND rootpage = 0 AND type = ?2",
                        name, "table");
        Names parts = sql::textsOf(m_database, "SELECT name FROM main.sqlite_schema WHERE type = 'table'");
        std::erase_if(parts, [&](const std::string& part) { return ownerOf(part, {owner}).empty(); });
        for (const std::string& part : parts) {
            sql::run(m_database, "DROP TABLE " + inMain(part));
            TableOwners(m_database).forgetTable(part);
        }
    } else if (hasTable(m_database, name)) {
        const SchemaObject table{.name = name, .originName = outdated.originTable != name ? outdated.originTable : ""};
        requireOwnRows(table, author, true);
        beginScrubbing(name);
        scrubSetAside(name, outdated, author);
        const ComputedValueGuard guard(m_context, name, 0);
        if (!SharedTable(m_database, author, name).leave() && OrphanedTables(m_context).isOursAlone(table)) {
            m_context.working.reset();
            sql::run(m_database, "DROP TABLE " + inMain(name));
        }
    }
    CreatedObjects(m_database).prune();
}

Names Refiller::tables() const {
    return mapEach(m_stashes, [](const Stash& stash) { return stash.refill.table.name; });
}

void Refiller::restore(const Stash& stash) {
    const std::string& name = stash.refill.table.name;
    const Names sameKey = mapEach(stash.refill.key, [](const auto& names) {
        return fmt::format("_old.{} IS _new.{}", sql::quoted(names.first), sql::quoted(names.second));
    });
    ComputedValueGuard guard(m_context, name, stash.refill.table.sqliteVersion);
    const Names assignments = mapEach(stash.own, [](const auto& own) { return fmt::format("{0} = _old.{0}", own); });
    if (!assignments.empty()) {
        sql::run(m_database, fmt::format("UPDATE OR ABORT {} AS _new SET {} FROM {} AS _old WHERE {}", inMain(name),
                                         fmt::join(assignments, ", "), stash.name, sql::allOf(sameKey)));
        guard.admitStoredRows();
    }
    if (stash.refill.rest == Refill::Rest::Removed) {
        return;
    }
    // A join gets an index of its own where the table has none on these columns.
    const std::string rest = fmt::format("SELECT _old.* FROM {} AS _old LEFT JOIN (SELECT *, 1 AS _redoweave_found "
                                         "FROM {}) AS _new ON {} WHERE _redoweave_found ISNULL",
                                         stash.name, inMain(name), sql::allOf(sameKey));
    const std::string newKeys =
        fmt::format("SELECT EXISTS (SELECT 1 FROM {} AS _new LEFT JOIN {} AS _old ON {} WHERE _old.{} ISNULL{})",
                    inMain(name), stash.name, sql::allOf(sameKey), sql::quoted(stash.refill.key.front().first),
                    stash.originColumn.empty() ? ""
                                               : fmt::format(" AND _new.{0} IN (SELECT {0} FROM {1})",
                                                             sql::quoted(stash.originColumn), stash.name));
    try {
        if (stash.refill.rest == Refill::Rest::Kept ||
            (stash.refill.rest == Refill::Rest::KeptIfKeysHold && m_database.integer(newKeys) == 0)) {
            sql::run(m_database,
                     fmt::format("INSERT OR ABORT INTO {}({}) {}", inMain(name), fmt::join(stash.columns, ", "), rest));
            guard.admitStoredRows();
            return;
        }
    } catch (const Error& error) {
        if (!notices::statementFailed.matches(error.notice())) {
            throw;
        }
    }
    m_context.working.reset();
    OrphanedTables(m_context).setAside(name, rest);
}

void Refiller::finish() {
    for (const Stash& stash : std::exchange(m_stashes, {})) {
        restore(stash);
        m_database.execute("DROP TABLE " + stash.name);
    }
}

/// Pages that were freed earlier may hold old values too. Each is taken for a table of zeros, which is then dropped.
bool Refiller::scrub() {
    if (!m_secureDelete) {
        return false;
    }
    constexpr std::int64_t pagesPerRow = 4096;
    m_context.working.reset();
    const std::int64_t pageSize = m_database.integer("PRAGMA main.page_size");
    m_database.execute("CREATE TABLE main._redoweave_zeros(bytes)");
    while (const std::int64_t pages = m_database.integer("PRAGMA main.freelist_count")) {
        sql::run(m_database, "INSERT INTO _redoweave_zeros VALUES (zeroblob(?))",
                 std::min(pages, pagesPerRow) * pageSize);
    }
    m_database.execute("DROP TABLE main._redoweave_zeros");
    m_secureDelete.reset();
    return true;
}

void Refiller::forget() {
    m_stashes.clear();
    m_secureDelete.reset();
}

} // namespace redoweave::sqlite
