#pragma once

#include "engine/runtime/Client.h"
#include "engine/runtime/Network.h"

namespace redoweave {

/// Follows all that was committed before some moment along every route. Thread-safe.
class Barriers {
public:
    explicit Barriers(Network& network) : m_network(network) {}

    /// With `onward`, it marks only the streams in which applies here pass on what they have taken.
    std::uint64_t place(bool onward = false);
    /// Throws Error for a barrier that it does not know.
    BarrierState check(std::uint64_t number);

private:
    /// A barrier in one stream. In a capture's, its place is known once that has looked at its log.
    struct Mark {
        std::uint64_t ticket = 0;
        std::optional<Heartbeat> place;
        std::chrono::steady_clock::time_point placed = std::chrono::steady_clock::now();
        std::map<std::string, std::chrono::steady_clock::time_point>
            passed; ///< When each apply was first seen past it.
    };
    /// The marks of all streams; or, in each later round, of those that take up what the round before had applied.
    struct Round {
        std::map<std::string, Mark> marks;
        /// By stream and apply, for the streams that come from another site.
        std::map<std::pair<std::string, std::string>, Mark> remoteMarks;
        std::vector<std::string> waitingFor; ///< What it had ended on when the next round was begun.
    };
    using Barrier = std::vector<Round>;
    struct Findings;

    Round newRound(bool forwardersOnly) const;
    Findings examine(Round& round) const;
    void follow(const Route& route, Mark& mark, Findings& findings) const;
    [[nodiscard]] bool crossesSites(const Route& route) const;
    /// The last lane of a route that is on this site, or null.
    [[nodiscard]] const Lane* lastLaneOf(const Route& route) const;
    void followAcross(const Route& route, const Lane& lane, Mark& mark, Findings& findings) const;

    Network& m_network;
    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, Barrier>> m_barriers;
};

} // namespace redoweave
