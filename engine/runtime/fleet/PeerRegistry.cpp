#include "engine/runtime/fleet/PeerRegistry.h"

#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"

namespace redoweave {

void PeerRegistry::adopt(const Topology& topology) {
    m_sites = sitesOf(topology);
    m_pollPolicy.setSiteCount(m_sites.size());
    m_expected.clear();
    const auto addExpected = [&](const auto& specs, auto statuses) {
        for (const auto& spec : specs) {
            (m_expected[siteOf(topology, spec.name)].*statuses)[spec.name];
        }
    };
    addExpected(topology.captures, &Snapshot::captures);
    addExpected(topology.allQueues(), &Snapshot::queues);
    addExpected(topology.propagations, &Snapshot::propagations);
    addExpected(topology.applies, &Snapshot::applies);
    addExpected(topology.clients, &Snapshot::clients);
}

bool PeerRegistry::record(Beacon beacon, const BusSpec& bus) {
    if (!m_expected.contains(beacon.site)) {
        return false;
    }
    m_pollPolicy.noteHeard(beacon.site);
    Peer& peer = m_peers[beacon.site];
    if (peer.beacon.run == beacon.run && peer.beacon.number >= beacon.number) {
        return false;
    }
    std::vector<Event> events = std::move(peer.beacon.snapshot.sites[beacon.site].events);
    std::vector<Event>& told = beacon.snapshot.sites[beacon.site].events;
    std::erase_if(events, [&](const Event& known) {
        return peer.beacon.run == beacon.run && !told.empty() && known.number >= told.front().number;
    });
    told.insert(told.begin(), events.begin(), events.end());
    told.erase(told.begin(), told.end() - static_cast<std::ptrdiff_t>(std::min(told.size(), eventsKept)));
    peer = {std::move(beacon), bus, Steady::now(), Clock::system().now()};
    return true;
}

const BusSpec* PeerRegistry::busTo(const std::string& site) const {
    const auto peer = m_peers.find(site);
    return peer != m_peers.end() && peer->second.beacon.run != 0 &&
                   Steady::now() - peer->second.heard < StatusPollPolicy::silenceTimeout
               ? &peer->second.bus
               : nullptr;
}

void PeerRegistry::add(const std::string& site, Snapshot& snapshot) const {
    static const Peer unheard;
    const Peer& peer = m_peers.contains(site) ? m_peers.at(site) : unheard;
    const Snapshot& theirs = peer.beacon.snapshot;
    SiteStatus& status = snapshot.sites[site] = theirs.sites.contains(site) ? theirs.sites.at(site) : SiteStatus();
    status.local = false;
    status.reachable = busTo(site) != nullptr;
    status.since = peer.beacon.run != 0 ? peer.heardAt : m_started;
    if (status.reachable) {
        snapshot.alerts.insert(snapshot.alerts.end(), theirs.alerts.begin(), theirs.alerts.end());
    } else if (snapshot.running) {
        status.trouble = peer.refusal.value_or(notices::siteSilent(site, utcText(status.since)));
    }

    const Snapshot& expected = m_expected.at(site);
    const auto merge = [&](auto statuses) {
        for (const auto& [name, blank] : expected.*statuses) {
            const auto found = (theirs.*statuses).find(name);
            const bool known = found != (theirs.*statuses).end();
            auto& shown = (snapshot.*statuses)[name] = known ? found->second : blank;
            if (!status.reachable && snapshot.running) {
                shown.condition = {State::Retrying, status.trouble};
            } else if (!known && snapshot.running) {
                shown.condition = {State::Failed, notices::sitesDisagree(name, m_site, site)};
            }
        }
    };
    merge(&Snapshot::captures);
    merge(&Snapshot::propagations);
    merge(&Snapshot::applies);
    merge(&Snapshot::clients);
    // The peer's queues include those of its splits, which the topology does not list.
    snapshot.queues.insert(theirs.queues.begin(), theirs.queues.end());
    snapshot.queues.insert(expected.queues.begin(), expected.queues.end());
    for (const auto& [name, blank] : expected.applies) {
        ApplyStatus& apply = snapshot.applies[name];
        for (auto& [node, origin] : apply.origins) {
            origin.condition = status.reachable ? origin.condition : apply.condition;
            if (origin.stalenessSeconds) {
                *origin.stalenessSeconds += std::chrono::duration<double>(Steady::now() - peer.heard).count();
            }
        }
    }
}

void PeerRegistry::complete(Snapshot& snapshot) const {
    for (const std::string& site : m_sites) {
        if (site != m_site) {
            add(site, snapshot);
        }
    }
}

} // namespace redoweave
