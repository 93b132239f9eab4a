#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

/// A node with `members` is written once and exists once for each of them, as does all that is on it or wired to it.
///
/// The file and the window's document hold the written form. The engine, the checks and the command line work on the
/// expanded one, where the element `till` of the member `north` is `till@north`. That name depends on no other member,
/// so state stays with it as members come and go.
namespace redoweave {

/// The members of each element that is written once for a group.
using Groups = decltype(Topology::groups);

inline constexpr std::string_view memberPlaceholder = "{member}";

/// Leaves a topology that has no node with members, such as an expanded one, as it is.
Topology expanded(Topology written);

/// Of a topology in either form.
Groups groupsOf(const Topology& topology);

std::string memberName(const std::string& element, const std::string& member);
/// The names of a written element's copies, or just its own where it belongs to no group.
std::vector<std::string> instancesOf(const Groups& groups, const std::string& element);
/// The element as the file has it. Any name that is no member's is returned as it is.
std::string writtenName(const Groups& groups, const std::string& element);
/// Empty for a name that is no member's.
std::string memberOf(const Groups& groups, const std::string& element);

/// `text` with the member's name for each placeholder.
std::string filled(std::string text, const std::string& member);
bool hasPlaceholder(const std::string& text);
/// Whether these rules have one, or the set and the functions that they name.
bool hasPlaceholder(const Topology& topology, const std::optional<RuleList>& list);

/// Throws notices::nameOneMember where `known` has members of `name`. For a name that is not among them itself.
void refuseGroup(const std::string& name, const std::vector<std::string>& known);

/// Of problems that differ only in the member concerned, keeps the first, with all those members.
Problems folded(const Groups& groups, const Problems& problems);
/// The same, with each at its element in the file.
Problems foldedAsWritten(const Groups& groups, const Problems& problems);

} // namespace redoweave
