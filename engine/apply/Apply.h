#pragma once

#include "engine/api/QueuedError.h"
#include "engine/apply/ApplyHistory.h"
#include "engine/apply/StreamApplier.h"
#include "engine/apply/errors/ErrorQueue.h"
#include "engine/queue/Enqueuer.h"
#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/queue/ThroughputMeter.h"

namespace redoweave {

/// The stage that applies a queue's streams to one target, with a StreamApplier for each. A stream's progress and
/// errors are committed with its rows, so after a crash the apply resumes from the target's ApplyState, exactly once.
///
/// Call prepare() and peek() only while the stage's thread is not running. The other public functions are thread-safe:
/// they read a published view, or run between two steps. The lanes and enqueuers must outlive it.
class Apply final : public Stage {
public:
    /// The databases and lanes that the apply works with.
    struct Dependencies {
        TargetFactory target;
        const Queue& queue;
        std::vector<OriginLane*> ownLanes; ///< Of the plan's captures.
        std::function<std::vector<SchemaObject>(const std::string& node)> tablesOf;
        std::map<std::string, Enqueuer*> enqueuers; ///< By name, the queues that the rules enqueue to.
        std::function<bool()> isFull;               ///< Whether a client has to let its mailbox drain. May be null.
        std::filesystem::path historyFile;          ///< The ApplyHistory's file, or empty for none.
    };

    Apply(ApplyPlan plan, bool enabled, Dependencies dependencies, EventLog& events);
    ~Apply() override;

    /// Creates a missing database before a capture of its node looks for it. A failure is left for the first step.
    void prepare();

    /// Reads the target's ApplyState without changing it, for the status of an apply that does not run.
    void peek();

    /// Read from the target and from the history file, without waiting for a step.
    [[nodiscard]] ApplyState storedState() const { return m_factory.peek(); }
    [[nodiscard]] ApplyHistory storedHistory() const { return ApplyHistory(m_history.file()); }

    [[nodiscard]] ApplyStatus status() const;
    [[nodiscard]] StreamStatus streamStatus(const std::string& capture) const;
    /// Asks for a step that checks whether the target was replaced, and then closes a SQLite target so that its main
    /// file is complete. Does not wait. Returns whether such a step has run since `time`.
    [[nodiscard]] bool settle(std::chrono::steady_clock::time_point time) const;
    /// Asks the origins on other sites to look at their logs. Returns a ticket for isAnswered().
    std::uint64_t askOriginsToLook();
    [[nodiscard]] bool isAnswered(std::uint64_t ticket, const Heartbeat& heartbeat) const;
    /// Whether the apply's failure is an origin's, as against one of the target as a whole.
    [[nodiscard]] bool someOriginStuck() const;
    /// The error queue. Before the first step, it is read from the target.
    [[nodiscard]] std::vector<QueuedError> errors() const;

    /// Retries or deletes the error with that id, or all. Returns those that failed again.
    std::vector<QueuedError> settleErrors(const std::optional<std::string>& id, bool retry,
                                          const QueuedTransaction::Decision& decision);
    ErrorDetail describeError(const std::string& id, std::uint64_t from, std::uint64_t count);
    std::vector<ResolvedConflict> conflicts(std::optional<std::uint64_t> before);
    void clearConflicts(std::uint64_t through);
    void requestCopy(const std::vector<std::string>& tables);
    /// Applies a few batches now, even if the stage has not been started. Returns whether there was anything to do.
    bool catchUp();
    /// Runs `action`, which writes to the target by other means, between two steps.
    void whileIdle(const std::function<void()>& action) { betweenSteps(action); }
    /// While held, the apply runs commands but applies nothing by itself. In effect on return.
    void setHeld(bool held) {
        betweenSteps([&] { m_held = held; });
    }
    /// Has `action` write to the target as an apply with `spec` would, between two steps, over a connection from
    /// `factory`.
    void writeDirectly(const TargetFactory& factory, const ApplySpec& spec,
                       const std::function<void(TargetSession&)>& action);

private:
    /// What a StreamApplier last said of itself.
    struct StreamView {
        StreamStatus stream;
        OriginStatus origin;
        std::optional<Time> currentAsOf;
        std::uint64_t passed = 0;
        std::optional<CopyProgress> copy;
    };

