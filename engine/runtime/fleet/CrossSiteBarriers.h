#pragma once

#include "engine/runtime/commands/BarrierCommands.h"
#include "engine/topology/Topology.h"

#include <deque>
#include <functional>
#include <future>
#include <mutex>

namespace redoweave {

/// Extends a site's barrier through the nodes on other sites that forward by apply, or whose applies enqueue, by
/// placing barriers there in order of distance. Thread-safe. Each site is asked on a thread of its own.
class CrossSiteBarriers {
public:
    /// Sends a site a barrier command. A barrier placed this way marks only what that site's applies pass on.
    using Ask = std::function<Answer(const std::string& site, const Command& command)>;

    /// Call once the site's own barrier is reached, and again until the result is Reached too. Returns well within
    /// CheckBarrier's timeout: a site that is slow to answer counts as Pending, and a later call takes its answer.
    BarrierState check(std::uint64_t barrier, const Topology& topology, const std::string& site, const Ask& ask);
    /// Forgets all barriers, and waits until no Ask runs any more. Must not run beside check().
    void clear() { m_barriers.clear(); }

private:
    /// How far one barrier has come on other sites.
    struct Progress {
        std::mutex mutex;
        std::deque<std::string> sites;       ///< Those that have yet to reach it, the nearest first.
        std::optional<std::uint64_t> placed; ///< The barrier at the first of them. Belongs to `reply` while that runs.
        std::future<BarrierState> reply;
    };
    std::shared_ptr<Progress> progressOf(std::uint64_t barrier, const Topology& topology, const std::string& site);

    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, std::shared_ptr<Progress>>> m_barriers;
};

} // namespace redoweave
