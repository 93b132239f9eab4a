#include "engine/runtime/fleet/SiteAccess.h"

#include "engine/api/FieldVisitor.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"

namespace redoweave {
namespace {

/// A verification with `faults` in place of its own, and no count or table that may be another origin's.
Verification withOnlyFaults(const Verification& whole, std::vector<Notice> faults) {
    using Result = Verification::Result;
    Verification part{whole.result, whole.ended, whole.next};
    if (whole.result == Result::Differs && faults.empty()) {
        part.result = contains(whole.faults, notices::verificationFailing()) ? Result::Failing
                      : !whole.ended                                         ? Result::Unverified
                      : whole.omissions.empty()                              ? Result::Equal
                                                                             : Result::Partial;
    }
    part.faults = std::move(faults);
    part.obstacle = whole.obstacle;
    return part;
}

/// Takes out of an apply's status the origins that `hides`, and the troubles that may be theirs. Returns whether it had
/// any such origin.
bool keepToOrigins(ApplyStatus& apply, const std::function<bool(const std::string&)>& hides) {
    if (std::erase_if(apply.origins, [&](const auto& origin) { return hides(origin.first); }) == 0) {
        return false;
    }
    // The trouble of the apply as a whole is also each origin's.
    if (!apply.origins.empty()) {
        const auto stateOf = [](const auto& origin) { return origin.second.condition.state; };
        apply.condition = std::ranges::max_element(apply.origins, {}, stateOf)->second.condition;
    }
    apply.errors = 0;
    apply.conflicts = 0;
    apply.copy.reset();
    std::vector<Notice> faults;
    for (const auto& [node, origin] : apply.origins) {
        apply.errors += origin.errors;
        if (origin.differs) {
            faults.push_back(notices::verifiedOriginDiffers(node));
        }
    }
    if (apply.verification) {
        apply.verification = withOnlyFaults(*apply.verification, std::move(faults));
    }
    return true;
}

/// Whether an alert of an apply is still true of what keepToOrigins() has left of it.
bool stillHolds(const Notice& alert, const ApplyStatus& apply) {
    return notices::verificationFailing.matches(alert) || (notices::errorsAlert.matches(alert) && apply.errors > 0) ||
           (!alert.arguments.empty() && apply.origins.contains(alert.arguments[0]));
}

} // namespace

SiteAccess::SiteAccess(const Topology& topology, const std::vector<Route>& routes) : m_sites(sitesOf(topology)) {
    if (topology.bus) {
        m_operators = {topology.bus->operators.begin(), topology.bus->operators.end()};
        m_defaultBus = resolved(topology, *topology.bus);
    }
    for (const NodeSpec& node : topology.nodes) {
        m_homes[node.name] = node.site;
    }
    // The first member that names an element's node or queue decides, which for a propagation is its source.
    forEachAttachment(topology, [&](const auto& elements, auto home) {
        for (const auto& element : elements) {
            m_homes.try_emplace(element.name, homeOf(element.*home));
        }
    });
    for (const PropagationSpec& wire : topology.propagations) {
        const std::set<std::string> ends{homeOf(wire.from), m_farEnds[wire.name] = homeOf(wire.to)};
        addPartners(ends);
        if (const std::optional<BusSpec>& bus = wire.bus ? wire.bus : topology.bus; bus && ends.size() > 1) {
            std::ranges::for_each(ends, [&](const std::string& site) { addBus(site, resolved(topology, *bus)); });
        }
    }
    for (const Route& route : routes) {
        std::set<std::string> passed{homeOf(route.apply)};
        std::ranges::for_each(route.propagations, [&](const std::string& wire) { passed.insert(homeOf(wire)); });
        addPartners(passed);
    }
}

void SiteAccess::addPartners(const std::set<std::string>& sites) {
    for (const std::string& site : sites) {
        m_partners[site].insert(sites.begin(), sites.end());
    }
}

void SiteAccess::addBus(const std::string& site, const BusSpec& bus) {
    std::vector<BusSpec>& buses = m_buses[site];
    if (std::ranges::none_of(buses, [&](const BusSpec& known) { return known.url == bus.url; })) {
        buses.push_back(bus);
        if (buses.size() == 2) {
            m_relays.push_back(site);
        }
    }
}

bool SiteAccess::sees(const std::string& viewer, const std::string& site) const {
    const auto partners = m_partners.find(site);
    return viewer == site || isOperator(viewer) || (partners != m_partners.end() && partners->second.contains(viewer));
}

std::set<std::pair<std::string, std::string>> SiteAccess::pairs() const {
    std::set<std::pair<std::string, std::string>> pairs;
    for (const std::string& site : m_sites) {
        for (const std::set<std::string>& others : {entryOrDefault(m_partners, site), m_operators}) {
            for (const std::string& other : others) {
                if (other != site) {
                    pairs.insert({{site, other}, {other, site}});
                }
            }
        }
    }
    return pairs;
}

Snapshot SiteAccess::shownTo(const std::string& viewer, Snapshot snapshot) const {
    const auto hides = [&](const std::string& element) {
        const auto isOthers = [&](const auto& sites) {
            const auto site = sites.find(element);
            return site != sites.end() && !sees(viewer, site->second);
        };
        return isOthers(m_homes) || isOthers(m_farEnds);
    };
    const auto hidesEntry = [&](const auto& entry) { return hides(entry.first); };
    std::erase_if(snapshot.propagations, hidesEntry);
    std::set<std::string> shared;
    for (auto& [name, apply] : snapshot.applies) {
        if (keepToOrigins(apply, hides)) {
            shared.insert(name);
        }
    }
    std::erase_if(snapshot.alerts, [&](const Notice& alert) {
        return hides(alert.element) ||
               (shared.contains(alert.element) && !stillHolds(alert, snapshot.applies.at(alert.element)));
    });
    for (const std::string& name : shared) {
        for (const Notice& fault : snapshot.applies.at(name).verification.value_or(Verification()).faults) {
            snapshot.alerts.emplace_back(fault).element = name;
        }
    }
    for (auto& [name, queue] : snapshot.queues) {
        std::erase_if(queue.heldBy, hides);
    }
    for (auto& [name, site] : snapshot.sites) {
        std::erase_if(site.events, [&](const Event& event) { return hides(event.element); });
    }
    const FieldVisitor withhold{[&](Notice& notice) {
        for (std::string& argument : notice.arguments) {
            const bool isKnown = (m_homes.contains(argument) && !hides(argument)) ||
                                 (m_partners.contains(argument) && sees(viewer, argument));
            argument = isKnown || notices::siteSilent.matches(notice) ? argument : "…";
        }
    }};
    snapshot.fields(withhold);
    return snapshot;
}

std::vector<BusSpec> SiteAccess::busesOf(const std::string& site) const {
    const auto own = m_buses.find(site);
    return own != m_buses.end() ? own->second : m_defaultBus ? std::vector{*m_defaultBus} : std::vector<BusSpec>();
}

std::optional<std::string> SiteAccess::sharedUrl(const std::string& one, const std::string& other) const {
    const std::vector<std::string> mine = mapEach(busesOf(one), &BusSpec::url);
    const auto shared = std::ranges::find_first_of(mine, mapEach(busesOf(other), &BusSpec::url));
    return shared != mine.end() ? std::optional(*shared) : std::nullopt;
}

std::optional<std::size_t> SiteAccess::distance(const std::string& from, const std::string& to) const {
    std::vector<std::pair<std::string, std::size_t>> reached{{from, 0}};
    std::set<std::string> seen{from};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        const auto [site, relays] = reached[i];
        if (sharedUrl(site, to)) {
            return relays;
        }
        for (const std::string& relay : m_relays) {
            if (sharedUrl(site, relay) && seen.insert(relay).second) {
                reached.emplace_back(relay, relays + 1);
            }
        }
    }
    return std::nullopt;
}

bool SiteAccess::relays(const std::string& relay, const std::string& origin, const std::string& site) const {
    const std::optional<std::size_t> rest = contains(m_relays, relay) ? distance(relay, origin) : std::nullopt;
    return rest && sharedUrl(site, relay) && rest < distance(site, origin);
}

std::optional<SiteAccess::Hop> SiteAccess::hop(const std::string& from, const std::string& to) const {
    if (const std::optional<std::string> url = sharedUrl(from, to)) {
        return Hop{to, *url};
    }
    const std::string* relay = firstWhere(m_relays, [&](const std::string& each) { return relays(each, to, from); });
    return relay != nullptr ? std::optional(Hop{*relay, *sharedUrl(from, *relay)}) : std::nullopt;
}

} // namespace redoweave
