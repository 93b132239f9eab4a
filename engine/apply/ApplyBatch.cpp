#include "engine/apply/ApplyBatch.h"

#include "engine/apply/Refills.h"
#include "engine/base/notices/Replication.h"
#include "engine/model/ChunkReader.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t bytesPerRead = 1U << 20U;
/// Large enough to make the sync cheap. A batch ends sooner if other writers may be waiting for the target.
constexpr std::uint64_t bytesPerBatch = 4U << 20U;
/// If the node has no capture, a batch goes on for this long, so that a page which changes often is written once.
constexpr Duration longestBatch = std::chrono::milliseconds(300);

} // namespace

ApplyBatch::ApplyBatch(const Context& context, const ApplyState& state, Progress progress,
                       std::optional<Failure> failure)
    : m_context(context), m_state(state), m_progress(std::move(progress)), m_failure(std::move(failure)),
      m_position(m_progress.position) {}

ApplyBatch::Outcome ApplyBatch::run(const Context& context, ApplyState& state, std::size_t index) {
    std::optional<Failure> failure;
    for (bool inSets = true;;) {
        ApplyBatch batch(context, state, state.progress[index], failure);
        batch.m_inSets = inSets;
        failure = batch.attempt();
        const bool whole = !batch.m_abandoned && batch.m_position == batch.m_progress.position;
        if (batch.m_target != nullptr && !failure && whole && !batch.isVoid()) {
            context.executor.confirm(*batch.m_target);
            std::ignore = batch.isVoid() || batch.m_target->writeSets();
        }
        if (std::optional<Notice> awaited = context.executor.takeAwaitedCapture()) {
            context.target().rollback();
            return {.awaited = std::move(awaited)};
        }
        if (batch.setRefused()) {
            context.target().rollback();
            context.executor.changedSinceCopy().forget();
            failure.reset();
            inSets = false;
            continue;
        }
        if (failure) {
            context.target().rollback();
            continue;
        }
        if (!whole) { // The batch ended inside a transaction.
            context.target().rollback();
            return {.trouble = batch.m_outcome.trouble};
        }
        if (batch.m_outcome.advanced) {
            if (batch.m_target == nullptr) {
                context.target().begin(batch.m_progress.stream, {});
            }
            for (const Progress& progress : batch.m_covered) {
                context.target().store().saveProgress(progress);
            }
            context.target().store().saveProgress(batch.m_progress);
            context.target().commit();
            state.progress[index] = batch.m_progress;
            state.progress.insert(state.progress.end(), batch.m_covered.begin(), batch.m_covered.end());
            if (batch.m_keptErrors) {
                state.errors = std::move(*batch.m_keptErrors);
            }
            state.errors.insert(state.errors.end(), batch.m_newErrors.begin(), batch.m_newErrors.end());
        }
        return batch.m_outcome;
    }
}

std::optional<ApplyBatch::Failure> ApplyBatch::attempt() {
    while (!m_ended) {
        const std::vector<ChunkPtr> chunks =
            m_context.lane.read(m_progress.stream.id, m_position, m_bytes == 0 ? 1 : bytesPerRead);
        m_ended = chunks.empty();
        for (ChunkPtr chunk : chunks) {
            m_context.checkInterrupt();
            // A copy for others was passed over whole.
            if (chunk->header().end() <= m_position) {
                continue;
            }
            if (m_ended || isVoid() || !admits(chunk->header())) {
                m_ended = true;
                break;
            }
            m_bytes += chunk->bytes().size();
            if (passesOver(chunk->header())) {
                m_outcome.advanced = true;
                continue;
            }
            try {
                chunk = m_context.executor.filtered(chunk);
            } catch (const Error& error) {
                m_outcome.trouble = error.notice();
                return std::nullopt;
            }
            m_outcome.advanced = true;
            if (chunk->header().copy) {
                takeCopy(*chunk);
            } else if (std::optional<Failure> failure = takeChanges(*chunk)) {
                return failure;
            }
        }
    }
    return std::nullopt;
}

