#include "engine/apply/Intake.h"

#include "engine/support/Bytes.h"
#include "engine/support/notices/Networks.h"
#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave {
namespace {

bool isAmong(const std::string& table, const std::vector<std::string>& tables) {
    return std::any_of(tables.begin(), tables.end(),
                       [&](const std::string& other) { return sql::sameName(other, table); });
}

/// Whether an LCR concerns one of the origin's `tables`, or a table that holds the data of one.
bool concerns(const Lcr& lcr, const std::vector<std::string>& tables) {
    const auto* row = std::get_if<RowChange>(&lcr);
    return !tables.empty() &&
           (isAmong(originTableOf(lcr), tables) || (row != nullptr && isAmong(row->table->traits().owner, tables)));
}

} // namespace

Intake::Intake(const ApplyPlan& apply, const OriginPlan& origin, const std::vector<OriginLane*>& ownLanes,
               const Clock& clock)
    : m_apply(apply), m_origin(origin), m_clock(clock), m_rules(apply.rules, origin.node),
      m_originColumn(originColumnRule(apply.spec, origin.node), origin.node), m_changedSinceCopy(ownLanes, origin.node),
      m_deletions(ownLanes, origin.node) {}

ChunkPtr Intake::filtered(const ChunkPtr& chunk) {
    return m_originColumn.filtered(m_rules.filtered(chunk, m_apply.spec.node), {});
}

TransactionHeader Intake::provenanceOf(const TransactionHeader& transaction) const {
    if (!m_apply.forwards) {
        return {};
    }
    TransactionHeader provenance{.tag = transaction.tag, .path = transaction.path, .copied = transaction.copied};
    provenance.path.insert(provenance.path.end(), m_origin.path.begin(), m_origin.path.end());
    return provenance;
}

Terms Intake::termsOf(const TransactionHeader& transaction, const Ledger& ledger) {
    Terms terms{transaction.scn, m_clock.now()};
    for (const Progress& progress : ledger.progress) {
        if (const auto needed = transaction.applied.find(progress.stream.id); needed != transaction.applied.end()) {
            const auto holdsItUp = [&](const ErrorEntry& error) {
                return error.stream.id == progress.stream.id && error.scn <= needed->second;
            };
            terms.complete = terms.complete && progress.instantiated && progress.position.scn >= needed->second &&
                             std::none_of(ledger.errors.begin(), ledger.errors.end(), holdsItUp);
        }
    }
    if (m_origin.cyclic && !m_apply.spec.conflicts.empty()) {
        terms.deletedHere = [this, seen = transaction.applied](const TableShape& table, const Row& row,
                                                               const std::string& column) {
            m_deletions.catchUp(seen);
            return m_deletions.deleted(table, row, column);
        };
    }
    return terms;
}

std::optional<Conflict> Intake::execute(Target& target, const Lcr& lcr, Treatment treatment, bool consent) {
    const auto* schema = m_origin.cyclic && !consent ? std::get_if<SchemaChange>(&lcr) : nullptr;
    if (schema != nullptr && !schema->after && schema->before->type == ObjectType::Table &&
        m_deletions.fills(schema->before->name)) {
        return Conflict{schema->before->name, notices::tableFilledHere(schema->before->name, m_origin.node)};
    }

    const auto misfits = [](const std::optional<Conflict>& conflict) {
        return conflict &&
               (notices::columnMissing.matches(conflict->notice) || notices::tableMissing.matches(conflict->notice));
    };
    std::optional<Conflict> conflict = target.execute(lcr, treatment); // These two conflicts leave no trace.
    const auto* row = m_origin.cyclic && misfits(conflict) ? std::get_if<RowChange>(&lcr) : nullptr;
    for (bool fresh = false; row != nullptr && misfits(conflict) && !fresh;) {
        if (fresh = !m_refitting || m_refitting->first != row->table->id(); fresh) {
            m_refitting.emplace(row->table->id(), Refitting(*row->table, m_deletions.alterations()));
        }
        if (m_refitting->second.possible()) {
            const std::optional<RowChange> refitted = m_refitting->second.refitted(*row);
            conflict = refitted ? target.execute(*refitted, treatment) : std::nullopt;
        }
        if (misfits(conflict)) {
            m_refitting.reset();
        } // The table may have been altered again.
    }
    return conflict;
}

Treatment Intake::treatmentOf(const Lcr& lcr, const TransactionHeader& transaction, const Progress& progress) {
    if (concerns(lcr, progress.lacking) ||
        (progress.copy && (progress.copy->tables.empty() || concerns(lcr, progress.copy->tables)))) {
        return Treatment::Lenient;
    }
    return transaction.copied ? Treatment::Merge : Treatment::Change;
}

void Intake::followUp(const Lcr& lcr, Progress& progress) {
    const auto* change = std::get_if<SchemaChange>(&lcr);
    if (change == nullptr || !change->after || change->after->type != ObjectType::Table) {
        return;
    }
    const std::string& table = originTableOf(lcr);
    const std::string before = change->before ? originTableOf(SchemaChange{change->before}) : table;
    if (before != table && isAmong(before, progress.lacking)) {
        progress.lacking.push_back(table);
    }
    // The origin may come to the request only after the table has been renamed.
    if (change->needsCopy || (before != table && progress.copy && isAmong(before, progress.copy->tables))) {
        askForCopy(progress, {table});
    }
}

void askForCopy(Progress& progress, const std::vector<std::string>& tables) {
    CopyRequest request{randomId(), tables};
    if (progress.copy && (progress.copy->tables.empty() || tables.empty())) {
        request.tables.clear();
    } else if (progress.copy) {
        request.tables.insert(request.tables.end(), progress.copy->tables.begin(), progress.copy->tables.end());
    }
    // What an unfinished copy has brought must follow the changes until the new one comes.
    progress.instantiated = progress.instantiated || progress.position.part > 0;
    progress.position.part = 0;
    progress.copy = std::move(request);
}

} // namespace redoweave
