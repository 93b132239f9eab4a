#include "engine/apply/Group.h"

#include "engine/apply/Refills.h"
#include "engine/model/ChunkReader.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Postgres.h"
#include "engine/support/notices/Replication.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t bytesPerRead = 1U << 20U;
/// Large enough to make the sync cheap. A group ends sooner if other writers may be waiting for the target.
constexpr std::uint64_t bytesPerGroup = 4U << 20U;
/// Where the node has no capture, a group goes on, so that a page which changes often is written once.
constexpr Duration longestGroup = std::chrono::milliseconds(300);

} // namespace

Group::Group(const Context& context, const Ledger& ledger, Progress progress, std::optional<Failure> failure)
    : m_context(context), m_ledger(ledger), m_progress(std::move(progress)), m_failure(std::move(failure)),
      m_position(m_progress.position) {}

Group::Outcome Group::run(const Context& context, Ledger& ledger, std::size_t index) {
    try {
        return run(context, ledger, index, true);
    } catch (const Error& error) {
        if (!notices::setRefused.matches(error.notice())) {
            throw;
        }
    }
    context.target().rollback();
    context.intake.changedSinceCopy().forget();
    return run(context, ledger, index, false);
}

Group::Outcome Group::run(const Context& context, Ledger& ledger, std::size_t index, bool inSets) {
    std::optional<Failure> failure;
    while (true) {
        Group group(context, ledger, ledger.progress[index], failure);
        group.m_inSets = inSets;
        failure = group.attempt();
        if (failure) {
            context.target().rollback();
            continue;
        }
        if (group.m_abandoned ||
            group.m_position != group.m_progress.position) { // It ended in the middle of a transaction.
            context.target().rollback();
            return {.trouble = group.m_outcome.trouble};
        }
        if (group.m_outcome.advanced) {
            if (group.m_target == nullptr) {
                context.target().begin(group.m_progress.stream, {});
            } else {
                context.intake.confirm(*group.m_target);
            }
            for (const Progress& progress : group.m_brought) {
                context.target().saveProgress(progress);
            }
            context.target().saveProgress(group.m_progress);
            context.target().commit();
            ledger.progress[index] = group.m_progress;
            ledger.progress.insert(ledger.progress.end(), group.m_brought.begin(), group.m_brought.end());
            ledger.errors.insert(ledger.errors.end(), group.m_newErrors.begin(), group.m_newErrors.end());
        }
        return group.m_outcome;
    }
}

