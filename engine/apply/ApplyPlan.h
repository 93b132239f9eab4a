#pragma once

#include "engine/messages/Folders.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// Another end of a stream of users' messages, which may take those that an apply has no handler for.
struct Taker {
    std::vector<ElementRules> rules; ///< All on the way there.
    bool client = false;             ///< Or else an apply, which takes only what the last of those rules act on.

    bool operator==(const Taker&) const = default;
};

/// What an apply needs to know of one stream that reaches it.
struct OriginPlan {
    std::string node;
    std::vector<std::string> path;   ///< The nodes that its changes pass on their way here, its own first.
    std::vector<ElementRules> rules; ///< All that they pass, the apply's own included.
    /// The other captures reaching this apply whose changes are applied at this origin too, and so are in its copies.
    std::set<std::string> holds;
    /// Those of them that arrive there and here alike, so that its copy can stand in for theirs.
    std::set<std::string> covers;
    bool cyclic = false;           ///< This node's own changes reach it.
    bool messages = false;         ///< It is a queue's stream of users' messages.
    bool rowsComeCaptured = false; ///< Its LCRs are applied at a node that captures them again for this one.
    bool feedsBack = false;        ///< What this apply enqueues leads to more of these messages.
    std::vector<Taker> takers;

    bool operator==(const OriginPlan&) const = default;
};

/// All that an apply needs to know of the topology. A client is an apply that puts all it takes in its outbox.
struct ApplyPlan {
    ApplySpec spec;
    ElementRules rules;
    std::map<std::string, OriginPlan> origins; ///< By capture.
    std::vector<std::string> captures;         ///< Of its own node.
    bool forwards = false;                     ///< Those capture what it writes.
    bool client = false;
    bool locksDatabase = true; ///< Its transaction keeps all of the target's other writers out, as in SQLite.
    Folders folders;
    std::map<std::string, PayloadType> enqueuesTo; ///< The queues that its rules name, and what each takes.

    bool operator==(const ApplyPlan&) const = default;
};

} // namespace redoweave
