#pragma once

#include "engine/runtime/fleet/StatusExchange.h"
#include "engine/runtime/fleet/StatusPollPolicy.h"

namespace redoweave {

/// Keeps each other site's latest beacon, and merges them into snapshots. Call adopt() first. One thread at a time.
class PeerRegistry {
public:
    static constexpr std::size_t eventsKept = 20; ///< Of each other site.

    PeerRegistry(std::string site, Time started) : m_site(std::move(site)), m_started(started) {}

    void adopt(const Topology& topology);
    /// Stores a beacon. Returns false for an unknown site's, and for a repeat that came by another bus.
    bool record(Beacon beacon, const BusSpec& bus);
    void refuse(const std::string& site, const Notice& notice) { m_peers[site].refusal = notice; }

    /// complete() and busTo() are right only while the policy's isCurrent() holds.
    StatusPollPolicy& pollPolicy() { return m_pollPolicy; }
    /// Adds the other sites and their elements. A silent site's elements keep their last figures, but show as retrying.
    void complete(Snapshot& snapshot) const;
    /// The bus on which a site is being heard, or null.
    [[nodiscard]] const BusSpec* busTo(const std::string& site) const;
    [[nodiscard]] const std::vector<std::string>& sites() const { return m_sites; }

private:
    struct Peer {
        Beacon beacon;
        BusSpec bus;
        Steady::time_point heard;
        Time heardAt;
        std::optional<Notice> refusal;
    };

    void add(const std::string& site, Snapshot& snapshot) const;

    std::string m_site;
    Time m_started;
    std::vector<std::string> m_sites;
    std::map<std::string, Snapshot> m_expected; ///< By site, the elements that our topology has there.
    std::map<std::string, Peer> m_peers;
    StatusPollPolicy m_pollPolicy{Steady::now()};
};

} // namespace redoweave
