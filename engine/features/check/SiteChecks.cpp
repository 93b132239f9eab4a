#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/check/CheckParts.h"
#include "engine/platform/FileAccess.h"
#include "engine/spi/Transport.h"
#include "engine/topology/Sites.h"

namespace redoweave::check {
namespace {

void checkBus(const BusSpec& bus, const Location& place, Problems& found) {
    if (findTransport(bus) == nullptr) {
        place.report(notices::busUrlWrong(shownUrl(bus)), found);
    }
    if (bus.replicas < 1 || bus.replicas > 5) {
        place.report(notices::busReplicasWrong(bus.replicas), found);
    }
    if (bus.buffer < 64U << 10U) {
        place.report(notices::busBufferSmall(), found);
    }
    if (bus.certificate.empty() != bus.key.empty()) {
        place.report(notices::busKeyAlone(), found);
    }
}

} // namespace

void checkSites(const Topology& topology, Problems& found) {
    if (topology.bus) {
        checkBus(*topology.bus, {{}, "bus"}, found);
        const std::vector<std::string> sites = sitesOf(topology);
        for (const std::string& site : topology.bus->operators) {
            if (!contains(sites, site)) {
                Location{{}, "bus"}.report(notices::operatorUnknown(site, choicesFor(site, sites)), found);
            }
        }
    }
    for (const PropagationSpec& propagation : topology.propagations) {
        if (propagation.bus) {
            checkBus(*propagation.bus, {propagation.name, "bus"}, found);
            if (!propagation.bus->operators.empty()) {
                Location{propagation.name, "bus"}.report(notices::operatorsOfWire(), found);
            }
        }
    }
    for (const NodeSpec& node : topology.nodes) {
        if (node.site.empty() && spansMachines(topology)) {
            found.push_back(problemAt(node.name, "site", notices::siteMissing(node.name)));
        }
    }
}

Topology asSeenFrom(Topology topology, std::string site, Problems& found) {
    try {
        site = site.empty() ? storedSite(topology) : site;
    } catch (const Error& error) {
        found.push_back(problemAt({}, {}, error.notice()));
        found.back().severity = Severity::Error;
    }
    if (site.empty()) {
        return topology;
    }
    if (const std::vector<std::string> sites = sitesOf(topology); !contains(sites, site)) {
        found.push_back(problemAt({}, {}, notices::noSuchSite(site, choicesFor(site, sites))));
    }
    for (const PropagationSpec& spec : topology.propagations) {
        const std::string from = siteOf(topology, spec.from);
        const std::string to = siteOf(topology, spec.to);
        if (from == to || (from != site && to != site)) {
            continue;
        }
        const BusSpec* bus = busOf(topology, spec);
        if (bus == nullptr) {
            found.push_back(problemAt(spec.name, "to", notices::busMissing(spec.name, from, to)));
            continue;
        }
        const BusSpec files = resolved(topology, *bus);
        for (const std::string& file : {files.credentials, files.ca, files.certificate, files.key}) {
            if (!file.empty() && !mayAccess(file, Access::Read)) {
                Location{spec.bus ? spec.name : "", "bus"}.report(notices::busFileMissing(file), found);
            }
        }
    }
    for (NodeSpec& node : topology.nodes) {
        if (node.site != site) {
            node.address.text.clear();
            node.surplus.clear();
            node.directories.clear();
        }
    }
    return topology;
}

} // namespace redoweave::check
