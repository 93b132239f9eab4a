#pragma once

#include "engine/messages/MessageDirectories.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// Another consumer of a stream of users' messages, which may take those that this apply has no handler for.
struct OtherConsumer {
    std::vector<ElementRules> rules; ///< All the rules on the route to the consumer.
    bool client = false;             ///< Otherwise it is an apply, which takes only what the last of `rules` acts on.

    bool operator==(const OtherConsumer&) const = default;
};

/// What an apply needs to know of one stream that reaches it.
struct OriginPlan {
    std::string node;
    std::vector<std::string> path;   ///< The nodes that the stream passes on its way here, the origin first.
    std::vector<ElementRules> rules; ///< All the rules on the route, the apply's own included.
    /// The other captures reaching this apply whose changes are applied at this origin too, and so are in its copies.
    std::set<std::string> holds;
    /// Those of `holds` that arrive alike at the origin and here, so that the origin's copy can stand in for theirs.
    std::set<std::string> covers;
    bool cyclic = false;           ///< This node's own changes reach the origin.
    bool messages = false;         ///< The stream is a queue's stream of users' messages.
    bool rowsComeCaptured = false; ///< The stream's LCRs are applied at a node that captures them again for this one.
    bool feedsBack = false;        ///< What this apply enqueues leads to more of these messages.
    std::vector<OtherConsumer> otherConsumers;

    bool operator==(const OriginPlan&) const = default;
};

/// All that an apply needs to know of the topology. A client is an apply that puts all it takes in its outbox.
struct ApplyPlan {
    ApplySpec spec;
    ElementRules rules;
    std::map<std::string, OriginPlan> origins; ///< By capture.
    std::vector<std::string> captures;         ///< The captures of the apply's own node.
    bool forwards = false;                     ///< Those captures also capture what the apply writes.
    bool client = false;
    bool locksDatabase = true; ///< A transaction of the target keeps all other writers out, as in SQLite.
    MessageDirectories folders;
    std::map<std::string, PayloadType> enqueuesTo; ///< The queues that the rules name, and what each accepts.

    /// Whether the changes of more than one capture arrive.
    [[nodiscard]] bool hasSeveralOrigins() const {
        return std::ranges::count_if(origins, [](const auto& origin) { return !origin.second.messages; }) > 1;
    }
    bool operator==(const ApplyPlan&) const = default;
};

} // namespace redoweave
