#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

/// Expands groups of nodes. A node with `members` is written once and exists once for each member, as does every
/// element that is on it or connected to it.
///
/// The file and the window's document hold the written form. The engine, the checks and the command line work on the
/// expanded one, where the element `till` of the member `north` is `till@north`. That name depends on no other member,
/// so the element keeps its state when members are added or removed.
namespace redoweave {

/// The members of each element that is written once for a group.
using Groups = decltype(Topology::groups);

inline constexpr std::string_view memberPlaceholder = "{member}";

/// Replaces each grouped element by one for each member. An already expanded topology is returned unchanged.
Topology expanded(Topology written);

/// The groups of a written or an expanded topology.
Groups groupsOf(const Topology& topology);

std::string memberName(const std::string& element, const std::string& member);
/// The names of a written element's copies, or just its own where it belongs to no group.
std::vector<std::string> instancesOf(const Groups& groups, const std::string& element);
/// The element's name in the file: `till` for `till@north`. A name that is not a member's is returned unchanged.
std::string writtenName(const Groups& groups, const std::string& element);
/// The member that an element belongs to: `north` for `till@north`. Empty for a name that is not a member's.
std::string memberOf(const Groups& groups, const std::string& element);

/// `text` with the member's name for each placeholder.
std::string withMember(std::string text, const std::string& member);
bool hasPlaceholder(const std::string& text);
/// Whether a placeholder occurs in these rules, or in the rule set and the functions that they name.
bool hasPlaceholder(const Topology& topology, const std::optional<RuleList>& list);

/// For a `name` that is not in `known`: throws notices::nameOneMember if it is a group whose members are in `known`.
void refuseGroup(const std::string& name, const std::vector<std::string>& known);

/// Merges problems that differ only in the member concerned. The first is kept, and lists them in Problem::members.
Problems mergedByMember(const Groups& groups, const Problems& problems);
/// As mergedByMember(), with each problem's element named as in the file.
Problems mergedAsWritten(const Groups& groups, const Problems& problems);

} // namespace redoweave
