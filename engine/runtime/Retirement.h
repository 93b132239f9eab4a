#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

#include <set>

namespace redoweave {

/// Whether an expanded topology has a node or a group of them by this name. Either can be retired.
bool hasNode(const Topology& topology, const std::string& node);

/// A written topology without a node, all that is on it, and its wires. A member leaves its group's list. Throws Error
/// where the rest cannot run.
Topology withoutNode(Topology topology, const std::string& node);

/// Reads the file of a topology that runs, or ran last. Throws notices::editPending where it says something else now.
Topology fileAsRun(const Topology& running);

/// The messages and failed transactions among them.
std::uint64_t countOf(const std::vector<Undelivered>& held);
/// Such as "till → office: 120", for one of them or for the first few.
std::string listOf(const std::vector<Undelivered>& held);

/// Takes a node out of a running topology, on all of its sites. Nothing changes before release(), and the site that is
/// asked comes last in that, so a retirement that was cut short can be begun again. Its calls block and throw Error.
class Retirement {
public:
    struct Report {
        std::vector<Undelivered> left;
        std::map<std::string, Notice> sites; ///< Those that did not do their part, and why.
    };

    Retirement(const Topology& written, std::string node);

    /// Each capture, with the applies on other nodes that it reaches only through this one.
    [[nodiscard]] const std::map<std::string, std::set<std::string>>& waysThrough() const { return m_through; }

    /// Sees once what is left. The node has drained when nothing is: all that began there has been applied, and so has
    /// all that had been committed for it at the first call.
    std::optional<Report> awaited(Client& engine);

    /// Reports what was discarded, and the sites that still have the node.
    Report release(Client& engine) const;
    /// Whether a site has a wire of the node, or a lane of one of its ways.
    [[nodiscard]] bool concerns(const std::string& site) const { return m_concerned.contains(site); }

private:
    Report look(Client& engine);
    bool hasDrained(const Undelivered& held);

    std::string m_node;
    std::set<std::string> m_going;  ///< The elements that it takes out.
    std::set<std::string> m_needed; ///< The sites that must answer: the node's, and those that capture for it.
    std::set<std::string> m_concerned;
    std::map<std::string, std::set<std::string>> m_through;
    std::map<std::pair<std::string, std::string>, Scn> m_goals;
};

} // namespace redoweave
