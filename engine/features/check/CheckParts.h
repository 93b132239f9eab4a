#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/Topology.h"

#include <tuple>

/// The individual checks behind checkStructure() and checkDatabases(), and their shared helpers. Each check appends to
/// `found`. Unless it says otherwise, it takes an expanded topology and does no I/O.
namespace redoweave::check {

class RouteGraph;

/// Checks members' names, and placeholders outside any group. Takes the topology as written.
void checkGroups(const Topology& written, Problems& found);

/// Checks names, references, schedules, and the node and queue of each element.
void checkElements(const Topology& topology, Problems& found);

/// Finds the faults of rules and functions that do not depend on any table.
void checkRules(const Topology& topology, Problems& found);

/// Checks `handler`, `enqueue_to` and `execute`, which only an apply's rules may have, and captures' queue types.
void checkActions(const Topology& topology, Problems& found);

/// Checks that the owner of each propagation's source queue may use its rule sets, functions and destination.
void checkPrivileges(const Topology& topology, Problems& found);

/// Checks the routes of users' messages, and the typed queues on the routes of captured changes.
void checkMessagePaths(const RouteGraph& graph, Problems& found);

/// Checks the buses, and that every node has a site where one is needed.
void checkSites(const Topology& topology, Problems& found);

/// Returns the topology without the databases and folders of other sites, which are not on this machine. Also checks
/// that the files of this site's buses are readable.
Topology asSeenFrom(Topology topology, std::string site, Problems& found);

/// Checks on the disk the directories of file messages.
void checkDirectories(const Topology& topology, Problems& found);

/// Checks the delivery paths: duplicates, loose ends, forwarding, `replace` on a cycle, and relays that feed siblings.
void checkPaths(const RouteGraph& graph, Problems& found);

/// Finds rules that name an origin whose changes never reach them.
void checkOrigins(const RouteGraph& graph, Problems& found);

/// A location in the topology: an element, one of its keys, and an index if that key holds a list.
struct Location {
    std::string element;
    std::string key;
    int item = -1;

    [[nodiscard]] Location at(std::size_t index) const { return {element, key, static_cast<int>(index)}; }
    /// Adds a problem at this location, unless one with the same notice code is there already.
    void report(Notice notice, Problems& found) const;

    bool operator<(const Location& other) const {
        return std::tie(element, key, item) < std::tie(other.element, other.key, other.item);
    }
};

/// One of an element's two rule sets, and where its rules are written: in the element, or in a named set.
struct RuleSetUse {
    std::string user;
    Location place;
    const std::vector<Rule>* rules = nullptr;
};

/// Returns nothing if the element has no such set, or names one that does not exist.
std::optional<RuleSetUse> useOf(const Topology& topology, const std::string& element, const RuleSets& sets,
                                bool negative);

/// Whether one of a conflict handler's `columns`, which may be patterns, matches `column`.
bool lists(const ConflictHandler& handler, const std::string& column);

inline bool isPattern(const std::string& name) {
    return name.find('*') != std::string::npos;
}

/// Lists `names` for a message. A long list is cut to the name nearest to `wanted` and the first few.
std::string choicesFor(const std::string& wanted, std::vector<std::string> names);

} // namespace redoweave::check
