#pragma once

#include "engine/runtime/fleet/SiteAccess.h"
#include "engine/spi/Bus.h"

namespace redoweave {

/// Keeps the latest status of each site that this one sees, decides when to ask for it again and when a site counts as
/// silent, and merges the statuses into snapshots. Call adopt() first. One thread at a time.
class PeerRegistry {
public:
    static constexpr std::size_t eventsKept = 20; ///< Of each other site.

    /// What a request for status says of the events that the asker has.
    struct LastEvent {
        std::uint64_t run = 0;
        std::uint64_t number = 0;
    };

    PeerRegistry(std::string site, Time started) : m_site(std::move(site)), m_started(started) {}

    void adopt(const Topology& topology, const SiteAccess& access);
    /// The other sites that this one sees.
    [[nodiscard]] std::vector<std::string> sites() const { return keysOf(m_expected); }
    /// How often a site is asked while someone watches. It grows with their number, so that the total does not.
    [[nodiscard]] Duration interval() const;

    /// Whether a site should be asked now, if no status older than `age` will do. A slow site is asked less often.
    [[nodiscard]] bool isDue(const std::string& site, Duration age, Steady::time_point now) const;
    /// Notes a request, which `left` unless the bus was away.
    void noteAsked(const std::string& site, bool left, Steady::time_point now);
    void noteContact(const std::string& site, const Contact& contact);
    /// Stores a status, unless a later one has overtaken it.
    void record(const std::string& site, std::uint64_t run, std::uint64_t number, Snapshot snapshot,
                Steady::time_point now);
    /// Stores a site's answer that this one may not see it.
    void refuse(const std::string& site, Notice notice, Steady::time_point now);

    [[nodiscard]] LastEvent lastEventOf(const std::string& site) const;
    [[nodiscard]] bool heardSince(const std::string& site, Steady::time_point time) const;
    /// Whether a request has gone unanswered for longer than the site's line explains.
    [[nodiscard]] bool isSilent(const std::string& site, Steady::time_point now) const;
    /// Why a site's answers cannot be had, where that is known.
    [[nodiscard]] std::optional<Notice> refusalOf(const std::string& site) const;

    /// Adds the other sites and their elements. A silent site's elements keep their last figures, but show as retrying.
    void complete(Snapshot& snapshot, Steady::time_point now) const;

private:
    struct Peer {
        std::uint64_t run = 0;
        std::uint64_t number = 0;
        Snapshot snapshot; ///< The site's own elements. Its latest events are in its entry of `sites`.
        std::optional<Notice> refusal;
        Contact contact;
        Steady::time_point heard;
        Steady::time_point asked;                       ///< When the last request left.
        std::optional<Steady::time_point> awaitedSince; ///< The first request that has had no answer.
        Duration delay{0};                              ///< How long its answers take.
    };

    [[nodiscard]] const Peer& peer(const std::string& site) const;
    void add(const std::string& site, Snapshot& snapshot, Steady::time_point now) const;

    std::string m_site;
    Time m_started;
    std::map<std::string, Snapshot> m_expected; ///< By site, the elements that our topology has there.
    std::map<std::string, Peer> m_peers;
};

} // namespace redoweave
