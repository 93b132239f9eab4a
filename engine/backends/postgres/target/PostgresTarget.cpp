#include "engine/backends/postgres/target/PostgresTarget.h"

#include "engine/api/ChangeValues.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/target/SqlHandler.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

constexpr std::size_t bytesPerFlush = 3U << 20U;

/// Advances the identity or serial column that stands for a key which SQLite numbers. The sequence never goes back.
constexpr const char* raiseIdentity = R"(
    SELECT setval(s, $2) FROM pg_attribute, CAST(pg_get_serial_sequence($1::text, attname) AS regclass) s
    WHERE attrelid = to_regclass($1::text) AND attnum > 0 AND NOT attisdropped
        AND (attidentity <> '' OR attnum IN (SELECT indkey[0] FROM pg_index WHERE indrelid = attrelid AND indisprimary))
        AND $2::bigint > coalesce(pg_sequence_last_value(s), 0))";

} // namespace

/// A TableWriter that gathers sets, and lets a copy choose its columns' types.
class PostgresTarget::Writer final : public TableWriter {
public:
    Writer(PostgresTarget& target, const TableShape& incoming)
        : TableWriter(target.m_connection, target.m_bookkeeping, incoming, target.m_stream, target.m_apply),
          m_target(target), m_sets(target.m_connection, *this), m_typed(incoming.columns().size()) {
        target.m_versions.merge(TableSql::versionsOf(target.m_connection, {sql().oid()}));
    }
    ~Writer() override { m_target.m_versions.erase(sql().oid()); }

    Offer offer(const RowChange& change, WriteMode mode, bool mayGather, bool unsettled) override {
        Offer taken = Offer::Single;
        const bool fits = runsWithout(notices::setRefused, [&] {
            if (isCopy(mode) && !change.table->isNative() && found() == Bookkeeping::Found::Missing && !unsettled &&
                retypeFor(change)) {
                taken = Offer::Stale;
            } else if (mayGather && !unsettled && gather(change, mode)) {
                taken = Offer::Gathered;
            } else {
                m_target.flush();
            }
        });
        return fits ? taken : Offer::Refused;
    }

private:
    bool gather(const RowChange& change, WriteMode mode);
    bool retypeFor(const RowChange& change);

    PostgresTarget& m_target;
    SetWriter m_sets;
    std::vector<bool> m_typed; ///< The columns whose types a copy no longer chooses by their values.
};

bool PostgresTarget::Writer::gather(const RowChange& change, WriteMode mode) {
    SetWriter*& last = m_target.m_gathering[sql().oid()];
    if (last != nullptr && last != &m_sets) {
        last->flush();
    }
    last = &m_sets;
    const std::size_t before = m_sets.bytes();
    if (!m_sets.add(change, mode)) {
        return false;
    }
    if ((m_target.m_gathered += m_sets.bytes() - std::min(before, m_sets.bytes())) > bytesPerFlush) {
        m_target.send();
    }
    return true;
}

/// A SQLite column may hold anything. So in a table that a copy has created, the copied values decide a column's type.
/// Returns whether a column was retyped.
bool PostgresTarget::Writer::retypeFor(const RowChange& change) {
    const TableShape& incoming = *change.table;
    for (std::size_t i = 0; i < change.after.size(); ++i) {
        const TableSql::ColumnInfo& column = sql().columns()[i];
        const Value& value = change.after[i];
        if (belongsIn(column.type.rules.kind, value) || m_typed[i] ||
            chosenTypeOf(m_target.m_apply, incoming.name(), incoming.columns()[i])) {
            continue;
        }
        m_target.flush();
        const std::string anyValue =
            fmt::format("SELECT FROM {} WHERE {} IS NOT NULL LIMIT 1", sql().table(), column.quoted);
        const bool used = !m_target.m_connection.run(anyValue).empty();
        const char* type = used ? widerTypeFor(column.type.rules.kind, value) : typeFor(value);
        m_typed[i] = type == nullptr || column.declared == type;
        if (!m_typed[i]) {
            m_target.schemaWriter().retype(incoming, column.name, type);
            m_target.m_connection.forgetStatements();
            return true;
        }
    }
    return false;
}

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

bool PostgresTarget::replaced() {
    try {
        return m_bookkeeping.wentBack();
    } catch (const Error& error) {
        if (notices::interrupted.matches(error.notice())) {
            throw;
        }
        return true; // Opening it again tells what is wrong.
    }
}

bool PostgresTarget::begin(const StreamInfo& stream, const TransactionHeader& provenance) {
    m_stream = stream;
    m_connection.script("BEGIN");
    m_bookkeeping.beginWrite(provenance);
    if (m_bookkeeping.differs(stream.id)) {
        throw Error(notices::targetWentBack(m_connection.identity()));
    }
    if (!m_versions.empty() && TableSql::versionsOf(m_connection, keysOf(m_versions)) != m_versions) {
        m_connection.forgetStatements();
        return false;
    }
    return true;
}

