#include "ui/document/Edits.h"

#include "engine/topology/Routes.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

std::string unusedName(const Topology& topology, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; topology.hasName(name); ++number) {
        name = wanted + std::to_string(number);
    }
    return name;
}

std::string nameAfter(const std::filesystem::path& file) {
    QString name = toQt(file.stem()).left(40);
    std::replace_if(
        name.begin(), name.end(), [](QChar c) { return !c.isLetterOrNumber() && c != '-'; }, QChar('_'));
    return name.isEmpty() ? "database" : name.toStdString();
}

bool hasPaletteName(std::string name) {
    name.erase(name.find_last_not_of("0123456789") + 1);
    return name == "source" || name == "target";
}

/// Relative within the topology's folder, so that the folder can be moved whole.
std::string pathFrom(const std::filesystem::path& topologyFile, const std::filesystem::path& file) {
    const std::filesystem::path relative = file.lexically_relative(topologyFile.parent_path());
    return topologyFile.empty() || relative.empty() || *relative.begin() == ".." ? file : relative;
}

/// A file name after `node` that is not taken in `folder`, so that a target never writes into a stranger's data.
std::string unusedFile(const std::filesystem::path& folder, const std::string& node) {
    std::string name = node + ".db";
    std::error_code ignored;
    for (int number = 2; !folder.empty() && std::filesystem::exists(folder / name, ignored); ++number) {
        name = node + "-" + std::to_string(number) + ".db";
    }
    return name;
}

template <typename Visit>
void forEachList(Topology& topology, const Visit& visit) {
    visit(topology.nodes);
    visit(topology.queues);
    visit(topology.captures);
    visit(topology.propagations);
    visit(topology.applies);
}

template <typename List>
void keepOn(Topology& topology, List& list, const std::string& node, bool wanted, const char* suffix) {
    if (!wanted) {
        std::erase_if(list, [&](const auto& element) { return element.node == node; });
    } else if (namesOn(list, node).empty()) {
        list.push_back({.name = unusedName(topology, node + suffix), .node = node});
    }
}

std::optional<Route> doubleRoute(const Topology& topology) {
    std::set<std::pair<std::string, std::string>> joined;
    for (const Route& route : routesOf(topology)) {
        if (!joined.emplace(route.capture, route.apply).second) {
            return route;
        }
    }
    return std::nullopt;
}

template <typename List>
void collectDifferences(const List& these, const List& those, Names& names) {
    for (const auto& element : these) {
        const auto* other = named(those, element.name);
        if (other == nullptr || *other != element) {
            names.insert(element.name);
        }
    }
}

Topology essenceOf(Topology topology) {
    forEachList(topology, [](auto& list) {
        for (auto& element : list) {
            element.note.clear();
        }
    });
    for (NodeSpec& node : topology.nodes) {
        node.position.reset();
    }
    return topology;
}

} // namespace

Role roleOf(const Topology& topology, const NodeSpec& node) {
    if (!node.sqlite) {
        return Role::Relay;
    }
    if (!namesOn(topology.captures, node.name).empty()) {
        return Role::Source;
    }
    return namesOn(topology.applies, node.name).empty() ? Role::Database : Role::Target;
}

QString roleName(Role role) {
    const QStringList names{Text::tr("Source"), Text::tr("Relay"), Text::tr("Target"), Text::tr("Database")};
    return names[static_cast<int>(role)];
}

QString roleIcon(Role role) {
    const QStringList names{"source", "relay", "target", "database"};
    return names[static_cast<int>(role)];
}

std::string shownBy(const Topology& topology, const std::string& element) {
    if (const CaptureSpec* capture = named(topology.captures, element)) {
        return capture->node;
    }
    if (const ApplySpec* apply = named(topology.applies, element)) {
        return apply->node;
    }
    if (const NodeSpec* node = topology.nodeOfQueue(element)) {
        return node->name;
    }
    return named(topology.propagations, element) != nullptr ? element : std::string();
}

std::string addNode(Topology& topology, Role role, CanvasPoint position) {
    std::string name = unusedName(topology, roleIcon(role).toStdString());
    topology.nodes.push_back({.name = name, .position = position});
    setRole(topology, name, role);
    return name;
}

std::string addDatabase(Topology& topology, const std::filesystem::path& file, CanvasPoint position) {
    std::string name = unusedName(topology, nameAfter(file));
    topology.nodes.push_back({.name = name, .sqlite = pathFrom(topology.file, file), .position = position});
    return name;
}

void setRole(Topology& topology, const std::string& node, Role role) {
    NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr) {
        return;
    }
    if (role == Role::Relay) {
        spec->sqlite.reset();
    } else if (spec->sqlite.value_or("").empty()) {
        spec->sqlite = role == Role::Target ? unusedFile(topology.file.parent_path(), node) : "";
    }
    keepOn(topology, topology.captures, node, role == Role::Source, "_capture");
    keepOn(topology, topology.applies, node, role == Role::Target, "_apply");
}

std::string setDatabase(Topology& topology, const std::string& node, const std::filesystem::path& file,
                        bool mayRename) {
    NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr) {
        return node;
    }
    spec->sqlite = pathFrom(topology.file, file);
    if (!mayRename || file.empty() || !hasPaletteName(node) || nameAfter(file) == node) {
        return node;
    }
    std::string name = unusedName(topology, nameAfter(file));
    renameElement(topology, node, name, true);
    return name;
}

