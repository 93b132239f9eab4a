#include "engine/apply/Group.h"

#include "engine/support/notices/Replication.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t bytesPerRead = 1U << 20U;
/// Large enough to make the sync cheap, small enough to hold the target's write lock only briefly.
constexpr std::uint64_t bytesPerGroup = 4U << 20U;

} // namespace

Group::Group(const Context& context, Progress progress, const std::vector<ErrorEntry>& errors,
             std::optional<Failure> failure)
    : m_context(context), m_progress(std::move(progress)), m_oldErrors(errors), m_failure(std::move(failure)),
      m_position(m_progress.position) {}

Group::Outcome Group::run(const Context& context, Progress& progress, std::vector<ErrorEntry>& errors) {
    std::optional<Failure> failure;
    while (true) {
        Group group(context, progress, errors, failure);
        failure = group.attempt();
        if (failure) {
            context.target.rollback();
            continue;
        }
        if (group.m_outcome.advanced) {
            context.target.saveProgress(group.m_progress);
            context.target.commit();
            progress = group.m_progress;
            errors.insert(errors.end(), group.m_newErrors.begin(), group.m_newErrors.end());
        }
        return group.m_outcome;
    }
}

std::optional<Group::Failure> Group::attempt() {
    while (!m_ended) {
        const std::vector<ChunkPtr> chunks =
            m_context.lane.read(m_progress.stream.id, m_position, m_bytes == 0 ? 1 : bytesPerRead);
        m_ended = chunks.empty();
        for (const ChunkPtr& chunk : chunks) {
            m_context.checkInterrupt();
            if (chunk->header().end() <= m_position) { // A copy for others was passed over whole.
                continue;
            }
            if (m_ended || !admits(chunk->header())) {
                m_ended = true;
                break;
            }
            if (!std::exchange(m_outcome.advanced, true)) {
                m_context.target.begin(m_progress.stream);
            }
            m_bytes += chunk->bytes().size();
            if (chunk->header().copy) {
                takeCopy(*chunk);
            } else if (std::optional<Failure> failure = takeChanges(*chunk)) {
                return failure;
            }
        }
    }
    if (m_position != m_progress.position) { // The lane emptied itself in the middle of a transaction.
        throw Error(notices::interrupted());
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
    return m_bytes < bytesPerGroup && (header.last || header.copy || m_context.lane.head().scn >= header.through);
}

Treatment Group::treatmentOf(const Lcr& lcr) const {
    if (!m_progress.copy) {
        return Treatment::Change;
    }
    const std::vector<std::string>& tables = m_progress.copy->tables;
    const bool awaited = tables.empty() || std::any_of(tables.begin(), tables.end(), [&](const std::string& table) {
                             return sql::sameName(table, tableOf(lcr));
                         });
    return awaited ? Treatment::Lenient : Treatment::Change;
}

std::optional<Group::Failure> Group::takeChanges(const Chunk& chunk) {
    const ChunkHeader& header = chunk.header();
    ChunkReader reader(chunk);
    while (const TransactionHeader* transaction = m_progress.instantiated ? reader.nextTransaction() : nullptr) {
        const Scn scn = transaction->scn;
        if (scn <= m_progress.position.scn) {
            continue;
        }
        const bool failed = m_failure && m_failure->scn == scn;
        while (const Lcr* lcr = reader.next()) {
            if (failed) {
                divert(*lcr, scn, m_failure->conflict, false);
            } else if (std::optional<Conflict> conflict = m_context.target.execute(*lcr, treatmentOf(*lcr))) {
                return Failure{scn, std::move(*conflict)};
            } else {
                m_progress.messages += messagesIn(*lcr);
            }
        }
        if (header.last && failed) {
            endDiversion();
            m_position = m_progress.position = {scn, 0};
            m_progress.run = header.run;
            m_ended = true;
            return std::nullopt;
        }
        if (std::optional<Conflict> conflict = header.last ? m_context.target.endTransaction() : std::nullopt) {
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

/// A copy is committed chunk by chunk, and a row that does not fit goes to the error queue alone.
void Group::takeCopy(const Chunk& chunk) {
    const ChunkHeader& header = chunk.header();
    const auto request = header.copy->requests.find(m_context.apply.name);
    const bool ours =
        m_progress.copy && request != header.copy->requests.end() && request->second == m_progress.copy->id;
    if (!ours || header.copy->emptied) {
        if (ours) { // It was emptied for a wiring that has changed since.
            m_progress.copy->id = randomId();
            m_progress.instantiated = m_progress.instantiated || m_position.part > 0;
        }
        m_position = m_progress.position = {header.through, 0};
        m_progress.run = header.run;
        return;
    }
    const Treatment treatment =
        m_context.apply.instantiate == Instantiate::Replace ? Treatment::Replace : Treatment::Copy;
    ChunkReader reader(chunk);
    reader.nextTransaction();
    while (const Lcr* lcr = reader.next()) {
        if (const std::optional<Conflict> conflict = m_context.target.execute(*lcr, treatment)) {
            divert(*lcr, header.through, *conflict, true);
        } else {
            m_progress.messages += messagesIn(*lcr);
        }
    }
    endDiversion();
    m_outcome.copy = {header.copy->table, (m_outcome.copy ? m_outcome.copy->messages : 0) + header.messages,
                      header.copy->permille / 1000.0};
    m_position = m_progress.position = header.end();
    if (header.last) {
        m_context.target.endCopy();
        m_progress.copy.reset();
        m_progress.instantiated = true;
        m_progress.run = header.run;
        m_progress.time = header.time;
        m_ended = true;
    }
}

/// A copy has one entry for each table. A transaction has one in all.
void Group::divert(const Lcr& lcr, Scn scn, const Conflict& conflict, bool copy) {
    if (m_diversion && m_divertedTable != conflict.table) {
        endDiversion();
    }
    if (!m_diversion) {
        const auto matches = [&](const ErrorEntry& entry) {
            return entry.stream.id == m_progress.stream.id && entry.scn == scn &&
                   entry.conflict.table == conflict.table;
        };
        const auto old = std::find_if(m_oldErrors.begin(), m_oldErrors.end(), matches);
        const auto added = std::find_if(m_newErrors.begin(), m_newErrors.end(), matches);
        std::uint64_t number = added != m_newErrors.end() ? added->number : 0;
        number = copy && old != m_oldErrors.end() ? old->number : number;
        if (number == 0) {
            ErrorEntry& entry = m_newErrors.emplace_back(ErrorEntry{0, m_progress.stream, scn, conflict});
            number = entry.number = m_context.target.saveError(entry);
        }
        m_divertedTable = conflict.table;
        m_diversion.emplace(ChunkWriter::Start{m_progress.stream.id, scn - 1},
                            [this, number](const ChunkPtr& chunk) { m_context.target.addErrorChunk(number, *chunk); });
        if (copy) {
            m_diversion->beginCopy({.time = m_progress.time}, {});
        } else {
            m_diversion->begin({.time = m_progress.time});
        }
    }
    std::visit([&](const auto& change) { m_diversion->add(change); }, lcr);
}

void Group::endDiversion() {
    if (m_diversion) {
        m_diversion->end();
        m_diversion->flush();
        m_diversion.reset();
    }
}

} // namespace redoweave
