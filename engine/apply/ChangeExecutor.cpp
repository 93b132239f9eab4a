#include "engine/apply/ChangeExecutor.h"

#include "engine/apply/Refills.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Servers.h"

#include <algorithm>

namespace redoweave {
namespace {

/// How long an apply may wait for its node's capture inside a transaction. A server's answer takes round trips.
Duration patienceOf(const ApplyPlan& apply) {
    return std::chrono::milliseconds(apply.locksDatabase ? 100 : 500);
}

/// Whether an LCR concerns one of the origin's `tables`, or a table that holds the data of one.
bool concerns(const Lcr& lcr, const std::vector<std::string>& tables) {
    const auto* row = std::get_if<RowChange>(&lcr);
    return !tables.empty() && (sql::isAmong(originTableOf(lcr), tables) ||
                               (row != nullptr && sql::isAmong(row->table->traits().owner, tables)));
}

/// The table that the LCR drops or empties, or null.
const std::string* tableEmptiedBy(const Lcr& lcr) {
    if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
        return schema->emptied || (!schema->after && schema->before->type == ObjectType::Table) ? &schema->before->name
                                                                                                : nullptr;
    }
    const auto* row = std::get_if<RowChange>(&lcr);
    return row != nullptr && row->operation == Operation::Truncate ? &row->table->name() : nullptr;
}

/// Whether an update sets a column whose old value the source did not log, so that no conflict could be seen.
bool overwritesBlindly(const RowChange& change) {
    const auto seen = [](const Value& before, const Value& after) { return before.known() || !after.known(); };
    return change.operation == Operation::Update && change.table->isNative() && !change.table->traits().partial &&
           !std::equal(change.before.begin(), change.before.end(), change.after.begin(), seen);
}

/// The change with no old value but the key's, so that it fits its row whatever else that holds.
RowChange byKeyAlone(RowChange change) {
    const std::vector<std::size_t>& key = change.table->key();
    for (std::size_t i = 0; i < change.before.size() && identifies(key, change.before); ++i) {
        if (std::ranges::count(key, i) == 0) {
            change.before[i] = {ValueType::NotLogged};
        }
    }
    return change;
}

/// Whether a table or a column is missing. These two conflicts write nothing, so the row can be tried again.
bool misfits(const std::optional<Conflict>& conflict) {
    return conflict &&
           (notices::columnMissing.matches(conflict->notice) || notices::tableMissing.matches(conflict->notice));
}

} // namespace

ChangeExecutor::ChangeExecutor(const ApplyPlan& apply, const OriginPlan& origin,
                               const std::vector<OriginLane*>& ownLanes, const Clock& clock)
    : m_apply(apply), m_origin(origin), m_clock(clock), m_rules(apply.rules, origin.node, true),
      m_originColumn(originColumnRule(apply.spec, origin.node), origin.node), m_dispatcher(apply, origin),
      m_changedSinceCopy({ownLanes, origin.node, patienceOf(apply), m_awaitedCapture}),
      m_archive({ownLanes, origin.node, patienceOf(apply), m_awaitedCapture}),
      m_unseen({ownLanes, origin.node, patienceOf(apply), m_awaitedCapture}, apply.locksDatabase) {}

ChunkPtr ChangeExecutor::filtered(const ChunkPtr& chunk) {
    return m_originColumn.filtered(m_rules.filtered(chunk, m_apply.spec.node), m_apply.spec.name);
}

TransactionHeader ChangeExecutor::provenanceOf(const TransactionHeader& transaction) const {
    if (!m_apply.forwards) {
        return {};
    }
    TransactionHeader provenance{.tag = transaction.tag, .path = transaction.path, .copied = transaction.copied};
    provenance.path.insert(provenance.path.end(), m_origin.path.begin(), m_origin.path.end());
    return provenance;
}

void ChangeExecutor::prepare(const TransactionHeader& first) {
    m_awaitedCapture.reset();
    if (decidesCrossings()) {
        m_unseen.prepare(first);
    }
}

