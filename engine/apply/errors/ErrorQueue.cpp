#include "engine/apply/errors/ErrorQueue.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/messages/MessageLines.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/PayloadWriter.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

namespace redoweave {
namespace {

/// The bytes of the edited values are kept in `bytes`.
Lcr edited(Lcr lcr, std::uint64_t index, const std::vector<ValueEdit>& edits, std::deque<std::string>& bytes) {
    auto* change = std::get_if<RowChange>(&lcr);
    for (const ValueEdit& edit : edits) {
        if (edit.index != index) {
            continue;
        }
        const std::vector<std::string>& columns =
            change != nullptr ? change->table->columns() : std::vector<std::string>();
        const auto column = static_cast<std::size_t>(std::ranges::find(columns, edit.value.column) - columns.begin());
        const std::optional<Value> value = valueOf(edit.value, bytes.emplace_back());
        if (change == nullptr || !value || column >= (edit.old ? change->before : change->after).size()) {
            throw Error(notices::editWrong(edit.value.column, edit.value.text));
        }
        (edit.old ? change->before : change->after)[column] = *value;
    }
    return lcr;
}

ChangeDetail detailOf(TargetSession& target, const Lcr& lcr) {
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        return detailOf(*row, target.currentRow(*row).values());
    }
    if (std::holds_alternative<Message>(lcr)) {
        return {.operation = "message", .sql = beginningOfLine(lcr, 16'384)};
    }
    const auto& change = std::get<SchemaChange>(lcr);
    return {.table = tableOf(lcr),
            .operation = "ddl",
            .sql = change.after ? change.after->sql : "DROP " + sql::quoted(change.before->name)};
}

bool vacatesItsKey(const Lcr& lcr) {
    const auto* row = std::get_if<RowChange>(&lcr);
    return row != nullptr && row->operation != Operation::Insert &&
           (row->after.empty() || std::ranges::any_of(row->table->key(), [&](std::size_t column) {
                return column < row->before.size() && row->before[column] != row->after[column];
            }));
}

/// Removes the changes to `table` from one entry, and deletes the entry if it has no others. Returns whether it stays.
/// Schema changes stay too, unless they belong to a copy or the table is `gone`.
bool trim(ApplyStore& store, ErrorEntry& entry, const std::string& table, bool gone, bool& vacatesKey) {
    constexpr std::uint64_t scratch = 0; // No entry has this number. An entry's chunks need not fit in memory.
    bool removed = false;
    bool left = false;
    for (std::uint64_t part = 0; const ChunkPtr chunk = store.errorChunk(entry.number, part); ++part) {
        ChunkHeader header = chunk->header();
        PayloadWriter kept;
        for (ChunkReader reader(*chunk); const TransactionHeader* transaction = reader.nextTransaction();) {
            for (kept.add(*transaction); const Lcr* lcr = reader.next();) {
                if (tableOf(*lcr) == table && (gone || header.copy || !std::holds_alternative<SchemaChange>(*lcr))) {
                    header.messages -= messagesIn(*lcr);
                    removed = true;
                    vacatesKey = vacatesKey || vacatesItsKey(*lcr);
                } else {
                    std::visit([&](const auto& change) { kept.add(change); }, *lcr);
                    left = true;
                }
            }
        }
        store.addErrorChunk(scratch, *kept.cut(header, kept.size()));
    }
    if (removed) {
        store.deleteError(entry.number);
    }
    if (removed && left) {
        if (entry.conflict.table == table) { // The cause may quote a row.
            entry.conflict.notice = notices::changesSuperseded(table);
        }
        store.saveError(entry);
        for (std::uint64_t part = 0; const ChunkPtr chunk = store.errorChunk(scratch, part); ++part) {
            store.addErrorChunk(entry.number, *chunk);
        }
    }
    store.deleteError(scratch);
    return left || !removed;
}

} // namespace

bool removeQueuedChanges(ApplyStore& store, std::vector<ErrorEntry>& errors, const Progress& progress,
                         const OutdatedTable& table) {
    bool vacatesKey = false;
    for (ErrorEntry& entry : std::exchange(errors, {})) {
        std::string name = table.table; // As it was when the entry was queued.
        for (const auto& [scn, change] : progress.alterations | std::views::reverse) {
            name = scn > entry.scn && change.after->table == name ? change.before->table : name;
        }
        if (entry.stream.origin != progress.stream.origin || entry.stream.messages ||
            trim(store, entry, name, table.whole, vacatesKey)) {
            errors.push_back(std::move(entry));
        }
    }
    return vacatesKey;
}

QueuedTransaction::QueuedTransaction(TargetSession& target, ApplyState& state, ChangeExecutor& executor,
                                     std::uint64_t number)
    : m_target(target), m_state(state), m_executor(executor),
      m_entry(std::ranges::find_if(state.errors, [&](const ErrorEntry& entry) { return entry.number == number; })),
      m_progress(std::ranges::find_if(
          state.progress, [&](const Progress& progress) { return progress.stream.id == m_entry->stream.id; })) {}

bool QueuedTransaction::isCopy() {
    const ChunkPtr first = m_target.store().errorChunk(m_entry->number, 0);
    return first && first->header().copy;
}

std::vector<SchemaChange> QueuedTransaction::laterAlterations() const {
    std::vector<SchemaChange> later;
    for (std::size_t i = 0; m_progress != m_state.progress.end() && i < m_progress->alterations.size(); ++i) {
        if (const auto& [scn, alteration] = m_progress->alterations[i]; scn > m_entry->scn) {
            later.push_back(alteration);
        }
    }
    return later;
}

/// Visits the entry's LCRs in a new transaction of the target, which the caller must end.
void QueuedTransaction::replay(const Decision& decision, Dispatcher::Pass pass, const Visit& visit) {
    std::uint64_t index = 0;
    ChunkPtr chunk = m_target.store().errorChunk(m_entry->number, 0);
    if (!chunk) {
        m_target.begin(m_entry->stream, {});
    }
    for (std::uint64_t part = 0; chunk; chunk = m_target.store().errorChunk(m_entry->number, ++part)) {
        ChunkReader reader(*chunk);
        const TransactionHeader* transaction = reader.nextTransaction();
        ByteReader::failIf(transaction == nullptr);
        if (part == 0) {
            m_executor.prepare(*transaction);
            m_target.begin(m_entry->stream, m_executor.provenanceOf(*transaction));
            ConflictContext context = m_executor.conflictContextOf(m_entry->stream.id, *transaction, m_state);
            context.complete = context.complete || decision.method;
            context.fallback = decision.method;
            context.consent = decision.consent;
            m_target.beginTransaction(std::move(context));
            m_executor.setLaterAlterations(laterAlterations());
        }
        m_executor.dispatcher().begin(chunk->header(), *transaction, pass);
        while (const Lcr* lcr = reader.next()) {
            visit(*lcr, index,
                  chunk->header().copy ? WriteMode::Copy : m_executor.writeModeOf(*lcr, transaction->copied, {}));
            index += std::holds_alternative<Message>(*lcr) ? messagesIn(*lcr) : 1;
            if (m_executor.awaitedCapture()) {
                return;
            }
        }
        m_executor.dispatcher().flush(m_target);
    }
}

/// Repeats `attempt` for up to 3 s while it ends with an awaited capture, and then fails. Reading the local
/// application's changes can take longer than the write lock may be held, and each attempt reads further.
void QueuedTransaction::awaitingCapture(const std::function<void()>& attempt) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
    for (attempt(); const std::optional<Notice> awaited = m_executor.takeAwaitedCapture(); attempt()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(*awaited);
        }
        m_target.rollback();
    }
}

