// The part of SchemaWriter that alters tables.

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/backends/sqlite/target/Adaptation.h"
#include "engine/backends/sqlite/target/ComputedValueGuard.h"
#include "engine/backends/sqlite/target/Redefiner.h"
#include "engine/backends/sqlite/target/SchemaWriter.h"
#include "engine/base/Error.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/model/TableSimilarity.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"
#include "engine/topology/Topology.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {
namespace {

using StepKind = AlterStep::Kind;

/// The table's definition before an alteration, with the names that it has after.
Definition withNewNames(const SchemaObject& table, const std::vector<AlterStep>& steps) {
    sql::ScratchDatabase scratch;
    scratch.run(table.sql);
    for (const AlterStep& step : steps) {
        if (step.kind == StepKind::RenameTable || step.kind == StepKind::RenameColumn) {
            scratch.tryRun(step.sql);
        }
    }
    return definitionOf(
        scratch.database().text("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name != 'sqlite_sequence'"));
}

/// The new labels of a column's enumeration, by the old ones.
std::map<std::string, std::string> newLabelsOf(const Column& column, const SchemaChange& change) {
    std::map<std::string, std::string> labels;
    for (const LabelRename& label : change.relabelled) {
        if (column.native && named(column.native->needs, label.type) != nullptr) {
            labels[label.from] = label.to;
        }
    }
    return labels;
}

bool anyConstraint(const sql::Clause& /*clause*/, const std::string& /*column*/) {
    return true;
}

/// The target's own views that can be read.
std::vector<std::string> workingViewsOf(sql::Database& database) {
    return allWhere(sql::textsOf(database, "SELECT name FROM main.sqlite_schema WHERE type = 'view'"),
                    [&](const std::string& view) {
                        return !CreatedObjects(database).has(view) &&
                               sql::isAccepted([&] { database.prepare("SELECT * FROM main." + sql::quoted(view)); });
                    });
}

} // namespace

void SchemaWriter::renameTable(const std::string& from, const std::string& to) {
    m_owners.renameTable(from, to);
    m_created.rename(from, to);
    m_rowidStates.renameTable(from, to);
    const ScopedPragma tolerant(m_database, "writable_schema");
    sql::run(m_database, fmt::format("ALTER TABLE main.{} RENAME TO {}", sql::quoted(from), sql::quoted(to)));
}

void SchemaWriter::rename(const AlterStep& step, const SchemaChange& change) {
    if (step.kind == StepKind::RenameColumn) {
        if (shared(change.after->name).renameColumn(*change.before, step.from, step.to)) {
            const ScopedPragma tolerant(m_database, "writable_schema");
            sql::run(m_database, step.sql);
        }
        return;
    }
    if (!exists(step.from) && exists(step.to)) {
        return;
    }
    shared(step.from).requireUnshared(false);
    if (m_left.take(step.to)) {
        const std::string aside = m_left.asideNameOf(step.to);
        const ScopedPragma legacy(m_database,
                                  "legacy_alter_table"); // What refers to the name is to mean the new table.
        renameTable(step.to, aside);
        m_context.remark(notices::rowsSetAside(step.to, aside));
    }
    const std::string spare = sql::sameName(step.from, step.to) ? "_redoweave_renamed" : step.from;
    if (spare != step.from) { // SQLite refuses a name that differs only in case.
        renameTable(step.from, spare);
    }
    renameTable(spare, step.to);
}

/// The columns as the target is to define them, if the alteration adds any.
std::vector<Column> SchemaWriter::adaptedColumns(const SchemaChange& change) {
    if (!change.rebuilt && std::count(change.columnSources.begin(), change.columnSources.end(), std::nullopt) == 0) {
        return {};
    }
    std::vector<Notice> saidBefore;
    std::vector<Notice> remarks;
    adaptedTable(*change.before, saidBefore);
    std::vector<Column> columns = adaptedTable(*change.after, remarks).columns;
    for (const Notice& remark : remarks) {
        if (std::ranges::count(saidBefore, remark) == 0) {
            m_context.remark(remark);
        }
    }
    return columns;
}

/// Under writable_schema, SQLite also writes a definition that it can never read again. This throws for one.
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