ConflictContext ChangeExecutor::conflictContextOf(StreamId stream, const TransactionHeader& transaction,
                                                  const ApplyState& state) {
    m_seen = transaction.applied;
    setLaterAlterations({});
    ConflictContext context{.scn = transaction.scn, .now = m_clock.now(), .cyclic = m_origin.cyclic, .stream = stream};
    for (const Progress& progress : state.progress) {
        if (const auto needed = transaction.applied.find(progress.stream.id); needed != transaction.applied.end()) {
            const auto holdsItUp = [&](const ErrorEntry& error) {
                return error.stream.id == progress.stream.id && error.scn <= needed->second;
            };
            context.complete = context.complete && progress.instantiated && progress.position.scn >= needed->second &&
                               std::ranges::none_of(state.errors, holdsItUp);
            if (progress.position.scn > needed->second && !transaction.copied) {
                context.missed.insert(*needed);
            }
        }
    }
    if (decidesCrossings()) {
        context.unseen = m_unseen.selectTransaction(transaction) ? &m_unseen : nullptr;
        context.deletedHere = [this](const TableShape& table, const Row& row, const std::string& column) {
            return m_archive.catchUpOnArchive() ? m_archive.deleted(table, row, column) : std::nullopt;
        };
    }
    return context;
}

void ChangeExecutor::setLaterAlterations(std::vector<SchemaChange> alterations) {
    m_laterAlterations = std::move(alterations);
    m_laterUpcasters.clear();
}

std::optional<Conflict> ChangeExecutor::execute(TargetSession& target, const Lcr& lcr, WriteMode mode, bool consent,
                                                Progress& progress) {
    if (const auto* schema = std::get_if<SchemaChange>(&lcr); schema != nullptr && schema->restamped) {
        return std::nullopt;
    }
    std::optional<Conflict> conflict =
        m_dispatcher.dispatch(target, lcr, [&] { return executeChange(target, lcr, mode, consent, progress); });
    refillStaleTables(target, progress);
    return conflict;
}

std::optional<Conflict> ChangeExecutor::executeChange(TargetSession& target, const Lcr& lcr, WriteMode mode,
                                                      bool consent, Progress& progress) {
    if (const auto* counter = std::get_if<CounterChange>(&lcr); counter != nullptr) {
        if (counter->type != CounterType::Gap) {
            return target.execute(lcr, mode);
        }
        return mode == WriteMode::Lenient ? std::nullopt
                                          : std::optional(Conflict{{}, notices::changesLost(m_origin.node)});
    }
    const auto* schema = std::get_if<SchemaChange>(&lcr);
    // A truncation may remove the local rows that its origin had seen; a drop may remove no local rows.
    if (const std::string* table = m_origin.cyclic && !consent ? tableEmptiedBy(lcr) : nullptr) {
        if (!m_archive.catchUpOnArchive()) {
            return std::nullopt;
        }
        if (m_archive.fills(*table, schema != nullptr ? std::map<StreamId, Scn>() : m_seen)) {
            return Conflict{*table, notices::tableFilledHere(*table, m_origin.node)};
        }
    }
    if (schema != nullptr) {
        return executeSchemaChange(target, *schema, mode, consent, progress);
    }
    const auto& row = std::get<RowChange>(lcr);
    if (!m_laterAlterations.empty()) {
        const RowUpcaster& later =
            m_laterUpcasters.try_emplace(row.table->id(), *row.table, m_laterAlterations, RowUpcaster::From::First)
                .first->second;
        if (later.possible()) {
            const std::optional<RowChange> upcast = later.upcast(row);
            return upcast ? executeRow(target, *upcast, mode, consent, progress) : std::nullopt;
        }
    }
    // The common case makes no copy of the row.
    if (!m_origin.cyclic && mode == WriteMode::Change && progress.deferred.empty()) {
        return target.execute(lcr, mode);
    }
    return executeRow(target, row, mode, consent, progress);
}

std::optional<Conflict> ChangeExecutor::executeSchemaChange(TargetSession& target, SchemaChange change, WriteMode mode,
                                                            bool consent, Progress& progress) {
    if (change.unfollowed && !consent) {
        // Other changes lose nothing where a copy replaces all the rows in one transaction.
        const bool refilled = change.emptied && !m_origin.cyclic && !notices::typeAltered.matches(*change.unfollowed);
        if (change.after && !refilled) {
            return Conflict{change.after->table, *change.unfollowed};
        }
        change.keepsRows = change.keepsRows || !change.after;
    }
    if (!m_origin.cyclic && refills::defer(change, progress)) {
        return std::nullopt;
    }
    if (std::optional<Conflict> conflict = refills::makeWayFor(change, target, progress)) {
        return conflict;
    }
    if (change.emptied) {
        const TableShape shape = shapeOf(*change.before);
        if (std::optional<Conflict> conflict = target.execute(RowChange{Operation::Truncate, &shape}, mode)) {
            return conflict;
        }
    }
    return target.execute(change, mode);
}

