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
    using Barrier = std::map<std::string, Mark>;
    struct Findings;

    void follow(const Route& route, const Mark& mark, Findings& findings) const;

    Network& m_network;
    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, Barrier>> m_barriers;
};

} // namespace redoweave
