#include "engine/backends/sqlite/target/SqliteTarget.h"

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
    const std::vector<std::vector<std::size_t>> keys = uniqueColumnsOf(database, shape);
    return keys.empty() ? shape : TableShape(shape.name(), shape.columns(), keys.front(), {}, false, shape.traits());
}

} // namespace

/// A TableWriter that keeps the target's sets and journal in step with its rows.
class SqliteTarget::Writer final : public TableWriter {
public:
    Writer(SqliteTarget& target, const TableShape& incoming)
        : TableWriter(target.m_shared, target.m_bookkeeping,
                      incoming.traits().partial ? withTargetsKey(target.m_database, incoming) : incoming,
                      target.m_stream, target.m_apply),
          m_target(target) {}

    Offer offer(const RowChange& change, WriteMode mode, bool mayGather, bool /*unsettled*/) override {
        if (mayGather && change.operation == Operation::Insert && !change.table->traits().partial &&
            (mode == WriteMode::Change || isCopy(mode))) {
            std::vector<TableWriter*>& gathering = m_target.m_gathering;
            if (gathered().empty() && std::count(gathering.begin(), gathering.end(), this) == 0) {
                if (!m_target.flush(&table())) {
                    return Offer::Refused;
                }
                gathering.push_back(this);
            }
            if (gather(change, isCopy(mode))) {
                return gathered().refused() ? Offer::Refused : Offer::Gathered;
            }
        }
        if (!m_target.flush(&change.table->name())) {
            return Offer::Refused;
        }
        m_target.watch(change.table->name());
        beginRow(change, isCopy(mode));
        return Offer::Single;
    }

    std::optional<Notice> finishRow(const RowChange& change, WriteMode mode, bool resolved) override {
        std::optional<Notice> notice = change.oldRowid ? placeRowid(change, isCopy(mode)) : std::nullopt;
        // The version that has won goes in the journal. A catch-up could otherwise fold it into a later delete, and the
        // version that lost here would outlive that delete elsewhere.
        if (m_target.m_journal && !notice && resolved && !change.before.empty()) {
            if (const StoredRow winner = rowWithKey(change.before); !winner.values().empty()) {
                write({Operation::Update, &shape(), 0, winner.values(), winner.values()});
            }
        }
        return notice;
    }

private:
    SqliteTarget& m_target;
};

SqliteTarget::SqliteTarget(const std::filesystem::path& file, ApplySpec apply, TargetContext context)
    : m_connection(file, context.checkInterrupt), m_apply(std::move(apply)), m_context(std::move(context)) {
    TableSql::prepareConnection(m_database);
    if (m_context.capturedMark) {
        m_journal.emplace(m_database);
    }
}

std::function<bool()> SqliteTarget::watchWhileClosed() {
    return [watch = std::make_shared<RestoreWatch>(m_connection.path(), m_bookkeeping.committed(),
                                                   m_context.checkInterrupt)] { return watch->replaced(); };
}

