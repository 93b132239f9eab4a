#include "engine/backends/sqlite/target/SqliteTarget.h"

#include "engine/backends/sqlite/schema/UniqueKeys.h"
#include "engine/backends/sqlite/target/RestoreWatch.h"
#include "engine/backends/sqlite/target/TypeMapping.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"

#include <sqlite3.h>

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {
namespace {

/// A user's LCR has no key, so it takes the first of the target's keys of which it has every column.
TableShape withTargetsKey(sql::Database& database, const TableShape& shape) {
    for (const UniqueKey& unique : uniqueKeysOf(database, shape.name())) {
        std::vector<std::size_t> key;
        for (const std::string& name : unique.columns) {
            if (const std::optional<std::size_t> column = sql::indexIn(shape.columns(), name)) {
                key.push_back(*column);
            }
        }
        if (key.size() == unique.columns.size()) {
            return {shape.name(), shape.columns(), std::move(key), {}, false, shape.traits()};
        }
    }
    return shape;
}

} // namespace

SqliteTarget::TableApplier::TableApplier(SqliteTarget& target, const TableShape& shape)
    : writer(target.m_shared, target.m_bookkeeping,
             shape.traits().partial ? withTargetsKey(target.m_database, shape) : shape, target.m_stream,
             target.m_apply),
      resolver({target.m_conflicts, target.m_apply, target.m_conflictContext, target.m_context.originsShareRows()},
               writer, target.m_stream.origin) {}

SqliteTarget::SqliteTarget(const std::filesystem::path& file, ApplySpec apply, TargetContext context)
    : m_connection(file, context.checkInterrupt), m_apply(std::move(apply)), m_context(std::move(context)) {
    TableSql::prepareConnection(m_database);
    if (m_context.capturedMark) {
        m_journal.emplace(m_database);
    }
}

ApplyState SqliteTarget::applyState() {
    ApplyState applyState = m_bookkeeping.read(m_apply.name);
    m_conflictCount = applyState.conflicts;
    m_committed.clear();
    for (const Progress& progress : applyState.progress) {
        m_committed[progress.stream.id] = progress.position.scn;
    }
    return applyState;
}

bool SqliteTarget::replaced() {
    return m_connection.hasMoved() || wentBack();
}

std::function<bool()> SqliteTarget::watchWhileClosed() {
    return [watch = std::make_shared<RestoreWatch>(m_connection.path(), m_committed, m_context.checkInterrupt)] {
        return watch->replaced();
    };
}

bool SqliteTarget::wentBack() {
    const std::int64_t version = m_committed.empty() ? -1 : pragma("PRAGMA main.data_version");
    if (version == -1 || version == m_dataVersion) {
        return false;
    }
    const bool back = isBehind(m_bookkeeping.positions(), m_committed);
    m_dataVersion = back ? -1 : version;
    return back;
}

std::int64_t SqliteTarget::pragma(const std::string& text) {
    sql::Statement& row = m_database.cached(text);
    row.step();
    const std::int64_t number = row.integer(0);
    row.reset();
    return number;
}

void SqliteTarget::begin(const StreamInfo& stream, const TransactionHeader& provenance) {
    m_stream = stream;
    if (m_schemaVersion <= 0 && stream.encoding.starts_with("UTF-16")) { // SQLite ignores it once there is a table.
        m_database.execute(stream.encoding == "UTF-16le" ? "PRAGMA encoding = 'UTF-16le'"
                                                         : "PRAGMA encoding = 'UTF-16be'");
    }
    m_connection.begin();
    m_saved.clear();
    if (wentBack()) {
        throw Error(notices::targetWentBack(sqlite3_db_filename(m_database.handle(), "main")));
    }
    const Marks marks = m_bookkeeping.beginWrite(provenance, m_journal.has_value());
    if (m_journal) {
        m_journal->begin(marks, provenance, m_context.capturedMark());
    } else {
        m_database.cached("DELETE FROM _redoweave_journal WHERE mark").run();
    }
    if (const std::int64_t version = schemaVersion(); std::exchange(m_schemaVersion, version) != version) {
        m_writers.clear();
        m_handlers.clear();
        m_shared.working.reset();
    }
    // This transaction stores the request to copy these tables. If the copy brings no rowids, no other is asked for.
    for (const RowidStates::OwnedTable& table : std::exchange(m_renumbering, {})) {
        RowidStates(m_shared, stream.origin).set(table.name, RowidStates::State::Unkept);
    }
}

void SqliteTarget::beginTransaction(ConflictContext conflictContext) {
    if (conflictContext.fallback != m_conflictContext.fallback) {
        forgetWriters();
    }
    m_conflictContext = std::move(conflictContext);
    m_shared.cyclic = m_conflictContext.cyclic;
    if (m_conflictContext.beginsFullCopy) {
        TableOwners(m_database).forgetSources(m_stream.capture);
    }
}

void SqliteTarget::saveProgress(const Progress& progress) {
    m_bookkeeping.saveProgress(progress);
    m_saved[progress.stream.id] = progress.position.scn;
}

void SqliteTarget::dropProgress(StreamId stream) {
    m_committed.erase(stream);
    for (const Progress& progress : m_bookkeeping.read(m_apply.name).progress) {
        if (progress.stream.id == stream) {
            TableOwners(m_database).forgetSources(progress.stream.capture);
        }
    }
    m_bookkeeping.dropProgress(stream);
}

void SqliteTarget::commit() {
    flush();
    m_sets = false;
    for (auto& [key, applier] : m_writers) {
        applier.writer.finish();
    }
    if (m_journal) {
        m_journal->finish();
    }
    const bool scrubbed = m_refiller.scrub();
    m_connection.commit();
    if (scrubbed) {
        m_connection.truncateLog();
        m_conflicts.takeAdded();
        m_conflictCount = m_bookkeeping.conflictCount(m_apply.name);
    }
    m_conflictCount += m_conflicts.takeAdded();
    for (const auto& [stream, scn] : m_saved) {
        m_committed[stream] = scn;
    }
    for (Notice& remark : std::exchange(m_shared.remarks, {})) {
        if (m_context.remark) {
            m_context.remark(std::move(remark));
        }
    }
}

void SqliteTarget::rollback() {
    m_shared.remarks.clear();
    m_shared.rebuilds.clear();
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    m_refiller.forget();
    m_conflicts.takeAdded();
    m_sets = false;
    m_gathering.clear();
    m_unsettled.clear();
    m_handlers.clear();
    m_writers.clear();
    m_connection.rollback();
}

void SqliteTarget::flush(const std::string* table) {
    std::erase_if(m_gathering, [&](TableApplier* applier) {
        const bool due = table == nullptr || sql::sameName(*table, applier->writer.table());
        if (due) {
            applier->writer.flush();
        }
        return due;
    });
}

bool SqliteTarget::gather(TableApplier& applier, const RowChange& change, WriteMode writeMode) {
    if (!m_sets || change.operation != Operation::Insert || !applier.resolver.keepsNoRecordOf(change) ||
        change.table->traits().partial || (writeMode != WriteMode::Change && !isCopy(writeMode))) {
        return false;
    }
    if (!applier.writer.hasGathered() && std::count(m_gathering.begin(), m_gathering.end(), &applier) == 0) {
        flush(&applier.writer.table());
        m_gathering.push_back(&applier);
    }
    return applier.writer.gather(change, isCopy(writeMode));
}

void SqliteTarget::forgetWriters() {
    flush();
    for (auto& [key, applier] : m_writers) {
        applier.writer.finish();
    }
    m_writers.clear();
}

SqliteTarget::TableApplier& SqliteTarget::writerFor(const TableShape& shape) {
    return m_writers.try_emplace({m_stream.id, shape.id()}, *this, shape).first->second;
}

/// Turns an error that the change itself caused into a conflict. Anything else, such as a full disk, is thrown again.
Conflict SqliteTarget::conflictOf(const Error& error, const std::string& table) {
    const Notice& notice = error.notice();
    if (notice.nature() == Nature::Transient || notices::databaseDamaged.matches(notice) ||
        !m_database.inTransaction()) {
        throw error;
    }
    return {table,
            notices::statementFailed.matches(notice) ? notices::changeRefused(table, notice.arguments.back()) : notice};
}

std::optional<Conflict> SqliteTarget::execute(const Lcr& lcr, WriteMode writeMode) {
    const auto* row = std::get_if<RowChange>(&lcr);
    std::optional<Conflict> conflict;
    if (row == nullptr || row->operation == Operation::Truncate) {
        flush();
        conflict = placeRowsSetAside();
    }
    if (conflict) {
        return conflict;
    }
    try {
        if (row != nullptr) {
            if (std::optional<Notice> notice = write(*row, writeMode)) {
                conflict = Conflict{row->table->name(), std::move(*notice)};
            }
        } else if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
            SchemaChange change = withChosenTypes(*schema, m_apply);
            change.rebuilt = change.rebuilt || needsRebuild(change);
            write(change, writeMode);
        } else {
            schemaWriter().write(std::get<CounterChange>(lcr));
        }
    } catch (const Error& error) {
        conflict = conflictOf(error, tableOf(lcr));
    }
    return writeMode == WriteMode::Lenient ? std::nullopt : conflict;
}

