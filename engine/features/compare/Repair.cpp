#include "engine/features/compare/Repair.h"

#include "engine/base/notices/Storage.h"
#include "engine/model/LcrCodec.h"

#include <utility>

namespace redoweave::comparing {
namespace {

/// Each refused change costs a rollback and a new attempt.
constexpr std::size_t mostRefusals = 50;

} // namespace

/// A missing table is made as a copy makes it, so that it gets the same types.
Repair::Repair(const Context& context, std::size_t tableIndex)
    : m_context(context), m_index(tableIndex), m_table(context.differences.tablePlans()[tableIndex].table),
      m_treatment(m_table.absent ? WriteMode::Copy : WriteMode::Change) {}

Repair::Outcome Repair::run(const Context& context, std::size_t tableIndex) {
    Repair repair(context, tableIndex);
    Outcome outcome;
    for (bool inSets = true;;) {
        const std::size_t refused = repair.m_refused.size();
        std::optional<Conflict> conflict;
        bool redo = true;
        try {
            conflict = repair.attempt(inSets);
            redo = context.target.setRefused();
        } catch (const Error& error) {
            // The target's application may hold the write lock for long.
            if (!notices::databaseLocked.matches(error.notice())) {
                throw;
            }
        }
        if (redo) {
            context.target.rollback();
            context.checkInterrupt();
            inSets = false;
            continue;
        }
        if (!conflict) {
            context.differences.markRepaired(tableIndex, repair.m_refused);
            return {context.differences.countIn(tableIndex) - refused, outcome.refusal};
        }
        context.target.rollback();
        if (repair.m_refused.size() == refused && std::exchange(repair.m_swaps, false)) {
            continue;
        }
        outcome.refusal = outcome.refusal.value_or(conflict->notice);
        if (repair.m_refused.size() == refused || refused == mostRefusals) {
            outcome.repaired = repair.m_repaired;
            return outcome;
        }
    }
}

void Repair::begin(bool inSets) {
    m_context.target.begin(m_context.stream, m_context.provenance, inSets);
    m_context.target.beginTransaction({});
}

std::optional<Conflict> Repair::attempt(bool inSets) {
    TargetSession& target = m_context.target;
    begin(inSets);
    std::optional<Conflict> conflict = m_committed == 0 ? define(true) : std::nullopt;
    if (!conflict) {
        std::uint64_t passed = 0;
        std::uint64_t mended = m_repaired;
        m_context.differences.forEach(m_index, [&](const Difference& difference) {
            m_context.checkInterrupt();
            if (++passed <= m_committed || m_refused.contains(difference.number)) {
                return true;
            }
            if ((conflict = mend(difference))) {
                m_refused.insert(difference.number);
                return false;
            }
            ++mended;
            if (target.keepsOthersWaiting() && target.writeSets()) {
                target.commit();
                m_committed = passed;
                m_repaired = mended;
                begin(inSets);
            }
            return !target.setRefused();
        });
    }
    // Rows that swap unique values were set aside, and find their places now.
    conflict = conflict ? conflict : target.endTransaction();
    conflict = conflict ? conflict : define(false);
    if (!conflict && target.writeSets()) {
        if (m_table.absent) {
            target.endCopy();
        }
        target.commit();
    }
    return conflict;
}

std::optional<Conflict> Repair::define(bool tables) {
    for (ByteReader in(m_context.definitions); !in.atEnd();) {
        const SchemaChange change = decodeSchemaChange(in);
        if (change.after && (change.after->type == ObjectType::Table) == tables) {
            if (std::optional<Conflict> conflict = m_context.target.execute(change, m_treatment)) {
                return conflict;
            }
        }
    }
    return std::nullopt;
}

std::optional<Conflict> Repair::mend(const Difference& difference) {
    RowChange change{Operation::Insert, &m_table.shape, 0, difference.found.values(), difference.expected.values()};
    if (difference.kind == RowDifference::Kind::Extra) {
        change.operation = Operation::Delete;
    } else if (difference.kind == RowDifference::Kind::Different) {
        change.operation = Operation::Update;
        for (std::size_t i = 0; i < change.after.size(); ++i) {
            change.after[i] = difference.differing[i] != 0 ? change.after[i] : change.before[i];
        }
    }
    const std::optional<Conflict> conflict = m_context.target.execute(change, m_treatment);
    return conflict || m_swaps ? conflict : m_context.target.endTransaction();
}

} // namespace redoweave::comparing
