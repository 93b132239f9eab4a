#include "engine/backends/postgres/target/PostgresTarget.h"

#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/target/SqlHandler.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Postgres.h"
#include "engine/base/notices/Replication.h"
#include "engine/model/ChangeValues.h"
#include "engine/spi/ApplyStateCodec.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

constexpr std::size_t bytesPerFlush = 3U << 20U;

/// Advances the identity column that stands for a key which SQLite numbers. The sequence never goes back.
constexpr const char* raiseIdentity = R"(
    SELECT setval(s, $2) FROM pg_attribute, CAST(pg_get_serial_sequence($1::text, attname) AS regclass) s
    WHERE attrelid = to_regclass($1::text) AND attidentity <> '' AND $2::bigint > coalesce(pg_sequence_last_value(s), 0))";

} // namespace

PostgresTarget::TableApplier::TableApplier(PostgresTarget& target, const TableShape& shape)
    : writer(target.m_connection, target.m_bookkeeping, shape, target.m_stream, target.m_apply),
      resolver({target.m_conflicts, target.m_apply, target.m_conflictContext, target.m_context.originsShareRows()},
               writer, target.m_stream.origin),
      setWriter(target.m_connection, writer), typed(shape.columns().size()) {}

PostgresTarget::PostgresTarget(const std::string& address, ApplySpec apply, TargetContext context)
    : m_apply(std::move(apply)), m_context(std::move(context)), m_connection(address, m_context.checkInterrupt),
      m_prerequisites(m_connection, address, m_context.checkInterrupt) {
    m_connection.onStall(m_context.noteStall);
    const auto setting = [&](const std::string& name) { return m_connection.script("SHOW " + name).first().text(0); };
    if (setting("session_replication_role") != "replica" &&
        !m_connection.trySet("session_replication_role = replica")) {
        throw Error(notices::cannotBeReplica(m_connection.run("SELECT quote_ident(current_user)").first().text(0)));
    }
    // The origin lets go of what we acknowledge, so a commit must wait for the disk. It also waits for a synchronous
    // standby wherever the server's own commits do.
    if (setting("synchronous_commit") == "off") {
        commitLocally(m_connection);
    }
    m_bookkeeping.install(m_context.capturedMark != nullptr);
}

ApplyState PostgresTarget::applyState() {
    // The raw records are read first, so that begin() notices a commit that a lost connection still had under way.
    m_committed = m_bookkeeping.progressRecords();
    ApplyState applyState = m_bookkeeping.read(m_apply.name);
    m_conflictCount = applyState.conflicts;
    return applyState;
}

bool PostgresTarget::replaced() {
    try {
        const std::map<StreamId, std::string> stored = m_bookkeeping.progressRecords();
        return std::any_of(m_committed.begin(), m_committed.end(), [&](const auto& known) {
            const auto found = stored.find(known.first);
            return found == stored.end() ||
                   (found->second != known.second &&
                    decodeProgress(found->second, {}).position < decodeProgress(known.second, {}).position);
        });
    } catch (const Error& error) {
        if (notices::interrupted.matches(error.notice())) {
            throw;
        }
        return true; // Opening it again tells what is wrong.
    }
}

void PostgresTarget::begin(const StreamInfo& stream, const TransactionHeader& provenance) {
    m_stream = stream;
    m_connection.script("BEGIN");
    m_bookkeeping.beginWrite(provenance);
    m_saved = m_committed;
    const auto known = m_committed.find(stream.id);
    if (m_bookkeeping.progressRecords(stream.id)[stream.id] != (known != m_committed.end() ? known->second : "")) {
        throw Error(notices::targetWentBack(m_connection.identity()));
    }
    std::vector<Oid> tables;
    std::transform(m_versions.begin(), m_versions.end(), std::back_inserter(tables),
                   [](const auto& each) { return each.first; });
    if (!tables.empty() && TableSql::versionsOf(m_connection, tables) != m_versions) {
        forgetAppliers();
        m_connection.forgetStatements();
    }
}

void PostgresTarget::beginTransaction(ConflictContext conflictContext) {
    if (conflictContext.fallback != m_conflictContext.fallback || conflictContext.beginsFullCopy) {
        forgetAppliers();
    }
    m_conflictContext = std::move(conflictContext);
    if (m_conflictContext.beginsFullCopy) {
        m_bookkeeping.forgetSources(m_stream.capture);
    }
}

void PostgresTarget::saveProgress(const Progress& progress) {
    m_bookkeeping.saveProgress(progress);
    m_saved[progress.stream.id] = encodeProgress(progress);
}

void PostgresTarget::dropProgress(StreamId stream) {
    if (const auto record = m_saved.extract(stream)) {
        m_bookkeeping.forgetSources(decodeProgress(record.mapped(), {}).stream.capture);
    }
    m_bookkeeping.dropProgress(stream);
}

