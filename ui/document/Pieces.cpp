#include "ui/document/Pieces.h"

#include "engine/runtime/move/Move.h"
#include "engine/spi/Backend.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StoredNames.h"
#include "ui/document/Layout.h"
#include "ui/document/RuleListEdits.h"
#include "ui/document/WireEdits.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

/// Each wire joins two of `roles`, by index.
Topology drawn(const std::vector<Role>& roles, const std::vector<std::pair<std::size_t, std::size_t>>& wires) {
    Topology piece;
    for (const Role role : roles) {
        addNode(piece, role, {});
    }
    for (const auto& [from, to] : wires) {
        addWire(piece, piece.nodes[from].name, piece.nodes[to].name);
    }
    arrangeNodes(piece);
    return piece;
}

Topology consolidation() {
    Topology piece = drawn({Role::Source, Role::Source, Role::Target}, {{0, 2}, {1, 2}});
    piece.applies.front().originColumn = "origin";
    return piece;
}

/// From a file to the first kind of server.
Topology moving() {
    const auto* const* server = firstWhere(backends(), [](const Backend* each) { return each->capabilities.isServer; });
    Topology piece =
        moveBetween(Address::ofFile(""), server != nullptr ? Address{(*server)->kind.key} : Address::ofFile(""));
    arrangeNodes(piece);
    return piece;
}

Topology collectAndPublish() {
    Topology piece = drawn({Role::Source, Role::Target}, {{0, 1}, {1, 0}});
    piece.nodes.front().members = {"north", "south"};
    piece.applies.front().originColumn = "origin";
    piece.nodes.back().forward = Forward::None;
    piece.ruleSets = {{"collected"}, {"published"}};
    for (PropagationSpec& wire : piece.propagations) {
        wire.rules.include = RuleList{.ruleSet = wire.to == "target" ? "collected" : "published"};
    }
    return piece;
}

Names namesIn(const Topology& topology) {
    Names names;
    forEachList(topology,
                [&](const auto& list) { std::ranges::copy(namesOf(list), std::inserter(names, names.end())); });
    return names;
}

void freeNames(const Topology& topology, Topology& piece) {
    // A pasted element must not share the stored state of its original.
    forEachStateful(piece, [&](auto& element) {
        if (isStoredName(topology, element.storedAs)) {
            element.storedAs.clear();
        }
    });
    const auto isTaken = [&](const std::string& name) {
        return topology.hasName(name) || isStoredName(topology, name);
    };
    const auto renameIfTaken = [&](const std::string& name) {
        if (!isTaken(name)) {
            return;
        }
        const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
        std::string free = name;
        for (int number = 2; isTaken(free) || piece.hasName(free); ++number) {
            free = stem + std::to_string(number);
        }
        renameElement(piece, name, free, true);
    };
    // Nodes come first, since renaming one also renames the elements named after it.
    forEachList(piece, [&](const auto& list) {
        for (const auto& element : list) {
            renameIfTaken(std::string(element.name));
        }
    });
}

void freeDatabases(const Topology& topology, Topology& piece) {
    for (NodeSpec& node : piece.nodes) {
        for (auto& [name, folder] : node.directories) {
            folder = pathFrom(topology.file, folder);
        }
        if (!node.address.isFile() && std::ranges::count(topology.nodes, node.address, &NodeSpec::address) > 0) {
            node.address.text.clear();
        }
        const std::filesystem::path file = node.address.file();
        if (file.empty()) {
            continue;
        }
        const bool used = std::ranges::any_of(topology.nodes, [&](const NodeSpec& other) {
            return topology.databaseOf(other).lexically_normal() == file;
        });
        if (file.is_absolute() && !used) {
            node.address.text = pathFrom(topology.file, file);
        } else {
            const std::string stem = node.members.empty() ? node.name : node.name + "-{member}";
            node.address.text = namesOn(piece.applies, node.name).empty() ? "" : unusedFile(topology, stem);
        }
    }
}

void shift(Topology& piece, double right, double down) {
    for (NodeSpec& node : piece.nodes) {
        node.position = CanvasPoint{node.position->x + right, node.position->y + down};
    }
}

/// Puts the piece's first node at `place`, then moves the whole piece down until no node overlaps.
void placeAt(const Topology& topology, Topology& piece, CanvasPoint place) {
    placeNodes(piece);
    const CanvasPoint first = *piece.nodes.at(0).position;
    shift(piece, place.x - first.x, place.y - first.y);
    const auto isCovered = [&](const NodeSpec& node) {
        return freePlace(topology, *node.position).y != node.position->y;
    };
    while (std::ranges::any_of(piece.nodes, isCovered)) {
        shift(piece, 0, 20);
    }
}

