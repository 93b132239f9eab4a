#pragma once

#include "engine/topology/Topology.h"

#include <QString>

#include <set>

namespace redoweave {
struct Backend;
} // namespace redoweave

/// The editor's operations on a Topology value: adding, removing, renaming and moving elements, and the lookups that
/// they need. Call the mutating ones inside Document::edit() to make them undoable.
namespace redoweave::ui {

using Names = std::set<std::string>;

enum class Role {
    Source,
    Relay,
    Target,
    Database, ///< Has neither a capture nor an apply yet. Its first wire decides the role.
    Peer,     ///< Has both a capture and an apply.
};

enum class PaletteKind { Source, Relay, Target, Database, Queue, Client };

/// Something that can be put on the canvas.
struct PaletteEntry {
    PaletteKind kind = PaletteKind::Source;
    const Backend* backend = nullptr; ///< Set for PaletteKind::Database alone.
};

std::vector<PaletteEntry> paletteEntries(); ///< In the order of the palette.

Role roleOf(const Topology& topology, const NodeSpec& node);
QString roleName(Role role);
QString roleIcon(Role role);
/// The icon of the node's role, unless its back end has its own.
QString iconOf(const Topology& topology, const NodeSpec& node);

/// The names of the captures, applies or further queues that are on the node `host`, or of the elements whose
/// other `key` names it.
template <typename Spec>
std::vector<std::string> namesOn(const std::vector<Spec>& list, const std::string& host,
                                 std::string Spec::*key = &Spec::node) {
    std::vector<std::string> names;
    for (const Spec& element : list) {
        if (element.*key == host) {
            names.push_back(element.name);
        }
    }
    return names;
}

/// Calls `visit` with a pointer-to-member for each of Topology's element lists, nodes first.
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

/// Returns `wanted`, with a number appended if an element or its stored state already has that name.
std::string unusedName(const Topology& topology, const std::string& wanted);
/// A file name made from `node` that no node uses and that does not exist in the topology's folder, so that a new
/// target never writes into an existing database.
std::string unusedFile(const Topology& topology, const std::string& node);
/// Returns `file` relative to the topology's folder if it lies inside, so that the folder can be moved whole.
std::string pathFrom(const std::filesystem::path& topologyFile, const std::filesystem::path& file);

/// Whether `element` is a shared definition: a named rule set, function or schedule.
bool isShared(const Topology& topology, const std::string& element);

/// The node that a capture, apply, queue or client is on. Empty if there is none.
std::string nodeOf(const Topology& topology, const std::string& element);
/// The name to select in order to show `element`: the node of a capture or apply, the group's element for a member's,
/// and otherwise `element` itself. Empty if there is no such element.
std::string selectionNameOf(const Topology& topology, const std::string& element);

/// The queue that a client reads. Any other name is returned unchanged.
std::string queueOf(const Topology& topology, const std::string& element);
/// Null where there is no such queue.
QueueLimits* limitsOf(Topology& topology, const std::string& queue);
std::vector<std::string> clientsOf(const Topology& topology, const std::string& queue);
/// The further queues and clients shown as tabs under a node's card, top first. Clients follow their queue.
std::vector<std::string> tabsOf(const Topology& topology, const std::string& node);

/// Returns the new node's name. A target is given a new file beside the topology.
std::string addNode(Topology& topology, Role role, CanvasPoint position);
std::string addDatabase(Topology& topology, const std::filesystem::path& file, CanvasPoint position);
/// `kind` must be a node, not Queue or Client. A server's first wire decides its role.
std::string addNode(Topology& topology, const PaletteEntry& entry, CanvasPoint position);
std::string addQueue(Topology& topology, const std::string& node);
std::string addClient(Topology& topology, const std::string& queue);

/// Adds or removes the node's capture, apply and database to match `role`.
void setRole(Topology& topology, const std::string& node, Role role);

/// Sets the node's SQLite file and returns the node's name. With `mayRename`, a default name becomes the file's.
std::string setDatabase(Topology& topology, const std::string& node, const std::filesystem::path& file, bool mayRename);

/// Moves a capture, apply or further queue to `node`. A stage whose queue is then on another node uses its node's own.
void movePart(Topology& topology, const std::string& part, const std::string& node);
/// Removes elements with their dependants: all that is on or wired to a node, and a queue's wires and clients. Each
/// user of a removed shared definition gets an inline copy.
void removeElements(Topology& topology, const Names& names);

/// Why `name` is not valid for an element. Empty if it is valid.
QString whyNotName(const Topology& topology, const std::string& name);

/// Renames an element and every reference to it. With `followers`, derived names such as NAME_apply change too.
void renameElement(Topology& topology, const std::string& from, const std::string& to, bool followers);

/// The folder for file dialogs: the topology's or, before the first save, its first database's. May be empty.
std::filesystem::path likelyFolder(const Topology& topology);

/// For the first save into `folder`: renames the targets' default files that already exist there.
void avoidExistingFiles(Topology& topology, const std::filesystem::path& folder);

/// The topology as saved in `file`, with paths rewritten so that its databases and directories stay where they are.
Topology relocated(Topology topology, const std::filesystem::path& file);

/// Whether the two topologies have equal elements, in any order. Positions and notes are ignored.
bool haveSameElements(const Topology& before, const Topology& after);

} // namespace redoweave::ui
