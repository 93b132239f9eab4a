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
    Peer,     ///< It has both.
};

/// What can be put on the canvas, in the order of the palette.
enum class Stencil { Source, Relay, Target, Postgres, Queue, Client };

Role roleOf(const Topology& topology, const NodeSpec& node);
QString roleName(Role role);
QString roleIcon(Role role);
/// Its role's, unless it is on a server.
QString iconOf(const Topology& topology, const NodeSpec& node);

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

/// Visits a pointer to each of a topology's lists, nodes first.
template <typename Visit>
void forEachMember(const Visit& visit) {
    visit(&Topology::nodes);
    visit(&Topology::queues);
    visit(&Topology::captures);
    visit(&Topology::propagations);
    visit(&Topology::applies);
    visit(&Topology::clients);
    visit(&Topology::schedules);
    visit(&Topology::ruleSets);
    visit(&Topology::functions);
}

template <typename AnyTopology, typename Visit>
void forEachList(AnyTopology& topology, const Visit& visit) {
    forEachMember([&](auto list) { visit(topology.*list); });
}

/// `wanted`, with a number after it where that is taken.
std::string unusedName(const Topology& topology, const std::string& wanted);
/// A file name after `node` that is not taken beside the topology, so that a target never writes into a stranger's
/// data.
std::string unusedFile(const Topology& topology, const std::string& node);
/// Relative within the topology's folder, so that the folder can be moved whole.
std::string pathFrom(const std::filesystem::path& topologyFile, const std::filesystem::path& file);

/// Whether it is a named rule set, function or schedule.
bool isShared(const Topology& topology, const std::string& element);

/// The node that a capture, apply, queue or client is on, or nothing.
std::string nodeOf(const Topology& topology, const std::string& element);
/// What is selected to see `element`: the node of a capture or apply, or else itself. A member's is shown by
/// its group's. Nothing when there is no such element.
std::string shownBy(const Topology& topology, const std::string& element);

/// The queue that a client reads. Any other name is returned as it is.
std::string queueOf(const Topology& topology, const std::string& element);
/// Null where there is no such queue.
QueueLimits* limitsOf(Topology& topology, const std::string& queue);
std::vector<std::string> clientsOf(const Topology& topology, const std::string& queue);
/// The further queues and clients that hang under a node's card, from the top. Clients follow their queue.
std::vector<std::string> tabsOf(const Topology& topology, const std::string& node);

/// Returns the new node's name. A target is given a new file beside the topology.
std::string addNode(Topology& topology, Role role, CanvasPoint position);
std::string addDatabase(Topology& topology, const std::filesystem::path& file, CanvasPoint position);
/// `kind` is one of the kinds of node. The first wire of a PostgreSQL database decides its role.
std::string addNode(Topology& topology, Stencil kind, CanvasPoint position);
std::string addQueue(Topology& topology, const std::string& node);
std::string addClient(Topology& topology, const std::string& queue);

/// Adds or removes the node's capture, apply and database to suit.
void setRole(Topology& topology, const std::string& node, Role role);

/// With `mayRename`, a node that still has the palette's name takes the file's. Returns the node's name.
std::string setDatabase(Topology& topology, const std::string& node, const std::filesystem::path& file, bool mayRename);

/// Puts a capture, apply or further queue on another node. None is left using a queue of a node that is not its own.
void movePart(Topology& topology, const std::string& part, const std::string& node);
/// A node takes with it all that is on it or wired to it, and a queue its wires and clients. Those that use a shared
/// definition get their own copy of it.
void removeElements(Topology& topology, const Names& names);

/// Why an element cannot take this name, or nothing when it can.
QString whyNotName(const Topology& topology, const std::string& name);

/// Renames an element and every reference to it. With `followers`, names that were made from it follow.
void renameElement(Topology& topology, const std::string& from, const std::string& to, bool followers);

/// The topology's folder or, before it is saved, that of its first database. It may be empty.
std::filesystem::path likelyFolder(const Topology& topology);

/// Before the first save into `folder`: renames the files that targets were given, where that folder has them already.
void avoidExistingFiles(Topology& topology, const std::filesystem::path& folder);

/// The same topology kept in another file, with its databases and directories where they were.
Topology relocated(Topology topology, const std::filesystem::path& file);

/// The elements that are set up differently, or are in only one of the two. Positions and notes do not count.
Names differences(const Topology& before, const Topology& after);

} // namespace redoweave::ui
