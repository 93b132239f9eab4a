#include "ui/document/ElementEdits.h"

#include "engine/spi/Backend.h"
#include "engine/topology/Groups.h"
#include "engine/topology/StoredNames.h"
#include "ui/document/RuleListEdits.h"
#include "ui/theme/Wording.h"

#include <algorithm>

namespace redoweave::ui {
namespace {

std::string nameAfter(const std::filesystem::path& file) {
    QString name = toQt(file.stem()).left(40);
    std::ranges::replace_if(
        name, [](QChar c) { return !c.isLetterOrNumber() && c != '-'; }, QChar('_'));
    return name.isEmpty() ? "database" : name.toStdString();
}

bool hasPaletteName(std::string name) {
    name.erase(name.find_last_not_of("0123456789") + 1);
    return name == "source" || name == "target";
}

template <typename List>
void ensureStage(Topology& topology, List& list, const std::string& node, bool wanted, const char* suffix) {
    if (!wanted) {
        std::erase_if(list, [&](const auto& element) { return element.node == node; });
    } else if (namesOn(list, node).empty()) {
        list.push_back({.name = unusedName(topology, node + suffix), .node = node});
    }
}

Topology withoutCosmetics(Topology topology) {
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

std::string unusedName(const Topology& topology, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; topology.hasName(name) || isStoredName(topology, name); ++number) {
        name = wanted + std::to_string(number);
    }
    return name;
}

std::string unusedFile(const Topology& topology, const std::string& node) {
    const std::filesystem::path folder = topology.file.parent_path();
    const auto taken = [&](const std::string& name) {
        std::error_code ignored;
        return (!folder.empty() && std::filesystem::exists(folder / name, ignored)) ||
               std::ranges::any_of(topology.nodes, [&](const NodeSpec& other) { return other.address.file() == name; });
    };
    std::string name = node + ".db";
    for (int number = 2; taken(name); ++number) {
        name = node + "-" + std::to_string(number) + ".db";
    }
    return name;
}

std::string pathFrom(const std::filesystem::path& topologyFile, const std::filesystem::path& file) {
    const std::filesystem::path relative = file.lexically_relative(topologyFile.parent_path());
    return topologyFile.empty() || relative.empty() || *relative.begin() == ".." ? file : relative;
}

bool isShared(const Topology& topology, const std::string& element) {
    return named(topology.ruleSets, element) != nullptr || named(topology.functions, element) != nullptr ||
           named(topology.schedules, element) != nullptr;
}

Role roleOf(const Topology& topology, const NodeSpec& node) {
    if (!node.hasDatabase()) {
        return Role::Relay;
    }
    if (!namesOn(topology.captures, node.name).empty()) {
        return namesOn(topology.applies, node.name).empty() ? Role::Source : Role::Peer;
    }
    return namesOn(topology.applies, node.name).empty() ? Role::Database : Role::Target;
}

QString roleName(Role role) {
    const QStringList names{Text::tr("Source"), Text::tr("Relay"), Text::tr("Target"), Text::tr("Database"),
                            Text::tr("Source and target")};
    return names[static_cast<int>(role)];
}

QString roleIcon(Role role) {
    const QStringList names{"source", "relay", "target", "database", "peer"};
    return names[static_cast<int>(role)];
}

QString iconOf(const Topology& topology, const NodeSpec& node) {
    const QString own = backendOf(node.address).form.icon;
    return !own.isEmpty() ? own : roleIcon(roleOf(topology, node));
}

std::string nodeOf(const Topology& topology, const std::string& element) {
    if (const CaptureSpec* capture = named(topology.captures, element)) {
        return capture->node;
    }
    if (const ApplySpec* apply = named(topology.applies, element)) {
        return apply->node;
    }
    const NodeSpec* node = topology.nodeOfQueue(queueOf(topology, element));
    return node != nullptr ? node->name : std::string();
}

std::string selectionNameOf(const Topology& topology, const std::string& element) {
    if (element.find('@') != std::string::npos && !topology.hasName(element)) {
        const std::string written = writtenName(groupsOf(topology), element);
        return written != element ? selectionNameOf(topology, written) : std::string();
    }
    if (named(topology.captures, element) != nullptr || named(topology.applies, element) != nullptr) {
        return nodeOf(topology, element);
    }
    const bool isStray = named(topology.queues, element) != nullptr && topology.nodeOfQueue(element) == nullptr;
    return topology.hasName(element) && !isStray ? element : std::string();
}

std::string queueOf(const Topology& topology, const std::string& element) {
    const ClientSpec* client = named(topology.clients, element);
    return client != nullptr ? client->queue : element;
}

QueueLimits* limitsOf(Topology& topology, const std::string& queue) {
    return const_cast<QueueLimits*>(topology.limitsOf(queue));
}

std::vector<std::string> clientsOf(const Topology& topology, const std::string& queue) {
    return namesOn(topology.clients, queue, &ClientSpec::queue);
}

std::vector<std::string> tabsOf(const Topology& topology, const std::string& node) {
    std::vector<std::string> tabs = clientsOf(topology, node);
    for (const std::string& queue : namesOn(topology.queues, node)) {
        tabs.push_back(queue);
        std::ranges::copy(clientsOf(topology, queue), std::back_inserter(tabs));
    }
    return tabs;
}

std::string addNode(Topology& topology, Role role, CanvasPoint position) {
    std::string name = unusedName(topology, roleIcon(role).toStdString());
    topology.nodes.push_back({.name = name, .position = position});
    setRole(topology, name, role);
    return name;
}

std::string addDatabase(Topology& topology, const std::filesystem::path& file, CanvasPoint position) {
    std::string name = unusedName(topology, nameAfter(file));
    topology.nodes.push_back(
        {.name = name, .address = Address::ofFile(pathFrom(topology.file, file)), .position = position});
    return name;
}

std::vector<PaletteEntry> paletteEntries() {
    std::vector<PaletteEntry> entries{{PaletteKind::Source}, {PaletteKind::Relay}, {PaletteKind::Target}};
    for (const Backend* backend : backends()) {
        if (*backend->form.purpose != '\0') {
            entries.push_back({PaletteKind::Database, backend});
        }
    }
    entries.insert(entries.end(), {{PaletteKind::Queue}, {PaletteKind::Client}});
    return entries;
}

std::string addNode(Topology& topology, const PaletteEntry& entry, CanvasPoint position) {
    if (entry.backend == nullptr) {
        return addNode(topology, static_cast<Role>(entry.kind), position);
    }
    std::string name = unusedName(topology, entry.backend->kind.key);
    topology.nodes.push_back({.name = name, .address = {entry.backend->kind.key, ""}, .position = position});
    return name;
}

std::string addQueue(Topology& topology, const std::string& node) {
    std::string name = unusedName(topology, node + "_queue");
    topology.queues.push_back({.name = name, .node = node});
    return name;
}

std::string addClient(Topology& topology, const std::string& queue) {
    std::string name = unusedName(topology, queue + "_client");
    topology.clients.push_back({.name = name, .queue = queue});
    return name;
}

void setRole(Topology& topology, const std::string& node, Role role) {
    NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr) {
        return;
    }
    if (role == Role::Relay) {
        spec->address = {};
        spec->surplus.clear();
        spec->forward = Forward::Queue;
    } else if (!spec->hasDatabase() || spec->address == Address::ofFile("")) {
        spec->address = Address::ofFile(role == Role::Target ? unusedFile(topology, node) : "");
    }
    ensureStage(topology, topology.captures, node, role == Role::Source || role == Role::Peer, "_capture");
    ensureStage(topology, topology.applies, node, role == Role::Target || role == Role::Peer, "_apply");
}

std::string setDatabase(Topology& topology, const std::string& node, const std::filesystem::path& file,
                        bool mayRename) {
    NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr) {
        return node;
    }
    spec->address = Address::ofFile(pathFrom(topology.file, file));
    spec->surplus.clear();
    std::string& path = spec->address.text;
    // For a group, replace the member's name in the chosen path with the placeholder.
    std::string longest;
    for (const std::string& member : spec->members) {
        longest = member.size() > longest.size() && path.find(member) != std::string::npos ? member : longest;
    }
    if (!longest.empty()) {
        path.replace(path.rfind(longest), longest.size(), memberPlaceholder);
    }
    if (!mayRename || !spec->members.empty() || file.empty() || !hasPaletteName(node) || nameAfter(file) == node) {
        return node;
    }
    std::string name = unusedName(topology, nameAfter(file));
    renameElement(topology, node, name, true);
    return name;
}