void placeBelow(const Topology& topology, Topology& piece) {
    placeNodes(piece);
    if (topology.nodes.empty() || piece.nodes.empty()) {
        return;
    }
    const auto least = [](const Topology& among, double CanvasPoint::*axis, double sign) {
        double found = canvasReach;
        for (const NodeSpec& node : among.nodes) {
            found = std::min(found, sign * (node.position.value_or(CanvasPoint()).*axis));
        }
        return sign * found;
    };
    constexpr double gap = 180;
    const double right = least(topology, &CanvasPoint::x, 1) - least(piece, &CanvasPoint::x, 1);
    const double down = least(topology, &CanvasPoint::y, -1) + gap - least(piece, &CanvasPoint::y, 1);
    shift(piece, right, down);
}

} // namespace

std::vector<Template> templates() {
    return {{"oneWay", Text::tr("One way"), Text::tr("One database follows another."),
             drawn({Role::Source, Role::Target}, {{0, 1}})},
            {"fanOut", Text::tr("Fan-out"), Text::tr("One source feeds several targets."),
             drawn({Role::Source, Role::Target, Role::Target}, {{0, 1}, {0, 2}})},
            {"consolidation", Text::tr("Consolidation"),
             Text::tr("Several sources fill the same tables, and a column tells their rows apart."), consolidation()},
            {"relayed", Text::tr("Through a relay"), Text::tr("Changes pass through a queue with no database."),
             drawn({Role::Source, Role::Relay, Role::Target}, {{0, 1}, {1, 2}})},
            {"twoWay", Text::tr("Two-way"), Text::tr("Both databases are written to, and each follows the other."),
             drawn({Role::Source, Role::Target}, {{0, 1}, {1, 0}})},
            {"collect", Text::tr("Collect and publish"),
             Text::tr("A group of branches sends some tables up to a centre, which sends others down. List the "
                      "members, and tick the tables on each wire."),
             collectAndPublish()},
            {"move", Text::tr("Move a database"),
             Text::tr("A running application's data goes to another database, with a checklist up to the cut-over."),
             moving()}};
}

Topology pieceOf(const Topology& topology, const Names& selection) {
    const Topology whole = redacted(relocated(topology, {}));
    Topology piece = whole;
    Names others = namesIn(piece);
    std::erase_if(others, [&](const std::string& name) {
        return isShared(whole, name) || named(whole.propagations, name) != nullptr ||
               selection.contains(nodeOf(whole, name));
    });
    removeElements(piece, others);
    // A queue or client that is selected without its node will be put on the same one again.
    std::ranges::copy_if(whole.queues, std::back_inserter(piece.queues), [&](const QueueSpec& queue) {
        return others.contains(queue.name) && selection.contains(queue.name);
    });
    std::ranges::copy_if(whole.clients, std::back_inserter(piece.clients), [&](const ClientSpec& client) {
        return others.contains(client.name) && (selection.contains(client.name) || selection.contains(client.queue));
    });
    // Dropping a rule set may leave a function unused.
    for (bool dropped = true; dropped;) {
        Names unused = namesIn(piece);
        std::erase_if(unused, [&](const std::string& name) {
            return !isShared(piece, name) || selection.contains(name) || !usersOf(piece, name).empty();
        });
        removeElements(piece, unused);
        dropped = !unused.empty();
    }
    return piece;
}

Names insertPiece(Topology& topology, Topology piece, std::optional<CanvasPoint> place) {
    const auto dropKnown = [&](auto list) {
        std::erase_if(piece.*list, [&](const auto& shared) { return contains(topology.*list, shared); });
    };
    dropKnown(&Topology::schedules);
    dropKnown(&Topology::functions);
    dropKnown(&Topology::ruleSets);
    piece = redacted(std::move(piece));
    freeNames(topology, piece);
    freeDatabases(topology, piece);
    if (place) {
        placeAt(topology, piece, *place);
    } else {
        placeBelow(topology, piece);
    }
    forEachMember([&](auto list) { appendAll(topology.*list, piece.*list); });
    const std::vector<std::string> added = namesOf(piece.nodes);
    return added.empty() ? namesIn(piece) : Names(added.begin(), added.end());
}

} // namespace redoweave::ui