void PostgresTarget::beginTransaction(const TransactionTerms& terms) {
    m_consent = terms.consent;
    if (terms.beginsFullCopy) {
        m_bookkeeping.forgetSources(m_stream.capture);
    }
}

std::vector<Notice> PostgresTarget::commit() {
    m_refiller.scrub(schemaContext());
    for (const auto& [table, value] : std::exchange(m_counters, {})) {
        m_connection.tryRun(raiseIdentity, {table, std::to_string(value)});
    }
    // For a transaction that has failed, the server would answer COMMIT with a rollback and no error.
    if (!m_connection.inTransaction()) {
        throw Error(notices::serverSilent(m_connection.identity()));
    }
    m_connection.script("COMMIT");
    m_bookkeeping.noteCommit();
    return std::exchange(m_remarks, {});
}

void PostgresTarget::rollback() {
    m_connection.abandonAsync();
    m_gathering.clear();
    m_counters.clear();
    m_rebuilds.clear();
    m_refiller = {};
    m_remarks.clear();
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    m_gathered = 0;
    m_connection.script("ROLLBACK");
    m_connection.forgetStatements();
}

void PostgresTarget::send() {
    for (const auto& [table, sets] : std::exchange(m_gathering, {})) {
        sets->flush();
    }
    m_gathered = 0;
}

void PostgresTarget::flush() {
    send();
    m_connection.awaitAsync();
}

bool PostgresTarget::writeSets() {
    return runsWithout(notices::setRefused, [this] { flush(); });
}

bool PostgresTarget::awaitSets() {
    return runsWithout(notices::setRefused, [this] { m_connection.awaitAsync(); });
}

std::unique_ptr<RowWriter> PostgresTarget::writerFor(const TableShape& shape) {
    return std::make_unique<Writer>(*this, shape);
}

/// PostgreSQL has neither virtual tables nor rowids.
bool PostgresTarget::needsWriter(const RowChange& change) const {
    return change.operation != Operation::Truncate && change.table->traits().owner.empty() && !movesOnly(change);
}

SchemaWriter::Context PostgresTarget::schemaContext() {
    return {m_connection,    m_bookkeeping,
            m_prerequisites, m_apply,
            m_stream,        m_context.followers[m_stream.origin],
            m_consent,       m_context.capturedMark != nullptr,
            m_rebuilds,      m_remarks};
}

Conflict PostgresTarget::conflictOf(const Error& error, const std::string& table) {
    const Notice& notice = error.notice();
    if (notice.nature() == Nature::Transient || !m_connection.inTransaction()) {
        throw error;
    }
    return {table,
            notices::serverRefused.matches(notice) ? notices::changeRefused(table, notice.arguments[1]) : notice};
}

void PostgresTarget::write(const CounterChange& change) {
    if (change.type == CounterType::Sequence) {
        m_counters[sqlNameOf({}, change.table)] = change.after;
    }
}

void PostgresTarget::write(const SchemaChange& change, WriteMode writeMode) {
    using Found = Bookkeeping::Found;
    m_connection.forgetStatements();
    if (change.before && change.after && change.before->type == ObjectType::Table && !change.restamped) {
        m_refiller.watch(*change.before, m_connection);
    }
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
        TableWriter writer(m_connection, m_bookkeeping, shapeOf(table), m_stream, m_apply);
        m_bookkeeping.noteExisting(m_stream.id, name, writer.sql().hashes());
    }
}

std::optional<Conflict> PostgresTarget::handle(const HandlerCall& call) {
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

std::optional<std::string> PostgresTarget::tableInRebuild() const {
    return m_rebuilds.empty() ? std::nullopt : std::optional(m_rebuilds.front().change.after->name);
}

void PostgresTarget::finishRebuilds() {
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    m_connection.forgetStatements();
    schemaWriter().finishRebuilds();
}

std::optional<Conflict> PostgresTarget::beginRefill(const Refill& refill) {
    m_connection.forgetStatements();
    try {
        m_refiller.begin(refill, schemaContext());
        return std::nullopt;
    } catch (const Error& error) {
        return conflictOf(error, refill.table.name);
    }
}

void PostgresTarget::removeTable(const OutdatedTable& table) {
    m_connection.forgetStatements();
    m_refiller.removeTable(table, schemaContext());
}

void PostgresTarget::endCopy() {
    m_refiller.finish(schemaContext());
    m_bookkeeping.endCopy(m_stream.id);
}

ApplyState peekApplyState(const std::string& address, const std::string& apply) {
    Connection connection(address, shortTimeout(address));
    return Bookkeeping(connection, apply).read();
}

} // namespace redoweave::postgres
