#pragma once

#include "engine/api/Client.h"
#include "engine/topology/Topology.h"

#include <deque>
#include <functional>
#include <mutex>
#include <set>

namespace redoweave {

/// Extends a site's barrier through the nodes on other sites that forward by apply, or whose applies enqueue, by
/// placing barriers there in order of distance. Thread-safe: calls take turns, and block while a site is asked.
class CrossSiteBarriers {
public:
    /// Sends a site a barrier command. A barrier placed this way marks only what that site's applies pass on.
    using Ask = std::function<Answer(const std::string& site, const Command& command)>;

    /// Call once the site's own barrier is reached, and again until the result is Reached too.
    BarrierState check(std::uint64_t barrier, const Topology& topology, const std::string& site, const Ask& ask);

private:
    /// The sites that pass changes on at one distance from here, each with its barrier once that is placed.
    using Wave = std::map<std::string, std::optional<std::uint64_t>>;

    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, std::deque<Wave>>> m_barriers;
};

} // namespace redoweave
