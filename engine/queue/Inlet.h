#pragma once

#include "engine/queue/OriginLane.h"

namespace redoweave {

/// Where users' messages enter a queue: the producer of its own stream. Thread-safe.
///
/// A sender that is not told whether its commit went through tries again. So each commit leaves a receipt in the lane's
/// checkpoint, by which it is done only once.
class Inlet {
public:
    /// Adds whole transactions to the writer, all with this time.
    using Fill = std::function<void(ChunkWriter& writer, Time time)>;

    Inlet(OriginLane& lane, const Clock& clock) : m_lane(lane), m_clock(clock) {}

    /// One synced commit. `sender` is an apply, whose last receipt is kept, or empty for users, who share the latest
    /// few hundred. Returns false, having done nothing, where the queue is full. Throws Error.
    bool commit(const std::string& sender, std::uint64_t receipt, const Fill& fill);
    /// Gives the stream its id before its first message, so that other sites can ask whether there is one.
    void announce();
    /// An apply's last, or 0.
    std::uint64_t receiptOf(const std::string& sender);

    [[nodiscard]] OriginLane& lane() const { return m_lane; }

private:
    using Receipts = std::vector<std::pair<std::string, std::uint64_t>>;

    Receipts restart();

    OriginLane& m_lane;
    const Clock& m_clock;
    std::mutex m_mutex;
};

} // namespace redoweave