std::optional<Conflict> SqliteTarget::handle(const HandlerCall& call) {
    flush();
    try {
        SqlHandler& handler = m_handlers.try_emplace(call.sql, m_database, call.sql).first->second;
        if (m_journal) {
            for (const std::string& table : handler.tables()) {
                m_journal->watch(table);
            }
        }
        handler.run(call);
        return std::nullopt;
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        if (!notices::statementFailed.matches(notice)) {
            return conflictOf(error, call.table);
        }
        // A table's own ON CONFLICT ROLLBACK ends the transaction. Only a copy goes on in it after a conflict.
        const Notice failure = notices::handlerFailed(call.sql, notice.arguments.back());
        return m_database.inTransaction() || !call.inCopy ? Conflict{call.table, failure} : throw Error(failure);
    }
}

std::optional<Notice> SqliteTarget::write(const RowChange& change, WriteMode writeMode) {
    TableApplier& applier = writerFor(*change.table);
    if (gather(applier, change, writeMode)) {
        return std::nullopt;
    }
    flush(&change.table->name());
    if (m_journal) {
        m_journal->watch(change.table->name());
    }
    if (change.operation == Operation::Truncate) {
        schemaWriter().truncate(*change.table);
        return std::nullopt;
    }
    const std::uint64_t resolved = m_conflicts.added();
    std::optional<Notice> notice = applier.writer.keepingRowid(change, isCopy(writeMode), [&] {
        return change.table->traits().partial
                   ? applier.resolver.write({change.operation, &applier.writer.shape(), 0, change.before, change.after},
                                            writeMode)
                   : applier.resolver.write(change, writeMode);
    });
    // The version that has won goes in the journal. A catch-up could otherwise fold it into a later delete, and the
    // version that lost here would outlive that delete elsewhere.
    if (m_journal && !notice && m_conflicts.added() != resolved && !change.before.empty()) {
        if (const StoredRow winner = applier.writer.rowWithKey(change.before); !winner.values().empty()) {
            applier.writer.write({Operation::Update, &applier.writer.shape(), 0, winner.values(), winner.values()});
        }
    }
    if (applier.writer.hasRowsSetAside() || applier.writer.rowids().hasWorkLeft()) {
        m_unsettled[&applier] = writeMode;
    }
    return notice;
}

