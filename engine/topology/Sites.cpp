#include "engine/topology/Sites.h"

#include "engine/base/MemberCoding.h"
#include "engine/platform/File.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"

#include <fmt/core.h>
#include <set>
#include <sstream>

namespace redoweave {
namespace {

constexpr std::uint8_t siteFormat = 1;

std::filesystem::path siteFile(const Topology& topology) {
    return stateFolderOf(topology.file) / "site.dat";
}

} // namespace

std::vector<std::string> sitesOf(const Topology& topology) {
    std::vector<std::string> sites;
    std::set<std::string> known{""};
    for (const NodeSpec& node : topology.nodes) {
        for (const std::string& member : node.members.empty() ? std::vector<std::string>(1) : node.members) {
            if (std::string site = member.empty() ? node.site : withMember(node.site, member);
                known.insert(site).second) {
                sites.push_back(std::move(site));
            }
        }
    }
    return sites;
}

bool spansMachines(const Topology& topology) {
    const auto hasBus = [](const PropagationSpec& spec) { return spec.bus.has_value(); };
    return (topology.bus || std::ranges::any_of(topology.propagations, hasBus)) && !sitesOf(topology).empty();
}

std::string siteOf(const Topology& topology, const std::string& element) {
    std::string queue = element;
    if (const CaptureSpec* capture = named(topology.captures, element)) {
        queue = capture->node;
    } else if (const ApplySpec* apply = named(topology.applies, element)) {
        queue = apply->node;
    } else if (const PropagationSpec* propagation = named(topology.propagations, element)) {
        queue = propagation->from;
    } else if (const ClientSpec* client = named(topology.clients, element)) {
        queue = client->queue;
    }
    const NodeSpec* node = topology.nodeOfQueue(queue);
    return node != nullptr ? node->site : std::string();
}

const BusSpec* busOf(const Topology& topology, const PropagationSpec& propagation) {
    const std::optional<BusSpec>& bus = propagation.bus ? propagation.bus : topology.bus;
    return bus && siteOf(topology, propagation.from) != siteOf(topology, propagation.to) ? &*bus : nullptr;
}

BusSpec resolved(const Topology& topology, BusSpec bus) {
    for (std::string* file : {&bus.credentials, &bus.ca, &bus.certificate, &bus.key}) {
        *file = file->empty() ? "" : (topology.file.parent_path() / *file).string();
    }
    bus.name = bus.name.empty() && topology.bus ? topology.bus->name : bus.name;
    bus.name = bus.name.empty() ? topology.file.stem().string() : bus.name;
    bus.operators.clear();
    return bus;
}

bool isOperator(const Topology& topology, const std::string& site) {
    return topology.bus && contains(topology.bus->operators, site);
}

std::vector<std::string> urlsOf(const BusSpec& bus) {
    std::string spaced = bus.url;
    std::replace(spaced.begin(), spaced.end(), ',', ' ');
    std::istringstream words(spaced);
    return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

std::string shownUrl(const BusSpec& bus) {
    std::vector<std::string> urls = urlsOf(bus);
    for (std::string& url : urls) {
        const std::size_t at = url.rfind('@');
        const std::size_t scheme = url.find("://");
        const std::size_t from = scheme < at ? scheme + 3 : 0;
        url.erase(from, at == std::string::npos ? 0 : at + 1 - from);
    }
    return joined(urls);
}

std::string revisionOf(Topology topology) {
    topology = expanded(std::move(topology));
    // Each site may have its own way to the bus.
    topology.bus.reset();
    for (PropagationSpec& propagation : topology.propagations) {
        propagation.bus.reset();
    }
    for (NodeSpec& node : topology.nodes) {
        node.position.reset();
    }
    return fmt::format("{:08x}", hashOf(formatTopology(topology)) >> 32U);
}

std::string storedSite(const Topology& topology) {
    if (std::error_code ignored; sitesOf(topology).empty() || !std::filesystem::exists(siteFile(topology), ignored)) {
        return {};
    }
    return unsealed<std::string>(readFile(siteFile(topology)), siteFormat, siteFile(topology).string());
}

void storeSite(const Topology& topology, const std::string& site) {
    if (site.empty()) {
        std::filesystem::remove(siteFile(topology));
        return;
    }
    replaceFile(siteFile(topology), sealed(siteFormat, site));
}

} // namespace redoweave