void PostgresTarget::commit() {
    flush();
    for (const auto& [table, value] : std::exchange(m_counters, {})) {
        m_connection.tryRun(raiseIdentity, {table, std::to_string(value)});
    }
    // For a transaction that has failed, the server would answer COMMIT with a rollback and no error.
    if (!m_connection.inTransaction()) {
        throw Error(notices::serverSilent(m_connection.identity()));
    }
    m_connection.script("COMMIT");
    m_committed = m_saved;
    m_conflictCount += m_conflicts.takeAdded();
    m_sets = false;
    if (std::exchange(m_forgotConflicts, false)) {
        m_conflictCount = m_conflicts.clear(0);
    }
    for (Notice& remark : std::exchange(m_remarks, {})) {
        if (m_context.remark) {
            m_context.remark(std::move(remark));
        }
    }
}

void PostgresTarget::rollback() {
    m_connection.abandonAsync();
    m_gathering.clear();
    m_counters.clear();
    m_rebuilds.clear();
    m_refiller.forget();
    m_remarks.clear();
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    forgetAppliers();
    m_conflicts.takeAdded();
    m_sets = false;
    m_connection.script("ROLLBACK");
    m_connection.forgetStatements();
}

void PostgresTarget::send() {
    for (const auto& [table, applier] : std::exchange(m_gathering, {})) {
        applier->setWriter.flush();
    }
    m_gathered = 0;
}

void PostgresTarget::flush() {
    send();
    m_connection.awaitAsync();
}

void PostgresTarget::forgetAppliers() {
    flush();
    m_unsettled.clear();
    m_appliers.clear();
    m_versions.clear();
}

PostgresTarget::TableApplier& PostgresTarget::applierFor(const TableShape& shape) {
    const auto [entry, isNew] = m_appliers.try_emplace({m_stream.id, shape.id()}, *this, shape);
    if (isNew) {
        m_versions.merge(TableSql::versionsOf(m_connection, {entry->second.writer.sql().oid()}));
    }
    return entry->second;
}

SchemaWriter::Context PostgresTarget::schemaContext() {
    return {m_connection,
            m_bookkeeping,
            m_prerequisites,
            m_apply,
            m_stream,
            m_context.followers[m_stream.origin],
            m_conflictContext.consent,
            m_context.capturedMark != nullptr,
            m_rebuilds,
            m_remarks};
}

/// Turns the server's refusal of a change into a conflict. Rethrows anything else, such as a lost connection.
Conflict PostgresTarget::conflictOf(const Error& error, const std::string& table) {
    const Notice& notice = error.notice();
    if (notice.nature() == Nature::Transient || !m_connection.inTransaction()) {
        throw error;
    }
    return {table,
            notices::serverRefused.matches(notice) ? notices::changeRefused(table, notice.arguments[1]) : notice};
}

std::optional<Conflict> PostgresTarget::execute(const Lcr& lcr, WriteMode writeMode) {
    const auto* row = std::get_if<RowChange>(&lcr);
    const auto* schema = std::get_if<SchemaChange>(&lcr);
    const bool truncates = row != nullptr && row->operation == Operation::Truncate;
    std::optional<Conflict> conflict = schema != nullptr || truncates ? placeRowsSetAside() : std::nullopt;
    if (conflict) {
        return conflict;
    }
    try {
        if (truncates) {
            flush();
            schemaWriter().truncate(*row->table);
        } else if (row != nullptr && row->table->traits().owner.empty() && !movesOnly(*row)) {
            if (std::optional<Notice> notice = write(*row, writeMode)) {
                conflict = Conflict{row->table->name(), std::move(*notice)};
            }
        } else if (schema != nullptr) {
            write(*schema, writeMode);
        } else if (const auto* counter = std::get_if<CounterChange>(&lcr);
                   counter != nullptr && counter->type == CounterType::Sequence) {
            m_counters[sqlNameOf({}, counter->table)] = counter->after;
        }
    } catch (const Error& error) {
        conflict = conflictOf(error, tableOf(lcr));
    }
    return writeMode == WriteMode::Lenient ? std::nullopt : conflict;
}

/// A SQLite column may hold anything. So in a table that a copy has created, the copied values decide a column's type.
/// Returns whether a column was retyped, which destroys `applier`.
bool PostgresTarget::retypeFor(TableApplier& applier, const RowChange& change) {
    const TableShape& shape = *change.table;
    for (std::size_t i = 0; i < change.after.size(); ++i) {
        const TableSql::ColumnInfo& column = applier.writer.sql().columns()[i];
        const Value& value = change.after[i];
        if (belongsIn(column.type.rules.kind, value) || applier.typed[i] ||
            chosenTypeOf(m_apply, shape.name(), shape.columns()[i])) {
            continue;
        }
        flush();
        const bool used = !m_connection
                               .run(fmt::format("SELECT FROM {} WHERE {} IS NOT NULL LIMIT 1",
                                                applier.writer.sql().table(), column.quoted))
                               .empty();
        const char* type = used ? widerTypeFor(column.type.rules.kind, value) : typeFor(value);
        applier.typed[i] = type == nullptr || column.declared == type;
        if (!applier.typed[i]) {
            schemaWriter().retype(shape, column.name, type);
            forgetAppliers();
            m_connection.forgetStatements();
            return true;
        }
    }
    return false;
}