/// Where releases of SQLite read an added column's default differently, the old rows get the source's reading for good.
void SchemaWriter::storeFallbacks(const SchemaObject& table, const std::vector<std::string>& added) {
    for (const Column& column : table.columns) {
        if (!column.native && sql::isAmong(column.name, added) && fallbackVaries(table, column)) {
            prepareToWrite(table.name, table.sqliteVersion);
            sql::run(
                m_database,
                fmt::format("UPDATE OR ABORT main.{} SET {} = ?", sql::quoted(table.name), sql::quoted(column.name)),
                fallbackOf(table, column).values().front());
        }
    }
}

void SchemaWriter::alter(const SchemaChange& change) {
    requireLoaded(m_database, change.before->name);
    const std::vector<AlterStep> steps = stepsOf(change);
    if (std::ranges::any_of(steps, [](const AlterStep& step) {
            return step.kind == StepKind::DropColumn || step.kind == StepKind::RenameTable;
        })) {
        requireOnlySource(*change.before);
    }
    m_owners.renameSource(change.before->name, sourceOf(*change.before), change.after->originName);
    if (moveOriginsRows(change)) {
        return;
    }
    const bool drops = std::ranges::count(steps, StepKind::DropColumn, &AlterStep::kind) > 0;
    const std::vector<std::string> views = drops ? workingViewsOf(m_database) : std::vector<std::string>();
    if (change.rebuilt) {
        rebuild(change);
    } else {
        takeSteps(change);
    }
    const std::vector<std::string> viewsLeft = views.empty() ? views : workingViewsOf(m_database);
    for (const std::string& view : views) {
        if (!contains(viewsLeft, view)) {
            m_context.remark(notices::viewLostColumn(view, change.after->name));
        }
    }
    followNative(change);
}

/// An origin that renames a shared table takes its rows along, and the last one to do so leaves nothing behind.
bool SchemaWriter::moveOriginsRows(const SchemaChange& change) {
    const std::string& from = change.before->name;
    const std::string& to = change.after->name;
    if (m_author.originColumn.empty() || sql::sameName(from, to) || !exists(from) ||
        (!exists(to) && shared(from).others(true).empty())) {
        return false;
    }
    const bool isNew = !exists(to);
    const bool scratch = isNew && isScratchTableOf(*change.after, *change.before);
    create(*change.after);
    if (Redefiner table(m_context, to, change.after->sqliteVersion); change.rebuilt && isNew) {
        const std::string wanted = table.current();
        table.redefine(
            withoutNewConstraints(definitionOf(wanted), withNewNames(*change.before, stepsOf(change)), anyConstraint)
                .text());
        if (!scratch) {
            m_context.rebuilds.push_back({to, wanted, change.after->sqliteVersion});
        }
    }
    // A rebuild's rows come back, and are to have the target's own values still.
    if (scratch) {
        SchemaObject own =
            layoutOf({.name = from, .table = from, .sql = Redefiner(m_context, from, 0).current()}, {}).object;
        std::erase_if(own.columns, [&](const Column& column) {
            return column.generated || sql::isAmong(column.name, columnNamesOf(*change.before));
        });
        shared(to).addMissingColumns(own);
    }
    ComputedValueGuard guard(m_context, to, change.after->sqliteVersion);
    shared(from).copyRowsFor(change);
    guard.admitStoredRows();
    if (!shared(from).leave()) {
        dropTable({.before = change.before, .superseded = true});
    }
    return true;
}

void SchemaWriter::takeSteps(const SchemaChange& change) {
    // The rows are still the old ones, and a view may be broken at the origin too: neither may stop a statement.
    const ScopedPragma unchecked(m_database, "ignore_check_constraints");
    const std::string& table = change.after->name;
    const std::vector<Column> columns = adaptedColumns(change);
    std::vector<std::string> added;
    for (const AlterStep& step : stepsOf(change)) {
        const Column* column = named(columns, step.to);
        const ScopedPragma tolerant(m_database, "writable_schema");
        if (step.kind == StepKind::DropColumn) {
            if (const std::optional<std::string> name = shared(table).releaseColumn(*change.before, step.from)) {
                sql::run(m_database,
                         fmt::format("ALTER TABLE main.{} DROP COLUMN {}", sql::quoted(table), sql::quoted(*name)));
            }
        } else if (step.kind != StepKind::AddColumn) {
            rename(step, change);
        } else if (column != nullptr && shared(table).claimColumn(*change.after, *column)) {
            addAdapted(m_database, table, *column);
            added.push_back(step.to);
        }
    }
    requireReadable(table);
    storeFallbacks(*change.after, added);
}

