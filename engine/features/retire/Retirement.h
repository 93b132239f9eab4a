#pragma once

#include "engine/api/Client.h"
#include "engine/features/retire/RetireCommands.h"
#include "engine/model/Stream.h"
#include "engine/topology/Topology.h"

#include <set>

namespace redoweave {

/// Whether an expanded topology has a node or a group of them by this name. Either can be retired.
bool hasNode(const Topology& topology, const std::string& node);

/// A written topology without a node, its elements, and the propagations to and from it. A member leaves its group's
/// list. Throws Error where the rest cannot run.
Topology withoutNode(Topology topology, const std::string& node);

/// Reads the file of a topology that runs, or ran last. Throws notices::editPending if the file has been edited since.
Topology readUneditedFile(const Topology& running);

/// The total of undelivered messages and failed transactions.
std::uint64_t countOf(const std::vector<Undelivered>& held);
/// Lists the first few entries, each like "till → office: 120".
std::string listOf(const std::vector<Undelivered>& held);

/// Removes a node from a running topology on all of its sites: call undrained() until it returns nothing, then
/// release(). Nothing changes before release(), which changes the local site last, so an interrupted retirement can be
/// begun again. Calls block and throw Error. One thread at a time.
class Retirement {
public:
    struct RetireReport {
        std::vector<Undelivered> left;
        std::map<std::string, Notice> sites; ///< The sites that failed or refused, and why.
    };

    Retirement(const Topology& written, std::string node);

    /// For each capture, the applies on other nodes that it reaches only through the retiring node.
    [[nodiscard]] const std::map<std::string, std::set<std::string>>& routesThrough() const { return m_through; }

    /// Polls the sites once for what is undelivered. Returns nothing when the node has drained: all that began there
    /// has been applied, and so has all that had been committed for the node at the first call.
    std::optional<RetireReport> undrained(Client& engine);

    /// Removes the node at each site. Reports what was discarded, and the sites that still have the node.
    RetireReport release(Client& engine) const;
    /// Whether a site has the node, an end of one of its propagations, or a lane of one of its routes.
    [[nodiscard]] bool concerns(const std::string& site) const { return m_concerned.contains(site); }

private:
    RetireReport pollSites(Client& engine);
    bool hasDrained(const Undelivered& held);

    std::string m_node;
    std::set<std::string> m_going;  ///< The elements that go with the node.
    std::set<std::string> m_needed; ///< The sites that must answer: the node's, and those that capture for it.
    std::set<std::string> m_concerned;
    std::map<std::string, std::set<std::string>> m_through;
    std::map<std::pair<std::string, std::string>, Scn> m_goals; ///< The SCN to deliver, by stream and apply.
};

} // namespace redoweave