QString whyNotWire(const Topology& topology, const std::string& from, const std::string& to) {
    const NodeSpec* end = named(topology.nodes, to);
    if (from == to || end == nullptr || named(topology.nodes, from) == nullptr) {
        return Text::tr("A wire joins two different nodes.");
    }
    if (std::any_of(topology.propagations.begin(), topology.propagations.end(),
                    [&](const PropagationSpec& wire) { return wire.from == from && wire.to == to; })) {
        return Text::tr("%1 already sends its changes to %2.").arg(toQt(from), toQt(to));
    }
    if (roleOf(topology, *end) == Role::Source) {
        return Text::tr("%1 is a source, and a source cannot also receive changes.").arg(toQt(to));
    }
    Topology wired = topology;
    addWire(wired, from, to);
    if (const auto route = doubleRoute(wired); route && !doubleRoute(topology)) {
        return Text::tr("The changes of %1 would reach %2 twice, by two routes.")
            .arg(toQt(shownBy(wired, route->capture)), toQt(shownBy(wired, route->apply)));
    }
    return {};
}

std::string addWire(Topology& topology, const std::string& from, const std::string& to) {
    for (const auto& [name, role] : {std::pair(from, Role::Source), std::pair(to, Role::Target)}) {
        const NodeSpec* node = named(topology.nodes, name);
        if (node != nullptr && roleOf(topology, *node) == Role::Database) {
            setRole(topology, name, role);
        }
    }
    std::string name = unusedName(topology, from + "_to_" + to);
    topology.propagations.push_back({.name = name, .from = from, .to = to});
    return name;
}

void removeElements(Topology& topology, const Names& names) {
    const Topology before = topology;
    const auto goes = [&](const std::string& name) {
        return names.contains(name) || names.contains(shownBy(before, name));
    };
    forEachList(topology, [&](auto& list) { std::erase_if(list, [&](const auto& one) { return goes(one.name); }); });
    std::erase_if(topology.propagations, [&](const PropagationSpec& wire) { return goes(wire.from) || goes(wire.to); });
}

QString whyNotName(const Topology& topology, const std::string& name) {
    if (name.empty()) {
        return Text::tr("A name cannot be empty.");
    }
    return topology.hasName(name) ? Text::tr("Another element is already named %1.").arg(toQt(name)) : QString();
}

void renameElement(Topology& topology, const std::string& from, const std::string& to, bool followers) {
    const auto follow = [&](std::string& name, const std::string& was, const std::string& now) {
        if (followers && name == was && was != now) {
            name = unusedName(topology, now);
        }
    };
    const auto replace = [&](std::string& name) {
        if (name == from) {
            name = to;
        }
    };
    const auto replaceStages = [&](auto& stages, const char* suffix) {
        for (auto& stage : stages) {
            follow(stage.name, from + suffix, to + suffix);
            replace(stage.node);
            replace(stage.queue);
        }
    };
    forEachList(topology, [&](auto& list) {
        for (auto& element : list) {
            replace(element.name);
        }
    });
    for (QueueSpec& queue : topology.queues) {
        replace(queue.node);
    }
    replaceStages(topology.captures, "_capture");
    replaceStages(topology.applies, "_apply");
    for (PropagationSpec& wire : topology.propagations) {
        const std::string was = wire.from + "_to_" + wire.to;
        replace(wire.from);
        replace(wire.to);
        follow(wire.name, was, wire.from + "_to_" + wire.to);
    }
}

std::filesystem::path likelyFolder(const Topology& topology) {
    std::filesystem::path file = topology.file;
    for (auto node = topology.nodes.begin(); !file.is_absolute() && node != topology.nodes.end(); ++node) {
        file = topology.databaseOf(*node);
    }
    return file.is_absolute() ? file.parent_path() : std::filesystem::path();
}

void avoidExistingFiles(Topology& topology, const std::filesystem::path& folder) {
    for (NodeSpec& node : topology.nodes) {
        const std::filesystem::path file = node.sqlite.value_or("");
        if (roleOf(topology, node) == Role::Target && file == file.filename() && hasPaletteName(file.stem())) {
            node.sqlite = unusedFile(folder, file.stem());
        }
    }
}

Topology relocated(Topology topology, const std::filesystem::path& file) {
    if (topology.file.parent_path() != file.parent_path()) {
        for (NodeSpec& node : topology.nodes) {
            // Before the first save, a relative path means "beside the topology, wherever that will be".
            if (const std::filesystem::path database = topology.databaseOf(node); database.is_absolute()) {
                node.sqlite = pathFrom(file, database.lexically_normal());
            }
        }
    }
    topology.file = file;
    return topology;
}

int countDifferences(const Topology& before, const Topology& after) {
    const Topology first = essenceOf(before);
    const Topology second = essenceOf(after);
    Names names;
    const auto compare = [&](auto list) {
        collectDifferences(first.*list, second.*list, names);
        collectDifferences(second.*list, first.*list, names);
    };
    compare(&Topology::nodes);
    compare(&Topology::queues);
    compare(&Topology::captures);
    compare(&Topology::propagations);
    compare(&Topology::applies);
    return static_cast<int>(names.size());
}

} // namespace redoweave::ui