/// The rows change after the definition does. So the table first gets an interim definition that holds both the old
/// rows and the new, and finishRebuilds() gives it the wanted one.
void SchemaWriter::rebuild(const SchemaChange& change) {
    const std::string& name = change.after->name;
    const std::vector<AlterStep> steps = stepsOf(change);
    const std::vector<Column> columns = adaptedColumns(change);
    std::vector<std::string> dropped;
    std::vector<std::string> fresh;
    for (const AlterStep& step : steps) {
        const Column* column = named(columns, step.to);
        if (step.kind == StepKind::DropColumn) {
            if (const std::optional<std::string> own = shared(name).releaseColumn(*change.before, step.from)) {
                dropped.push_back(*own);
            }
        } else if (step.kind != StepKind::AddColumn) {
            rename(step, change);
        } else if (column != nullptr &&
                   (sql::isAmong(step.to, dropped) || shared(name).claimColumn(*change.after, *column))) {
            fresh.push_back(step.to);
        }
    }
    requireReadable(name);

    std::vector<Notice> said;
    Redefiner table(m_context, name, change.after->sqliteVersion);
    const Definition held = definitionOf(table.current());
    const Definition before = withNewNames(adaptedTable(*change.before, said), steps);
    std::string wanted = adaptedTable(*change.after, said).sql;
    const bool alone = shared(name).others(false).empty() && !m_owners.sibling(name, sourceOf(*change.after));
    if (!alone || !isUntouched(held, before)) {
        wanted = merged(held, before, definitionOf(wanted), dropped).text();
    }
    const std::string interim = interimOf(definitionOf(wanted), held, fresh).text();
    table.redefine(interim, fresh);
    if (!alone) {
        // The others' rows have to fit as before, and may be of the old type.
        Definition loose = withoutNewConstraints(definitionOf(wanted), held, anyConstraint);
        const Definition typed = definitionOf(interim);
        for (std::size_t i = 0; i < loose.columns.size(); ++i) {
            loose.columns[i].head = typed.columns[i].head;
        }
        loose.strict = typed.strict;
        wanted = loose.text();
    }
    m_context.rebuilds.push_back({name, wanted, change.after->sqliteVersion});
    if (change.after->native) { // Its new rows come in a copy, and not in this transaction.
        finishRebuilds(&name);
    }
}

void SchemaWriter::finishRebuilds(const std::string* table) {
    for (WriterContext::Rebuild& rebuild : std::exchange(m_context.rebuilds, {})) {
        if (table != nullptr && !sql::sameName(*table, rebuild.table)) {
            m_context.rebuilds.push_back(std::move(rebuild));
        } else {
            Redefiner(m_context, rebuild.table, rebuild.sqliteVersion).tighten(rebuild.createTable);
        }
    }
}

/// Follows the other alterations of PostgreSQL's that later rows depend on: NOT NULL, enum labels and a new key.
void SchemaWriter::followNative(const SchemaChange& change) {
    const SchemaObject& after = *change.after;
    for (std::size_t i = 0; after.native && i < after.columns.size(); ++i) {
        const std::optional<std::size_t> source = change.columnSources[i];
        if (source && change.before->columns[*source].notNull && !after.columns[i].notNull) {
            shared(after.name).allowNull(after.columns[i].name);
        }
        if (const auto labels = newLabelsOf(after.columns[i], change); source && !labels.empty()) {
            const std::string& origin = m_author.originColumn;
            sql::run(m_database,
                     fmt::format("UPDATE OR ABORT main.{0} AS _row SET {1} = _label.value FROM json_each(?2) AS _label "
                                 "WHERE _label.key = _row.{1} AND {2}",
                                 sql::quoted(after.name), sql::quoted(after.columns[i].name),
                                 origin.empty() ? "?1 NOTNULL" : "_row." + sql::quoted(origin) + " = ?1"),
                     m_author.origin, nlohmann::json(labels).dump());
        }
    }
    if (after.native && !after.native->keyName.empty() && !after.key.empty() && change.before->key.empty() &&
        !change.rebuilt) {
        createIndex({ObjectType::Index, after.native->keyName, after.name,
                     fmt::format("CREATE UNIQUE INDEX {} ON {}({})", sql::quoted(after.native->keyName),
                                 sql::quoted(after.name), sql::quotedList(after.key))});
    }
}

} // namespace redoweave::sqlite
