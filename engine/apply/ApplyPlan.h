#pragma once

#include "engine/topology/ElementRules.h"

namespace redoweave {

/// What an apply needs to know of one stream that reaches it.
struct OriginPlan {
    std::string node;
    std::vector<std::string> path;   ///< The nodes that its changes pass on their way here, its own first.
    std::vector<ElementRules> rules; ///< All that they pass, the apply's own included.
    /// The other captures reaching this apply whose changes are applied at this origin too, and so are in its copies.
    std::set<std::string> holds;
    /// Those of them that arrive there and here alike, so that its copy can stand in for theirs.
    std::set<std::string> covers;
    bool cyclic = false; ///< This node's own changes reach it.

    bool operator==(const OriginPlan&) const = default;
};

/// All that an apply needs to know of the topology.
struct ApplyPlan {
    ApplySpec spec;
    ElementRules rules;
    std::map<std::string, OriginPlan> origins; ///< By capture.
    std::vector<std::string> captures;         ///< Of its own node.
    bool forwards = false;                     ///< Those capture what it writes.

    bool operator==(const ApplyPlan&) const = default;
};

} // namespace redoweave
