#pragma once

#include "engine/queue/OriginLane.h"

namespace redoweave {

/// Commits users' messages to a queue's own origin lane, which must outlive it. Thread-safe; commit() blocks on a sync.
///
/// A sender that does not learn whether its commit went through tries again. So each commit stores the sender's receipt
/// number in the lane's checkpoint, and a commit whose receipt is already there is skipped.
class Enqueuer {
public:
    /// Adds whole transactions to `writer`, all with the commit time `time`.
    using Fill = std::function<void(ChunkWriter& writer, Time time)>;

    Enqueuer(OriginLane& lane, const Clock& clock) : m_lane(lane), m_clock(clock) {}

    /// Enqueues what `fill` writes, in one synced commit. `sender` is an apply, whose last receipt is kept, or empty
    /// for users, who share the latest 256. Returns false, having done nothing, if the queue is full. Throws Error.
    bool commit(const std::string& sender, std::uint64_t receipt, const Fill& fill);
    /// Gives the stream its id before its first message, so that other sites can ask whether there is one.
    void announce();
    std::uint64_t receiptOf(const std::string& sender); ///< The last receipt that an apply committed, or 0.

    [[nodiscard]] OriginLane& lane() const { return m_lane; }

private:
    using Receipts = std::vector<std::pair<std::string, std::uint64_t>>;

    Receipts restart();

    OriginLane& m_lane;
    const Clock& m_clock;
    std::mutex m_mutex;
};

} // namespace redoweave