bool ApplyBatch::admits(const ChunkHeader& header) {
    const RunId expected = header.start.scn == m_position.scn ? header.previousRun : header.run;
    if (m_progress.run != 0 && m_progress.run != expected) {
        m_outcome.otherHistory = true;
        return false;
    }
    if (m_position != m_progress.position) {
        return true;
    }
    // A transaction is begun only when its last chunk is here, so that the target is never locked for a wait.
    const bool room = m_bytes < bytesPerBatch || (m_context.mayRunLong && Steady::now() - m_began < longestBatch);
    const bool inPieces =
        header.copy && !(isOurs(header) && refills::isDue(m_progress, m_context.executor.apply().spec.instantiate));
    return room && (header.last || inPieces || m_context.lane.head().scn >= header.through);
}

/// Whether a chunk of a copy answers this apply's current request.
bool ApplyBatch::isOurs(const ChunkHeader& header) const {
    const auto request = header.copy->requests.find(m_context.executor.apply().spec.name);
    return m_progress.copy && request != header.copy->requests.end() && request->second == m_progress.copy->id;
}

/// Skips a copy that is not the one requested, and the changes that the first copy will hold. If a stream of users'
/// messages has restarted with used SCNs, skips those that are no newer than the last one applied.
bool ApplyBatch::passesOver(const ChunkHeader& header) {
    if (header.copy) {
        const bool ours = isOurs(header);
        if (ours && !header.copy->emptied) {
            return false;
        }
        // A propagation emptied the requested copy under routes that have changed since, so ask again.
        if (ours) {
            askForCopy(m_progress, m_progress.copy->tables);
        }
    } else if (m_progress.instantiated || (m_progress.stream.messages && header.time > m_progress.time)) {
        m_progress.instantiated = true;
        return false;
    }
    m_position = m_progress.position = {header.through, 0};
    m_progress.run = header.run;
    return true;
}

/// The write lock is given up only between two of the origin's transactions, or two chunks of a copy.
bool ApplyBatch::mustYield() const {
    return m_position == m_progress.position && m_target->keepsOthersWaiting();
}

/// Begins one of the origin's transactions. Returns false, and ends the batch, if it cannot join those before it.
bool ApplyBatch::enter(const ChunkHeader& header, const TransactionHeader& transaction) {
    const TransactionHeader provenance = m_context.executor.provenanceOf(transaction);
    if (m_target == nullptr) {
        m_target = &m_context.target();
        m_provenance = provenance;
        m_context.executor.prepare(transaction);
        m_target->begin(m_progress.stream, provenance, m_inSets);
    } else if (mustYield() || std::tie(provenance.tag, provenance.path, provenance.copied) !=
                                  std::tie(m_provenance.tag, m_provenance.path, m_provenance.copied)) {
        m_ended = true;
        return false;
    }
    ConflictContext context = m_context.executor.conflictContextOf(m_progress.stream.id, transaction, m_state);
    context.beginsFullCopy = header.copy && header.start.part == 0 && m_progress.copy->tables.empty();
    m_context.executor.dispatcher().begin(header, transaction, Dispatcher::Pass::First);
    m_target->beginTransaction(std::move(context));
    return true;
}

void ApplyBatch::stopAt(Scn scn, const ChunkHeader& header) {
    m_position = m_progress.position = {scn, 0};
    m_progress.run = scn > header.start.scn ? header.run : m_progress.run;
    m_ended = true;
}

std::optional<Conflict> ApplyBatch::execute(const Lcr& lcr, const TransactionHeader& transaction) {
    std::optional<Conflict> conflict = m_context.executor.execute(
        *m_target, lcr, m_context.executor.writeModeOf(lcr, transaction.copied, m_progress), false, m_progress);
    m_progress.messages += messagesIn(lcr);
    ChangeExecutor::followUp(lcr, m_progress);
    if (const auto* change = std::get_if<SchemaChange>(&lcr);
        change != nullptr && change->before && change->after && !change->restamped) {
        const auto isQueued = [&](const ErrorEntry& entry) { return entry.stream.id == m_progress.stream.id; };
        if (std::ranges::any_of(m_state.errors, isQueued)) {
            m_progress.alterations.emplace_back(transaction.scn, *change);
        } else {
            m_progress.alterations.clear();
        }
    }
    return conflict;
}

