#pragma once

#include "engine/apply/Feed.h"
#include "engine/model/QueuedError.h"
#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"

namespace redoweave {

/// Executes a queue's streams on one target, each with its own progress and its own errors.
class Apply final : public Stage {
public:
    Apply(ApplySpec spec, bool enabled, TargetFactory target, const Queue& queue, EventLog& events);

    /// Reads the target's ledger without changing it, for an apply that does not run.
    void peek();

    [[nodiscard]] ApplyStatus status() const;
    [[nodiscard]] Reach reach(const std::string& capture) const;
    /// Whether it has failed for some origins only, as against the target as a whole.
    [[nodiscard]] bool someOriginStuck() const;
    [[nodiscard]] std::vector<QueuedError> errors() const;

    /// Retries or deletes the error with that id, or all. Returns those that failed again.
    std::vector<QueuedError> settleErrors(const std::optional<std::string>& id, bool retry);
    void requestCopy(const std::vector<std::string>& tables);

private:
    struct OriginView {
        Condition condition;
        Scn scn = 0;
        std::optional<Time> currentAsOf;
    };

    /// What other threads may see.
    struct View {
        std::map<std::string, Reach> reaches;
        std::map<std::string, OriginView> origins;
        std::uint64_t messages = 0;
        std::uint64_t passed = 0;
        std::optional<CopyProgress> copy;
    };

    Duration step() override;
    void rest() override;
    void release() override { m_target.reset(); }
    void open();
    void command(const std::function<void()>& action);
    /// Returns the worst of its origins' conditions.
    Condition publish();
    void publishErrors();
    [[nodiscard]] bool concerns(const StreamInfo& stream) const;
    [[nodiscard]] std::string idOf(const ErrorEntry& entry) const;

    ApplySpec m_spec;
    TargetFactory m_factory;
    std::vector<Lane*> m_lanes;
    std::vector<Feed> m_feeds;
    std::unique_ptr<Target> m_target;
    Ledger m_ledger;
    bool m_ledgerKnown = false;

    mutable std::mutex m_viewMutex;
    View m_view;
    std::vector<QueuedError> m_errors;
};

} // namespace redoweave
