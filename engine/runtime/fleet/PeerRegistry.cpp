#include "engine/runtime/fleet/PeerRegistry.h"

#include "engine/base/notices/Sites.h"

namespace redoweave {
namespace {

constexpr Duration shortestPatience = 2s;
constexpr Duration longestPatience = 20s;

} // namespace

void PeerRegistry::adopt(const Topology& topology, const SiteAccess& access) {
    m_expected.clear();
    for (const std::string& site : access.sites()) {
        if (site != m_site && access.sees(m_site, site)) {
            m_expected[site];
        }
    }
    const auto addExpected = [&](const auto& specs, auto statuses) {
        for (const auto& spec : specs) {
            bool shown = true;
            if constexpr (requires { spec.to; }) {
                shown = access.sees(m_site, access.homeOf(spec.to));
            }
            if (const auto home = m_expected.find(access.homeOf(spec.name)); shown && home != m_expected.end()) {
                (home->second.*statuses)[spec.name];
            }
        }
    };
    addExpected(topology.captures, &Snapshot::captures);
    addExpected(topology.allQueues(), &Snapshot::queues);
    addExpected(topology.propagations, &Snapshot::propagations);
    addExpected(topology.applies, &Snapshot::applies);
    addExpected(topology.clients, &Snapshot::clients);
    std::erase_if(m_peers, [&](const auto& known) { return !m_expected.contains(known.first); });
}

const PeerRegistry::Peer& PeerRegistry::peer(const std::string& site) const {
    static const Peer unheard;
    const auto found = m_peers.find(site);
    return found != m_peers.end() ? found->second : unheard;
}

Duration PeerRegistry::interval() const {
    return std::max<Duration>(500ms, 10ms * m_expected.size());
}

bool PeerRegistry::isDue(const std::string& site, Duration age, Steady::time_point now) const {
    const Peer& known = peer(site);
    return known.awaitedSince ? now - known.asked >= std::max<Duration>(age, 500ms) + 2 * known.delay
                              : now - known.heard >= (age > 0s ? age + 2 * known.delay : age);
}

void PeerRegistry::noteAsked(const std::string& site, bool left, Steady::time_point now) {
    Peer& known = m_peers[site];
    // A site that was silent when nobody watched any more has its time again, or it could not answer before the
    // verdict.
    const bool afresh = !known.awaitedSince || (now - known.asked > 3s + 2 * interval() + 2 * known.delay && left);
    known.awaitedSince = afresh ? now : known.awaitedSince;
    known.asked = left ? now : known.asked;
}

void PeerRegistry::noteContact(const std::string& site, const Contact& contact) {
    m_peers[site].contact = contact;
}

void PeerRegistry::record(const std::string& site, std::uint64_t run, std::uint64_t number, Snapshot snapshot,
                          Steady::time_point now) {
    if (!m_expected.contains(site)) {
        return;
    }
    Peer& known = m_peers[site];
    if (known.run == run && known.number >= number) {
        return;
    }
    std::vector<Event> events = std::move(known.snapshot.sites[site].events);
    std::vector<Event>& told = snapshot.sites[site].events;
    std::erase_if(events, [&](const Event& event) {
        return known.run == run && !told.empty() && event.number >= told.front().number;
    });
    told.insert(told.begin(), events.begin(), events.end());
    told.erase(told.begin(), told.end() - static_cast<std::ptrdiff_t>(std::min(told.size(), eventsKept)));

    // The first answer of a run may follow an absence, which says nothing about the line.
    if (known.awaitedSince) {
        const Steady::time_point since = known.run == run ? *known.awaitedSince : known.asked;
        known.delay = (known.delay + std::min<Duration>(std::chrono::ceil<Duration>(now - since), 5s)) / 2;
    }
    known.run = run;
    known.number = number;
    known.snapshot = std::move(snapshot);
    known.refusal.reset();
    known.heard = now;
    known.awaitedSince.reset();
}

void PeerRegistry::refuse(const std::string& site, Notice notice, Steady::time_point now) {
    if (m_expected.contains(site)) {
        m_peers[site] = {.refusal = std::move(notice), .heard = now};
    }
}

PeerRegistry::LastEvent PeerRegistry::lastEventOf(const std::string& site) const {
    const Peer& known = peer(site);
    const auto own = known.snapshot.sites.find(site);
    const bool hasEvents = own != known.snapshot.sites.end() && !own->second.events.empty();
    return {known.run, hasEvents ? own->second.events.back().number : 0};
}

bool PeerRegistry::heardSince(const std::string& site, Steady::time_point time) const {
    return peer(site).heard >= time;
}

/// While other things arrive from a site, its answer may be queued behind them.
bool PeerRegistry::isSilent(const std::string& site, Steady::time_point now) const {
    const Peer& known = peer(site);
    return known.awaitedSince &&
           (now - std::max(*known.awaitedSince, known.contact.heard) > shortestPatience + 2 * known.delay ||
            now - std::max(*known.awaitedSince, known.contact.heardPart) > longestPatience);
}

std::optional<Notice> PeerRegistry::refusalOf(const std::string& site) const {
    return peer(site).contact.mismatch ? peer(site).contact.mismatch : peer(site).refusal;
}

void PeerRegistry::add(const std::string& site, Snapshot& snapshot, Steady::time_point now) const {
    const Peer& known = peer(site);
    const Snapshot& theirs = known.snapshot;
    SiteStatus& status = snapshot.sites[site] = entryOrDefault(theirs.sites, site);
    const Steady::time_point heard = std::max(known.heard, known.contact.heard);
    status.local = false;
    status.reachable = known.run != 0 && !isSilent(site, now);
    status.since = heard != Steady::time_point() ? snapshot.time - std::chrono::ceil<Duration>(now - heard) : m_started;
    if (status.reachable) {
        snapshot.alerts.insert(snapshot.alerts.end(), theirs.alerts.begin(), theirs.alerts.end());
    } else if (snapshot.running) {
        status.trouble = refusalOf(site).value_or(notices::siteSilent(site, utcText(status.since)));
    }

    const Snapshot& expected = m_expected.at(site);
    const auto merge = [&](auto statuses) {
        for (const auto& [name, blank] : expected.*statuses) {
            const auto found = (theirs.*statuses).find(name);
            const bool told = found != (theirs.*statuses).end();
            auto& shown = (snapshot.*statuses)[name] = told ? found->second : blank;
            if (!status.reachable && snapshot.running) {
                shown.condition = {State::Retrying, status.trouble};
            } else if (!told && snapshot.running) {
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
                *origin.stalenessSeconds += std::chrono::duration<double>(now - known.heard).count();
            }
        }
    }
}

void PeerRegistry::complete(Snapshot& snapshot, Steady::time_point now) const {
    for (const auto& [site, expected] : m_expected) {
        add(site, snapshot, now);
    }
}

} // namespace redoweave