/// Executes the entry's LCRs, and leaves the target's transaction open.
std::optional<Conflict> QueuedTransaction::reapply(const Decision& decision, Progress& progress) {
    progress = m_progress != m_state.progress.end() ? *m_progress : Progress();
    std::optional<Conflict> conflict;
    std::deque<std::string> bytes;
    replay(decision, Dispatcher::Pass::Retry, [&](const Lcr& lcr, std::uint64_t index, WriteMode mode) {
        if (!conflict) {
            const WriteMode now =
                mode == WriteMode::Copy ? mode : m_executor.writeModeOf(lcr, mode == WriteMode::Merge, progress);
            conflict =
                m_executor.execute(m_target, decision.edits.empty() ? lcr : edited(lcr, index, decision.edits, bytes),
                                   now, decision.consent, progress);
            progress.messages += messagesIn(lcr);
            ChangeExecutor::followUp(lcr, progress);
        }
    });
    return conflict || m_executor.awaitedCapture() ? conflict : m_target.endTransaction();
}

bool QueuedTransaction::retry(const Decision& decision) {
    Progress progress;
    std::optional<Conflict> conflict;
    awaitingCapture([&] {
        conflict = reapply(decision, progress);
        if (!conflict && !m_executor.awaitedCapture()) {
            m_executor.confirm(m_target);
        }
    });

    if (conflict) {
        m_target.rollback();
        if (conflict->notice != m_entry->conflict.notice) {
            m_entry->conflict = std::move(*conflict);
            m_target.begin(m_entry->stream, {});
            m_target.store().saveError(*m_entry);
            m_target.commit();
        }
        return false;
    }
    m_target.store().deleteError(m_entry->number);
    if (m_progress != m_state.progress.end()) {
        m_target.store().saveProgress(progress);
        if (!progress.copy) {
            m_target.endCopy();
        }
    }
    m_target.commit();
    if (m_progress != m_state.progress.end()) {
        *m_progress = progress;
    }
    m_state.errors.erase(m_entry);
    return true;
}

