#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

#include <deque>
#include <functional>
#include <mutex>
#include <set>

namespace redoweave {

/// Carries a barrier on from where one site's own ends: through the nodes on other sites that forward by apply, or
/// whose applies enqueue. Thread-safe.
class Onward {
public:
    /// Gives a site a barrier command. One that it places so marks only what the site's applies pass on.
    using Ask = std::function<Answer(const std::string& site, const Command& command)>;

    /// Call it once the site's own barrier has been reached, until this is too.
    BarrierState check(std::uint64_t barrier, const Topology& topology, const std::string& site, const Ask& ask);

private:
    /// The sites that pass changes on at one distance from here, each with its barrier once that is placed.
    using Wave = std::map<std::string, std::optional<std::uint64_t>>;

    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, std::deque<Wave>>> m_barriers;
};

} // namespace redoweave
