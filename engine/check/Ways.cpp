#include "engine/check/Findings.h"
#include "engine/support/notices/Topology.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Spelling.h"

#include <set>

namespace redoweave::check {
namespace {

/// Why two routes between the same two nodes cannot both stand.
Notice clashOf(const Route& first, const Route& second, const std::string& source, const std::string& target) {
    if (first.capture != second.capture) {
        return notices::capturedTwice(first.capture, second.capture, source, target);
    }
    if (first.apply != second.apply) {
        return notices::appliedTwice(first.apply, second.apply, first.capture, target);
    }
    return notices::twoRoutes(first.capture, first.apply, joined(first.propagations, " > "),
                              joined(second.propagations, " > "));
}

} // namespace

void checkRoutes(const Topology& topology, Problems& found) {
    std::map<std::pair<std::string, std::string>, std::vector<Route>> byNodes;
    std::set<std::string> connected;
    for (const Route& route : routesOf(topology)) {
        connected.insert({route.capture, route.apply});
        const std::string& source = named(topology.captures, route.capture)->node;
        const std::string& target = named(topology.applies, route.apply)->node;
        std::vector<Route>& routes = byNodes[{source, target}];
        routes.push_back(route);
        if (routes.size() == 2) {
            found.push_back(problemAt(route.apply, {}, clashOf(routes[0], routes[1], source, target)));
        }
    }
    for (const CaptureSpec& capture : topology.captures) {
        if (!connected.contains(capture.name)) {
            found.push_back(problemAt(capture.name, {}, notices::captureReachesNothing(capture.name)));
        }
    }
    for (const ApplySpec& apply : topology.applies) {
        if (!connected.contains(apply.name)) {
            found.push_back(problemAt(apply.name, {}, notices::applyNotReached(apply.name)));
        }
    }
}

} // namespace redoweave::check
