#include "engine/features/check/Check.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/features/check/RouteGraph.h"
#include "engine/topology/Groups.h"

namespace redoweave {

Problems checkStructure(const Topology& written) {
    Problems found;
    check::checkGroups(written, found);
    if (hasErrors(found)) {
        return found;
    }
    const Topology topology = expanded(written);
    check::checkElements(topology, found);
    // Paths are checked only if the names that they follow are right. No other fault suppresses those checks.
    const bool connected = std::ranges::none_of(found, [](const Problem& problem) {
        const std::string& key = problem.key;
        return key.empty() || key == "node" || key == "queue" || key == "from" || key == "to";
    });
    check::checkRules(topology, found);
    check::checkActions(topology, found);
    if (connected) {
        const check::RouteGraph graph(topology);
        check::checkPaths(graph, found);
        check::checkOrigins(graph, found);
        check::checkMessagePaths(graph, found);
        check::checkPrivileges(topology, found);
        check::checkSites(topology, found);
    }
    return mergedAsWritten(topology.groups, found);
}

bool preventsStart(const Problem& problem) {
    const Notice& notice = problem.notice;
    return problem.severity == Severity::Error && !notices::serverUnreachable.matches(notice) &&
           !notices::serverSilent.matches(notice) && !notices::serverBusy.matches(notice) &&
           !notices::schemaMoving.matches(notice) && !notices::updatesRefused.matches(notice) &&
           !notices::cycleNeedsOldValues.matches(notice);
}

bool anyPreventsStart(const Problems& problems) {
    return std::ranges::any_of(problems, preventsStart);
}

void requireStartable(const Problems& problems) {
    if (const Problem* problem = firstWhere(problems, preventsStart)) {
        throw Error(problem->notice);
    }
}

Problems checkFile(const TopologyFile& file, const std::string& site) {
    // A key that was not understood would bring a train of false findings.
    if (hasErrors(file.problems)) {
        return file.problems;
    }
    Problems found = concatenated(file.problems, checkStructure(file.topology));
    appendAll(found, checkDatabases(file.topology, site));
    if (file.topology.nodes.empty()) {
        found.push_back(problemAt({}, {}, notices::emptyTopology()));
    }
    file.locate(found);
    sortByLine(found);
    return found;
}

} // namespace redoweave
