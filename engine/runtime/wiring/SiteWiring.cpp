#include "engine/runtime/wiring/SiteWiring.h"

#include "engine/base/Bytes.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"

namespace redoweave {
namespace {

/// Shortens a link's interval between heartbeats, so that an idle origin does not raise `warn_staleness` behind it.
void keepFresherThanAlerts(SiteLinkPlan& link, const PropagationPlan& plan, const Topology& topology) {
    for (const ApplySpec& apply : topology.applies) {
        const auto reaches = [&](const auto& stream) { return stream.second.contains(apply.name); };
        if (apply.warnStaleness && std::ranges::any_of(plan.applies, reaches)) {
            link.heartbeatInterval = std::min(link.heartbeatInterval, *apply.warnStaleness / 4);
        }
    }
}

} // namespace

SiteLinkPlan siteLinkPlanOf(const Wiring& wiring, const Topology& topology, const PropagationSpec& spec) {
    const PropagationPlan& plan = wiring.propagations.at(spec.name).plan;
    const BusSpec* bus = busOf(topology, spec);
    ByteWriter terms;
    terms.texts({spec.from, spec.to, topology.nodeOfQueue(spec.from)->name, plan.toNode, formatRules({plan.rules})});
    SiteLinkPlan linkPlan{spec.name,
                          siteOf(topology, spec.from),
                          siteOf(topology, spec.to),
                          spec.to,
                          resolved(topology, bus != nullptr ? *bus : BusSpec()),
                          hashOf(terms.view())};
    for (const auto& [capture, applies] : plan.applies) {
        linkPlan.rules[capture] = wiring.lanes.at({spec.to, capture}).rules;
    }
    return linkPlan;
}

void restrictToSite(Wiring& wiring, const Topology& topology, const std::string& site) {
    std::map<std::string, std::string> sites;
    const auto away = [&](const std::string& element) {
        const auto [known, isNew] = sites.try_emplace(element);
        return (isNew ? known->second = siteOf(topology, element) : known->second) != site;
    };
    for (const PropagationSpec& spec : topology.propagations) {
        if (!away(spec.from) && away(spec.to)) {
            SiteLinkPlan& departure = wiring.departures[spec.name] = siteLinkPlanOf(wiring, topology, spec);
            departure.maxRate = spec.maxRate;
            keepFresherThanAlerts(departure, wiring.propagations.at(spec.name).plan, topology);
        } else if (away(spec.from) && !away(spec.to)) {
            Wired<SiteLinkPlan>& arrival = wiring.arrivals[spec.name] = {siteLinkPlanOf(wiring, topology, spec)};
            for (const auto& [capture, rules] : arrival.plan.rules) {
                arrival.lanes.emplace(wiring.lanes.at({spec.to, capture}).file, rules);
            }
        }
    }
    for (const Route& route : wiring.routes) {
        const ApplyPlan& end = wiring.applies.at(route.apply).plan;
        if (end.origins.at(route.capture).messages &&
            siteOf(topology, route.capture) != siteOf(topology, route.apply)) {
            wiring.announced.insert(route.capture);
        }
    }
    const auto isAway = [&](const auto& element) { return away(element.first); };
    std::erase_if(wiring.lanes, [&](const auto& lane) { return away(lane.first.first); });
    std::erase_if(wiring.queues, isAway);
    std::erase_if(wiring.captures, isAway);
    std::erase_if(wiring.propagations, isAway);
    std::erase_if(wiring.applies, isAway);
}

std::vector<SchemaObject> presumedTablesOf(const Topology& topology, const ApplyPlan& apply,
                                           const std::string& origin) {
    std::vector<SchemaObject> tables = tablesOf(topology, apply.spec.node);
    for (const auto& [capture, way] : apply.origins) {
        for (const ElementRules& rules : way.node == origin ? way.rules : std::vector<ElementRules>()) {
            for (const Rule& rule : rules.include.value_or(std::vector<Rule>())) {
                if (namesOneTable(rule) && !sql::isAmong(*rule.table, namesOf(tables))) {
                    tables.push_back({.name = *rule.table, .table = *rule.table});
                }
            }
        }
    }
    return tables;
}

} // namespace redoweave
