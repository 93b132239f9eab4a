#pragma once

#include "engine/apply/Intake.h"

namespace redoweave {

/// One entry of a target's error queue, and what can be done with it. It keeps the ledger in step with the target.
class QueuedTransaction {
public:
    /// What a person adds to a retry.
    struct Decision {
        std::vector<ValueEdit> edits;
        std::optional<ConflictMethod> method;
        bool consent = false; ///< As in Terms.
    };

    QueuedTransaction(Target& target, Ledger& ledger, Intake& intake, std::uint64_t number);

    /// Runs it again, and deletes it in the same transaction. Where it still fails, only the entry's cause changes.
    /// Returns whether it is gone.
    bool retry(const Decision& decision);
    void remove();
    /// Tries it too, to find the change that fails, and rolls that back.
    ErrorDetail describe(std::uint64_t from, std::uint64_t count);

    /// Whether it holds the rows of a copy that did not fit.
    bool isCopy();

private:
    using Visit = std::function<void(const Lcr& lcr, std::uint64_t index, Treatment treatment)>;

    template <typename Attempt>
    auto patiently(const Attempt& attempt);
    bool retryOnce(const Decision& decision);
    ErrorDetail describeOnce(std::uint64_t from, std::uint64_t count);
    [[nodiscard]] std::vector<SchemaChange> laterAlterations() const;
    void replay(const Decision& decision, Dispatcher::Pass pass, const Visit& visit);

    Target& m_target;
    Ledger& m_ledger;
    Intake& m_intake;
    std::vector<ErrorEntry>::iterator m_entry;
    std::vector<Progress>::iterator m_progress; ///< At the end if its stream has been replaced.
};

} // namespace redoweave
