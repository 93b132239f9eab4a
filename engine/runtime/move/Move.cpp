#include "engine/runtime/move/Move.h"

#include "engine/base/notices/Moves.h"
#include "engine/features/retire/Retirement.h"
#include "engine/runtime/commands/EditCommands.h"
#include "engine/runtime/move/CatchUp.h"
#include "engine/runtime/move/MoveRecord.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/Target.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {
namespace {

/// The engine drops a removed capture's slot by itself, but only reports a failure as an event.
void removeSlots(const Topology& topology, const NodeSpec& node) {
    for (const std::filesystem::path& folder : entriesOf(nodeFolderOf(topology.file, storedNameOf(node)))) {
        if (folder.extension() == ".source") {
            inspectorOf(node).removeAdditions(folder, true, nullptr);
        }
    }
}

} // namespace

Address addressIn(const std::string& text) {
    std::error_code ignored;
    const bool isFile = std::filesystem::exists(text, ignored) ||
                        (text.find('=') == std::string::npos && text.find("://") == std::string::npos);
    const auto servers = allWhere(backends(), [](const Backend* backend) { return backend->parse != nullptr; });
    if (isFile || servers.empty()) {
        return Address::ofFile(text);
    }
    const auto* const* reader =
        firstWhere(servers, [&](const Backend* backend) { return backend->parse(text).has_value(); });
    return {(reader != nullptr ? *reader : servers.front())->kind.key, text};
}

Topology moveBetween(Address source, Address target) {
    Topology topology;
    topology.nodes = {{.name = "old", .address = std::move(source)}, {.name = "new", .address = std::move(target)}};
    topology.captures = {{.name = "old_capture", .node = "old"}};
    topology.propagations = {{.name = "old_to_new", .from = "old", .to = "new"}};
    topology.applies = {{.name = "new_apply", .node = "new", .allowDuplicateRows = true}};
    return topology;
}

bool isMove(const Topology& written) {
    return std::ranges::count_if(written.nodes, &NodeSpec::hasDatabase) == 2 && written.captures.size() <= 1 &&
           written.applies.size() <= 1 && written.clients.empty() && !spansMachines(written) &&
           std::ranges::all_of(written.nodes, [](const NodeSpec& node) { return node.members.empty(); });
}

std::optional<Notice> removeBookkeeping(const Topology& topology, const NodeSpec& node) {
    if (std::error_code ignored;
        node.address.isFile() && !std::filesystem::exists(topology.databaseOf(node), ignored)) {
        return std::nullopt;
    }
    for (const Progress& progress : targetOf(topology, {.name = node.name, .node = node.name}).peek().progress) {
        if (std::ranges::none_of(topology.nodes, [&](const NodeSpec& other) {
                return storedNameOf(other) == progress.stream.origin &&
                       (other.name != node.name || progress.stream.messages);
            })) {
            return notices::bookkeepingShared(node.name);
        }
    }
    inspectorOf(node).removeBookkeeping(topology.locationOf(node));
    return std::nullopt;
}

std::vector<Notice> finishMove(Client& engine, const Topology& written, bool discard,
                               const std::function<void(const std::vector<std::string>&)>& onWait) {
    if (!isMove(written)) {
        throw Error(notices::notAMove());
    }
    readUneditedFile(RunningTopology().of(written.file).value_or(written));
    for (const ApplySpec& apply : discard ? std::vector<ApplySpec>() : written.applies) {
        if (const MoveRecord record = MoveRecord::of(written, apply); !record.cutOver && !record.wayBack) {
            return {notices::notCutOver(apply.node)};
        }
        const std::optional<Notice> obstacle = catchUp(engine, written, apply.name, onWait);
        const std::uint64_t errors = entryOrDefault(engine.snapshot().applies, apply.name).errors;
        if (obstacle || errors > 0) {
            return {errors > 0 ? notices::errorsQueued(apply.name, errors) : *obstacle};
        }
    }
    Topology ended = written;
    ended.captures.clear();
    ended.propagations.clear();
    ended.applies.clear();
    saveTopology(ended);
    engine.ask(command::Reload{.discard = true, .sweeps = true});
    std::vector<Notice> remarks;
    for (const NodeSpec& node : ended.nodes) {
        removeSlots(ended, node);
    }
    for (const NodeSpec& node : ended.nodes) {
        if (const std::optional<Notice> left = node.hasDatabase() ? removeBookkeeping(ended, node) : std::nullopt) {
            remarks.push_back(*left);
        }
    }
    return remarks;
}

} // namespace redoweave
