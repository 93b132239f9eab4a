#pragma once

#include "engine/apply/Chronicle.h"
#include "engine/apply/ErrorQueue.h"
#include "engine/apply/Feed.h"
#include "engine/model/QueuedError.h"
#include "engine/queue/Inlet.h"
#include "engine/queue/Meter.h"
#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"

namespace redoweave {

/// Executes a queue's streams on one target, each with its own progress and its own errors.
class Apply final : public Stage {
public:
    /// The databases and lanes that it works with.
    struct Surroundings {
        TargetFactory target;
        const Queue& queue;
        std::vector<OriginLane*> ownLanes; ///< Of the plan's captures.
        std::function<std::vector<SchemaObject>(const std::string& node)> tablesOf;
        std::map<std::string, Inlet*> inlets; ///< Of the queues that it enqueues to.
        std::function<bool()> isFull;         ///< Whether a client has to let its mailbox drain. May be null.
        std::filesystem::path chronicle;      ///< Empty for none.
    };

    Apply(ApplyPlan plan, bool enabled, Surroundings surroundings, EventLog& events);
    ~Apply() override;

    /// Creates a missing database before a capture of its node looks for it. A failure is left for the thread to meet.
    void prepare();

    /// Reads the target's ledger without changing it, for an apply that does not run.
    void peek();

    /// What its target and its chronicle hold now. Any thread may ask, without waiting for a step.
    [[nodiscard]] Ledger storedLedger() const { return m_factory.peek(); }
    [[nodiscard]] Chronicle storedChronicle() const { return Chronicle(m_chronicle.file()); }

    [[nodiscard]] ApplyStatus status() const;
    [[nodiscard]] Reach reach(const std::string& capture) const;
    /// Has it take a step, in which it sees whether its target is still what it was, and then closes a SQLite target so
    /// that the main file is whole. Returns whether it has done so since `time`.
    [[nodiscard]] bool settle(std::chrono::steady_clock::time_point time) const;
    /// Asks its origins on other sites to look at their logs. Returns a ticket for isAnswered().
    std::uint64_t askOriginsToLook();
    [[nodiscard]] bool isAnswered(std::uint64_t ticket, const Heartbeat& heartbeat) const;
    /// Whether it has failed for some origins only, as against the target as a whole.
    [[nodiscard]] bool someOriginStuck() const;
    /// Before its first step, this reads them from the target.
    [[nodiscard]] std::vector<QueuedError> errors() const;

    /// Retries or deletes the error with that id, or all. Returns those that failed again.
    std::vector<QueuedError> settleErrors(const std::optional<std::string>& id, bool retry,
                                          const QueuedTransaction::Decision& decision);
    ErrorDetail describeError(const std::string& id, std::uint64_t from, std::uint64_t count);
    std::vector<ResolvedConflict> conflicts(std::optional<std::uint64_t> before);
    void clearConflicts(std::uint64_t through);
    void requestCopy(const std::vector<std::string>& tables);
    /// Takes some of what its queue has for it now, even where it has not been started. Returns whether there was any.
    bool catchUp();
    /// Runs something that writes to its target by another way.
    void whileIdle(const std::function<void()>& action) { betweenSteps(action); }
    /// While it is held, it applies nothing by itself. In effect on return.
    void setHeld(bool held) {
        betweenSteps([&] { m_held = held; });
    }
    /// Has `action` write to the target as this apply would, but by a connection of `factory`'s.
    void mend(const TargetFactory& factory, const std::function<void(Target&)>& action);

private:
    struct OriginView {
        Condition condition;
        Scn scn = 0;
        std::optional<Time> currentAsOf;
        std::vector<std::string> lacking;
        std::vector<std::string> excess;
        std::vector<Notice> alerts;
    };

    /// What other threads may see.
    struct View {
        std::map<std::string, Reach> reaches;
        std::map<std::string, OriginView> origins;
        std::uint64_t messages = 0;
        std::uint64_t passed = 0;
        std::uint64_t conflicts = 0;
        std::optional<CopyProgress> copy;
    };

    Duration step() override;
    void rest() override;
    void release() override;
    void open();
    Target& target();
    void closeIfIdle();
    void close();
    [[nodiscard]] bool awaitsRoom() const;
    bool advanceFeeds();
    bool advanceMeasured();
    void forwardOutboxes();
    bool retryLateRows();
    QueuedTransaction queued(const ErrorEntry& entry);
    void command(const std::function<void()>& action);
    /// Returns the worst of its origins' conditions.
    Condition publish();
    void publishErrors();
    [[nodiscard]] std::vector<QueuedError> errorsIn(const Ledger& ledger) const;
    [[nodiscard]] bool hasConflicts() const;
    /// Null for a stream of the ledger that is another apply's, or no longer reaches this one.
    Feed* feedOf(const StreamInfo& stream);
    bool concerns(const StreamInfo& stream) { return feedOf(stream) != nullptr; }
    [[nodiscard]] std::string idOf(const ErrorEntry& entry) const;

    ApplyPlan m_plan;
    TargetFactory m_factory;
    std::vector<Lane*> m_lanes;
    std::deque<Feed> m_feeds;
    std::atomic<std::uint64_t> m_look = 0;
    Feed::Context m_context;
    std::map<std::string, Inlet*> m_inlets;
    std::function<bool()> m_isFull;
    Chronicle m_chronicle;
    Meter m_meter;
    std::optional<Rate> m_behind;        ///< Where it stood in its lanes after its last step.
    std::optional<Condition> m_obstacle; ///< Why what it has taken cannot go on, so that it takes no more.
    std::atomic<bool> m_stepped = false;
    mutable std::atomic<bool> m_settleWanted = false;
    std::atomic<std::chrono::steady_clock::time_point> m_settled;
    TargetContext m_targetContext;
    std::unique_ptr<Target> m_target;
    /// Stands in for the target's replaced() while the target is closed for being idle. The ledger then stays valid.
    std::function<bool()> m_replacedWhileClosed;
    std::chrono::steady_clock::time_point m_lastWork;
    std::chrono::steady_clock::time_point m_openedAt;
    Ledger m_ledger;
    bool m_ledgerKnown = false;
    std::atomic<bool> m_errorsPublished = false;
    bool m_inCommand = false;
    bool m_held = false;
    std::set<const Feed*> m_advanced; ///< Since the errors were last retried by themselves.
    std::chrono::steady_clock::time_point m_nextRetry;

    mutable std::mutex m_viewMutex;
    View m_view;
    std::vector<QueuedError> m_errors;
};

} // namespace redoweave
