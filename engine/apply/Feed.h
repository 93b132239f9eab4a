#pragma once

#include "engine/apply/Group.h"

namespace redoweave {

/// How far an apply has come with one capture's stream.
struct Reach {
    StreamId stream = 0; ///< 0 until the target's progress has been matched with the stream.
    Scn scn = 0;
    RunId run = 0;
    bool awaitsCopy = false;
    bool stuck = false;
};

/// One lane as one apply takes it: finds the target's progress in the stream, or says why the two do not fit.
/// Used by one thread.
class Feed {
public:
    /// `siblings` are the captures of all the apply's lanes.
    Feed(Lane& lane, const ApplySpec& apply, std::set<std::string> siblings);

    /// Applies one group. Returns whether anything was done.
    bool advance(Target& target, Ledger& ledger, const std::function<void()>& checkInterrupt);
    /// Takes stock without applying.
    void review(const Ledger& ledger);
    /// Forgets what it had concluded, after the ledger has changed behind its back.
    void reconsider() { m_otherHistory = false; }

    /// Whether a row of progress belongs to this origin, be it of the present stream or of an earlier one.
    [[nodiscard]] bool concerns(const StreamInfo& stream) const;

    [[nodiscard]] const StreamInfo& source() const { return m_lane.config().stream; }
    [[nodiscard]] const Reach& reach() const { return m_reach; }
    [[nodiscard]] const Condition& condition() const { return m_condition; }
    [[nodiscard]] std::optional<Time> currentAsOf() const { return m_currentAsOf; }
    [[nodiscard]] const std::optional<CopyProgress>& copy() const { return m_copy; }
    /// The messages that it has passed in the chunk where it stands.
    [[nodiscard]] std::uint64_t passedInChunk() const { return m_passed; }

private:
    [[nodiscard]] std::optional<std::size_t> progressIn(const Ledger& ledger, const Heartbeat& heartbeat) const;
    [[nodiscard]] std::optional<Notice> misfit(const Progress& progress, const Heartbeat& heartbeat) const;
    [[nodiscard]] const ErrorEntry* blockingError(const Ledger& ledger, const Progress& progress) const;
    void anchor(Target& target, Ledger& ledger, std::optional<std::size_t> old, const Heartbeat& heartbeat);
    void acknowledge(const Progress& progress);
    void countPassed(const Progress& progress);

    Lane& m_lane;
    const ApplySpec& m_apply;
    std::set<std::string> m_siblings;
    bool m_otherHistory = false;
    Reach m_reach;
    Condition m_condition{State::Running};
    std::optional<Time> m_currentAsOf;
    std::optional<CopyProgress> m_copy;
    std::uint64_t m_passed = 0;
    std::optional<Scn> m_passedAt;
};

} // namespace redoweave
