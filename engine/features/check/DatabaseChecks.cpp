#include "engine/base/Error.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/Check.h"
#include "engine/features/check/TableFlow.h"
#include "engine/platform/FileAccess.h"
#include "engine/rules/KeyedHash.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/KnownTables.h"
#include "engine/spi/Target.h"
#include "engine/topology/Groups.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {
namespace {

namespace fs = std::filesystem;

/// Warns where an apply's target has less than the rules now admit. A target knows only stored names, so
/// the topology is in those.
void adviseCopies(const Topology& topology, const StoredNames& names, const ApplySpec& apply,
                  const std::vector<Route>& routes, const check::Summaries& summaries, Problems& found) {
    ApplyState applyState;
    try {
        const NodeSpec* node = named(topology.nodes, apply.node);
        const bool isHere = summaries.contains(names.shown(apply.node)) && !node->address.text.empty();
        applyState = isHere ? targetOf(topology, apply).peek() : ApplyState();
    } catch (const Error&) {
        return; // It is only advice, and a running engine gives it too.
    }
    for (const Progress& progress : applyState.progress) {
        const auto route = std::ranges::find_if(routes, [&](const Route& each) {
            return each.apply == apply.name && each.capture == progress.stream.capture;
        });
        const auto source = summaries.find(names.shown(progress.stream.origin));
        if (route == routes.end() || source == summaries.end() || !progress.instantiated || progress.copy) {
            continue;
        }
        const std::vector<ElementRules> rules = rulesOn(topology, *route);
        const std::vector<std::string> lacking =
            lackingAfter(progress.rules ? parseRules(*progress.rules) : rules, rules, progress.stream.origin,
                         source->second.replicatedTables(), progress.lacking);
        if (!lacking.empty()) {
            found.push_back(
                problemAt(names.shown(apply.name), {}, notices::copyAdvised(source->first, joined(lacking))));
        }
    }
}

void checkContents(const Topology& topology, const check::Summaries& summaries, Problems& found) {
    // A rule that is wrong for any table would be reported again here, or bring a train of false findings.
    Problems ofRules;
    check::checkRules(topology, ofRules);
    check::checkElements(topology, ofRules);
    if (std::ranges::any_of(ofRules, [&](const Problem& problem) {
            const NodeSpec* node = named(topology.nodes, problem.notice.element);
            const bool ofAddress = node != nullptr && node->hasDatabase() && node->address.kind == problem.key;
            return problem.severity == Severity::Error && !ofAddress;
        })) {
        return;
    }
    const check::RouteGraph graph(topology);
    const check::TableFlow flow(graph, summaries, found);
    check::checkTables(graph, flow, found);
    check::checkHandlers(graph, flow, found);
    check::checkArrivals(graph, flow, summaries, found);
    check::checkReferences(graph, summaries, found);
    const Topology stored = asStored(topology);
    const StoredNames names(topology);
    const std::vector<Route> routes = routesOf(stored);
    for (const ApplySpec& apply : stored.applies) {
        adviseCopies(stored, names, apply, routes, summaries, found);
    }
}

/// Another site has key files of its own.
void checkHashKeys(const Topology& topology, const std::string& site, Problems& found) {
    forEachRuledElement(topology, [&](const std::string& element, const RuleSets& sets) {
        for (const std::string& id : hashKeysIn(topology, element, sets)) {
            try {
                if (site.empty() || siteOf(topology, element) == site) {
                    const HashKey key(id);
                }
            } catch (const Error& error) {
                found.push_back(problemAt(element, "include", error.notice()));
            }
        }
    });
}

std::optional<Notice> faultOfAddress(const NodeSpec& node) {
    const auto validate = backendOf(node.address).validate;
    return validate != nullptr ? validate(node.name, node.address.text) : std::nullopt;
}

void checkServers(const Topology& topology, check::Summaries& summaries, Problems& found) {
    std::map<std::string, std::string> seen;
    for (const NodeSpec& node : topology.nodes) {
        std::optional<ExaminedDatabase> server =
            node.address.isFile() || faultOfAddress(node)
                ? std::nullopt
                : inspectorOf(node).examine(topology, node, node.address.text, found);
        if (!server) {
            continue;
        }
        if (const auto [twin, isNew] = seen.try_emplace(server->id, node.name); isNew) {
            summaries.emplace(node.name, std::move(server->summary));
        } else {
            found.push_back(problemAt(node.name, node.address.kind,
                                      notices::sameServerDatabase(twin->second, node.name, server->identity)));
        }
    }
}

} // namespace

ConnectionTest testConnection(const Topology& topology, const NodeSpec& node) {
    ConnectionTest test;
    if (const std::optional<Notice> fault = faultOfAddress(node)) {
        test.problems.push_back(problemAt(node.name, node.address.kind, *fault));
    } else if (const auto server =
                   inspectorOf(node).examine(topology, node, topology.locationOf(node), test.problems)) {
        test.version = server->version;
        test.encrypted = server->encrypted;
        test.tables = server->summary.tables.size();
    }
    return test;
}

Problems checkDatabases(const Topology& whole, const std::string& site, const check::Summaries& elsewhere) {
    // A wrong member's name would be looked for on the disk. checkStructure() reports it.
    Problems ofGroups;
    if (check::checkGroups(whole, ofGroups); hasErrors(ofGroups)) {
        return {};
    }
    Problems found;
    const Topology topology = check::asSeenFrom(expanded(whole), site, found);
    check::Summaries summaries;
    checkServers(topology, summaries, found);
    std::vector<std::pair<std::string, fs::path>> seen;
    for (const NodeSpec& node : topology.nodes) {
        if (topology.databaseOf(node).empty()) {
            continue;
        }
        std::error_code ignored;
        const fs::path file = destinationOf(fs::absolute(topology.databaseOf(node), ignored));
        const auto twin = std::ranges::find_if(seen, [&](const auto& other) {
            return other.second == file || fs::equivalent(other.second, file, ignored);
        });
        if (twin != seen.end()) {
            found.push_back(
                problemAt(node.name, node.address.kind, notices::sameDatabase(twin->first, node.name, twin->second)));
            continue;
        }
        seen.emplace_back(node.name, file);
        if (std::optional<ExaminedDatabase> database = inspectorOf(node).examine(topology, node, file, found)) {
            summaries.emplace(node.name, std::move(database->summary));
        }
    }
    check::checkDirectories(topology, found);
    checkHashKeys(topology, site.empty() ? storedSite(topology) : site, found);
    for (auto& [node, summary] : summaries) {
        addAncestries(summary, topology, node);
    }
    summaries.insert(elsewhere.begin(), elsewhere.end());
    checkContents(topology, summaries, found);
    return mergedAsWritten(topology.groups, found);
}

} // namespace redoweave