void SqliteTarget::prepareForSchemaChange() {
    forgetWriters();
    m_handlers.clear();
    if (m_journal) {
        m_journal->unwatch();
    }
}

void SqliteTarget::write(const SchemaChange& change, WriteMode writeMode) {
    prepareForSchemaChange();
    const std::int64_t version = schemaVersion();
    const bool creates = !change.before && change.after->type == ObjectType::Table;
    const bool existed =
        creates && m_database.prepare("SELECT 1 FROM pragma_table_xinfo(?, 'main')").with(change.after->name).step();
    schemaWriter().write(change);
    // A rebuild changes each of several equal rows in turn, so it does not matter which is found first.
    m_apply.allowDuplicateRows = m_allowsDuplicates || !m_shared.rebuilds.empty();
    if (m_journal && !existed && schemaVersion() != version) {
        m_journal->add(change);
    }
    if (!isCopy(writeMode) || !creates) {
        return;
    }

    const std::string& table = change.after->name;
    if (m_journal) {
        m_journal->watch(table);
    }
    const bool hasRows = schemaWriter().beginCopyOf(*change.after, writeMode == WriteMode::Replace);
    m_bookkeeping.beginCopyOf(m_stream.id, table, !hasRows);
    if (hasRows) {
        TableWriter(m_shared, m_bookkeeping, shapeOf(*change.after), m_stream, m_apply).noteExistingRows();
    }
}

