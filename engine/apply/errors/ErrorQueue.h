#pragma once

#include "engine/apply/ChangeExecutor.h"

namespace redoweave {

/// Retries, deletes or describes one entry of a target's error queue, and keeps the ApplyState in step with the target.
/// A short-lived view for the apply's step or command: `number` must be in the state, and no transaction may be open.
class QueuedTransaction {
public:
    /// What a person adds to a retry.
    struct Decision {
        std::vector<ValueEdit> edits;
        std::optional<ConflictMethod> method;
        bool consent = false; ///< As in ConflictContext.
    };

    QueuedTransaction(TargetSession& target, ApplyState& state, ChangeExecutor& executor, std::uint64_t number);

    /// Applies the transaction again, and deletes the entry in the same commit. If it still fails, only the entry's
    /// cause is updated. Returns whether the entry is gone.
    bool retry(const Decision& decision);
    void remove();
    /// Lists `count` changes from index `from`. To find the one that fails, it applies the transaction and rolls back.
    ErrorDetail describe(std::uint64_t from, std::uint64_t count);

    bool isCopy(); ///< Whether the entry holds the rows of a copy that did not fit.

private:
    using Visit = std::function<void(const Lcr& lcr, std::uint64_t index, WriteMode mode)>;

    void awaitingCapture(const std::function<void()>& attempt);
    std::optional<Conflict> reapply(const Decision& decision, Progress& progress);
    std::optional<std::uint64_t> findFailing();
    [[nodiscard]] std::vector<SchemaChange> laterAlterations() const;
    void replay(const Decision& decision, Dispatcher::Pass pass, const Visit& visit);

    TargetSession& m_target;
    ApplyState& m_state;
    ChangeExecutor& m_executor;
    std::vector<ErrorEntry>::iterator m_entry;
    std::vector<Progress>::iterator m_progress; ///< end() if the entry's stream has been replaced.
};

/// Removes the origin's changes to a table that is being rewritten from the queued transactions, since they hold values
/// that edited rules hide. Entries that have nothing else are deleted, in `errors` too. Needs an open transaction.
/// Returns whether one of the changes would have deleted a row or changed its key.
bool removeQueuedChanges(ApplyStore& store, std::vector<ErrorEntry>& errors, const Progress& progress,
                         const OutdatedTable& table);

} // namespace redoweave
