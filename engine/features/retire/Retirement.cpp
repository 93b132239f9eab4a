#include "engine/features/retire/Retirement.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Edits.h"
#include "engine/features/FeatureContext.h"
#include "engine/features/check/Check.h"
#include "engine/features/retire/CutRoutes.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace redoweave {
namespace {

/// The snapshot's sites, the local one last. Where all runs in one process, that is the only site, and has no name.
std::vector<std::pair<std::string, SiteStatus>> sitesIn(const Snapshot& snapshot) {
    std::vector<std::pair<std::string, SiteStatus>> sites(snapshot.sites.begin(), snapshot.sites.end());
    if (sites.empty()) {
        sites.emplace_back("", SiteStatus{.local = true, .reachable = true});
    }
    std::stable_partition(sites.begin(), sites.end(), [](const auto& site) { return !site.second.local; });
    return sites;
}

/// Several sites may hold the same messages.
void merge(std::vector<Undelivered>& all, const Undelivered& held) {
    const auto same = std::ranges::find_if(all, [&](const Undelivered& other) {
        return other.from == held.from && other.to == held.to && other.errors == held.errors;
    });
    if (same != all.end()) {
        same->messages = std::max(same->messages, held.messages);
    } else if (held.messages + held.errors > 0) {
        all.push_back(held);
    }
}

/// Some nodes of an expanded topology, with all that is on them or wired to them.
std::set<std::string> elementsOn(const Topology& topology, const std::vector<std::string>& nodes) {
    std::set<std::string> names(nodes.begin(), nodes.end());
    const auto follow = [&](const auto& elements, auto home) {
        for (const auto& element : elements) {
            if (names.contains(element.*home)) {
                names.insert(element.name);
            }
        }
    };
    forEachAttachment(topology, follow);
    return names;
}

} // namespace

bool hasNode(const Topology& topology, const std::string& node) {
    return named(topology.nodes, instancesOf(topology.groups, node).front()) != nullptr;
}

Topology withoutNode(Topology topology, const std::string& node) {
    const Topology whole = expanded(topology);
    if (!hasNode(whole, node)) {
        throw Error(notices::noSuchNode(node, joined(namesOf(topology.nodes))));
    }
    const std::set<std::string> going = elementsOn(whole, instancesOf(whole.groups, node));
    keys::eachSection(topology, [&](const char* /*kind*/, auto& elements) {
        std::erase_if(elements, [&](const auto& element) {
            const std::vector<std::string> names = instancesOf(whole.groups, element.name);
            return std::ranges::all_of(names, [&](const std::string& name) { return going.contains(name); });
        });
    });
    if (NodeSpec* group = named(topology.nodes, writtenName(whole.groups, node))) {
        std::erase(group->members, memberOf(whole.groups, node));
    }
    if (topology.nodes.empty()) {
        throw Error(notices::lastNode(node));
    }
    requireStartable(checkStructure(topology));
    return topology;
}

Topology readUneditedFile(const Topology& running) {
    TopologyFile file = readTopology(running.file);
    if (hasErrors(file.problems) || revisionOf(file.topology) != revisionOf(running)) {
        throw Error(notices::editPending(running.file));
    }
    return std::move(file.topology);
}

std::uint64_t countOf(const std::vector<Undelivered>& held) {
    return std::transform_reduce(held.begin(), held.end(), std::uint64_t{0}, std::plus(),
                                 [](const Undelivered& each) { return each.messages + each.errors; });
}

std::string listOf(const std::vector<Undelivered>& held) {
    constexpr std::size_t mostListed = 8;
    std::vector<std::string> items;
    for (const Undelivered& each : held) {
        if (items.size() == mostListed) {
            items.emplace_back("…");
            break;
        }
        items.push_back(fmt::format("{}{}{}: {}", each.from, each.from.empty() || each.to.empty() ? "" : " → ", each.to,
                                    each.messages + each.errors));
    }
    return joined(items);
}

Retirement::Retirement(const Topology& written, std::string node) : m_node(std::move(node)) {
    const Topology after = expanded(withoutNode(written, m_node));
    const Topology topology = expanded(written);
    const std::vector<std::string> nodes = instancesOf(topology.groups, m_node);
    m_going = elementsOn(topology, nodes);
    for (const std::string& each : nodes) {
        m_needed.insert(siteOf(topology, each));
    }
    m_concerned = m_needed;
    for (const PropagationSpec& wire : topology.propagations) {
        if (m_going.contains(wire.name)) {
            m_concerned.insert({siteOf(topology, wire.from), siteOf(topology, wire.to)});
        }
    }
    for (const Route& route : routesCut(topology, after)) {
        // Any queue may have users' messages for it. A site that is away with some will refuse to drop them later.
        if (named(topology.captures, route.capture) == nullptr) {
            continue;
        }
        m_needed.insert(siteOf(topology, route.capture));
        for (const std::string& passed : nodesOn(topology, route)) {
            m_concerned.insert(siteOf(topology, passed));
        }
        if (!m_going.contains(route.capture) && !m_going.contains(route.apply)) {
            m_through[route.capture].insert(route.apply);
        }
    }
}

/// Other nodes may write for ever, so their streams need only be delivered up to their SCN at the first poll.
bool Retirement::hasDrained(const Undelivered& held) {
    if (!held.atOrigin || m_going.contains(held.from)) {
        return held.current && held.messages + held.errors == 0;
    }
    if (held.current) {
        m_goals.try_emplace({held.from, held.to}, held.latest);
    }
    const auto goal = m_goals.find({held.from, held.to});
    return goal != m_goals.end() && (held.messages == 0 || held.delivered >= goal->second);
}

Retirement::RetireReport Retirement::pollSites(Client& engine) {
    RetireReport report;
    for (const auto& [site, status] : sitesIn(engine.snapshot())) {
        if (!status.reachable && !m_needed.contains(site)) {
            continue;
        }
        try {
            std::ranges::copy_if(engine.ask(command::Drain{site, m_node}), std::back_inserter(report.left),
                                 [this](const Undelivered& held) { return !hasDrained(held); });
        } catch (const Error& error) {
            if (status.local) {
                throw;
            }
            if (concerns(site)) {
                report.sites[site] = error.notice();
            }
        }
    }
    return report;
}

/// Polls twice, since the node may capture or enqueue again what it applied during the first poll.
std::optional<Retirement::RetireReport> Retirement::undrained(Client& engine) {
    for (int polls = 0; polls < 2; ++polls) {
        if (RetireReport report = pollSites(engine); !report.left.empty() || !report.sites.empty()) {
            return report;
        }
    }
    return std::nullopt;
}

Retirement::RetireReport Retirement::release(Client& engine) const {
    RetireReport report;
    for (const auto& [site, status] : sitesIn(engine.snapshot())) {
        if (!status.reachable && !concerns(site) && status.trouble) {
            report.sites[site] = *status.trouble;
            continue;
        }
        try {
            for (const Undelivered& held : engine.ask(command::Release{site, m_node})) {
                merge(report.left, held);
            }
        } catch (const Error& error) {
            if (status.local) {
                throw;
            }
            report.sites[site] = error.notice();
        }
    }
    return report;
}

std::vector<Undelivered> command::Drain::run(FeatureContext& engine) const {
    return engine.drainNode(node);
}

std::vector<Undelivered> command::Release::run(FeatureContext& engine) const {
    return engine.releaseNode(node);
}

} // namespace redoweave