std::optional<Notice> PostgresTarget::write(const RowChange& change, WriteMode writeMode) {
    TableApplier& applier = applierFor(*change.table);
    if (isCopy(writeMode) && change.table->traits().forms.empty() &&
        applier.writer.found() == Bookkeeping::Found::Missing && m_unsettled.empty() && retypeFor(applier, change)) {
        return write(change, writeMode);
    }
    if (m_sets && m_unsettled.empty() && applier.resolver.keepsNoRecordOf(change)) {
        TableApplier*& last = m_gathering[applier.writer.sql().oid()];
        if (last != nullptr && last != &applier) {
            last->setWriter.flush();
        }
        last = &applier;
        const std::size_t before = applier.setWriter.bytes();
        if (applier.setWriter.add(change, writeMode)) {
            if ((m_gathered += applier.setWriter.bytes() - std::min(before, applier.setWriter.bytes())) >
                bytesPerFlush) {
                send();
            }
            return std::nullopt;
        }
    }
    flush();
    std::optional<Notice> notice =
        applier.resolver.write({change.operation, &applier.writer.shape(), 0, change.before, change.after}, writeMode);
    if (applier.writer.hasRowsSetAside()) {
        m_unsettled[&applier] = writeMode;
    }
    return notice;
}

void PostgresTarget::write(const SchemaChange& change, WriteMode writeMode) {
    using Found = Bookkeeping::Found;
    forgetAppliers();
    m_connection.forgetStatements();
    const bool created = schemaWriter().write(change, writeMode);
    // A rebuild changes each of several equal rows in turn, so it does not matter which is found first.
    m_apply.allowDuplicateRows = m_allowsDuplicates || !m_rebuilds.empty();
    if (!isCopy(writeMode) || change.before || change.after->type != ObjectType::Table ||
        !change.after->owner.empty()) {
        return;
    }
    const SchemaObject& table = *change.after;
    const std::string name = sqlNameOf(table.schema, table.name);
    const bool hasRows = schemaWriter().beginCopyOf(table, writeMode == WriteMode::Replace);
    m_bookkeeping.beginCopyOf(m_stream.id, name, created ? Found::Missing : hasRows ? Found::Rows : Found::Empty);
    if (hasRows) {
        m_bookkeeping.noteExisting(m_stream.id, name, applierFor(shapeOf(table)).writer.sql().hashes());
    }
}

std::optional<Conflict> PostgresTarget::handle(const HandlerCall& call) {
    flush();
    try {
        runHandler(m_connection, call);
        return std::nullopt;
    } catch (const Error& error) {
        const Conflict conflict = conflictOf(error, call.table);
        return stateOf(error).empty()
                   ? conflict
                   : Conflict{call.table, notices::handlerFailed(call.sql, error.notice().arguments[1])};
    }
}

std::optional<Conflict> PostgresTarget::placeRowsSetAside() {
    return placeAllSetAside(std::exchange(m_unsettled, {}), std::bind_front(&PostgresTarget::conflictOf, this));
}

std::optional<Conflict> PostgresTarget::changeSchema(const std::string& table, const std::function<void()>& work) {
    forgetAppliers();
    m_connection.forgetStatements();
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        return conflictOf(error, table);
    }
}

std::optional<Conflict> PostgresTarget::endTransaction() {
    if (std::optional<Conflict> conflict = placeRowsSetAside(); conflict || m_rebuilds.empty()) {
        return conflict;
    }
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    return changeSchema(std::string(m_rebuilds.front().change.after->name), [&] { schemaWriter().finishRebuilds(); });
}

std::optional<Conflict> PostgresTarget::beginRefill(const Refill& refill) {
    m_forgotConflicts = m_forgotConflicts || refill.edit;
    return changeSchema(refill.table.name, [&] { m_refiller.begin(refill, schemaContext()); });
}

std::optional<Conflict> PostgresTarget::removeTable(const OutdatedTable& table) {
    m_forgotConflicts = true;
    return changeSchema(table.table, [&] { Refiller::removeTable(table, schemaContext()); });
}

void PostgresTarget::endCopy() {
    forgetAppliers();
    m_refiller.finish(schemaContext());
    m_bookkeeping.endCopy(m_stream.id);
}

StoredRow PostgresTarget::currentRow(const RowChange& change) {
    flush();
    try {
        return applierFor(*change.table).writer.rowMetBy(change);
    } catch (const Error& error) {
        conflictOf(error, change.table->name()); // A table that the change does not fit has no row to show.
        return {};
    }
}

ApplyState peekApplyState(const std::string& address, const std::string& apply) {
    Connection connection(address, shortTimeout(address));
    return Bookkeeping(connection).read(apply);
}

} // namespace redoweave::postgres
