#pragma once

#include "engine/queue/OriginLane.h"

#include <functional>

namespace redoweave {

/// Reads what the local application has committed from the lanes of the apply's own node's captures, and waits for
/// those captures to catch up with their logs. The lanes must outlive it. Used only in the apply's steps and commands.
class OwnCaptures {
public:
    using Instant = std::chrono::steady_clock::time_point;
    using Visit = std::function<void(Scn, const Lcr&)>;

    /// Changes that came from `origin` are skipped. `patience` is how long the apply may wait while it holds locks. A
    /// required wait that runs out puts notices::awaitsCapture in `overdue`, which must outlive this object.
    OwnCaptures(std::vector<OriginLane*> lanes, std::string origin, Duration patience, std::optional<Notice>& overdue)
        : m_lanes(std::move(lanes)), m_origin(std::move(origin)), m_patience(patience), m_overdue(overdue) {}

    [[nodiscard]] const std::vector<OriginLane*>& lanes() const { return m_lanes; }
    /// The deadline of a wait that begins now.
    [[nodiscard]] Instant deadline() const { return std::chrono::steady_clock::now() + m_patience; }

    /// Asks the captures to look at their logs, without waiting. Returns one that has yet to answer. Once all have, it
    /// returns nothing, and the next call asks again.
    std::optional<std::string> pendingCapture();
    /// Waits until the lanes have all that was committed before this call. Returns a capture that missed the deadline.
    std::optional<std::string> look(Instant deadline);
    /// Like look(), but the wait is required. Returns whether it has succeeded.
    bool requireLook(Instant deadline);
    [[nodiscard]] bool overdue() const { return m_overdue.has_value(); }
    /// Marks a capture as overdue, unless one already is.
    void markOverdue(const std::string& capture);

    /// Visits the changes that a lane keeps after `from`, and advances `from` chunk by chunk. Past the deadline, it
    /// stops between two chunks, marks the capture as overdue and returns false. The next call goes on from there.
    bool scan(OriginLane& lane, Position& from, const Visit& visit, std::optional<Instant> deadline = std::nullopt,
              bool withFirstCopy = false);

private:
    std::vector<OriginLane*> m_lanes;
    std::string m_origin;
    Duration m_patience;
    std::optional<Notice>& m_overdue;
    std::vector<std::uint64_t> m_tickets;
};

} // namespace redoweave
