#include "engine/apply/ErrorQueue.h"

#include "engine/messages/MessageLines.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ValueText.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Networks.h"

#include <algorithm>
#include <deque>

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
        const auto column =
            static_cast<std::size_t>(std::find(columns.begin(), columns.end(), edit.value.column) - columns.begin());
        const std::optional<Value> value = valueOf(edit.value, bytes.emplace_back());
        if (change == nullptr || !value || column >= (edit.old ? change->before : change->after).size()) {
            throw Error(notices::editWrong(edit.value.column, edit.value.text));
        }
        (edit.old ? change->before : change->after)[column] = *value;
    }
    return lcr;
}

ChangeDetail detailOf(Target& target, const Lcr& lcr) {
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

} // namespace

QueuedTransaction::QueuedTransaction(Target& target, Ledger& ledger, Intake& intake, std::uint64_t number)
    : m_target(target), m_ledger(ledger), m_intake(intake),
      m_entry(std::find_if(ledger.errors.begin(), ledger.errors.end(),
                           [&](const ErrorEntry& entry) { return entry.number == number; })),
      m_progress(std::find_if(ledger.progress.begin(), ledger.progress.end(),
                              [&](const Progress& progress) { return progress.stream.id == m_entry->stream.id; })) {}

bool QueuedTransaction::isCopy() {
    const ChunkPtr first = m_target.errorChunk(m_entry->number, 0);
    return first && first->header().copy;
}

std::vector<SchemaChange> QueuedTransaction::laterAlterations() const {
    std::vector<SchemaChange> later;
    for (std::size_t i = 0; m_progress != m_ledger.progress.end() && i < m_progress->alterations.size(); ++i) {
        if (const auto& [scn, alteration] = m_progress->alterations[i]; scn > m_entry->scn) {
            later.push_back(alteration);
        }
    }
    return later;
}

/// Begins a transaction of the target.
void QueuedTransaction::replay(const Decision& decision, Dispatcher::Pass pass, const Visit& visit) {
    std::uint64_t index = 0;
    ChunkPtr chunk = m_target.errorChunk(m_entry->number, 0);
    if (!chunk) {
        m_target.begin(m_entry->stream, {});
    }
    for (std::uint64_t part = 0; chunk; chunk = m_target.errorChunk(m_entry->number, ++part)) {
        ChunkReader reader(*chunk);
        const TransactionHeader* transaction = reader.nextTransaction();
        if (transaction == nullptr) {
            ByteReader::fail();
        }
        if (part == 0) {
            m_intake.prepare(*transaction);
            m_target.begin(m_entry->stream, m_intake.provenanceOf(*transaction));
            Terms terms = m_intake.termsOf(m_entry->stream.id, *transaction, m_ledger);
            terms.complete = terms.complete || decision.method;
            terms.fallback = decision.method;
            terms.consent = decision.consent;
            m_target.beginTransaction(std::move(terms));
            m_intake.carryOver(laterAlterations());
        }
        m_intake.dispatcher().begin(chunk->header(), *transaction, pass);
        while (const Lcr* lcr = reader.next()) {
            visit(*lcr, index,
                  chunk->header().copy ? Treatment::Copy : m_intake.treatmentOf(*lcr, transaction->copied, {}));
            index += std::holds_alternative<Message>(*lcr) ? messagesIn(*lcr) : 1;
        }
        m_intake.dispatcher().flush(m_target);
    }
}

/// Reading what this node's application has done can take longer than the write lock may be held. Each attempt gets
/// further with that.
template <typename Attempt>
auto QueuedTransaction::patiently(const Attempt& attempt) {
    constexpr auto patience = std::chrono::seconds(3);
    for (const auto deadline = std::chrono::steady_clock::now() + patience;;) {
        try {
            return attempt();
        } catch (const Error& error) {
            if (!notices::awaitsCapture.matches(error.notice()) || std::chrono::steady_clock::now() > deadline) {
                throw;
            }
        }
        m_target.rollback();
    }
}

bool QueuedTransaction::retry(const Decision& decision) {
    return patiently([&] { return retryOnce(decision); });
}

ErrorDetail QueuedTransaction::describe(std::uint64_t from, std::uint64_t count) {
    return patiently([&] { return describeOnce(from, count); });
}

bool QueuedTransaction::retryOnce(const Decision& decision) {
    Progress progress = m_progress != m_ledger.progress.end() ? *m_progress : Progress();
    std::optional<Conflict> conflict;
    std::deque<std::string> bytes;
    replay(decision, Dispatcher::Pass::Retry, [&](const Lcr& lcr, std::uint64_t index, Treatment treatment) {
        if (!conflict) {
            const Treatment now = treatment == Treatment::Copy
                                      ? treatment
                                      : m_intake.treatmentOf(lcr, treatment == Treatment::Merge, progress);
            conflict =
                m_intake.execute(m_target, decision.edits.empty() ? lcr : edited(lcr, index, decision.edits, bytes),
                                 now, decision.consent, progress);
            progress.messages += messagesIn(lcr);
            Intake::followUp(lcr, progress);
        }
    });
    conflict = conflict ? conflict : m_target.endTransaction();

    if (conflict) {
        m_target.rollback();
        if (conflict->notice != m_entry->conflict.notice) {
            m_entry->conflict = std::move(*conflict);
            m_target.begin(m_entry->stream, {});
            m_target.saveError(*m_entry);
            m_target.commit();
        }
        return false;
    }
    m_intake.confirm(m_target);
    m_target.deleteError(m_entry->number);
    if (m_progress != m_ledger.progress.end()) {
        m_target.saveProgress(progress);
        if (!progress.copy) {
            m_target.endCopy();
        }
    }
    m_target.commit();
    if (m_progress != m_ledger.progress.end()) {
        *m_progress = progress;
    }
    m_ledger.errors.erase(m_entry);
    return true;
}

void QueuedTransaction::remove() {
    m_target.begin(m_entry->stream, {});
    m_target.deleteError(m_entry->number);
    m_target.commit();
    m_ledger.errors.erase(m_entry);
}

ErrorDetail QueuedTransaction::describeOnce(std::uint64_t from, std::uint64_t count) {
    // First which one fails. A unique value is contested only at the end, so for that the first insert to meet a row is
    // taken.
    std::optional<std::uint64_t> failing;
    std::optional<std::uint64_t> suspect;
    bool suspectMetRow = false;
    Progress trial;
    replay({}, Dispatcher::Pass::Trial, [&](const Lcr& lcr, std::uint64_t index, Treatment treatment) {
        if (const auto* row = std::get_if<RowChange>(&lcr);
            !failing && !suspectMetRow && tableOf(lcr) == m_entry->conflict.table) {
            suspectMetRow =
                row != nullptr && row->operation == Operation::Insert && !m_target.currentRow(*row).values().empty();
            suspect = suspectMetRow ? index : suspect.value_or(index);
        }
        if (!failing && m_intake.execute(m_target, lcr, treatment, false, trial)) {
            failing = index;
        }
    });
    // A trial lands no file.
    if (!failing && (m_target.endTransaction() || m_entry->conflict.table.empty())) {
        failing = suspect;
    }
    m_target.rollback();

    ErrorDetail detail;
    replay({}, Dispatcher::Pass::Trial, [&](const Lcr& lcr, std::uint64_t index, Treatment /*treatment*/) {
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
