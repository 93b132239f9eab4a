#include "engine/runtime/fleet/CrossSiteBarriers.h"

#include "engine/base/Error.h"
#include "engine/runtime/wiring/Wiring.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <set>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t barriersKept = 1000;
constexpr auto patience = *command::CheckBarrier::spec.route.timeout / 5;

/// For each stream, the streams into which its applies forward or enqueue.
std::map<std::string, std::set<std::string>> successorsIn(const Wiring& wiring) {
    std::map<std::string, std::set<std::string>> successors;
    for (const Route& route : wiring.routes) {
        const ApplyPlan& apply = wiring.applies.at(route.apply).plan;
        if (apply.forwards) {
            successors[route.capture].insert(apply.captures.begin(), apply.captures.end());
        }
        for (const auto& [queue, payload] : apply.enqueuesTo) {
            successors[route.capture].insert(queue);
        }
    }
    return successors;
}

/// The sites that forward the streams which begin on `site`, by distance. Empty where only `site` does.
std::vector<std::set<std::string>> forwardersFrom(const Topology& topology, const std::string& site) {
    const std::map<std::string, std::set<std::string>> successors = successorsIn(Wiring(topology));
    std::vector<std::set<std::string>> waves;
    bool elsewhere = false;
    for (const auto& [first, next] : successors) {
        std::set<std::string> seen{first};
        std::set<std::string> streams = siteOf(topology, first) == site ? next : std::set<std::string>();
        for (std::size_t distance = 0; !streams.empty(); ++distance) {
            for (const std::string& stream : std::exchange(streams, {})) {
                if (!seen.insert(stream).second) {
                    continue;
                }
                waves.resize(std::max(waves.size(), distance + 1));
                elsewhere = *waves[distance].insert(siteOf(topology, stream)).first != site || elsewhere;
                streams.merge(entryOrDefault(successors, stream));
            }
        }
    }
    return elsewhere ? waves : std::vector<std::set<std::string>>();
}

/// Checks a site's barrier, after placing it if need be.
BarrierState askSite(const CrossSiteBarriers::Ask& ask, const std::string& site, std::optional<std::uint64_t>& placed) {
    try {
        placed = placed ? *placed : ask(site, command::PlaceBarrier()).get<std::uint64_t>();
        return ask(site, command::CheckBarrier{*placed}).get<BarrierState>();
    } catch (const Error&) { // The site is unreachable, or has restarted and lost the barrier.
        return {std::exchange(placed, std::nullopt) ? BarrierOutcome::Pending : BarrierOutcome::Blocked, {site}};
    }
}

} // namespace

std::shared_ptr<CrossSiteBarriers::Progress>
CrossSiteBarriers::progressOf(std::uint64_t barrier, const Topology& topology, const std::string& site) {
    const std::scoped_lock lock(m_mutex);
    if (const auto* known = firstWhere(m_barriers, [&](const auto& each) { return each.first == barrier; })) {
        return known->second;
    }
    if (m_barriers.size() == barriersKept) {
        m_barriers.pop_front();
    }
    const auto progress = std::make_shared<Progress>();
    for (const std::set<std::string>& sites : forwardersFrom(topology, site)) {
        progress->sites.insert(progress->sites.end(), sites.begin(), sites.end());
    }
    return m_barriers.emplace_back(barrier, progress).second;
}

BarrierState CrossSiteBarriers::check(std::uint64_t barrier, const Topology& topology, const std::string& site,
                                      const Ask& ask) {
    const auto deadline = Steady::now() + patience;
    const std::shared_ptr<Progress> progress = progressOf(barrier, topology, site);
    const std::scoped_lock lock(progress->mutex);
    for (auto& sites = progress->sites; !sites.empty(); sites.pop_front(), progress->placed.reset()) {
        if (!progress->reply.valid()) {
            progress->reply = std::async(std::launch::async, askSite, ask, sites.front(), std::ref(progress->placed));
        }
        if (progress->reply.wait_until(deadline) != std::future_status::ready) {
            return {BarrierOutcome::Pending, {sites.front()}};
        }
        if (BarrierState state = progress->reply.get(); state.passage != BarrierOutcome::Reached) {
            return state;
        }
    }
    return {BarrierOutcome::Reached};
}

} // namespace redoweave
