#include "engine/topology/Topology.h"

#include <algorithm>

namespace redoweave {

std::vector<QueueSpec> Topology::allQueues() const {
    const auto ownQueueOf = [](const NodeSpec& node) { return QueueSpec{node.name, node.name, node.queue}; };
    return concatenated(mapEach(nodes, ownQueueOf), queues);
}

const QueueLimits* Topology::limitsOf(std::string_view queue) const {
    if (const QueueSpec* further = named(queues, queue)) {
        return &further->limits;
    }
    const NodeSpec* node = named(nodes, queue);
    return node != nullptr ? &node->queue : nullptr;
}

std::string_view Topology::nodeNameOfQueue(std::string_view queue) const {
    const QueueSpec* further = named(queues, queue);
    return further != nullptr ? further->node : queue;
}

const NodeSpec* Topology::nodeOfQueue(std::string_view queue) const {
    return named(nodes, nodeNameOfQueue(queue));
}

std::filesystem::path Topology::databaseOf(const NodeSpec& node) const {
    return node.address.file().empty() ? std::filesystem::path() : file.parent_path() / node.address.text;
}

std::string Topology::locationOf(const NodeSpec& node) const {
    return node.address.isFile() ? databaseOf(node).string() : node.address.text;
}

Address Address::ofFile(std::string path) {
    const auto found = std::ranges::find_if(addressKinds(), &AddressKind::isFile);
    return {found != addressKinds().end() ? found->key : "", std::move(path)};
}

bool Address::isFile() const {
    return std::ranges::any_of(addressKinds(), [&](const AddressKind& one) { return one.isFile && one.key == kind; });
}

std::vector<Address> NodeSpec::addresses() const {
    return hasDatabase() ? concatenated(surplus, {address}) : surplus;
}

const Schedule& Topology::scheduleOf(const PropagationSpec& propagation) const {
    const ScheduleSpec* shared =
        propagation.schedule.shared.empty() ? nullptr : named(schedules, propagation.schedule.shared);
    return shared != nullptr ? shared->schedule : propagation.schedule.own;
}

const FunctionSpec* Topology::functionCalledBy(const TransformStep& step) const {
    const bool calls = step.kind == TransformStep::Kind::Function && !step.names.empty();
    return calls ? named(functions, step.names.front()) : nullptr;
}

bool Topology::hasName(std::string_view name) const {
    return named(nodes, name) != nullptr || named(queues, name) != nullptr || named(captures, name) != nullptr ||
           named(propagations, name) != nullptr || named(applies, name) != nullptr ||
           named(schedules, name) != nullptr || named(ruleSets, name) != nullptr || named(functions, name) != nullptr ||
           named(clients, name) != nullptr;
}

} // namespace redoweave
