#include "engine/check/Check.h"

#include "engine/check/Findings.h"
#include "engine/support/notices/Topology.h"

namespace redoweave {

Problems checkStructure(const Topology& topology) {
    Problems found;
    check::checkElements(topology, found);
    // Routes follow from names and references alone, so a node that still lacks its file hides none of their faults.
    if (std::all_of(found.begin(), found.end(),
                    [](const Problem& problem) { return notices::noFileChosen.matches(problem.notice); })) {
        check::checkRoutes(topology, found);
    }
    return found;
}

Problems checkFile(const TopologyFile& file) {
    // A key that was not understood would bring a train of false findings.
    if (hasErrors(file.problems)) {
        return file.problems;
    }
    Problems found = file.problems;
    for (const Problems& more : {checkStructure(file.topology), checkDatabases(file.topology)}) {
        found.insert(found.end(), more.begin(), more.end());
    }
    if (file.topology.nodes.empty()) {
        found.push_back(problemAt({}, {}, notices::emptyTopology()));
    }
    file.locate(found);
    sortByLine(found);
    return found;
}

} // namespace redoweave