void movePart(Topology& topology, const std::string& part, const std::string& node) {
    if (QueueSpec* queue = named(topology.queues, part)) {
        queue->node = node;
    }
    const auto follow = [&](auto& stages) {
        for (auto& stage : stages) {
            if (stage.name == part) {
                stage.node = node;
            }
            const NodeSpec* owner = topology.nodeOfQueue(stage.queue);
            if ((stage.name == part || stage.queue == part) && owner != nullptr && owner->name != stage.node) {
                stage.queue.clear();
            }
        }
    };
    follow(topology.captures);
    follow(topology.applies);
}

void removeElements(Topology& topology, const Names& names) {
    for (const std::string& name : names) {
        inlineShared(topology, name);
    }
    const Topology before = topology;
    const auto goes = [&](const std::string& name) {
        return names.contains(name) || names.contains(nodeOf(before, name));
    };
    forEachList(topology, [&](auto& list) { std::erase_if(list, [&](const auto& one) { return goes(one.name); }); });
    std::erase_if(topology.propagations, [&](const PropagationSpec& wire) { return goes(wire.from) || goes(wire.to); });
    std::erase_if(topology.clients, [&](const ClientSpec& client) { return goes(client.queue); });
    const auto leaveQueues = [&](auto& stages) {
        for (auto& stage : stages) {
            if (names.contains(stage.queue)) {
                stage.queue.clear();
            }
        }
    };
    leaveQueues(topology.captures);
    leaveQueues(topology.applies);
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
    const std::vector<PropagationSpec> wires = topology.propagations;
    replaceName(topology, from, to);
    const auto followAll = [&](auto& elements, const char* suffix) {
        for (auto& element : elements) {
            follow(element.name, from + suffix, to + suffix);
        }
    };
    followAll(topology.clients, "_client");
    followAll(topology.captures, "_capture");
    followAll(topology.applies, "_apply");
    for (std::size_t i = 0; i < wires.size(); ++i) {
        PropagationSpec& wire = topology.propagations[i];
        follow(wire.name, wires[i].from + "_to_" + wires[i].to, wire.from + "_to_" + wire.to);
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
        const std::filesystem::path file = node.address.file();
        if (!namesOn(topology.applies, node.name).empty() && file == file.filename() && hasPaletteName(file.stem())) {
            node.address.text = "";
            node.address.text = unusedFile({.file = folder / file, .nodes = topology.nodes}, file.stem());
        }
    }
}

Topology relocated(Topology topology, const std::filesystem::path& file) {
    if (topology.file.parent_path() != file.parent_path()) {
        for (NodeSpec& node : topology.nodes) {
            // Before the first save, a relative path means "beside the topology, wherever that will be".
            if (const std::filesystem::path database = topology.databaseOf(node); database.is_absolute()) {
                node.address.text = pathFrom(file, database.lexically_normal());
            }
            for (auto& [name, typed] : node.directories) {
                if (const auto folder = topology.file.parent_path() / typed; !typed.empty() && folder.is_absolute()) {
                    typed = pathFrom(file, folder.lexically_normal());
                }
            }
        }
    }
    topology.file = file;
    return topology;
}

bool haveSameElements(const Topology& before, const Topology& after) {
    const Topology first = withoutCosmetics(before);
    const Topology second = withoutCosmetics(after);
    bool same = true;
    forEachMember([&](auto list) { same = same && std::ranges::is_permutation(first.*list, second.*list); });
    return same;
}

} // namespace redoweave::ui
