#include "engine/backends/postgres/target/PostgresTarget.h"

#include "engine/api/ChangeValues.h"
#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/cutover/Withdrawal.h"
#include "engine/backends/postgres/target/NativeTypes.h"
#include "engine/backends/postgres/target/RoomMaker.h"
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

/// A TableWriter that gathers sets, and has the table altered for a row that it has no room for.
class PostgresTarget::Writer final : public TableWriter {
public:
    Writer(PostgresTarget& target, const TableShape& incoming)
        : TableWriter(target.m_connection, target.m_bookkeeping, metShape(target.m_connection, incoming),
                      target.m_stream, target.m_apply),
          m_target(target), m_sets(target.m_connection, *this), m_room(*this),
          m_adapts(!incoming.isNative() && !incoming.traits().partial && owners().created),
          m_alone(owners().others(target.m_stream.origin).empty()) {
        target.m_versions.merge(TableSql::versionsOf(target.m_connection, {sql().oid()}));
    }
    ~Writer() override { m_target.m_versions.erase(sql().oid()); }

    Offer offer(const RowChange& change, WriteMode mode, bool mayGather, bool unsettled) override {
        Offer taken = Offer::Single;
        const bool fits = runsWithout(notices::setRefused, [&] {
            if (m_adapts && !unsettled && makeRoomFor(change, mode)) {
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
    bool makeRoomFor(const RowChange& change, WriteMode mode);

    PostgresTarget& m_target;
    SetWriter m_sets;
    RoomMaker m_room;
    bool m_adapts; ///< An apply has created the table, and the rows are SQLite's.
    bool m_alone;  ///< No other origin writes the table.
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

/// Returns whether the table was altered. Once it has rows of other nodes, it stays as those know it.
bool PostgresTarget::Writer::makeRoomFor(const RowChange& change, WriteMode mode) {
    const bool first = isCopy(mode) && found() == Bookkeeping::Found::Missing;
    if (change.after.empty() || !(first || (m_alone && !m_target.m_terms.cyclic)) ||
        !m_room.mayLackRoom(change.after, first)) {
        return false;
    }
    m_target.flush();
    const RoomMaker::Outcome outcome = m_room.makeRoom(change, first, m_target.schemaContext());
    if (outcome == RoomMaker::Outcome::Unchanged) {
        return false;
    }
    m_target.m_connection.forgetStatements();
    if (!first) {
        m_target.m_remarks.push_back(notices::tableLoosened(table(), describe(change.after)));
    }
    if (outcome == RoomMaker::Outcome::Respelt && isCopy(mode)) {
        m_target.m_bookkeeping.leaveForEndOfCopy(m_target.m_stream.id, {originTableOf(change)});
    } else if (outcome == RoomMaker::Outcome::Respelt) {
        m_target.m_stale.push_back(originTableOf(change));
    }
    return true;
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
    m_connection.trySet("redoweave.applying = on"); // For WriteWatch.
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
    m_terms = terms;
    if (terms.beginsFullCopy) {
        m_bookkeeping.forgetSources(m_stream.capture);
    }
}

std::vector<Notice> PostgresTarget::commit() {
    m_refiller.scrub(schemaContext());
    for (const auto& [table, value] : std::exchange(m_counters, {})) {
        m_connection.tryRun(raiseIdentity, {sqlNameOf({}, metTableName(m_connection, table)), std::to_string(value)});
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
    m_stale.clear();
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

/// Values that went back to their origin, or that another origin's misfit turned into text, would be spelt anew.
bool PostgresTarget::choosesNativeTypes() const {
    return !m_terms.cyclic && !m_context.hasSeveralOrigins && m_apply.originColumn.empty();
}

SchemaWriter::Context PostgresTarget::schemaContext() {
    return {m_connection,
            m_bookkeeping,
            m_prerequisites,
            m_apply,
            m_stream,
            m_context.followers[m_stream.origin],
            m_terms.consent,
            m_context.capturedMark != nullptr,
            m_rebuilds,
            m_remarks,
            choosesNativeTypes(),
            m_terms.cyclic};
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
        m_counters[change.table] = change.after;
    }
}

void PostgresTarget::write(const SchemaChange& incoming, WriteMode writeMode) {
    const SchemaChange change = metChange(m_connection, incoming);
    using Found = Bookkeeping::Found;
    m_connection.forgetStatements();
    if (change.before && change.after && change.before->type == ObjectType::Table && !change.restamped) {
        m_refiller.watch(*change.before, m_connection);
    }
    if (const auto& held = change.before; held && !held->native && !incoming.restamped &&
                                          (held->type == ObjectType::Table || held->type == ObjectType::Index)) {
        withdrawTranslations(m_connection, relationNamed(m_connection, sqlNameOf(held->schema, held->table)));
    }
    SchemaWriter::Context context = schemaContext();
    context.nativeTypes = context.nativeTypes && !isCopy(writeMode); // A copy's values have yet to be seen.
    const bool created = SchemaWriter(context).write(change, writeMode);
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
    for (const Column& column :
         created && !table.native && choosesNativeTypes() ? table.columns : std::vector<Column>()) {
        if (!nativeTypeFor(m_connection, column.type).empty() && !chosenTypeOf(m_apply, table.name, column.name)) {
            m_bookkeeping.leaveForEndOfCopy(m_stream.id, {name, clipped(column.name), column.type});
        }
    }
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
        m_refiller.begin(metRefill(m_connection, refill), schemaContext());
        return std::nullopt;
    } catch (const Error& error) {
        return conflictOf(error, refill.table.name);
    }
}

void PostgresTarget::removeTable(const OutdatedTable& table) {
    m_connection.forgetStatements();
    OutdatedTable met = table;
    const std::string name = table.schema.empty() ? metTableName(m_connection, table.table) : table.table;
    // Only the owners' record tells whether the origin is one whose names meet those in lower case.
    if (m_bookkeeping.ownersOf(sqlNameOf({}, name))
            .sources.contains({m_stream.origin, m_stream.capture, table.originTable})) {
        met.table = name;
    }
    m_refiller.removeTable(met, schemaContext());
}

void PostgresTarget::endCopy() {
    m_refiller.finish(schemaContext());
    std::map<std::string, std::map<std::string, std::string>> wanted;
    for (const Bookkeeping::LeftForEnd& work : m_bookkeeping.leftForEndOfCopy(m_stream.id)) {
        if (work.declared.empty()) {
            m_stale.push_back(work.table);
        } else {
            wanted[work.table][work.column] = nativeTypeFor(m_connection, work.declared);
        }
    }
    for (const auto& [table, columns] : wanted) {
        adoptNativeTypes(m_connection, table, columns);
        m_connection.forgetStatements();
        schemaWriter().announce(relationNamed(m_connection, table), table);
    }
    m_bookkeeping.endCopy(m_stream.id);
}

ApplyState peekApplyState(const std::string& address, const std::string& apply) {
    Connection connection(address, shortTimeout(address));
    return Bookkeeping(connection, apply).read();
}

} // namespace redoweave::postgres
