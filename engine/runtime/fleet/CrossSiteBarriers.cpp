#include "engine/runtime/fleet/CrossSiteBarriers.h"

#include "engine/base/Error.h"
#include "engine/runtime/wiring/Wiring.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t barriersKept = 1000;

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
                if (const auto further = successors.find(stream); further != successors.end()) {
                    streams.insert(further->second.begin(), further->second.end());
                }
            }
        }
    }
    return elsewhere ? waves : std::vector<std::set<std::string>>();
}

} // namespace

BarrierState CrossSiteBarriers::check(std::uint64_t barrier, const Topology& topology, const std::string& site,
                                      const Ask& ask) {
    const std::scoped_lock lock(m_mutex);
    auto known =
        std::find_if(m_barriers.begin(), m_barriers.end(), [&](const auto& each) { return each.first == barrier; });
    if (known == m_barriers.end()) {
        if (m_barriers.size() == barriersKept) {
            m_barriers.pop_front();
        }
        known = m_barriers.insert(m_barriers.end(), {barrier, {}});
        for (const std::set<std::string>& sites : forwardersFrom(topology, site)) {
            Wave& wave = known->second.emplace_back();
            for (const std::string& forwarder : sites) {
                wave[forwarder];
            }
        }
    }
    for (std::deque<Wave>& waves = known->second; !waves.empty(); waves.pop_front()) {
        for (Wave& wave = waves.front(); !wave.empty(); wave.erase(wave.begin())) {
            auto& [forwarder, theirs] = *wave.begin();
            try {
                theirs = theirs ? *theirs : std::get<std::uint64_t>(ask(forwarder, command::PlaceBarrier()));
                if (auto state = std::get<BarrierState>(ask(forwarder, command::CheckBarrier{*theirs}));
                    state.passage != BarrierOutcome::Reached) {
                    return state;
                }
            } catch (const Error&) { // The site is unreachable, or has restarted and lost the barrier.
                return {std::exchange(theirs, std::nullopt) ? BarrierOutcome::Pending : BarrierOutcome::Blocked,
                        {forwarder}};
            }
        }
    }
    return {BarrierOutcome::Reached};
}

} // namespace redoweave