std::optional<Conflict> SqliteTarget::endTransaction() {
    if (std::optional<Conflict> conflict = placeRowsSetAside(); conflict || m_shared.rebuilds.empty()) {
        return conflict;
    }
    const std::string table = m_shared.rebuilds.front().table;
    try {
        prepareForSchemaChange();
        m_apply.allowDuplicateRows = m_allowsDuplicates;
        schemaWriter().finishRebuilds();
        return std::nullopt;
    } catch (const Error& error) {
        return conflictOf(error, table);
    }
}

std::optional<Conflict> SqliteTarget::beginRefill(const Refill& refill) {
    Refill typed = refill;
    try {
        typed.table = *withChosenTypes({.after = refill.table}, m_apply).after;
        prepareForSchemaChange();
        if (m_journal && hasTable(m_database, refill.held.name)) {
            m_journal->watch(refill.held.name);
        }
        m_refiller.empty(typed, author());
    } catch (const Error& error) {
        return conflictOf(error, refill.table.name);
    }
    prepareForSchemaChange();
    m_refiller.conform(typed, author());
    return std::nullopt;
}

std::optional<Conflict> SqliteTarget::removeTable(const OutdatedTable& table) {
    try {
        prepareForSchemaChange();
        changeSchemaAtomically(m_shared, [&] { m_refiller.removeTable(table, author()); });
        return std::nullopt;
    } catch (const Error& error) {
        return conflictOf(error, table.table);
    }
}

std::optional<Conflict> SqliteTarget::placeRowsSetAside() {
    if (m_unsettled.empty()) {
        return std::nullopt;
    }
    flush();
    const std::map<TableApplier*, WriteMode> unsettled = std::exchange(m_unsettled, {});
    std::optional<Conflict> conflict = placeAllSetAside(unsettled, std::bind_front(&SqliteTarget::conflictOf, this));
    for (auto each = unsettled.begin(); each != unsettled.end() && !conflict; ++each) {
        TableWriter& writer = each->first->writer;
        if (std::optional<Notice> notice = writer.rowids().finish()) {
            conflict = Conflict{writer.table(), std::move(*notice)};
        }
    }
    return conflict;
}

std::vector<std::string> SqliteTarget::tablesToRenumber(const StreamInfo& stream, bool cyclic) {
    std::vector<std::string> names;
    if (m_apply.originColumn.empty() && !m_shared.rowidsReviewed.contains(stream.origin)) {
        m_shared.cyclic = cyclic;
        m_renumbering = RowidStates(m_shared, stream.origin).tablesToRenumber(m_apply.instantiate == Instantiate::None);
        for (const RowidStates::OwnedTable& table : m_renumbering) {
            names.push_back(table.originName);
        }
        m_shared.rowidsReviewed.insert(stream.origin);
    }
    return names;
}

void SqliteTarget::endCopy() {
    forgetWriters();
    for (const std::string& table : m_journal ? m_refiller.tables() : std::vector<std::string>()) {
        m_journal->watch(table);
    }
    m_refiller.finish();
    m_bookkeeping.endCopy(m_stream.id);
}

StoredRow SqliteTarget::currentRow(const RowChange& change) {
    flush();
    try {
        return writerFor(*change.table).writer.rowMetBy(change);
    } catch (const Error& error) {
        conflictOf(error, change.table->name()); // A table that the change does not fit has no row to show.
        return {};
    }
}

void SqliteTarget::clearConflicts(std::uint64_t through) {
    m_conflicts.clear(through);
    m_conflictCount = m_bookkeeping.conflictCount(m_apply.name);
}

ApplyState peekApplyState(const std::filesystem::path& file, const std::string& apply) {
    if (!std::filesystem::exists(file)) {
        return {};
    }
    sql::Database database(file, sql::Open::Peek);
    database.setBusyTimeout(std::chrono::milliseconds(300));
    return Bookkeeping(database).read(apply);
}

} // namespace redoweave::sqlite