    /// The status that steps publish for other threads, under m_viewMutex.
    struct View {
        std::vector<StreamView> streams; ///< In the order of m_appliers. Empty until the first publish().
        std::uint64_t messages = 0;
        std::optional<std::uint64_t> messagesAtStart;
        std::uint64_t conflicts = 0;
        bool awaitsRetry = false;   ///< Errors are about to be retried.
        bool awaitsEnqueue = false; ///< Messages that were applied have yet to be enqueued.
    };

    Duration step() override;
    void rest() override;
    void release() override;
    void open();
    TargetSession& target();
    void closeIfIdle();
    void close();
    [[nodiscard]] bool awaitsRoom() const;
    bool advanceStreams();
    bool advanceMeasured();
    void forwardOutboxes();
    bool retryLateRows();
    QueuedTransaction queued(const ErrorEntry& entry);
    void command(const std::function<void()>& action);
    /// Updates m_view for the streams that have had a turn, or for all. Returns the worst of all their conditions.
    Condition publish(bool all);
    [[nodiscard]] std::map<std::string, OriginStatus> originsInView() const;
    [[nodiscard]] std::uint64_t messagesApplied() const;
    void publishErrors();
    [[nodiscard]] std::vector<QueuedError> errorsIn(const ApplyState& state) const;
    [[nodiscard]] bool hasConflicts() const;
    /// The index in m_appliers. Nothing for a stored stream that is another apply's, or no longer reaches this one.
    [[nodiscard]] std::optional<std::size_t> indexOf(const StreamInfo& stream) const;
    StreamApplier* applierOf(const StreamInfo& stream);
    [[nodiscard]] bool concerns(const StreamInfo& stream) const { return indexOf(stream).has_value(); }
    [[nodiscard]] std::string idOf(const ErrorEntry& entry) const;

    ApplyPlan m_plan;
    TargetFactory m_factory;
    std::vector<Lane*> m_lanes;
    std::deque<StreamApplier> m_appliers;
    std::map<std::string, std::size_t> m_indexes; ///< In m_appliers, by capture.
    std::vector<std::size_t> m_visited;           ///< The appliers that have had a turn since the last publish().
    std::size_t m_nextTurn = 0;                   ///< The applier with which the next step begins.
    std::size_t m_nextIdle = 0;                   ///< The applier that next gets a turn without being due.
    std::atomic<std::uint64_t> m_look = 0;
    std::uint64_t m_lookPassedOn = 0;
    StreamApplier::Context m_context;
    std::map<std::string, Enqueuer*> m_enqueuers;
    std::function<bool()> m_isFull;
    ApplyHistory m_history;
    ThroughputMeter m_meter;
    std::optional<Rate> m_behind;        ///< The apply's running totals in its lanes after its last step.
    std::optional<Condition> m_obstacle; ///< Why the outboxes cannot drain, which stops the apply from taking more.
    std::atomic<bool> m_stepped = false;
    mutable std::atomic<bool> m_settleWanted = false;
    std::atomic<std::chrono::steady_clock::time_point> m_settled;
    TargetContext m_targetContext;
    std::unique_ptr<TargetSession> m_target;
    /// Stands in for the target's replaced() while the target is closed for being idle. m_state then stays valid.
    std::function<bool()> m_replacedWhileClosed;
    std::chrono::steady_clock::time_point m_lastWork;
    std::chrono::steady_clock::time_point m_openedAt;
    ApplyState m_state;
    bool m_stateKnown = false;
    std::atomic<bool> m_errorsPublished = false;
    bool m_inCommand = false;
    bool m_held = false;
    std::set<const StreamApplier*> m_advanced; ///< The streams that advanced since the last automatic retry of errors.
    std::chrono::steady_clock::time_point m_nextRetry;

    mutable std::mutex m_viewMutex;
    View m_view;
    std::vector<QueuedError> m_errors;
};

} // namespace redoweave
