#pragma once

#include "engine/queue/OriginLane.h"

#include <functional>

namespace redoweave {

/// The captures of an apply's own node, as the record of what that node's application has committed. Used by one
/// thread.
class OwnCaptures {
public:
    using Instant = std::chrono::steady_clock::time_point;
    using Visit = std::function<void(Scn, const Lcr&)>;

    /// What came from `origin` does not count. `patience` is how long an apply may wait while it holds locks.
    OwnCaptures(std::vector<OriginLane*> lanes, std::string origin, Duration patience)
        : m_lanes(std::move(lanes)), m_origin(std::move(origin)), m_patience(patience) {}

    [[nodiscard]] const std::vector<OriginLane*>& lanes() const { return m_lanes; }
    /// Of a wait that begins now.
    [[nodiscard]] Instant deadline() const { return std::chrono::steady_clock::now() + m_patience; }

    /// Has them look at their logs, and does not wait. Returns one that has yet to answer, or else nothing, and then
    /// the next call asks again.
    std::optional<std::string> laggard();
    /// Waits until their lanes have all that was committed before this call. Returns one that has not answered in time.
    std::optional<std::string> look(Instant deadline);
    /// The same, but it throws notices::awaitsCapture for that.
    void requireLook(Instant deadline);

    /// Visits the changes that a lane keeps after `from`, and moves that on, chunk by chunk. With a deadline, it throws
    /// notices::awaitsCapture between two chunks, and the next call goes on from there.
    void scan(OriginLane& lane, Position& from, const Visit& visit, std::optional<Instant> deadline = std::nullopt,
              bool withFirstCopy = false) const;

private:
    std::vector<OriginLane*> m_lanes;
    std::string m_origin;
    Duration m_patience;
    std::vector<std::uint64_t> m_tickets;
};

} // namespace redoweave
