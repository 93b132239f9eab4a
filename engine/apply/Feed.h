#pragma once

#include "engine/apply/Intake.h"
#include "engine/queue/BackOff.h"

#include <deque>

namespace redoweave {

/// How far an apply has come with one capture's stream.
struct Reach {
    StreamId stream = 0; ///< 0 until the target's progress has been matched with the stream.
    Scn scn = 0;
    RunId run = 0;
    bool awaitsCopy = false;
    bool stuck = false;
    bool heldUp = false;    ///< It has been waiting for another element for a while.
    StreamId unmatched = 0; ///< What the target itself names, while the lane has yet to hear of any stream.
};

/// One lane as one apply takes it: finds the target's progress in the stream, or says why the two do not fit.
/// Used by one thread.
class Feed {
public:
    struct Context {
        const ApplyPlan& plan;
        const std::deque<Feed>& feeds;     ///< All of the apply's.
        std::vector<OriginLane*> ownLanes; ///< Of the captures of its node.
        const Clock& clock;
        std::function<std::vector<SchemaObject>(const std::string& node)> tablesOf;
        std::function<void()> checkInterrupt;
        std::function<void(Notice)> remark;
        const std::atomic<std::uint64_t>& look; ///< As in an Acknowledgement.
        std::function<Target&()> target;        ///< Connects, if the apply has been idle.
        std::function<bool()> isConnected;
    };

    /// The context must outlive it.
    Feed(Lane& lane, const Context& context);

    /// Applies one group. Returns whether anything was done.
    bool advance(Ledger& ledger);
    /// Takes stock without applying.
    void review(const Ledger& ledger);
    /// Forgets what it had concluded, after the ledger has changed behind its back.
    void reconsider();
    /// Records that the rules on its way or `column_types` have been edited since the target last heard from it, if
    /// they have.
    void adoptRules(Target& target, Ledger& ledger);
    /// The origin's names for tables that are named as either end has them.
    [[nodiscard]] std::vector<std::string> originTables(const std::vector<std::string>& tables) const;

    /// Whether a row of progress belongs to this origin, be it of the present stream or of an earlier one.
    [[nodiscard]] bool concerns(const StreamInfo& stream) const;
    /// Whether either origin's database gets the other's changes.
    [[nodiscard]] bool sharesRowsWith(const Feed& other) const;
    [[nodiscard]] const StreamInfo& source() const { return m_lane.config().stream; }
    [[nodiscard]] Intake& intake() { return m_intake; }
    [[nodiscard]] const Reach& reach() const { return m_reach; }
    [[nodiscard]] const Condition& condition() const { return m_condition; }
    [[nodiscard]] std::optional<Time> currentAsOf() const {
        return m_currentAsOf ? std::optional(*m_currentAsOf + m_skew) : std::nullopt;
    }
    [[nodiscard]] const std::optional<CopyProgress>& copy() const { return m_copy; }
    [[nodiscard]] const std::vector<std::string>& lacking() const { return m_lacking; }
    /// The origin's tables that are not at the target what the rules allow, and all that the user must be told.
    [[nodiscard]] const std::vector<std::string>& excess() const { return m_excess; }
    [[nodiscard]] const std::vector<Notice>& alerts() const { return m_alerts; }
    /// The messages that it has passed in the chunk where it stands.
    [[nodiscard]] std::uint64_t passedInChunk() const { return m_passed; }
    /// Whether it waits for something that will not wake the apply.
    [[nodiscard]] bool polls() const { return m_waiting.has_value(); }

private:
    [[nodiscard]] std::optional<std::size_t> progressIn(const Ledger& ledger, const Heartbeat& heartbeat) const;
    [[nodiscard]] std::optional<Notice> misfit(const Progress& progress, const Heartbeat& heartbeat) const;
    [[nodiscard]] const ErrorEntry* blockingError(const Ledger& ledger, const Progress& progress) const;
    [[nodiscard]] const Feed* goesFirst(const Ledger& ledger) const;
    [[nodiscard]] std::vector<Progress> broughtBy(const TransactionHeader& copy, const Ledger& ledger) const;
    std::optional<Notice> reasonToWait(const Ledger& ledger, const Progress& progress);
    void waitFor(std::optional<Notice> reason);
    void anchor(Target& target, Ledger& ledger, std::optional<std::size_t> old, const Heartbeat& heartbeat);
    [[nodiscard]] Progress startOfMessages(const Progress* old, const Heartbeat& heartbeat) const;
    bool applyGroup(Ledger& ledger, std::size_t index);
    bool askToRenumber(Progress& stored);
    void reviewTables(const Progress& progress);
    void countPassed(const Progress& progress);

    /// Where a stream stands with its first copy at this target.
    enum class Start { Unheard, OwnCopyDue, FirstCopyDue, OwnCopyAsked, FirstCopyAsked, Done };
    [[nodiscard]] Start startIn(const Ledger& ledger) const;

    Lane& m_lane;
    const Context& m_context;
    const ApplySpec& m_apply;
    const OriginPlan& m_origin;
    std::string m_rules;
    Intake m_intake;
    BackOff m_backOff;
    bool m_otherHistory = false;
    bool m_needsLook = false;
    std::optional<Notice> m_waiting;
    std::chrono::steady_clock::time_point m_waitingSince;
    Reach m_reach;
    Condition m_condition{State::Running};
    std::optional<Time> m_currentAsOf; ///< By the origin's clock.
    Duration m_skew{0};
    std::optional<CopyProgress> m_copy;
    std::vector<std::string> m_lacking;
    std::vector<std::string> m_excess;
    std::vector<Notice> m_alerts;
    std::uint64_t m_passed = 0;
    std::optional<Scn> m_passedAt;
};

} // namespace redoweave