std::optional<Group::Failure> Group::attempt() {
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
            if (m_ended || !admits(chunk->header())) {
                m_ended = true;
                break;
            }
            m_bytes += chunk->bytes().size();
            if (passesOver(chunk->header())) {
                m_outcome.advanced = true;
                continue;
            }
            try {
                chunk = m_context.intake.filtered(chunk);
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

bool Group::admits(const ChunkHeader& header) {
    const RunId expected = header.start.scn == m_position.scn ? header.previousRun : header.run;
    if (m_progress.run != 0 && m_progress.run != expected) {
        m_outcome.otherHistory = true;
        return false;
    }
    if (m_position != m_progress.position) {
        return true;
    }
    // A transaction is begun only when its last chunk is here, so that the target is never locked for a wait.
    const bool room =
        m_bytes < bytesPerGroup || (m_context.unhurried && std::chrono::steady_clock::now() - m_began < longestGroup);
    const bool inPieces = header.copy && !(isOurs(header) && refills::isDue(m_progress));
    return room && (header.last || inPieces || m_context.lane.head().scn >= header.through);
}

/// Whether a chunk of a copy answers the request that stands.
bool Group::isOurs(const ChunkHeader& header) const {
    const auto request = header.copy->requests.find(m_context.intake.apply().spec.name);
    return m_progress.copy && request != header.copy->requests.end() && request->second == m_progress.copy->id;
}

/// Moves over a copy that is not the one asked for, and over the changes that the first copy will hold. Where users'
/// messages have begun again with used SCNs, it moves over those that are no newer than the last one applied.
bool Group::passesOver(const ChunkHeader& header) {
    if (header.copy) {
        const bool ours = isOurs(header);
        if (ours && !header.copy->emptied) {
            return false;
        }
        // It was emptied for a wiring that has changed since.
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
bool Group::mustYield() const {
    return m_position == m_progress.position && m_target->keepsOthersWaiting();
}

/// Returns false, and ends the group, where the transaction cannot join those before it.
bool Group::enter(const ChunkHeader& header, const TransactionHeader& transaction) {
    const TransactionHeader provenance = m_context.intake.provenanceOf(transaction);
    if (m_target == nullptr) {
        m_target = &m_context.target();
        m_provenance = provenance;
        m_context.intake.prepare(transaction);
        m_target->begin(m_progress.stream, provenance);
        if (m_inSets) {
            m_target->allowSets();
        }
    } else if (mustYield() || std::tie(provenance.tag, provenance.path, provenance.copied) !=
                                  std::tie(m_provenance.tag, m_provenance.path, m_provenance.copied)) {
        m_ended = true;
        return false;
    }
    Terms terms = m_context.intake.termsOf(m_progress.stream.id, transaction, m_ledger);
    terms.beginsFullCopy = header.copy && header.start.part == 0 && m_progress.copy->tables.empty();
    m_context.intake.dispatcher().begin(header, transaction, Dispatcher::Pass::First);
    m_target->beginTransaction(std::move(terms));
    return true;
}

void Group::stopAt(Scn scn, const ChunkHeader& header) {
    m_position = m_progress.position = {scn, 0};
    m_progress.run = scn > header.start.scn ? header.run : m_progress.run;
    m_ended = true;
}

std::optional<Conflict> Group::execute(const Lcr& lcr, const TransactionHeader& transaction) {
    std::optional<Conflict> conflict = m_context.intake.execute(
        *m_target, lcr, m_context.intake.treatmentOf(lcr, transaction.copied, m_progress), false, m_progress);
    m_progress.messages += messagesIn(lcr);
    Intake::followUp(lcr, m_progress);
    if (const auto* change = std::get_if<SchemaChange>(&lcr);
        change != nullptr && change->before && change->after && !change->restamped) {
        const auto isQueued = [&](const ErrorEntry& entry) { return entry.stream.id == m_progress.stream.id; };
        if (std::any_of(m_ledger.errors.begin(), m_ledger.errors.end(), isQueued)) {
            m_progress.alterations.emplace_back(transaction.scn, *change);
        } else {
            m_progress.alterations.clear();
        }
    }
    return conflict;
}

std::optional<Group::Failure> Group::takeChanges(const Chunk& chunk) {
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
                divert(*lcr, *transaction, m_failure->conflict, false);
            } else if (std::optional<Conflict> conflict = execute(*lcr, *transaction)) {
                return Failure{scn, std::move(*conflict)};
            }
        }
        m_context.intake.dispatcher().flush(*m_target);
        if (header.last && failed) {
            endDiversion();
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

std::optional<Conflict> Group::executeCopied(const Lcr& lcr, Treatment treatment) {
    const auto* schema = std::get_if<SchemaChange>(&lcr);
    if (m_refills && schema != nullptr && schema->after->type == ObjectType::Table &&
        !m_context.intake.origin().cyclic) {
        try {
            if (std::optional<Conflict> conflict = refills::begin(*schema, *m_target, m_progress)) {
                return conflict;
            }
        } catch (const Error& error) {
            if (error.notice().nature() != Nature::Lasting || notices::setRefused.matches(error.notice())) {
                throw;
            }
            m_outcome.trouble = error.notice();
            m_abandoned = m_ended = true;
            return std::nullopt;
        }
    }
    return m_target->execute(lcr, treatment);
}

/// A copy is committed chunk by chunk unless it refills a table, and a row that does not fit goes to the error queue
/// alone.
void Group::takeCopy(const Chunk& chunk) {
    const ChunkHeader& header = chunk.header();
    ChunkReader reader(chunk);
    const TransactionHeader* transaction = reader.nextTransaction();
    if (transaction == nullptr) {
        ByteReader::fail();
    }
    LocalChanges* local = m_context.intake.origin().cyclic ? &m_context.intake.changedSinceCopy() : nullptr;
    if (local != nullptr && header.start.part == 0) {
        local->forget();
    }
    if (local != nullptr && !m_knowsLocalChanges) {
        local->readAhead(transaction->applied);
    }
    if (!enter(header, *transaction)) {
        return;
    }
    if (local != nullptr && !std::exchange(m_knowsLocalChanges, true)) {
        local->catchUp(transaction->applied);
    }

    if (header.start.part == 0) {
        m_refills = refills::isDue(m_progress);
        m_outcome.remarks = refills::removeUndelivered(*m_target, m_progress);
    }

    Dispatcher& dispatcher = m_context.intake.dispatcher();
    const Treatment treatment =
        m_context.intake.apply().spec.instantiate == Instantiate::Replace ? Treatment::Replace : Treatment::Copy;
    while (const Lcr* lcr = reader.next()) {
        if (const auto* row = std::get_if<RowChange>(lcr);
            row != nullptr && local != nullptr && local->takeChanged(*row->table, row->after)) {
            continue;
        }
        if (const auto* schema = std::get_if<SchemaChange>(lcr)) {
            refills::follow(*schema, m_progress);
            if (schema->before) { // Nothing but a restamp has one here.
                continue;
            }
        }
        const auto execute = [&] { return executeCopied(*lcr, treatment); };
        if (const std::optional<Conflict> conflict = dispatcher.dispatch(*m_target, *lcr, execute)) {
            divert(*lcr, *transaction, *conflict, true);
        } else {
            m_progress.messages += messagesIn(*lcr);
        }
        if (m_abandoned) {
            return;
        }
    }
    dispatcher.flush(*m_target);
    endDiversion();
    m_outcome.copy = {header.copy->table, (m_outcome.copy ? m_outcome.copy->messages : 0) + header.messages,
                      header.copy->permille / 1000.0};
    m_position = header.end();
    m_progress.position = header.last || !m_refills ? m_position : m_progress.position;
    if (header.last) {
        endCopy(header, *transaction);
    }
}

void Group::endCopy(const ChunkHeader& header, const TransactionHeader& transaction) {
    m_target->endCopy();
    m_context.intake.changedSinceCopy().forget();
    const std::vector<std::string> tables = std::exchange(m_progress.copy, std::nullopt)->tables;
    std::erase_if(m_progress.lacking, [&](const std::string& lacking) {
        return tables.empty() || std::any_of(tables.begin(), tables.end(),
                                             [&](const std::string& table) { return sql::sameName(table, lacking); });
    });
    refills::end(tables, m_progress);
    m_brought = tables.empty() ? m_context.broughtBy(transaction) : std::vector<Progress>();
    m_progress.instantiated = true;
    m_progress.run = header.run;
    m_progress.time = header.time;
    m_ended = true;
}

/// A copy has one entry for each table. A transaction has one in all.
void Group::divert(const Lcr& lcr, const TransactionHeader& transaction, const Conflict& conflict, bool copy) {
    if (m_diversion && m_divertedTable != conflict.table) {
        endDiversion();
    }
    if (!m_diversion) {
        const auto matches = [&](const ErrorEntry& entry) {
            return entry.stream.id == m_progress.stream.id && entry.scn == transaction.scn &&
                   entry.conflict.table == conflict.table;
        };
        const auto old = std::find_if(m_ledger.errors.begin(), m_ledger.errors.end(), matches);
        const auto added = std::find_if(m_newErrors.begin(), m_newErrors.end(), matches);
        std::uint64_t number = added != m_newErrors.end() ? added->number : 0;
        number = copy && old != m_ledger.errors.end() ? old->number : number;
        if (number == 0) {
            ErrorEntry& entry = m_newErrors.emplace_back(ErrorEntry{0, m_progress.stream, transaction.scn, conflict});
            number = entry.number = m_target->saveError(entry);
        }
        m_divertedTable = conflict.table;
        m_diversion.emplace(ChunkWriter::Start{m_progress.stream.id, transaction.scn - 1},
                            [this, number](const ChunkPtr& chunk) { m_target->addErrorChunk(number, *chunk); });
        if (copy) {
            m_diversion->beginCopy(transaction, {});
        } else {
            m_diversion->begin(transaction);
        }
    }
    m_diversion->addAny(lcr);
}

void Group::endDiversion() {
    if (m_diversion) {
        m_diversion->end();
        m_diversion->flush();
        m_diversion.reset();
    }
}

} // namespace redoweave
