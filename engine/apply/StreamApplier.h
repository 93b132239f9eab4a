#pragma once

#include "engine/apply/ChangeExecutor.h"
#include "engine/queue/BackOff.h"

#include <deque>

namespace redoweave {

/// How far an apply has come with one capture's stream.
struct StreamStatus {
    StreamId stream = 0; ///< 0 until the target's progress has been matched with the stream.
    Scn scn = 0;
    RunId run = 0;
    bool awaitsCopy = false;
    bool stuck = false;
    bool heldUp = false;    ///< The stream has been waiting for another element for over 2 s.
    StreamId unmatched = 0; ///< The stream that the target's progress names, while the lane has heard of none.
};

/// Applies one lane for one apply. It matches the target's Progress with the stream, joins the stream or reports why
/// the two do not fit, runs each ApplyBatch, and acknowledges what is committed. Used only in the apply's steps and
/// commands.
class StreamApplier {
public:
    struct Context {
        const ApplyPlan& plan;
        const std::deque<StreamApplier>& appliers; ///< All of the apply's, this one included.
        std::vector<OriginLane*> ownLanes;         ///< Of the captures of the apply's node.
        const Clock& clock;
        std::function<std::vector<SchemaObject>(const std::string& node)> tablesOf;
        std::function<void()> checkInterrupt;
        std::function<void(Notice)> remark;
        const std::atomic<std::uint64_t>& look; ///< A new number asks an origin on another site to poll its log.
        std::function<TargetSession&()> target; ///< Connects, if the apply has been idle.
        std::function<bool()> isConnected;
    };

    /// The context must outlive it. `wake` is raised when the lane has news.
    StreamApplier(Lane& lane, const Context& context, const SignalPtr& wake);

    /// Whether advance() may have something to do. Once true, it stays so until an advance() has found nothing.
    bool isDue() { return m_due = m_news->take() || m_due; }
    void makeDue() { m_due = true; }
    /// Joins the stream or applies one batch. Returns whether anything was done.
    bool advance(ApplyState& state);
    /// Recomputes what the accessors below return, without applying anything.
    void review(const ApplyState& state);
    void reconsider(); ///< Drops cached conclusions. Call it after the ApplyState has been read anew.
    /// If the route's rules or `column_types` differ from those in the stored progress, commits the new ones, with the
    /// tables that the edit leaves outdated or lacking.
    void adoptRules(TargetSession& target, ApplyState& state);
    /// The origin's names for `tables`, each of which may be named as at the origin or as at the target.
    [[nodiscard]] std::vector<std::string> originTables(const std::vector<std::string>& tables) const;

    /// Whether a stored stream is this origin's: its present stream or an earlier one.
    [[nodiscard]] bool concerns(const StreamInfo& stream) const;
    /// Whether either origin's database gets the other's changes.
    [[nodiscard]] bool sharesRowsWith(const StreamApplier& other) const;
    [[nodiscard]] const StreamInfo& source() const { return m_lane.config().stream; }
    [[nodiscard]] ChangeExecutor& executor() { return m_executor; }
    [[nodiscard]] const StreamStatus& streamStatus() const { return m_status; }
    /// Without the staleness, which follows from currentAsOf().
    [[nodiscard]] const OriginStatus& originStatus() const { return m_shown; }
    [[nodiscard]] const Condition& condition() const { return m_shown.condition; }
    [[nodiscard]] std::optional<Time> currentAsOf() const {
        return m_currentAsOf ? std::optional(*m_currentAsOf + m_skew) : std::nullopt;
    }
    [[nodiscard]] const std::optional<CopyProgress>& copy() const { return m_copy; }
    /// While an error stops the stream inside a chunk, the messages of that chunk that are already behind it.
    [[nodiscard]] std::uint64_t passedInChunk() const { return m_passed; }
    /// Whether the stream waits for something that will not wake the apply.
    [[nodiscard]] bool polls() const { return m_waiting.has_value(); }

private:
    bool joinOrApply(ApplyState& state);
    [[nodiscard]] std::optional<std::size_t> progressIn(const ApplyState& state, const Heartbeat& heartbeat) const;
    [[nodiscard]] std::optional<Notice> mismatch(const Progress& progress, const Heartbeat& heartbeat) const;
    [[nodiscard]] const ErrorEntry* blockingError(const ApplyState& state, const Progress& progress) const;
    [[nodiscard]] const StreamApplier* toCopyFirst(const ApplyState& state) const;
    [[nodiscard]] std::vector<Progress> coveredBy(const TransactionHeader& copy, const ApplyState& state) const;
    std::optional<Notice> reasonToWait(const ApplyState& state, const Progress& progress);
    void waitFor(std::optional<Notice> reason);
    void join(TargetSession& target, ApplyState& state, std::optional<std::size_t> old, const Heartbeat& heartbeat);
    [[nodiscard]] Progress startOfMessages(const Progress* old, const Heartbeat& heartbeat) const;
    bool applyBatch(ApplyState& state, std::size_t index);
    bool askToRenumber(Progress& stored);
    void reviewTables(const Progress& progress);
    void countPassed(const Progress& progress);

    /// Where a stream stands with its first copy at this target.
    enum class Start { Unheard, OwnCopyDue, FirstCopyDue, OwnCopyAsked, FirstCopyAsked, Done };
    [[nodiscard]] Start startIn(const ApplyState& state) const;

    Lane& m_lane;
    const Context& m_context;
    const ApplySpec& m_apply;
    const OriginPlan& m_origin;
    std::string m_rules;
    ChangeExecutor m_executor;
    SignalPtr m_news = std::make_shared<Signal>();
    bool m_due = true;
    mutable std::size_t m_lastIndex = 0; ///< Where progressIn() last found the stream.
    BackOff m_backOff;
    bool m_otherHistory = false;
    bool m_needsLook = false;
    std::optional<Notice> m_waiting;
    std::chrono::steady_clock::time_point m_waitingSince;
    StreamStatus m_status;
    OriginStatus m_shown{{State::Running}};
    std::optional<Time> m_currentAsOf; ///< By the origin's clock.
    Duration m_skew{0};
    std::optional<CopyProgress> m_copy;
    /// What has been written of a copy that began in this run.
    struct CopyTally {
        Steady::time_point began;
        std::uint64_t rows = 0;
        std::uint64_t tables = 0;
    };
    std::optional<CopyTally> m_tally;
    std::uint64_t m_passed = 0;
    std::optional<Scn> m_passedAt;
};

} // namespace redoweave
