#pragma once

#include "engine/runtime/Client.h"
#include "engine/runtime/Network.h"

namespace redoweave {

/// Follows all that was committed before some moment along every route. Thread-safe.
class Barriers {
public:
    explicit Barriers(Network& network) : m_network(network) {}

    std::uint64_t place();
    /// Throws Error for a barrier that it does not know.
    BarrierState check(std::uint64_t number);

private:
    /// A barrier in one capture's stream. Its place is known once the capture has looked at its log.
    struct Mark {
        std::uint64_t ticket = 0;
        std::optional<Heartbeat> place;
    };
    /// The marks of all captures; or, in each later round, of those that capture what the round before had applied.
    struct Round {
        std::map<std::string, Mark> marks;
        std::vector<std::string> waitingFor; ///< What it had ended on when the next round was begun.
    };
    using Barrier = std::vector<Round>;
    struct Findings;

    Round newRound(bool forwardersOnly) const;
    Findings examine(Round& round) const;
    void follow(const Route& route, const Mark& mark, Findings& findings) const;

    Network& m_network;
    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, Barrier>> m_barriers;
};

} // namespace redoweave
