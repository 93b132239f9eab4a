#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/Topology.h"

#include <tuple>

/// The parts of checkStructure(), each of which adds what it finds to `found`, and what all checks share.
namespace redoweave::check {

class Network;

/// Members' names, and placeholders that stand for nothing. Unlike the others, it takes the topology as written.
void checkGroups(Topology written, Problems& found);

/// Names, references, schedules, and where each element stands.
void checkElements(const Topology& topology, Problems& found);

/// What is wrong with rules and functions whatever tables they meet.
void checkRules(const Topology& topology, Problems& found);

/// Handlers and the other keys that only an apply's rules have, and the types of queues.
void checkActions(const Topology& topology, Problems& found);

/// What the owner of each propagation's source queue may use.
void checkPrivileges(const Topology& topology, Problems& found);

/// The ways that users' messages take, and the typed queues on those of changes.
void checkMessageWays(const Network& network, Problems& found);

/// Which site each node is on, and the buses between them.
void checkSites(const Topology& topology, Problems& found);

/// The topology with the databases and folders of other sites taken out, since they are not on this machine. It also
/// looks for the files of this site's buses.
Topology asSeenFrom(Topology topology, std::string site, Problems& found);

/// The folders of file messages. Unlike the others, it looks at the disk.
void checkDirectories(const Topology& topology, Problems& found);

/// The ways that changes take.
void checkWays(const Network& network, Problems& found);

/// Rules that name an origin whose changes never come to them.
void checkOrigins(const Network& network, Problems& found);

/// Where something is written in the topology.
struct Place {
    std::string element;
    std::string key;
    int item = -1;

    [[nodiscard]] Place at(std::size_t index) const { return {element, key, static_cast<int>(index)}; }
    /// Adds a problem here, unless one of its kind is here already.
    void report(Notice notice, Problems& found) const;

    bool operator<(const Place& other) const {
        return std::tie(element, key, item) < std::tie(other.element, other.key, other.item);
    }
};

/// One of an element's two rule sets, and where its rules are written: in the element, or in a named set.
struct RuleSetUse {
    std::string user;
    bool negative = false;
    Place place;
    const std::vector<Rule>* rules = nullptr;
};

/// Nothing where the element has no such set, or names one that does not exist.
std::optional<RuleSetUse> useOf(const Topology& topology, const std::string& element, const RuleSets& sets,
                                bool negative);

/// The first capture or apply in `stages` that stands on `node`, or null.
template <typename Stage>
const Stage* stageOn(const std::vector<Stage>& stages, const std::string& node) {
    const auto found = std::find_if(stages.begin(), stages.end(), [&](const Stage& s) { return s.node == node; });
    return found != stages.end() ? &*found : nullptr;
}

/// Whether a handler decides by the value of its `by`.
inline bool compares(const ConflictHandler& handler) {
    return handler.method == ConflictMethod::Maximum || handler.method == ConflictMethod::Minimum;
}

/// Whether one of a handler's `columns`, which may be patterns, fits this one.
bool lists(const ConflictHandler& handler, const std::string& column);

inline bool isPattern(const std::string& name) {
    return name.find('*') != std::string::npos;
}

/// Names to choose from, for a message. Of many, it shows the nearest to `wanted` and the first few.
std::string choicesFor(const std::string& wanted, std::vector<std::string> names);

} // namespace redoweave::check
