#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/apply/Dispatcher.h"
#include "engine/apply/LocalChanges.h"
#include "engine/apply/Refitting.h"
#include "engine/apply/UnseenIndex.h"
#include "engine/database/Target.h"
#include "engine/rules/RuleFilter.h"

namespace redoweave {

/// How one origin's transactions enter the target, whether from the lane or from the error queue. Used by one thread.
class Intake {
public:
    /// The plans must outlive it. `ownLanes` are those of the captures of the apply's node.
    Intake(const ApplyPlan& apply, const OriginPlan& origin, const std::vector<OriginLane*>& ownLanes,
           const Clock& clock);

    [[nodiscard]] const ApplyPlan& apply() const { return m_apply; }
    [[nodiscard]] const OriginPlan& origin() const { return m_origin; }
    [[nodiscard]] LocalChanges& changedSinceCopy() { return m_changedSinceCopy; }
    [[nodiscard]] Dispatcher& dispatcher() { return m_dispatcher; }

    /// What the apply's rules and origin column make of a chunk. Throws Error.
    ChunkPtr filtered(const ChunkPtr& chunk);
    /// What a capture of this node is to say of a transaction that it finds applied. Two that differ in it cannot share
    /// one of the target's.
    [[nodiscard]] TransactionHeader provenanceOf(const TransactionHeader& transaction) const;
    /// Call these two before a transaction of the target begins, and before it commits. Like execute(), confirm() may
    /// throw notices::awaitsCapture, and then all is to be rolled back and done again.
    void prepare(const TransactionHeader& first);
    void confirm(Target& target) { m_unseen.confirm(target); }
    Terms termsOf(StreamId stream, const TransactionHeader& transaction, const Ledger& ledger);
    /// Dispatches it. Where it is executed, that is with regard for what this node's application has done to the table,
    /// and only `consent` lets an origin drop one that the application fills too.
    /// What has to wait for a copy is kept in `progress`.
    std::optional<Conflict> execute(Target& target, const Lcr& lcr, Treatment treatment, bool consent,
                                    Progress& progress);
    /// Has the rows of the transaction in hand follow these alterations, which were applied while it was a queued
    /// error.
    void carryOver(std::vector<SchemaChange> alterations);

    [[nodiscard]] Treatment treatmentOf(const Lcr& lcr, bool copied, const Progress& progress) const;
    /// Has `progress` follow an LCR that has been applied, and asks for the copy that it calls for, if any.
    static void followUp(const Lcr& lcr, Progress& progress);

private:
    [[nodiscard]] bool decidesCrossings() const { return m_origin.cyclic && !m_apply.spec.conflicts.empty(); }
    std::optional<Conflict> executeChange(Target& target, const Lcr& lcr, Treatment treatment, bool consent,
                                          Progress& progress);
    std::optional<Conflict> executeSchemaChange(Target& target, SchemaChange change, Treatment treatment, bool consent,
                                                Progress& progress);
    std::optional<Conflict> executeRow(Target& target, const RowChange& row, Treatment treatment, bool consent,
                                       Progress& progress);
    std::optional<Conflict> executeRefitted(Target& target, const RowChange& row, Treatment treatment, Conflict misfit);

    const ApplyPlan& m_apply;
    const OriginPlan& m_origin;
    const Clock& m_clock;
    RuleFilter m_rules;
    RuleFilter m_originColumn;
    Dispatcher m_dispatcher;
    LocalChanges m_changedSinceCopy;
    LocalChanges m_archive;
    UnseenIndex m_unseen;
    std::map<StreamId, Scn> m_seen;                                 ///< By the origin, at the transaction in hand.
    std::optional<std::pair<std::uint64_t, Refitting>> m_refitting; ///< For the last shape that needed one.
    std::vector<SchemaChange> m_laterAlterations;
    std::map<std::uint64_t, Refitting> m_laterRefittings; ///< By shape.
};

/// Adds tables of the origin, or with none all, to the copy that `progress` asks for. A copy under way begins again.
void askForCopy(Progress& progress, const std::vector<std::string>& tables);

} // namespace redoweave