void QueuedTransaction::remove() {
    m_target.begin(m_entry->stream, {});
    m_target.store().deleteError(m_entry->number);
    m_target.commit();
    m_state.errors.erase(m_entry);
}

/// The index of the change that fails, from a trial whose transaction stays open. A unique violation shows only at the
/// transaction's end, and is then blamed on the first insert that meets a row.
std::optional<std::uint64_t> QueuedTransaction::findFailing() {
    std::optional<std::uint64_t> failing;
    std::optional<std::uint64_t> suspect;
    bool suspectMetRow = false;
    Progress trial;
    replay({}, Dispatcher::Pass::Trial, [&](const Lcr& lcr, std::uint64_t index, WriteMode mode) {
        if (const auto* row = std::get_if<RowChange>(&lcr);
            !failing && !suspectMetRow && tableOf(lcr) == m_entry->conflict.table) {
            suspectMetRow =
                row != nullptr && row->operation == Operation::Insert && !m_target.currentRow(*row).values().empty();
            suspect = suspectMetRow ? index : suspect.value_or(index);
        }
        if (!failing && m_executor.execute(m_target, lcr, mode, false, trial)) {
            failing = index;
        }
    });
    // A trial lands no file.
    const bool failsAtEnd =
        !failing && !m_executor.awaitedCapture() && (m_target.endTransaction() || m_entry->conflict.table.empty());
    return failsAtEnd ? suspect : failing;
}

ErrorDetail QueuedTransaction::describe(std::uint64_t from, std::uint64_t count) {
    std::optional<std::uint64_t> failing;
    awaitingCapture([&] { failing = findFailing(); });
    m_target.rollback();

    ErrorDetail detail;
    replay({}, Dispatcher::Pass::Trial, [&](const Lcr& lcr, std::uint64_t index, WriteMode /*mode*/) {
        detail.total += messagesIn(lcr);
        if (messagesIn(lcr) > 0 && ((index >= from && detail.changes.size() < count) || index == failing)) {
            detail.changes.push_back(detailOf(m_target, lcr));
            detail.changes.back().index = index;
            detail.changes.back().fails = index == failing;
        }
    });
    m_target.rollback();
    return detail;
}

} // namespace redoweave
