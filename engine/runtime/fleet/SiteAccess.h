#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// Which sites of a topology may see and reach which. It does not change, so any thread may use it.
///
/// Two sites are *partners* if a wire or a route joins them. A site sees its partners, and an operator sees all.
class SiteAccess {
public:
    SiteAccess() = default;
    /// `topology` is expanded, and `routes` are all of its routes.
    SiteAccess(const Topology& topology, const std::vector<Route>& routes);

    [[nodiscard]] const std::vector<std::string>& sites() const { return m_sites; }
    [[nodiscard]] bool isOperator(const std::string& site) const { return m_operators.contains(site); }
    /// Whether `viewer` may have the status of `site`, and send it the commands that replication needs.
    [[nodiscard]] bool sees(const std::string& viewer, const std::string& site) const;
    /// The ordered pairs of sites of which one sees the other.
    [[nodiscard]] std::set<std::pair<std::string, std::string>> pairs() const;
    /// As siteOf(), for any element that has a status.
    [[nodiscard]] std::string homeOf(const std::string& element) const { return entryOrDefault(m_homes, element); }

    /// What a site that is no operator may know of another's snapshot. That leaves out the wires and origins of the
    /// sites that it does not see, and all that a notice quotes, which may be a row.
    [[nodiscard]] Snapshot shownTo(const std::string& viewer, Snapshot snapshot) const;

    /// The buses of a site's wires, or else the topology's, already resolved().
    [[nodiscard]] std::vector<BusSpec> busesOf(const std::string& site) const;

    /// The first step of a message: to the site itself where the two share a bus, and else to one that joins two buses.
    struct Hop {
        std::string site;
        std::string url;
    };
    [[nodiscard]] std::optional<Hop> hop(const std::string& from, const std::string& to) const;
    /// Whether `relay` lies on the way between two sites, and so may speak for `origin` to `site`.
    [[nodiscard]] bool relays(const std::string& relay, const std::string& origin, const std::string& site) const;

private:
    void addPartners(const std::set<std::string>& sites);
    void addBus(const std::string& site, const BusSpec& bus);
    [[nodiscard]] std::optional<std::string> sharedUrl(const std::string& one, const std::string& other) const;
    /// How many relays lie between two sites. Nothing if no buses join them.
    [[nodiscard]] std::optional<std::size_t> distance(const std::string& from, const std::string& to) const;

    std::vector<std::string> m_sites;
    std::set<std::string> m_operators;
    std::map<std::string, std::string> m_homes;   ///< By element.
    std::map<std::string, std::string> m_farEnds; ///< By propagation, the site of its destination.
    std::map<std::string, std::set<std::string>> m_partners;
    std::map<std::string, std::vector<BusSpec>> m_buses; ///< By site.
    std::optional<BusSpec> m_defaultBus;
    std::vector<std::string> m_relays; ///< The sites that have several buses.
};

} // namespace redoweave