std::optional<ApplyBatch::Failure> ApplyBatch::takeChanges(const Chunk& chunk) {
    const ChunkHeader& header = chunk.header();
    ChunkReader reader(chunk);
    while (const TransactionHeader* transaction = reader.nextTransaction()) {
        const Scn scn = transaction->scn;
        if (scn <= m_progress.position.scn) {
            continue;
        }
        if (!enter(header, *transaction)) {
            stopAt(scn - 1, header);
            return std::nullopt;
        }
        const bool failed = m_failure && m_failure->scn == scn;
        while (const Lcr* lcr = reader.next()) {
            if (failed) {
                queueAsError(*lcr, *transaction, m_failure->conflict, false);
            } else if (std::optional<Conflict> conflict = execute(*lcr, *transaction)) {
                return Failure{scn, std::move(*conflict)};
            } else if (m_context.executor.awaitedCapture()) {
                return std::nullopt;
            }
        }
        m_context.executor.dispatcher().flush(*m_target);
        if (setRefused()) {
            return std::nullopt;
        }
        if (header.last && failed) {
            endErrorEntry();
            stopAt(scn, header);
            return std::nullopt;
        }
        if (std::optional<Conflict> conflict = header.last ? m_target->endTransaction() : std::nullopt) {
            return Failure{scn, std::move(*conflict)};
        }
        m_progress.time = transaction->time;
    }
    m_position = header.end();
    if (header.last) {
        m_progress.position = m_position;
        m_progress.run = header.run;
    }
    return std::nullopt;
}

std::optional<Conflict> ApplyBatch::executeCopied(const Lcr& lcr, WriteMode mode) {
    const auto* schema = std::get_if<SchemaChange>(&lcr);
    if (m_refills && schema != nullptr && schema->after->type == ObjectType::Table &&
        !m_context.executor.origin().cyclic) {
        try {
            if (std::optional<Conflict> conflict =
                    refills::begin(*schema, mode, *m_target, m_progress, m_keptErrors.value())) {
                return conflict;
            }
        } catch (const Error& error) {
            if (error.notice().nature() != Nature::Lasting) {
                throw;
            }
            m_outcome.trouble = error.notice();
            m_abandoned = m_ended = true;
            return std::nullopt;
        }
    }
    std::optional<Conflict> conflict = m_target->execute(lcr, mode);
    if (conflict && !m_progress.instantiated && m_context.executor.mayReplaceRows() &&
        (notices::rowDiffers.matches(conflict->notice) || notices::rowDuplicate.matches(conflict->notice))) {
        conflict->notice = notices::rowSeeded(conflict->table, conflict->notice.arguments.at(1));
    }
    return conflict;
}

/// A copy is committed chunk by chunk unless it refills a table, and a row that does not fit goes to the error queue
/// alone.
void ApplyBatch::takeCopy(const Chunk& chunk) {
    const ChunkHeader& header = chunk.header();
    ChunkReader reader(chunk);
    const TransactionHeader* transaction = reader.nextTransaction();
    ByteReader::failIf(transaction == nullptr);
    LocalChanges* local = m_context.executor.origin().cyclic ? &m_context.executor.changedSinceCopy() : nullptr;
    if (local != nullptr && header.start.part == 0) {
        local->forget();
    }
    if (local != nullptr && !m_knowsLocalChanges) {
        local->readAhead(transaction->applied);
    }
    if (!enter(header, *transaction)) {
        return;
    }
    if (local != nullptr && !std::exchange(m_knowsLocalChanges, true) && !local->catchUp(transaction->applied)) {
        return;
    }

    if (header.start.part == 0) {
        m_refills = refills::isDue(m_progress, m_context.executor.apply().spec.instantiate);
        m_outcome.remarks = refills::removeUndelivered(*m_target, m_progress, m_keptErrors.emplace(m_state.errors));
    }

    Dispatcher& dispatcher = m_context.executor.dispatcher();
    const WriteMode mode =
        m_context.executor.apply().spec.instantiate == Instantiate::Replace ? WriteMode::Replace : WriteMode::Copy;
    while (const Lcr* lcr = reader.next()) {
        if (const auto* row = std::get_if<RowChange>(lcr);
            row != nullptr && local != nullptr && local->takeChanged(*row->table, row->after)) {
            continue;
        }
        if (const auto* schema = std::get_if<SchemaChange>(lcr)) {
            refills::follow(*schema, m_progress);
            if (schema->before) { // In a copy, only a restamp has `before`.
                continue;
            }
        }
        const auto execute = [&] { return executeCopied(*lcr, mode); };
        if (const std::optional<Conflict> conflict = dispatcher.dispatch(*m_target, *lcr, execute)) {
            queueAsError(*lcr, *transaction, *conflict, true);
        } else {
            const auto* row = std::get_if<RowChange>(lcr);
            const auto* made = std::get_if<SchemaChange>(lcr);
            m_outcome.copiedRows += row != nullptr && row->operation == Operation::Insert ? messagesIn(*lcr) : 0;
            m_outcome.copiedTables +=
                made != nullptr && made->after && made->after->type == ObjectType::Table ? 1U : 0U;
            m_progress.messages += messagesIn(*lcr);
        }
        if (m_abandoned || isVoid()) {
            return;
        }
    }
    dispatcher.flush(*m_target);
    endErrorEntry();
    m_outcome.copy = {header.copy->table, (m_outcome.copy ? m_outcome.copy->messages : 0) + header.messages,
                      header.copy->permille / 1000.0};
    m_outcome.beginsCopy = m_outcome.beginsCopy || header.start.part == 0;
    m_outcome.endsCopy = header.last;
    m_position = header.end();
    m_progress.position = header.last || !m_refills ? m_position : m_progress.position;
    if (header.last) {
        endCopy(header, *transaction);
    }
}

