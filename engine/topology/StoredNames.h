#pragma once

#include "engine/topology/Topology.h"

#include <algorithm>
#include <functional>
#include <set>

/// Maps elements' names to their *stored names*, which key their state in folders, lanes, targets, slots and on the
/// bus. The stored name is the element's name, unless `stored_as` says otherwise. So a rename changes only the topology
/// file, and sites that know an element by different names still work together.
namespace redoweave {

template <typename Spec>
const std::string& storedNameOf(const Spec& element) {
    return element.storedAs.empty() ? element.name : element.storedAs;
}

/// Visits each element of the kinds that have state: all but rule sets and functions.
template <typename AnyTopology, typename Visit>
void forEachStateful(AnyTopology& topology, const Visit& visit) {
    const auto each = [&](auto&... lists) { (std::for_each(lists.begin(), lists.end(), std::cref(visit)), ...); };
    each(topology.nodes, topology.queues, topology.captures, topology.propagations, topology.applies, topology.clients,
         topology.schedules);
}

/// Whether an element keeps its state under this name.
bool isStoredName(const Topology& topology, const std::string& name);

/// A two-way map between names and stored names, for groups and their members too. Other names map to themselves.
class StoredNames {
public:
    StoredNames() = default;
    explicit StoredNames(const Topology& topology);

    [[nodiscard]] bool empty() const { return m_stored.empty(); }
    [[nodiscard]] std::string stored(const std::string& name) const;
    [[nodiscard]] std::string shown(const std::string& stored) const;

private:
    std::map<std::string, std::string> m_stored;
    std::map<std::string, std::string> m_shown;
};

/// Renames an element and every reference to it, or to a member of its group.
void replaceName(Topology& topology, const std::string& from, const std::string& to);

/// What the engine runs: the same topology, expanded and in stored names.
Topology asStored(Topology topology);

/// `topology` with the names that `other` has for the same elements.
Topology inNamesOf(const Topology& other, Topology topology);

/// Sets an element's `storedAs`. An empty `stored` makes the element's name its stored name.
void setStoredName(Topology& topology, const std::string& name, const std::string& stored);

/// As replaceName(), but the element keeps its stored name.
void renameKeepingState(Topology& topology, const std::string& from, const std::string& to);

/// The stored names of the elements that are in both topologies under different names.
std::set<std::string> renamedBetween(const Topology& before, const Topology& after);

} // namespace redoweave
