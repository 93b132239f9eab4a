#pragma once

#include "engine/runtime/fleet/Station.h"
#include "engine/runtime/fleet/Vigil.h"

namespace redoweave {

/// What one site knows of the others. One thread at a time.
class Roster {
public:
    static constexpr std::size_t eventsKept = 20; ///< Of each other site.

    Roster(std::string site, Time started) : m_site(std::move(site)), m_started(started) {}

    void adopt(const Topology& topology);
    /// Returns whether it is news, and not a repeat that came by another bus.
    bool hear(Beacon beacon, const BusSpec& bus);
    void refuse(const std::string& site, const Notice& notice);

    /// What the two functions after it say is right only while this is current.
    Vigil& vigil() { return m_vigil; }
    /// Adds the other sites and their elements. Those of a silent site keep their last figures, and never their state.
    void complete(Snapshot& snapshot) const;
    /// The bus on which a site is being heard, or null.
    [[nodiscard]] const BusSpec* wayTo(const std::string& site) const;
    [[nodiscard]] const std::vector<std::string>& sites() const { return m_sites; }

private:
    struct Peer {
        Beacon beacon;
        BusSpec bus;
        std::chrono::steady_clock::time_point heard;
        Time heardAt;
        std::optional<Notice> refusal;
    };

    void add(const std::string& site, Snapshot& snapshot) const;

    std::string m_site;
    Time m_started;
    std::vector<std::string> m_sites;
    std::map<std::string, Snapshot> m_expected; ///< By site, the elements that our topology has there.
    std::map<std::string, Peer> m_peers;
    Vigil m_vigil{std::chrono::steady_clock::now()};
};

} // namespace redoweave