bool SqliteTarget::wentBack() {
    const std::int64_t version = m_bookkeeping.committed().empty() ? -1 : pragma("PRAGMA main.data_version");
    if (version == -1 || version == m_dataVersion) {
        return false;
    }
    const bool back = isBehind(m_bookkeeping.positions(), m_bookkeeping.committed());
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

bool SqliteTarget::begin(const StreamInfo& stream, const TransactionHeader& provenance) {
    m_stream = stream;
    if (m_schemaVersion <= 0 && stream.encoding.starts_with("UTF-16")) { // SQLite ignores it once there is a table.
        m_database.execute(stream.encoding == "UTF-16le" ? "PRAGMA encoding = 'UTF-16le'"
                                                         : "PRAGMA encoding = 'UTF-16be'");
    }
    m_connection.begin();
    if (wentBack()) {
        throw Error(notices::targetWentBack(sqlite3_db_filename(m_database.handle(), "main")));
    }
    const Marks marks = m_bookkeeping.beginWrite(provenance, m_journal.has_value());
    if (m_journal) {
        m_journal->begin(marks, provenance, m_context.capturedMark());
    } else {
        sql::runCached(m_database, "DELETE FROM _redoweave_journal WHERE mark");
    }
    const std::int64_t version = schemaVersion();
    const bool sameSchema = std::exchange(m_schemaVersion, version) == version;
    if (!sameSchema) {
        m_handlers.clear();
        m_shared.working.reset();
    }
    // This transaction stores the request to copy these tables. If the copy brings no rowids, no other is asked for.
    for (const RowidStates::OwnedTable& table : std::exchange(m_renumbering, {})) {
        RowidStates(m_shared, stream.origin).set(table.name, RowidStates::State::Unkept);
    }
    return sameSchema;
}

void SqliteTarget::beginTransaction(const TransactionTerms& terms) {
    m_consent = terms.consent;
    m_shared.cyclic = terms.cyclic;
    if (terms.beginsFullCopy) {
        TableOwners(m_database).forgetSources(m_stream.capture);
    }
}

std::vector<Notice> SqliteTarget::commit() {
    if (m_journal) {
        m_journal->finish();
    }
    const bool scrubbed = m_refiller.scrub();
    m_connection.commit();
    if (scrubbed) {
        m_connection.truncateLog();
    }
    m_bookkeeping.noteCommit();
    return std::exchange(m_shared.remarks, {});
}

void SqliteTarget::rollback() {
    m_shared.remarks.clear();
    m_shared.rebuilds.clear();
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    m_refiller.forget();
    m_gathering.clear();
    m_handlers.clear();
    m_connection.rollback();
}

bool SqliteTarget::flush(const std::string* table) {
    bool accepted = true;
    std::erase_if(m_gathering, [&](TableWriter* writer) {
        const bool due = table == nullptr || sql::sameName(*table, writer->table());
        accepted = accepted && (!due || writer->gathered().flush());
        return due;
    });
    return accepted;
}

void SqliteTarget::watch(const std::string& table) {
    if (m_journal) {
        m_journal->watch(table);
    }
}

std::unique_ptr<RowWriter> SqliteTarget::writerFor(const TableShape& shape) {
    return std::make_unique<Writer>(*this, shape);
}

void SqliteTarget::truncate(const TableShape& shape) {
    watch(shape.name());
    schemaWriter().truncate(shape);
}

Conflict SqliteTarget::conflictOf(const Error& error, const std::string& table) {
    const Notice& notice = error.notice();
    if (notice.nature() == Nature::Transient || notices::databaseDamaged.matches(notice) ||
        !m_database.inTransaction()) {
        throw error;
    }
    return {table,
            notices::statementFailed.matches(notice) ? notices::changeRefused(table, notice.arguments.back()) : notice};
}

std::optional<Conflict> SqliteTarget::handle(const HandlerCall& call) {
    try {
        SqlHandler& handler = m_handlers.try_emplace(call.sql, m_database, call.sql).first->second;
        for (const std::string& table : handler.tables()) {
            watch(table);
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

void SqliteTarget::prepareForSchemaChange() {
    m_handlers.clear();
    if (m_journal) {
        m_journal->unwatch();
    }
}

void SqliteTarget::write(const SchemaChange& incoming, WriteMode writeMode) {
    SchemaChange change = withChosenTypes(incoming, m_apply);
    change.rebuilt = change.rebuilt || needsRebuild(change);
    prepareForSchemaChange();
    const std::int64_t version = schemaVersion();
    const bool creates = !change.before && change.after->type == ObjectType::Table;
    const bool existed =
        creates && sql::hasRow(m_database, "SELECT 1 FROM pragma_table_xinfo(?, 'main')", change.after->name);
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
    watch(table);
    const bool hasRows = schemaWriter().beginCopyOf(*change.after, writeMode == WriteMode::Replace);
    m_bookkeeping.beginCopyOf(m_stream.id, table, !hasRows);
    if (hasRows) {
        TableWriter(m_shared, m_bookkeeping, shapeOf(*change.after), m_stream, m_apply).noteExistingRows();
    }
}

std::optional<std::string> SqliteTarget::tableInRebuild() const {
    return m_shared.rebuilds.empty() ? std::nullopt : std::optional(m_shared.rebuilds.front().table);
}

void SqliteTarget::finishRebuilds() {
    prepareForSchemaChange();
    m_apply.allowDuplicateRows = m_allowsDuplicates;
    schemaWriter().finishRebuilds();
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

void SqliteTarget::removeTable(const OutdatedTable& table) {
    prepareForSchemaChange();
    changeSchemaAtomically(m_shared, [&] { m_refiller.removeTable(table, author()); });
}

std::vector<std::string> SqliteTarget::tablesToRenumber(const StreamInfo& stream, bool cyclic) {
    if (!m_apply.originColumn.empty() || m_shared.rowidsReviewed.contains(stream.origin)) {
        return {};
    }
    m_shared.cyclic = cyclic;
    m_renumbering = RowidStates(m_shared, stream.origin).tablesToRenumber(m_apply.instantiate == Instantiate::None);
    m_shared.rowidsReviewed.insert(stream.origin);
    return mapEach(m_renumbering, &RowidStates::OwnedTable::originName);
}

void SqliteTarget::endCopy() {
    for (const std::string& table : m_refiller.tables()) {
        watch(table);
    }
    m_refiller.finish();
    m_bookkeeping.endCopy(m_stream.id);
}

ApplyState peekApplyState(const std::filesystem::path& file, const std::string& apply) {
    if (!std::filesystem::exists(file)) {
        return {};
    }
    sql::Database database(file, sql::Open::Peek);
    database.setBusyTimeout(std::chrono::milliseconds(300));
    return Bookkeeping(database, apply).read();
}

} // namespace redoweave::sqlite
