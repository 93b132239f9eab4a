#include "engine/apply/TargetSession.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/notices/Servers.h"

#include <algorithm>
#include <utility>

namespace redoweave {

TargetSession::Table::Table(TargetSession& session, const TableShape& shape)
    : writer(session.m_target->writerFor(shape)),
      resolver({session.m_log, session.m_apply, session.m_transaction, session.m_originsShareRows}, *writer,
               session.m_stream.origin) {}

TargetSession::TargetSession(const TargetFactory& factory, ApplySpec apply, const TargetContext& context,
                             std::function<void(Notice)> remark)
    : m_target(factory.open(context)), m_apply(std::move(apply)), m_originsShareRows(context.originsShareRows()),
      m_remark(std::move(remark)), m_log(m_target->store(), m_apply.name) {}

ApplyState TargetSession::applyState() {
    ApplyState state = store().applyState();
    m_conflictCount = state.conflicts;
    return state;
}

void TargetSession::begin(const StreamInfo& stream, const TransactionHeader& provenance, bool inSets) {
    m_stream = stream;
    m_inSets = inSets && m_target->takesSets();
    if (!m_target->begin(stream, provenance)) {
        m_unsettled.clear();
        m_tables.clear();
    }
}

void TargetSession::commit() {
    if (!writeSets()) { // Progress must never commit without its rows.
        throw Error(notices::setRefused());
    }
    for (auto& [key, table] : m_tables) {
        table.writer->finish();
    }
    const std::vector<Notice> remarks = m_target->commit();
    m_conflictCount += m_log.takeAdded();
    if (std::exchange(m_recount, false)) {
        m_conflictCount = store().conflictCount();
    }
    if (m_remark) {
        std::ranges::for_each(remarks, m_remark);
    }
}

void TargetSession::commitProgress(const Progress& progress) {
    begin(progress.stream, {});
    store().saveProgress(progress);
    commit();
}

void TargetSession::rollback() {
    m_unsettled.clear();
    m_tables.clear();
    m_log.takeAdded();
    m_setRefused = false;
    m_target->rollback();
}

void TargetSession::beginTransaction(ConflictContext context) {
    // A resolver is bound to its fallback, and after a full copy has begun the writers must claim their tables anew.
    if ((context.fallback != m_transaction.fallback || context.beginsFullCopy) && !closeTables()) {
        return;
    }
    m_transaction = std::move(context);
    m_target->beginTransaction({m_transaction.consent, m_transaction.cyclic, m_transaction.beginsFullCopy});
}

std::optional<Conflict> TargetSession::execute(const Lcr& lcr, WriteMode mode) {
    const auto* row = std::get_if<RowChange>(&lcr);
    const auto* counter = std::get_if<CounterChange>(&lcr);
    const bool followsRows =
        row != nullptr ? row->operation == Operation::Truncate : counter == nullptr || !m_target->defersCounters();
    std::optional<Conflict> conflict = followsRows && writeSets() ? placeRowsSetAside() : std::nullopt;
    if (conflict || m_setRefused) {
        return conflict;
    }
    try {
        if (row != nullptr) {
            if (std::optional<Notice> notice = write(m_respeller.respelt(*row), mode)) {
                conflict = Conflict{row->table->name(), std::move(*notice)};
            }
        } else if (counter != nullptr) {
            m_target->write(*counter);
        } else if (closeTables()) {
            m_target->write(std::get<SchemaChange>(lcr), mode);
        }
    } catch (const Error& error) {
        conflict = m_target->conflictOf(error, tableOf(lcr));
    }
    return mode == WriteMode::Lenient ? std::nullopt : conflict;
}

TargetSession::Table* TargetSession::tableFor(const TableShape& shape) {
    const std::pair key(m_stream.id, shape.id());
    if (const auto known = m_tables.find(key); known != m_tables.end()) {
        return &known->second;
    }
    return writeSets() ? &m_tables.try_emplace(key, *this, shape).first->second : nullptr;
}

std::optional<Notice> TargetSession::write(const RowChange& change, WriteMode mode) {
    Table* table = m_target->needsWriter(change) ? tableFor(*change.table) : nullptr;
    if (change.operation == Operation::Truncate) {
        m_target->truncate(*change.table);
        return std::nullopt;
    }
    if (table == nullptr) {
        return std::nullopt;
    }
    RowWriter& writer = *table->writer;
    const RowWriter::Offer offer =
        writer.offer(change, mode, m_inSets && table->resolver.keepsNoRecordOf(change), !m_unsettled.empty());
    if (offer != RowWriter::Offer::Single) {
        m_setRefused = offer == RowWriter::Offer::Refused;
        return offer == RowWriter::Offer::Stale && closeTables() ? write(change, mode) : std::nullopt;
    }

    const std::uint64_t resolved = m_log.added();
    std::optional<Notice> notice;
    if (!movesOnly(change)) {
        notice = writer.reshapes(*change.table)
                     ? table->resolver.write({change.operation, &writer.shape(), 0, change.before, change.after}, mode)
                     : table->resolver.write(change, mode);
    }
    if (!notice) {
        notice = writer.finishRow(change, mode, m_log.added() != resolved);
    }
    if (writer.hasWorkLeft()) {
        m_unsettled[table] = mode;
    }
    return notice;
}

std::optional<Conflict> TargetSession::placeRowsSetAside() {
    if (m_unsettled.empty() || !writeSets()) {
        return std::nullopt;
    }
    const std::map<Table*, WriteMode> unsettled = std::exchange(m_unsettled, {});
    for (const auto& [table, mode] : unsettled) {
        try {
            if (std::optional<Notice> notice = table->resolver.placeRowsSetAside(mode)) {
                return Conflict{table->writer->table(), std::move(*notice)};
            }
        } catch (const Error& error) {
            return m_target->conflictOf(error, table->writer->table());
        }
    }
    for (const auto& [table, mode] : unsettled) {
        if (std::optional<Notice> notice = table->writer->settle()) {
            return Conflict{table->writer->table(), std::move(*notice)};
        }
    }
    return std::nullopt;
}

bool TargetSession::closeTables() {
    if (!writeSets()) {
        return false;
    }
    for (auto& [key, table] : m_tables) {
        table.writer->finish();
    }
    m_unsettled.clear();
    m_tables.clear();
    return true;
}

std::optional<Conflict> TargetSession::changeSchema(const std::string& table, const std::function<void()>& work) {
    try {
        if (closeTables()) {
            work();
        }
        return std::nullopt;
    } catch (const Error& error) {
        return m_target->conflictOf(error, table);
    }
}

std::optional<Conflict> TargetSession::endTransaction() {
    if (std::optional<Conflict> conflict = placeRowsSetAside()) {
        return conflict;
    }
    const std::optional<std::string> table = m_target->tableInRebuild();
    return table ? changeSchema(*table, [this] { m_target->finishRebuilds(); }) : std::nullopt;
}

std::optional<Conflict> TargetSession::handle(const HandlerCall& call) {
    return writeSets() ? m_target->handle(call) : std::nullopt;
}

std::optional<Conflict> TargetSession::beginRefill(const Refill& refill) {
    m_recount = true;
    return closeTables() ? m_target->beginRefill(refill) : std::nullopt;
}

std::optional<Conflict> TargetSession::removeTable(const OutdatedTable& table) {
    m_recount = true;
    return changeSchema(table.table, [&] { m_target->removeTable(table); });
}

void TargetSession::endCopy() {
    if (closeTables()) {
        m_target->endCopy();
    }
}

StoredRow TargetSession::currentRow(const RowChange& change) {
    try {
        const Table* table = writeSets() ? tableFor(*change.table) : nullptr;
        return table != nullptr ? table->writer->rowMetBy(m_respeller.respelt(change)) : StoredRow();
    } catch (const Error& error) {
        m_target->conflictOf(error, change.table->name()); // A table that the change does not fit has no row to show.
        return {};
    }
}

void TargetSession::clearConflicts(std::uint64_t through) {
    store().clearConflicts(through);
    m_recount = true;
}

} // namespace redoweave
