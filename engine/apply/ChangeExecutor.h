#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/apply/RowUpcaster.h"
#include "engine/apply/TargetSession.h"
#include "engine/apply/conflicts/LocalChanges.h"
#include "engine/apply/conflicts/UnseenIndex.h"
#include "engine/apply/outbox/Dispatcher.h"
#include "engine/rules/RuleFilter.h"

#include <utility>

namespace redoweave {

/// Executes one origin's LCRs on the target, whether they come from the lane or from the error queue. It runs the
/// apply's rules, chooses each WriteMode, and on a cycle protects local changes. Used only in the apply's steps and
/// commands.
class ChangeExecutor {
public:
    /// The plans must outlive it. `ownLanes` are those of the captures of the apply's node.
    ChangeExecutor(const ApplyPlan& apply, const OriginPlan& origin, const std::vector<OriginLane*>& ownLanes,
                   const Clock& clock);

    [[nodiscard]] const ApplyPlan& apply() const { return m_apply; }
    [[nodiscard]] const OriginPlan& origin() const { return m_origin; }
    /// Whether `instantiate = "replace"` could lose no rows but those that the target had of its own.
    [[nodiscard]] bool mayReplaceRows() const { return !m_origin.cyclic && !m_apply.hasSeveralOrigins(); }
    [[nodiscard]] LocalChanges& changedSinceCopy() { return m_changedSinceCopy; }
    [[nodiscard]] Dispatcher& dispatcher() { return m_dispatcher; }

    /// The chunk after the apply's rules and origin column. Throws Error.
    ChunkPtr filtered(const ChunkPtr& chunk);
    /// The tag and path that a capture of this node is to give the applied transaction. Transactions that differ in
    /// these cannot share one transaction of the target.
    [[nodiscard]] TransactionHeader provenanceOf(const TransactionHeader& transaction) const;
    /// Call prepare() before a transaction of the target begins, and confirm() before it commits.
    void prepare(const TransactionHeader& first);
    void confirm(TargetSession& target) { m_unseen.confirm(target); }
    /// Set once execute(), confirm() or changedSinceCopy() has waited in vain for a capture of this node. The open
    /// transaction, and any conflict that it has met, is then void: call takeAwaitedCapture(), roll back and try again.
    [[nodiscard]] const std::optional<Notice>& awaitedCapture() const { return m_awaitedCapture; }
    std::optional<Notice> takeAwaitedCapture() { return std::exchange(m_awaitedCapture, std::nullopt); }
    /// Call it at the start of each of the origin's transactions.
    ConflictContext conflictContextOf(StreamId stream, const TransactionHeader& transaction, const ApplyState& state);
    /// Applies one LCR, and returns its unresolved conflict. `consent` means that a person has retried the transaction
    /// after a warning. On a cycle (this node's changes reach the origin), only `consent` lets the origin drop or empty
    /// a table that the local application also fills. Schema changes that have to wait for a copy are kept in
    /// `progress`.
    std::optional<Conflict> execute(TargetSession& target, const Lcr& lcr, WriteMode mode, bool consent,
                                    Progress& progress);
    /// Maps the current transaction's rows through these alterations, which were applied while it was a queued error.
    void setLaterAlterations(std::vector<SchemaChange> alterations);

    [[nodiscard]] WriteMode writeModeOf(const Lcr& lcr, bool copied, const Progress& progress) const;
    /// Updates `progress` for an LCR that has been applied, and requests the copy that the LCR calls for, if any.
    static void followUp(const Lcr& lcr, Progress& progress);

private:
    [[nodiscard]] bool decidesCrossings() const { return m_origin.cyclic && !m_apply.spec.conflicts.empty(); }
    std::optional<Conflict> executeChange(TargetSession& target, const Lcr& lcr, WriteMode mode, bool consent,
                                          Progress& progress);
    std::optional<Conflict> executeSchemaChange(TargetSession& target, SchemaChange change, WriteMode mode,
                                                bool consent, Progress& progress);
    std::optional<Conflict> executeRow(TargetSession& target, const RowChange& row, WriteMode mode, bool consent,
                                       Progress& progress);
    std::optional<Conflict> executeUpcast(TargetSession& target, const RowChange& row, WriteMode mode, Conflict misfit);

    const ApplyPlan& m_apply;
    const OriginPlan& m_origin;
    const Clock& m_clock;
    RuleFilter m_rules;
    RuleFilter m_originColumn;
    Dispatcher m_dispatcher;
    std::optional<Notice> m_awaitedCapture;
    LocalChanges m_changedSinceCopy;
    LocalChanges m_archive;
    UnseenIndex m_unseen;
    std::map<StreamId, Scn> m_seen; ///< What the origin had applied when it committed the current transaction.
    std::optional<std::pair<std::uint64_t, RowUpcaster>> m_upcaster; ///< For the last shape that needed one.
    std::vector<SchemaChange> m_laterAlterations;
    std::map<std::uint64_t, RowUpcaster> m_laterUpcasters; ///< By shape.
};

/// Adds the origin's `tables`, or all if that is empty, to the copy request in `progress`. A copy under way restarts.
void askForCopy(Progress& progress, const std::vector<std::string>& tables);
/// Asks for a refill of the tables that Target::takeStaleTables() gives.
void refillStaleTables(TargetSession& target, Progress& progress);

} // namespace redoweave