std::optional<Conflict> ChangeExecutor::executeRow(TargetSession& target, const RowChange& row, WriteMode mode,
                                                   bool consent, Progress& progress) {
    if (m_origin.cyclic && !consent && overwritesBlindly(row)) {
        return Conflict{row.table->name(), notices::updateWithoutOldValues(row.table->name(), m_origin.node)};
    }
    const Lcr lcr = row;
    if (refills::defer(lcr, progress)) {
        return std::nullopt;
    }
    const bool differs = mode == WriteMode::Lenient && refills::differs(progress, originTableOf(lcr));
    if (differs && row.operation != Operation::Truncate &&
        refills::hasOtherKeys(progress, originTableOf(lcr), *row.table)) {
        return std::nullopt;
    }
    std::optional<Conflict> conflict = differs ? target.execute(byKeyAlone(row), mode) : target.execute(lcr, mode);
    if (m_origin.cyclic && misfits(conflict)) {
        conflict = executeUpcast(target, row, mode, *conflict);
    }
    const bool uncopied =
        mode == WriteMode::Sparse && conflict && (misfits(conflict) || notices::rowMissing.matches(conflict->notice));
    return uncopied ? std::nullopt : conflict;
}

std::optional<Conflict> ChangeExecutor::executeUpcast(TargetSession& target, const RowChange& row, WriteMode mode,
                                                      Conflict misfit) {
    const auto attempt = [&]() -> std::optional<Conflict> {
        if (!m_upcaster->second.possible()) {
            return misfit;
        }
        const std::optional<RowChange> upcast = m_upcaster->second.upcast(row);
        return upcast ? target.execute(*upcast, mode) : std::nullopt;
    };
    if (m_upcaster && m_upcaster->first == row.table->id()) {
        if (std::optional<Conflict> conflict = attempt(); !misfits(conflict)) {
            return conflict;
        }
    }
    // The shape is new here, or the table has been altered again.
    if (!m_archive.catchUpOnArchive()) {
        return std::nullopt;
    }
    m_upcaster.emplace(row.table->id(), RowUpcaster(*row.table, m_archive.alterations()));
    return attempt();
}

WriteMode ChangeExecutor::writeModeOf(const Lcr& lcr, bool copied, const Progress& progress) const {
    if (!progress.outdated.empty() && std::holds_alternative<RowChange>(lcr) &&
        refills::differs(progress, originTableOf(lcr))) {
        return WriteMode::Lenient;
    }
    const bool awaited = progress.copy && (progress.copy->tables.empty() || concerns(lcr, progress.copy->tables));
    if (!awaited && !concerns(lcr, progress.lacking)) {
        return copied ? WriteMode::Merge : WriteMode::Change;
    }
    // On a cycle, the copy will skip the very rows that are in conflict.
    const bool madeUpFor = awaited && !m_origin.cyclic;
    return madeUpFor || !std::holds_alternative<RowChange>(lcr) ? WriteMode::Lenient : WriteMode::Sparse;
}

void ChangeExecutor::followUp(const Lcr& lcr, Progress& progress) {
    const auto* change = std::get_if<SchemaChange>(&lcr);
    if (change != nullptr) {
        refills::follow(*change, progress);
    }
    if (change == nullptr || !change->after || change->after->type != ObjectType::Table) {
        return;
    }
    const std::string& table = originTableOf(lcr);
    const std::string before = change->before ? originTableOf(SchemaChange{change->before}) : table;
    if (before != table && sql::isAmong(before, progress.lacking)) {
        progress.lacking.push_back(table);
    }
    // The origin may come to the request only after the table has been renamed.
    if (change->needsCopy || (before != table && progress.copy && sql::isAmong(before, progress.copy->tables))) {
        askForCopy(progress, {table});
    }
}

void refillStaleTables(TargetSession& target, Progress& progress) {
    if (const std::vector<std::string> tables = target.database().takeStaleTables(); !tables.empty()) {
        sql::addNames(progress.stale, tables);
        askForCopy(progress, tables);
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