void ApplyBatch::endCopy(const ChunkHeader& header, const TransactionHeader& transaction) {
    m_target->endCopy();
    m_context.executor.changedSinceCopy().forget();
    const std::vector<std::string> tables = std::exchange(m_progress.copy, std::nullopt)->tables;
    std::erase_if(m_progress.lacking,
                  [&](const std::string& lacking) { return tables.empty() || sql::isAmong(lacking, tables); });
    refills::end(tables, m_progress);
    m_covered = tables.empty() ? m_context.coveredBy(transaction) : std::vector<Progress>();
    m_progress.instantiated = true;
    m_progress.run = header.run;
    m_progress.time = header.time;
    refillStaleTables(*m_target, m_progress);
    m_ended = true;
}

/// Writes an LCR to the error queue. A copy gets one entry for each table, and a transaction one in all.
void ApplyBatch::queueAsError(const Lcr& lcr, const TransactionHeader& transaction, const Conflict& conflict,
                              bool copy) {
    if (!m_target->awaitSets()) {
        return;
    }
    if (m_errorWriter && m_errorTable != conflict.table) {
        endErrorEntry();
    }
    if (!m_errorWriter) {
        const auto matches = [&](const ErrorEntry& entry) {
            return entry.stream.id == m_progress.stream.id && entry.scn == transaction.scn &&
                   entry.conflict.table == conflict.table;
        };
        const ErrorEntry* old = copy ? firstWhere(m_state.errors, matches) : nullptr;
        const ErrorEntry* known = old != nullptr ? old : firstWhere(m_newErrors, matches);
        std::uint64_t number = known != nullptr ? known->number : 0;
        if (number == 0) {
            ErrorEntry& entry = m_newErrors.emplace_back(ErrorEntry{0, m_progress.stream, transaction.scn, conflict});
            number = entry.number = m_target->store().saveError(entry);
        }
        m_errorTable = conflict.table;
        m_errorWriter.emplace(ChunkWriter::Start{m_progress.stream.id, transaction.scn - 1},
                              [this, number](const ChunkPtr& chunk) {
                                  if (m_target->awaitSets()) {
                                      m_target->store().addErrorChunk(number, *chunk);
                                  }
                              });
        if (copy) {
            m_errorWriter->beginCopy(transaction, {});
        } else {
            m_errorWriter->begin(transaction);
        }
    }
    m_errorWriter->addAny(lcr);
}

void ApplyBatch::endErrorEntry() {
    if (m_errorWriter) {
        m_errorWriter->end();
        m_errorWriter->flush();
        m_errorWriter.reset();
    }
}

} // namespace redoweave
