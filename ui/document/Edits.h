#pragma once

#include "engine/topology/Topology.h"

#include <QString>

#include <set>

/// What the gestures do to a topology, as functions on the value.
namespace redoweave::ui {

using Names = std::set<std::string>;

enum class Role {
    Source,
    Relay,
    Target,
    Database, ///< It has neither a capture nor an apply; its first wire decides.
};

Role roleOf(const Topology& topology, const NodeSpec& node);
QString roleName(Role role);
QString roleIcon(Role role);

/// The names of the captures, applies or further queues that are on `node`.
template <typename List>
std::vector<std::string> namesOn(const List& list, const std::string& node) {
    std::vector<std::string> names;
    for (const auto& element : list) {
        if (element.node == node) {
            names.push_back(element.name);
        }
    }
    return names;
}

/// The node or wire that shows `element` on the canvas, or nothing.
std::string shownBy(const Topology& topology, const std::string& element);

/// Returns the new node's name. A target is given a new file beside the topology.
std::string addNode(Topology& topology, Role role, CanvasPoint position);
std::string addDatabase(Topology& topology, const std::filesystem::path& file, CanvasPoint position);

/// Adds or removes the node's capture, apply and database to suit.
void setRole(Topology& topology, const std::string& node, Role role);

/// With `mayRename`, a node that still has the palette's name takes the file's. Returns the node's name.
std::string setDatabase(Topology& topology, const std::string& node, const std::filesystem::path& file, bool mayRename);

/// Why these nodes cannot be wired, or nothing when they can.
QString whyNotWire(const Topology& topology, const std::string& from, const std::string& to);

/// Adds a propagation, and the capture and apply that it needs. Returns its name.
std::string addWire(Topology& topology, const std::string& from, const std::string& to);

/// A node takes with it all that is on it or wired to it.
void removeElements(Topology& topology, const Names& names);

/// Why an element cannot take this name, or nothing when it can.
QString whyNotName(const Topology& topology, const std::string& name);

/// Renames an element and every reference to it. With `followers`, names that were made from it follow.
void renameElement(Topology& topology, const std::string& from, const std::string& to, bool followers);

/// The topology's folder or, before it is saved, that of its first database. It may be empty.
std::filesystem::path likelyFolder(const Topology& topology);

/// Before the first save into `folder`: renames the files that targets were given, where that folder has them already.
void avoidExistingFiles(Topology& topology, const std::filesystem::path& folder);

/// The same topology kept in another file, with its databases where they were.
Topology relocated(Topology topology, const std::filesystem::path& file);

/// How many elements an engine would run differently. Positions and notes do not count.
int countDifferences(const Topology& before, const Topology& after);

} // namespace redoweave::ui
